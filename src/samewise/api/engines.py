"""Which engine runs a verb. Spark is imported only if it is the one."""

import sys
from importlib.util import find_spec

from samewise.api.options.shared import OnEngine
from samewise.core.errors import InputError


def on_spark(call: OnEngine, *sources: object) -> bool:
    """Whether the engine is Spark, by choice or because a table is a Spark DataFrame."""
    engine, master = call.engine, call.master
    if engine not in (None, "local", "spark"):
        raise InputError(f"engine must be local or spark, not {engine!r}.")
    sql = sys.modules.get("pyspark.sql")
    frames = sql is not None and any(isinstance(source, sql.DataFrame) for source in sources)
    if frames and engine == "local":
        raise InputError("The local engine cannot read a Spark DataFrame. Give its toArrow().")
    if frames and master is not None:
        raise InputError("A Spark DataFrame has its cluster already. Leave the master out.")
    if master is not None and engine != "spark":
        raise InputError("A master is an address for Spark. Choose that engine, or leave it out.")
    if engine == "spark" and not all(map(find_spec, ("pyspark", "pyarrow"))):
        raise InputError("The Spark engine is an extra. Install samewise[spark].")
    return frames or engine == "spark"
