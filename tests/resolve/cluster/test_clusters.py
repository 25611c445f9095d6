from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

from samewise.core.arrays import Pairs
from samewise.resolve.cluster import linkage
from samewise.resolve.cluster.assignment import Rivalry, assign
from samewise.resolve.cluster.entities import ScoredPairs, find_entities


def all_pairs(count):
    return Pairs(*np.int32(list(combinations(range(count), 2))).T)


def merge_nearest_first(matrix, threshold):
    clusters = [[record] for record in range(len(matrix))]
    while len(clusters) > 1:
        mean, a, b = max((matrix[np.ix_(a, b)].mean(), a, b) for a, b in combinations(clusters, 2))
        if mean < threshold:
            break
        clusters = [c for c in clusters if c not in (a, b)] + [a + b]
    return [next(min(c) for c in clusters if record in c) for record in range(len(matrix))]


@pytest.mark.parametrize("seed", range(30))
def test_merging_in_rounds_equals_merging_the_nearest_two(seed, monkeypatch):
    monkeypatch.setattr(linkage, "_MAX_LENIENCE", 1)
    rng, count = np.random.default_rng(seed), 12
    matrix = np.triu(rng.random((count, count)) * (rng.random((count, count)) < 0.6), 1)
    pairs = all_pairs(count)
    pairs = pairs[matrix[pairs.left, pairs.right] > 0]
    alone, totals = np.arange(count, dtype=np.int32), matrix[pairs.left, pairs.right]
    found = linkage.average_linkage(alone, pairs, totals, 0.4)
    assert found.tolist() == merge_nearest_first(matrix + matrix.T, 0.4)


def test_one_vague_record_does_not_chain_two_entities():
    entity, pairs = np.array([0, 0, 0, 1, 1, 1, -1]), all_pairs(7)

    def score(some):
        return np.where(some.right == 6, 0.8, (entity[some.left] == entity[some.right]) * 0.99)

    labels = find_entities(7, ScoredPairs(pairs, score(pairs), score), 0.5)
    assert labels[:6].tolist() == [0, 0, 0, 3, 3, 3]


def test_an_entity_is_found_whole_from_a_few_candidates_a_record():
    count = 600
    entity = np.arange(count) // 300
    left = np.repeat(np.arange(count, dtype=np.int32), 4)
    pairs = Pairs(
        left, np.random.default_rng(0).integers(0, 300, len(left), np.int32) + left // 300 * 300
    )
    pairs = Pairs.join([pairs, Pairs(np.int32([0]), np.int32([300]))]).distinct()

    def score(some):
        return (entity[some.left] == entity[some.right]) * 0.99

    scored = ScoredPairs(pairs, score(pairs), score)
    assert find_entities(count, scored, 0.5).tolist() == (entity * 300).tolist()
    assert len(scored.pairs) < count * 299 / 2


RIVALRY = Rivalry(variants=True, least_share=0.1)


@pytest.mark.parametrize("seed", range(10))
def test_competition_gives_the_exact_marginals_on_a_tree(seed):
    pairs = Pairs(np.int32([0, 0, 1, 1, 2]), np.int32([3, 4, 4, 5, 5]))
    log_odds = np.random.default_rng(seed).normal(0, 2, len(pairs))
    chosen = np.array(list(product([False, True], repeat=len(pairs))))
    valid = [len({*pairs.left[c], *pairs.right[c]}) == 2 * c.sum() for c in chosen]
    weights = np.exp(chosen @ log_odds) * valid
    multiplicities = replace(RIVALRY, free=(True, True)).multiplicities(pairs, log_odds, (3, 3))
    found = assign(pairs, log_odds, multiplicities, (10**9, 10**9))
    assert found == pytest.approx(weights @ chosen / weights.sum(), abs=1e-4)


def test_strong_runners_up_show_duplicates_on_the_other_side():
    left = np.repeat(np.arange(100, dtype=np.int32), 2)
    pairs = Pairs(left, np.arange(100, 300, dtype=np.int32))
    good = np.random.default_rng(0).normal(8, 1, 200)
    assert [r.single for r in RIVALRY.multiplicities(pairs, good, (100, 200))] == [False, True]
    good[::2] -= 7
    assert [r.single for r in RIVALRY.multiplicities(pairs, good, (100, 200))] == [True, True]
