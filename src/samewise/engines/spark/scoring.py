"""Learn from a sample of the candidates, and score them all."""

from functools import partial

import numpy as np
import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from samewise.core.arrays import Bools, Floats, Pairs
from samewise.engines.spark.blocks import DOUBLE, collected, drawn, kept, sent
from samewise.engines.spark.components import both_ways
from samewise.engines.spark.records import PAIR, Spread, Whole, pair_frame, pairs_in, records_in
from samewise.engines.spark.runner_up import ready
from samewise.resolve.cluster.assignment import MIN_LOG_ODDS
from samewise.resolve.learn.regression import sigmoid
from samewise.resolve.learn.sample import Pool, Sample, sample_of
from samewise.resolve.learn.scorer import Scorer
from samewise.resolve.learn.unsupervised import learn_from, learn_unlabelled

SCORED = PAIR | {"log_odds": DOUBLE, "probability": DOUBLE}
_SCORES_READ = 2_000_000


def learn(spread: Spread, candidates: DataFrame, *, people: bool) -> Scorer:
    """The sample's records keep the whole table's frequencies."""
    whole, count, session = spread.whole, candidates.count(), candidates.sparkSession
    if whole.blocks == 1 or not count:
        block = collected(spread.records.limit(whole.block)).sort("record")
        pairs = whole.allowed(collected(candidates), block)
        return learn_unlabelled(whole.records(block), pairs, None, link=whole.link, people=people)

    def holds(pairs: Pairs) -> Bools:
        asked = sql.broadcast(sent(session, pl.DataFrame(vars(pairs))))
        return _as_pairs(candidates.join(asked, list(PAIR), "semi")).holds(pairs)

    pool = Pool(count, 0, lambda most, _: _neighbourhoods(candidates, count, most), holds)
    sample = sample_of(pool, whole.sizes, None, link=whole.link)
    drawn_pairs = pl.DataFrame(vars(sample.pairs))
    known = sql.broadcast(sent(session, records_in(drawn_pairs)))
    block = collected(spread.records.join(known, "record")).sort("record")
    pairs = pairs_in(drawn_pairs, block)
    chosen = whole.constraints(block).allow(pairs[: sample.candidates])
    used = np.append(chosen, np.ones(len(pairs) - len(chosen), bool))
    sample = Sample(pairs[used], int(chosen.sum()), sample.weights[used], whole.sizes)
    return learn_from(whole.records(block), sample, None, link=whole.link, people=people)


def score(spread: Spread, candidates: DataFrame, scorer: Scorer) -> DataFrame:
    """The candidates, less those too unlikely to weigh in any decision."""
    work = partial(_score, spread.whole, scorer)
    return kept(spread.by_pairs(candidates, spread.records, work, SCORED))


def some_probabilities(scored: DataFrame) -> Floats:
    some = drawn(scored, "left", scored.count(), _SCORES_READ).select("probability")
    return collected(some)["probability"].to_numpy()


def _neighbourhoods(candidates: DataFrame, count: int, most: int) -> Pairs:
    lowest = sql.min(sql.least(sql.xxhash64("left"), sql.xxhash64("right"))).alias("group")
    groups = drawn(both_ways(candidates).groupBy("left").agg(lowest), "group", count, most)
    return _as_pairs(candidates.join(groups, "left").orderBy("group", *PAIR).limit(2 * most))


def _as_pairs(pairs: DataFrame) -> Pairs:
    return Pairs(*collected(pairs.select(*PAIR)).to_numpy().T).distinct()


def _score(whole: Whole, scorer: Scorer, pairs: pl.DataFrame, block: pl.DataFrame) -> pl.DataFrame:
    records, local = whole.records(block), whole.allowed(pairs, block)
    log_odds = ready(scorer, records, block).log_odds(records, local)
    scored = pair_frame(local, block).with_columns(log_odds=log_odds, probability=sigmoid(log_odds))
    return scored.filter(log_odds > MIN_LOG_ODDS)
