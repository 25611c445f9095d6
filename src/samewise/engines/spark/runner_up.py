"""A model with trees weighs a pair against each record's best others, wherever those are."""

from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from pyspark.sql import DataFrame

from samewise.engines.spark.blocks import FLOAT, LONG, by_block, kept
from samewise.engines.spark.components import both_ways
from samewise.engines.spark.records import PAIR, Spread, Whole, pair_frame, pairs_in, records_in
from samewise.records import Records
from samewise.resolve.learn.runner_up import RunnersUp, TopTwo
from samewise.resolve.learn.scorer import Scorer

_MEASURES = RunnersUp._fields
_PARTS = {"partner": LONG, "best": FLOAT, "second": FLOAT}


def with_runners_up(spread: Spread, candidates: DataFrame, scorer: Scorer) -> Spread:
    """Join to the records whatever `ready` will need."""
    if not scorer.sees_runners_up:
        return spread
    whole, schema = spread.whole, PAIR | dict.fromkeys(_MEASURES, FLOAT)
    scores = spread.by_pairs(candidates, spread.records, partial(_scores, whole, scorer), schema)
    owned = both_ways(scores).withColumn("block", whole.block_of("left"))
    columns = {f"{part}_{name}": kind for part, kind in _PARTS.items() for name in _MEASURES}
    top_two = by_block(owned, whole.blocks, _top_two, {"record": LONG} | columns)
    return replace(spread, table=kept(spread.table.join(top_two, "record", "left")))


def ready(scorer: Scorer, records: Records, block: pl.DataFrame) -> Scorer:
    """As `Scorer.among`, for the `records` of a block."""
    if not scorer.sees_runners_up:
        return scorer
    place = block.select("record").with_row_index()
    top_two = []
    for name in _MEASURES:
        partner, best, second = (block[f"{part}_{name}"] for part in _PARTS)
        own = partner.to_frame("record").join(place, "record", "left", maintain_order="left")
        partners = own["index"].cast(pl.Int32).fill_null(-1).to_numpy()
        top_two.append(TopTwo(partners, best.to_numpy(), second.to_numpy()))
    return scorer.against(records, RunnersUp(*top_two))


def _scores(whole: Whole, scorer: Scorer, pairs: pl.DataFrame, block: pl.DataFrame) -> pl.DataFrame:
    local = whole.allowed(pairs, block)
    scores = scorer.rankings(whole.records(block), local).astype(np.float32)
    return pair_frame(local, block).with_columns(**dict(zip(_MEASURES, scores, strict=True)))


def _top_two(owned: pl.DataFrame) -> pl.DataFrame:
    """Those of the left records, all of whose pairs are here."""
    block = records_in(owned)
    runners_up = RunnersUp.of(block.height, pairs_in(owned, block), owned[_MEASURES].to_numpy().T)
    for name, found in zip(_MEASURES, runners_up, strict=True):
        parts = block["record"].to_numpy()[found.partner], found.best, found.second
        block = block.with_columns(
            pl.Series(f"{part}_{name}", values) for part, values in zip(_PARTS, parts, strict=True)
        )
    return block.join(owned, left_on="record", right_on="left", how="semi")
