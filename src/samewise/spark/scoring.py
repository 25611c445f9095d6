"""Learn from a sample of the candidates, and score them all."""

from functools import partial

import numpy as np
import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from samewise.candidates import Pairs
from samewise.clusters.rivals import LEAST_LOG_ODDS
from samewise.matching.regression import sigmoid
from samewise.matching.sample import MOST_CANDIDATES, RANDOM_PAIRS, Sample
from samewise.matching.scorer import Scorer
from samewise.matching.unsupervised import learn_from, learn_unlabelled
from samewise.runtime.kernels import Array
from samewise.spark.blocks import DOUBLE, collected, drawn, kept, sent
from samewise.spark.components import both_ways
from samewise.spark.records import PAIR, Spread, Whole, pair_frame, pairs_in, records_in
from samewise.spark.standings import ready

SCORED = PAIR | {"log_odds": DOUBLE, "probability": DOUBLE}
_SCORES_READ = 2_000_000


def learn(spread: Spread, candidates: DataFrame, count: int, *, people: bool) -> Scorer:
    """The sample keeps the whole table's frequencies, and its pairs stand for all `count`."""
    whole = spread.whole
    if whole.blocks == 1 or not count:
        block = collected(spread.records.limit(whole.block)).sort("record")
        pairs = whole.allowed(collected(candidates), block)
        return learn_unlabelled(whole.records(block), pairs, None, link=whole.link, people=people)

    near, far = _neighbourhoods(candidates, count), _random_pairs(spread, candidates)
    known = sent(candidates.sparkSession, records_in(near.vstack(far)))
    block = collected(spread.records.join(sql.broadcast(known), "record")).sort("record")
    chosen, others = whole.allowed(near, block), pairs_in(far, block).distinct()
    left, right = whole.sizes
    every = left * right if whole.link else left * (left - 1) // 2
    stands_for = [count / max(near.height, 1), max(every - count, 0) / max(len(others), 1)]
    weights = np.repeat(stands_for, [len(chosen), len(others)])
    records, sample = (
        whole.records(block),
        Sample(Pairs.join([chosen, others]), len(chosen), weights),
    )
    if not len(chosen):
        return learn_unlabelled(records, chosen, None, link=whole.link, people=people)
    return learn_from(records, sample, None, link=whole.link, people=people)


def score(spread: Spread, candidates: DataFrame, scorer: Scorer) -> DataFrame:
    """The candidates, less those too unlikely to weigh in any decision."""
    work = partial(_score, spread.whole, scorer)
    return kept(spread.by_pairs(candidates, spread.records, work, SCORED))


def some_probabilities(scored: DataFrame) -> Array:
    some = drawn(scored, "left", scored.count(), _SCORES_READ).select("probability")
    return collected(some)["probability"].to_numpy()


def _neighbourhoods(candidates: DataFrame, count: int) -> pl.DataFrame:
    """Neighbours mostly share their lowest-ranked neighbour, so duplicates are drawn together."""
    lowest = sql.min(sql.least(sql.xxhash64("left"), sql.xxhash64("right"))).alias("group")
    groups = drawn(
        both_ways(candidates).groupBy("left").agg(lowest), "group", count, MOST_CANDIDATES
    )
    chosen = candidates.join(groups, "left").orderBy("group", *PAIR).limit(2 * MOST_CANDIDATES)
    return collected(chosen.select(*PAIR))


def _random_pairs(spread: Spread, candidates: DataFrame) -> pl.DataFrame:
    whole, rng = spread.whole, np.random.default_rng(0)
    left = rng.integers(0, whole.sizes[0], RANDOM_PAIRS)
    right = rng.integers(whole.sizes[0] * whole.link, whole.count, RANDOM_PAIRS)
    pairs = pl.DataFrame({"left": np.minimum(left, right), "right": np.maximum(left, right)})
    pairs = pairs.filter(left != right)
    known = sql.broadcast(sent(candidates.sparkSession, pairs))
    return pairs.join(collected(candidates.join(known, list(PAIR), "semi")), list(PAIR), "anti")


def _score(whole: Whole, scorer: Scorer, pairs: pl.DataFrame, block: pl.DataFrame) -> pl.DataFrame:
    records, local = whole.records(block), whole.allowed(pairs, block)
    log_odds = ready(scorer, records, block).log_odds(records, local)
    scored = pair_frame(local, block).with_columns(log_odds=log_odds, probability=sigmoid(log_odds))
    return scored.filter(log_odds > LEAST_LOG_ODDS)
