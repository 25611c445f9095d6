"""Neighbours in the order of each key, found a range of that order at a time."""

from functools import partial

import numpy as np
import polars as pl
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as sql

from samewise.core.arrays import Pairs
from samewise.engines.spark.blocks import INT, LONG, by_block, by_partition, kept
from samewise.engines.spark.records import PAIR, Spread, Whole, pair_frame
from samewise.resolve.blocking.default import Demands
from samewise.resolve.blocking.sorted_keys import WINDOW, Key, key_order, near_in_order

_EVERY_KEY = -1
_ORDER = ("field", "first", "key", "second", "tie")


def sorted_pairs(spread: Spread, keys: list[Key]) -> DataFrame:
    """The pairs of `sorted_neighbours`: those inside each range, and those across its ends."""
    whole, firsts = spread.whole, sorted({first for first, _ in keys})
    places = sql.explode(sql.concat(*(_places(field, keys, whole.block) for field in firsts)))
    rows = spread.table.withColumn("place", places).select("place.*", *spread.values.columns)
    ranges = rows.where("first >= 0").repartitionByRange(whole.blocks * len(firsts), *_ORDER)
    ranges = ranges.withColumn("range", sql.spark_partition_id()).drop("first", "second", "tie")
    schema = PAIR | {"key": INT, "range": INT, "record": LONG}
    found = kept(by_partition(ranges, partial(_inside, whole, keys), schema))

    blocks = min(whole.blocks, len(keys))
    ends = found.where("record is not null").select("key", "range", "record")
    ends = ends.join(spread.values, "record").withColumn("block", sql.col("key") % blocks)
    across = by_block(ends, blocks, partial(_across, whole, keys), PAIR)
    return found.where("record is null").select(*PAIR).union(across)


def _places(field: int, keys: list[Key], block: int) -> Column:
    """Where a record goes for the keys that start with `field`.

    All the holders of a value go to one range, once. Those of a value too common for that go once
    for each key, and are split by its second field.
    """

    def place(key: int, second: Column, tie: Column) -> Column:
        parts = sql.lit(field), sql.col(f"code_{field}"), sql.lit(key), second, tie
        return sql.struct(*(part.alias(name) for part, name in zip(parts, _ORDER, strict=True)))

    nothing = sql.lit(0).cast("long")
    split = [
        place(at, sql.col(f"code_{second}"), sql.col("record"))
        for at, (first, second) in enumerate(keys)
        if first == field
    ]
    common = sql.col(f"count_{field}") > block // 4
    return sql.when(common, sql.array(*split)).otherwise(
        sql.array(place(_EVERY_KEY, nothing, nothing))
    )


def _inside(whole: Whole, keys: list[Key], rows: pl.DataFrame) -> pl.DataFrame:
    """The pairs in one range, and for each key the records at its two ends."""
    rows = rows.sort("record")
    values, least = whole.values(rows), Demands.of(whole.count).by_keys
    field, only = rows["field"].to_numpy(), rows["key"].to_numpy()
    pairs, ends = [], []
    for at, key in enumerate(keys):
        among = np.flatnonzero((field == key[0]) & np.isin(only, (_EVERY_KEY, at)))
        order = key_order(values.codes, key, among.astype(np.int32))
        pairs.append(near_in_order(values, order, least, whole.link))
        outer = rows[np.union1d(order[:WINDOW], order[-WINDOW:])]
        ends.append(outer.select("range", "record").with_columns(key=at))
    return pl.concat([pair_frame(Pairs.join(pairs).distinct(), rows), *ends], how="diagonal")


def _across(whole: Whole, keys: list[Key], ends: pl.DataFrame) -> pl.DataFrame:
    found = []
    for (at,), rows in ends.sort("record").group_by("key"):
        values, ranges = whole.values(rows), rows["range"].to_numpy()
        order = key_order(values.codes, keys[at], np.arange(rows.height, dtype=np.int32))
        pairs = near_in_order(values, order, Demands.of(whole.count).by_keys, whole.link)
        found.append(pair_frame(pairs[ranges[pairs.left] != ranges[pairs.right]].distinct(), rows))
    return pl.concat(found)
