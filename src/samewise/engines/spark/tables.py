"""The caller's DataFrames, and Parquet files that the cluster reads and writes."""

import atexit
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import polars as pl
from pyspark.errors import AnalysisException, PySparkException, PythonException
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as sql
from pyspark.sql.utils import is_remote

from samewise.core.errors import InputError
from samewise.core.wording import count_of
from samewise.engines.spark.blocks import block_count, block_rows, collected, drawn, kept
from samewise.tables import require_columns
from samewise.tables.headers import check_distinct

_MIN_SAMPLE = 2000


@dataclass(frozen=True, kw_only=True)
class Table:
    """Spark reads dots and letter case in a column's name, so the columns go by their places."""

    rows: DataFrame  # `row`, counted from 0, and then the caller's columns.
    names: tuple[str, ...]
    height: int
    sample: pl.DataFrame  # Under the caller's names: a block of rows at random, or them all.

    @classmethod
    def of(cls, frame: DataFrame) -> "Table":
        if frame.isStreaming:
            raise InputError("A stream has no end to wait for. Give a batch DataFrame.")
        names, size = frame.columns, max(block_rows(frame.sparkSession), _MIN_SAMPLE)
        check_distinct(names)
        rows = kept(frame.toDF(*map(_place, range(len(names)))).zipWithIndex("row"))
        height = rows.count()
        sample = collected(drawn(rows, "row", height, size)).sort("row").drop("row")
        sample.columns = names
        return cls(rows=rows, names=tuple(names), height=height, sample=sample)

    def column(self, name: str) -> Column:
        return sql.col(_place(self.names.index(name)))

    def select(self, names: Sequence[str], *more: Column) -> DataFrame:
        """`row`, those columns, for which `named` brings the names back, and `more`."""
        return self.rows.select("row", *map(self.column, names), *more)

    def in_blocks(self, names: Sequence[str]) -> DataFrame:
        """As `select`, in partitions of a block or so."""
        blocks = block_count(self.height, block_rows(self.rows.sparkSession))
        return self.select(names).repartitionById(blocks, (sql.col("row") % blocks).cast("int"))

    def is_blank(self, name: str) -> Column:
        return ~sql.coalesce(self.column(name).cast("string").rlike(r"(?U)\S"), sql.lit(False))

    def sample_with_id(self, id: str | None) -> pl.DataFrame:
        """The sample, in which a column can serve as the id only if it can in the whole table."""
        if self.sample.height == self.height:
            return self.sample
        require_columns(self.sample, [id] if id else [])
        for name in [id] if id else [name for name in self.names if name.strip().lower() == "id"]:
            distinct = self.rows.where(~self.is_blank(name)).select(self.column(name)).distinct()
            if flawed := self.height - distinct.count():
                if id is None:
                    return self.sample.vstack(self.sample.head(1))
                raise InputError(
                    f"Column {id!r} cannot be the id: it is blank or repeated in "
                    f"{count_of(flawed, 'row')}. Name a unique, complete column, or none."
                )
        return self.sample


def named(block: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    """The caller's columns in a block of `Table.select(names)`."""
    return pl.DataFrame({name: block.to_series(at) for at, name in enumerate(names, 1)})


def _place(at: int) -> str:
    return f"column_{at}"


def session_at(master: str | None) -> SparkSession:
    """The session that is running, or a new one. An `sc://` address is of Spark Connect."""
    builder, ours = SparkSession.builder.appName("samewise"), not SparkSession.getActiveSession()
    if master is not None:
        builder = builder.remote(master) if master.startswith("sc://") else builder.master(master)
    try:
        session = builder.getOrCreate()
        session.version  # noqa: B018  # Spark Connect reaches its server only when asked.
    except Exception as error:  # Java's own come as several unrelated classes.
        raise InputError(
            f"Cannot start Spark: {_first_line(error)} "
            "Check the master's address, and that Java 17 or later is installed."
        ) from error
    if ours and not is_remote():
        atexit.register(session.stop)  # Else Java sees its executors fail as it shuts down.
    return session


def read_parquet(session: SparkSession, path: str) -> DataFrame:
    try:
        frame = session.read.parquet(path)
        frame.columns  # noqa: B018  # Spark Connect reads nothing until it is asked.
    except Exception as error:
        raise InputError(
            f"Spark cannot read {path!r} as Parquet: {_first_line(error)} "
            "Give a Parquet file or folder that every executor can reach."
        ) from error
    return frame


def check_new(session: SparkSession, path: str) -> None:
    """Replacing a folder would delete whatever is in it, so the output must not exist."""
    if not path.rstrip("/").lower().endswith(".parquet"):
        raise InputError(f"Cannot write {path!r}: Spark writes Parquet. End the name in .parquet.")
    try:
        # Of a single path that is missing, Spark would log a warning with Java's traceback.
        session.read.format("binaryFile").load([path, path]).columns  # noqa: B018
    except Exception as error:
        if isinstance(error, AnalysisException) and error.getCondition() == "PATH_NOT_FOUND":
            return
        raise InputError(f"Cannot write {path!r}: {_first_line(error)}") from error
    raise InputError(f"Cannot write {path!r}: it exists. Remove it, or choose another name.")


@contextmanager
def plain_errors() -> Iterator[None]:
    """Raise again, without the executor's traceback, an `InputError` that ended a task."""
    try:
        yield
    except PythonException as error:
        if found := re.search(r"^samewise\.\S+\.InputError: (.*)", str(error), re.MULTILINE):
            raise InputError(found[1]) from error
        if "No module named 'samewise'" in str(error):
            raise InputError(
                "The executors' Python lacks samewise. Install the same version there, "
                "or point PYSPARK_PYTHON at one that has it."
            ) from error
        raise


def _first_line(error: Exception) -> str:
    """Py4J puts a line of its own before Java's."""
    lines = str(error).strip().splitlines() or [type(error).__name__]
    line = lines[0] if isinstance(error, PySparkException) else lines[:2][-1].removeprefix(": ")
    return line.rstrip(".") + "."
