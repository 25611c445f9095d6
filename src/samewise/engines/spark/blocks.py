"""Run local code on a Spark DataFrame, a block of rows at a time."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import polars as pl
import pyarrow as pa
from numpy.typing import NDArray
from pyspark import StorageLevel
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_schema

from samewise.core.arrays import Ints, offsets_of
from samewise.core.errors import InputError
from samewise.core.threads import thread_limit

BLOCK_SETTING = "spark.samewise.blockRows"
_BLOCK_ROWS = 100_000

Schema = Mapping[str, Any]  # The Arrow type of each column.
Work = Callable[..., pl.DataFrame]

INT, LONG = pa.int32(), pa.int64()
FLOAT, DOUBLE, TEXT = pa.float32(), pa.float64(), pa.string()
list_of = pa.list_


def block_rows(session: SparkSession) -> int:
    """The rows that one task works on, of which every other bound is a multiple."""
    rows = str(session.conf.get(BLOCK_SETTING, str(_BLOCK_ROWS)))
    if not rows.isdecimal() or int(rows) < 1:
        raise InputError(f"{BLOCK_SETTING} must be a whole number from 1, not {rows!r}.")
    return int(rows)


def block_count(rows: int, size: int) -> int:
    return max(1, math.ceil(rows / size))


def scattered(column: str, blocks: int) -> Column:
    """A block for each value of `column`, as if at random."""
    return sql.pmod(sql.xxhash64(column), sql.lit(blocks)).cast("int")


def kept(frame: DataFrame) -> DataFrame:
    """Compute `frame` now, and keep it where the loss of an executor does not lose it."""
    settings = frame.sparkSession.conf
    if settings.get("spark.checkpoint.dir", None):
        return frame.checkpoint()
    one_process = re.fullmatch(r"local(\[.*\])?", str(settings.get("spark.master", "")))
    copies = StorageLevel.DISK_ONLY if one_process else StorageLevel.DISK_ONLY_2
    return frame.localCheckpoint(storageLevel=copies)


def collected(frame: DataFrame) -> pl.DataFrame:
    """Bring `frame` to the driver. The caller owes a bound on its size."""
    return pl.DataFrame(frame.toArrow())


def sent(session: SparkSession, frame: pl.DataFrame) -> DataFrame:
    """The reverse of `collected`."""
    table = frame.to_arrow()
    return session.createDataFrame(table, from_arrow_schema(table.schema))


def drawn(frame: DataFrame, by: str, size: int, most: int) -> DataFrame:
    """About `most` of the `size` rows of `frame`, keeping together those with one value of `by`."""
    steps = 2**40
    luck = sql.pmod(sql.xxhash64(sql.lit("drawn"), by), sql.lit(steps))
    return frame if size <= most else frame.where(luck < steps * most // size)


def ragged(lists: pl.Series) -> tuple[Ints, NDArray[Any]]:
    """Where each of `lists` starts, and their entries end to end."""
    lengths = lists.list.len().to_numpy()
    return offsets_of(lengths), lists.filter(lengths > 0).explode().to_numpy(writable=True)


def lists_of(offsets: Ints, entries: Ints) -> pl.Series:
    return pl.Series(pa.LargeListArray.from_arrays(offsets, entries))


def by_partition(frame: DataFrame, work: Work, schema: Schema) -> DataFrame:
    """What `work` makes of each whole partition that has rows."""
    arrow = pa.schema(schema)

    def run(batches: Iterator[Any]) -> Iterator[Any]:
        if held := [batch for batch in batches if batch.num_rows]:
            yield from _worked(work, arrow, pa.Table.from_batches(held)).to_batches(100_000)

    return frame.mapInArrow(run, from_arrow_schema(arrow))


def by_block(frame: DataFrame, blocks: int, work: Work, schema: Schema) -> DataFrame:
    """What `work` makes of the rows that have each number below `blocks` in the column `block`."""
    return by_partition(frame.repartitionById(blocks, "block"), work, schema)


def by_blocks(
    one: DataFrame, other: DataFrame, blocks: int, work: Work, schema: Schema
) -> DataFrame:
    """As `by_block`, with `work` given that block of two frames. `one` has rows in it."""
    arrow = pa.schema(schema)

    def run(left: Any, right: Any) -> Any:
        return _worked(work, arrow, left, right) if left.num_rows else arrow.empty_table()

    other = other.toDF(*other.columns)  # Spark refuses two sides that share a column's origin.
    left, right = (f.repartitionById(blocks, "block").groupBy("block") for f in (one, other))
    return left.cogroup(right).applyInArrow(run, from_arrow_schema(arrow))


def _worked(work: Work, schema: Any, *tables: Any) -> Any:
    with thread_limit(1):  # Spark runs a task on each core.
        made = work(*map(pl.DataFrame, tables))
    if not made.height:
        return schema.empty_table()
    return made.select(schema.names).to_arrow().cast(schema)
