"""What a few answers, or the known entities of a few rows, do for the rest of a table."""

import numpy as np
import polars as pl
import pytest

import samewise
from samewise.core.arrays import Pairs
from samewise.resolve.cluster.constraints import Constraints
from samewise.resolve.cluster.entities import ScoredPairs
from samewise.resolve.cluster.spreading import spread_joins


def spread(constraints):
    """Items 0 to 3 are a cluster, and 4 to 7 another. A yes joins 0 and 4."""

    def score(pairs):
        return np.where(pairs.left // 4 == pairs.right // 4, 0.9, 0.01)

    pairs = Pairs(*np.array(np.triu_indices(10, 1), np.int32))
    pairs = pairs[pairs.right < 8]
    start, joins = np.int32([0, 1, 2, 3, 0, 5, 6, 7, 8, 9]), Pairs(np.int32([0]), np.int32([4]))
    return spread_joins(ScoredPairs(pairs, score(pairs), score), joins, start, 0.5, constraints)


def test_a_yes_joins_the_whole_of_two_clusters_unless_a_no_forbids_it():
    assert spread(Constraints()).tolist() == [0] * 8 + [8, 9]
    parted = spread(Constraints(apart=Pairs(np.int32([1]), np.int32([5]))))
    assert parted[0] == parted[4] and parted[1] != parted[5]


@pytest.fixture(scope="module")
def vague():
    table, truth = samewise.generate("households", rows=4000, noise=3, seed=4)
    return table.select("id", "first_name", "last_name", "city"), truth


def test_answers_do_little_harm_and_then_good(vague):
    table, truth = vague
    learner, entity, scores = samewise.ActiveLearner(table), dict(truth.rows()), []
    for count in (0, 10, 90):
        for _ in range(count):
            left, right = learner.next_pairs().select("left_id", "right_id").row(0)
            learner.answer(left, right, entity[left] == entity[right])
        scores.append(samewise.evaluate(samewise.dedupe(table, labels=learner.labels), truth).f1)
    assert scores[1] >= scores[0] - 0.02
    assert scores[2] > scores[0] + 0.01


def test_entities_that_are_known_whole_do_not_inflate_the_other_rows_matches(vague):
    table, truth = vague
    known = truth["entity"].rank("dense") % 6 == 0
    table = table.with_columns(account=pl.when(known).then(truth["entity"]))
    taught, untaught = (
        samewise.evaluate(result.table.filter(~known), truth.filter(~known))
        for result in (
            samewise.dedupe(table, entity="account"),
            samewise.dedupe(table, ignore=["account"]),
        )
    )
    assert taught.precision >= taught.recall
    assert taught.f1 >= untaught.f1 - 0.02
