"""Let pairs compete within each group of connected records, and link the rows."""

from collections.abc import Mapping, Sequence
from functools import partial

import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from samewise.core.arrays import Pairs
from samewise.engines.spark.blocks import DOUBLE, INT, by_block, by_blocks, collected, drawn, kept
from samewise.engines.spark.components import Groups
from samewise.engines.spark.records import PAIR, Spread, pairs_in, records_in
from samewise.engines.spark.scoring import SCORED
from samewise.resolve.cluster.answers import Answers
from samewise.resolve.cluster.assignment import SPARE, Multiplicities, Rivalry, assign
from samewise.resolve.cluster.rows import link_rows

_PAIRS_READ = 1_000_000
_ROUNDS = 2


def weigh(
    spread: Spread, pairs: DataFrame, blocks: int, rivalry: Rivalry
) -> tuple[DataFrame, Multiplicities]:
    """The `pairs`, which are in blocks, once they have competed; and how they did."""
    likely = pairs.where("log_odds > 0").select(*PAIR, "log_odds")
    count = likely.count()

    def judged_by(end: str) -> Multiplicities:
        some = collected(drawn(likely, end, count, _PAIRS_READ))
        local, log_odds = pairs_in(some, records_in(some)), some["log_odds"].to_numpy()
        return rivalry.multiplicities(local, log_odds, spread.whole.sizes)

    multiplicities = judged_by("left")
    if count > _PAIRS_READ:
        multiplicities = multiplicities[0], judged_by("right")[1]
    weighed, sizes = pairs, spread.whole.sizes
    for _ in range(1 if blocks == 1 else _ROUNDS):
        parts = {0: sizes} if blocks == 1 else _parts_of_tables(weighed, sizes)
        work = partial(_assign, multiplicities, parts)
        weighed = kept(by_block(pairs, blocks, work, SCORED | {"block": INT}))
    return weighed, multiplicities


def match_rows(
    spread: Spread, matched: DataFrame, groups: Groups, single: tuple[bool, bool], *, strict: bool
) -> DataFrame:
    """The `left` and the `right` row of each link, each counted in its own table."""
    rows = spread.rows.join(groups.members, "record")
    work, schema = partial(_link, single, strict), PAIR | {"probability": DOUBLE}
    links = by_blocks(matched, rows, groups.blocks, work, schema)
    return kept(links.withColumn("probability", sql.round("probability", 4)))


def _parts_of_tables(weighed: DataFrame, sizes: Sequence[int]) -> dict[int, Sequence[float]]:
    """The sizes that each block stands for, so that it is as fully matched as the whole tables."""
    ends = weighed.select("block", "probability", sql.posexplode(sql.array(*PAIR)))
    each = ends.groupBy("block", "pos", "col").agg(
        sql.expr("least(sum(probability), 1) as matched")
    )
    summed = each.groupBy("block", "pos").agg(sql.sum("matched").alias("matched"))
    matched = pl.col("matched") + 1e-6
    size = pl.lit(pl.Series(sizes)).gather("pos") + SPARE
    parts = collected(summed).with_columns(part=size * matched / matched.sum().over("pos") - SPARE)
    return dict(parts.sort("pos").group_by("block").agg("part").iter_rows())


def _assign(
    multiplicities: Multiplicities, sizes: Mapping[int, Sequence[float]], pairs: pl.DataFrame
) -> pl.DataFrame:
    pairs = pairs.sort(*PAIR)
    local, log_odds = pairs_in(pairs, records_in(pairs)), pairs["log_odds"].to_numpy()
    probability = assign(local, log_odds, multiplicities, sizes[pairs["block"][0]])
    return pairs.with_columns(probability=probability)


def _link(
    single: tuple[bool, bool], strict: bool, pairs: pl.DataFrame, rows: pl.DataFrame
) -> pl.DataFrame:
    pairs, rows = pairs.sort(*PAIR), rows.sort("record", "row")
    links = link_rows(
        rows["record"].rle_id().cast(pl.Int32).to_numpy(),
        pairs_in(pairs, rows.select("record").unique(maintain_order=True)),
        pairs["probability"].to_numpy(),
        single,
        rows["id"].rank("ordinal").to_numpy(),
        Answers.none(rows.height),
        Pairs.join([]),
        strict=strict,
    )
    left, right = (rows["row"].gather(end) for end in (links.pairs.left, links.pairs.right))
    return pl.DataFrame({"left": left, "right": right, "probability": links.probability})
