"""Deal the records into blocks so that those that likely pairs connect are in one block."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np
import polars as pl
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as sql

from samewise.core.arrays import Pairs
from samewise.core.errors import InputError
from samewise.engines.spark.blocks import (
    BLOCK_SETTING,
    LONG,
    block_count,
    block_rows,
    by_block,
    kept,
    scattered,
)
from samewise.resolve.cluster.closure import components

_EDGES_PER_ROW = 30  # Of a block, as is the next.
_LARGEST_GROUP = 10
_CUTS = (-6.0, -3.0, -1.0, 0.0, 1.0, 2.0, 4.0, 6.0, 9.0, 14.0)  # Log odds.


@dataclass(frozen=True, kw_only=True)
class Groups:
    members: DataFrame  # `record` and `block`.
    blocks: int
    cut: float | None  # The log odds below which a group too large for one task was cut.

    def within(self, pairs: DataFrame) -> DataFrame:
        """The `pairs` whose records are in one block, with it."""
        left, right = (self.members.withColumnRenamed("record", end) for end in ("left", "right"))
        return pairs.join(left, "left").join(right, ["right", "block"])


def find_groups(pairs: DataFrame, least: float) -> Groups:
    """Group by the `pairs` that have the `least` log odds, or more where a group is too large."""
    size = block_rows(pairs.sparkSession)
    most, total = _LARGEST_GROUP * size, 0
    edges = pairs = pairs.where(sql.col("log_odds") >= least)
    settled: list[DataFrame] = []
    for cut in (None, *(cut for cut in _CUTS if cut > least)):
        if cut is not None:
            edges = _without_weak(pairs, cut)
        labels = kept(connected(edges.select("left", "right"), _EDGES_PER_ROW * size))
        sizes = labels.groupBy("component").count()
        records, largest = sizes.agg(sql.sum("count"), sql.max("count")).collect()[0]
        total = total or records or 0
        if (largest or 0) <= most:
            blocks = block_count(total, size)
            members = _union([*settled, labels])
            block = scattered("component", blocks).alias("block")
            return Groups(members=members.select("record", block), blocks=blocks, cut=cut)
        large = sizes.where(sql.col("count") > most).select("component")
        settled.append(labels.join(large, "component", "anti"))
        crowded = labels.join(large, "component").select(sql.col("record").alias("left"))
        pairs = pairs.join(crowded, "left", "semi")
    raise InputError(
        f"{largest:,} distinct records are chained by near-certain matches, and one task takes "
        f"{most:,}. Remove filler rows, or raise {BLOCK_SETTING} and the executors' memory."
    )


def connected(edges: DataFrame, most: int, turn: int = 0) -> DataFrame:
    """Give each `record` of `edges` a `component`, with about `most` edges in a task.

    Each round contracts what one task can see to be connected, in a new random order, until one
    task can see everything (Bögeholz, Brand and Todor, 2020).
    """
    edges = kept(edges) if turn else edges
    blocks = block_count(2 * edges.count(), most)
    both = both_ways(edges).withColumn("block", scattered("left", blocks))
    labels = by_block(both, blocks, partial(_label, turn), {"record": LONG, "component": LONG})
    if blocks == 1:
        return labels
    labels = kept(labels)
    for end in ("left", "right"):
        edges = edges.join(labels.toDF(end, "to"), end).drop(end).withColumnRenamed("to", end)
    ends = sql.least("left", "right").alias("left"), sql.greatest("left", "right").alias("right")
    above = connected(edges.where("left != right").select(*ends).distinct(), most, turn + 1)
    labels = labels.join(above.toDF("component", "above"), "component", "left")
    return labels.select("record", sql.coalesce("above", "component").alias("component"))


def both_ways(pairs: DataFrame) -> DataFrame:
    """Each pair as it is and turned round, without working `pairs` out twice."""
    ways = sql.expr("inline(array(struct(left, right), struct(right as left, left as right)))")
    return pairs.select(ways, *(name for name in pairs.columns if name not in ("left", "right")))


def _label(turn: int, edges: pl.DataFrame) -> pl.DataFrame:
    """The first record, in this turn's order, that each left one is connected to."""
    records, places = np.unique(edges.select("left", "right").to_numpy().T, return_inverse=True)
    order = np.argsort(pl.Series(records).hash(turn).to_numpy(), kind="stable")
    left, right = np.argsort(order).astype(np.int32)[places]
    first, own = components(len(records), Pairs(left, right)), np.unique(left)
    return pl.DataFrame({"record": records[order[own]], "component": records[order[first[own]]]})


def _without_weak(pairs: DataFrame, cut: float) -> DataFrame:
    """Each record keeps its best pair however weak, since that cannot bridge two groups."""
    best_first = Window.partitionBy("left").orderBy(sql.desc("log_odds"), "right")
    others = both_ways(pairs.where("left != right"))
    best = others.withColumn("place", sql.row_number().over(best_first)).where("place = 1")
    strong = pairs.where((sql.col("log_odds") >= cut) | (sql.col("left") == sql.col("right")))
    return strong.unionByName(best.where(sql.col("log_odds") < cut).drop("place"))


def _union(frames: Sequence[DataFrame]) -> DataFrame:
    return reduce(lambda one, other: one.unionByName(other), frames)
