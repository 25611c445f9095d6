"""Cluster each group of connected records with the local code, and label the rows."""

from functools import partial

import numpy as np
import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from samewise.core.arrays import offsets_of, runs_of
from samewise.engines.spark.blocks import DOUBLE, LONG, Work, by_blocks, kept
from samewise.engines.spark.components import Groups, both_ways
from samewise.engines.spark.records import Spread, Whole, pairs_in
from samewise.engines.spark.runner_up import ready
from samewise.resolve.cluster.answers import Answers
from samewise.resolve.cluster.constrained import find_clusters
from samewise.resolve.cluster.entities import ScoredPairs
from samewise.resolve.cluster.rows import WEAK, share_truly_alone
from samewise.resolve.learn.scorer import Scorer


def cluster_rows(spread: Spread, scored: DataFrame, groups: Groups, refine: Work) -> DataFrame:
    """Each `row`, its `confidence`, and as its `cluster_id` its cluster's first row, from 1."""
    records = spread.records.join(groups.members, "record")
    schema = {"record": LONG, "first": LONG, "sure": DOUBLE}
    refined = kept(by_blocks(records, groups.within(scored), groups.blocks, refine, schema))
    owned = both_ways(scored).groupBy(sql.col("left").alias("record"))
    best = owned.agg(sql.max("probability").alias("best"))
    rows = spread.rows.join(refined.join(best, "record", "full"), "record", "left")
    lone, sure = sql.col("first").isNull(), sql.col("sure")
    counts = rows.agg(sql.count_if(lone), sql.count_if(~lone & (sure < WEAK))).collect()[0]
    alone = sql.least(sure, 1 - sql.col("best"), sql.lit(1.0)) * share_truly_alone(*counts)
    return kept(
        rows.select(
            "row",
            (sql.coalesce("first", "row") + 1).alias("cluster_id"),
            sql.round(sql.when(lone, alone).otherwise(sure), 4).alias("confidence"),
        )
    )


def refine_block(
    whole: Whole,
    scorer: Scorer,
    threshold: float,
    transitive: bool,
    block: pl.DataFrame,
    pairs: pl.DataFrame,
) -> pl.DataFrame:
    """Give `first` to the records whose rows are in a cluster of several."""
    block, pairs = block.sort("record"), pairs.sort("left", "right")
    copies = np.minimum(block["copies"].to_numpy(), 2)  # Two rows behave as any more would.
    of_row, first_row = runs_of(copies)[0].astype(np.int32), offsets_of(copies)[:-1]
    records = whole.records(block, (of_row, first_row))
    score = partial(ready(scorer, records, block).probability, records)
    probability, numbers = pairs["probability"].to_numpy(), block["record"].to_numpy()
    found = find_clusters(
        records,
        ScoredPairs(pairs_in(pairs, block), probability, score, numbers),
        threshold,
        whole.constraints(block[of_row]),
        Answers.none(len(of_row)),
        None,
        transitive=transitive,
        firm=scorer.firm_fields(records.fields),
    )
    cluster = found.cluster[first_row]
    several = pl.Series(np.bincount(found.cluster)[cluster] > 1)
    block = block.select("record", "row", cluster=cluster, sure=found.confidence[first_row])
    return block.with_columns(first=pl.when(several).then(pl.col("row").min().over("cluster")))
