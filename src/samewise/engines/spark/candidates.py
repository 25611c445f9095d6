"""The pairs of the default search, with the lower record on the left."""

from functools import partial

import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from samewise.engines.spark.blocks import DOUBLE, by_block, kept
from samewise.engines.spark.components import both_ways
from samewise.engines.spark.rare_terms import rare_term_pairs
from samewise.engines.spark.records import PAIR, Spread, Whole, pair_frame, pairs_in, records_in
from samewise.engines.spark.sorted_keys import sorted_pairs
from samewise.resolve.blocking.default import Demands
from samewise.resolve.blocking.second_pass import equal_idf, nearest_together
from samewise.resolve.blocking.sorted_keys import Key


def find_candidates(spread: Spread, keys: list[Key]) -> DataFrame:
    whole = spread.whole
    if not whole.words or (whole.link and 0 in whole.sizes):
        return spread.records.select(*(sql.col("record").alias(end) for end in PAIR)).limit(0)
    pairs = rare_term_pairs(spread)
    if keys:
        pairs = pairs.union(sorted_pairs(spread, keys))
    pairs = kept(pairs.distinct())
    if whole.link:
        return pairs
    schema = PAIR | {"idf": DOUBLE}
    strong = spread.by_pairs(pairs, spread.values, partial(_strong, whole), schema)
    owned = both_ways(strong).withColumn("block", whole.block_of("left"))
    further = by_block(owned, whole.blocks, _further, PAIR)
    repeated = spread.records.where("copies > 1").select("record", "record")
    return kept(pairs.union(further).union(repeated).distinct())


def _strong(whole: Whole, pairs: pl.DataFrame, records: pl.DataFrame) -> pl.DataFrame:
    idf = equal_idf(whole.values(records), pairs_in(pairs, records))
    return pairs.with_columns(idf=idf).filter(idf >= Demands.of(whole.count).by_neighbours)


def _further(owned: pl.DataFrame) -> pl.DataFrame:
    owned = owned.sort("left", -pl.col("idf"), "right")
    block = records_in(owned)
    local = pairs_in(owned, block)
    return pair_frame(nearest_together(local.left, local.right).distinct(), block)
