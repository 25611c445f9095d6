"""From the options of a call to its job, and to the engine that runs it."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.util import find_spec
from os import PathLike

from samewise.api.options.shared import Configured, OnEngine
from samewise.core.errors import InputError
from samewise.core.locations import FilePath, Source, Sources, locate
from samewise.core.options import Options, listed
from samewise.core.progress import advancing
from samewise.resolve.config import Config
from samewise.resolve.job import Job, dedupe_job, link_job
from samewise.resolve.model import Model
from samewise.resolve.settings import Settings
from samewise.tables.files import read_table


def read_job(
    tables: Sequence[Source],
    right: Source | None,
    config: Config,
    model: Model | FilePath | None = None,
    labels: Sources | None = None,
) -> Job:
    """The job of linking the one of `tables` to `right`, or, with none, of deduplicating them."""
    if not tables:
        raise InputError("There is no table to deduplicate: the list is empty.")
    if right is not None and len(tables) > 1:
        raise InputError("A link has one left table. Give one, or no right table.")
    with advancing("Reading"):
        frames = [read_table(source) for source in tables]
        if model is not None and not isinstance(model, Model):
            model = Model.load(model)
        if right is not None:
            return link_job(frames[0], read_table(right), config, model, listed(labels))
        sources = [
            str(locate(source)) if isinstance(source, str | PathLike) else str(number)
            for number, source in enumerate(tables, 1)
        ]
        return dedupe_job(frames, config, model, listed(labels), sources)


def config_of(call: Configured) -> Config:
    """The call's config, overridden by each of its settings that was given."""
    config, given = call.config, call.given(Settings)
    if isinstance(config, Mapping):
        config = Config.from_dict(config)
    elif not isinstance(config, Config):
        config = Config() if config is None else Config.load(config)
    if config.fields and config.thing and given.get("thing", config.thing) != config.thing:
        raise InputError(
            f"The config's fields are those for the thing {config.thing!r}. "
            "Change the thing in the config and delete its fields, or leave the config out."
        )
    if given.keys() & {"threshold", "min_precision"}:  # Either overrides both.
        given = {"threshold": None, "min_precision": None} | given
    return replace(config, **given)


def inputs_of(call: Options, config: Config) -> list[object]:
    """What the call reads, which no output may replace."""
    names = ("table", "left", "right", "labels", "pairs", "config", "model")
    return [
        *(one for name in names for one in listed(vars(call).get(name))),
        *config.files.values(),
    ]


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
