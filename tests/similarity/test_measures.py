import json
import math
from functools import cache
from itertools import pairwise
from random import Random

import numpy as np
import polars as pl
import pytest

from samewise import InputError, measures
from samewise.measures import (
    MEASURES,
    AffineGaps,
    Jaccard,
    LearnedAffineGaps,
    LearnedLevenshtein,
    TfIdfCosine,
)
from samewise.similarity.measure import TextPairs
from samewise.similarity.pair_hmm_memoryless import MemorylessHmm

LEARNED = [LearnedLevenshtein, LearnedAffineGaps]


def random_pairs(count, letters="ab c", longest=6):
    rng = Random(0)
    texts = ["".join(rng.choices(letters, k=rng.randint(0, longest))) for _ in range(2 * count)]
    return texts[::2], texts[1::2]


def respelt_phones():
    """Slashes become dashes, and the full stop is dropped."""
    rng = Random(0)
    parts = [(rng.randrange(100, 999), rng.randrange(1000, 9999)) for _ in range(100)]
    return [f"{a}/{b}." for a, b in parts], [f"{a}-{b}" for a, b in parts]


@pytest.fixture(params=MEASURES, scope="module")
def measure(request):
    return request.param().fit(*respelt_phones(), corpus=["a b", "a c", "ab"])


def test_scores_are_bounded_symmetric_and_one_for_equal_strings(measure):
    left, right = random_pairs(200, "ab c1/é北😀")
    scores = measure.similarity(left, right)
    assert np.all((scores >= 0) & (scores <= 1)) and scores.min() < 0.5
    assert np.array_equal(scores, measure.similarity(right, left))
    assert np.all(measure.similarity(left, left) == 1)


def test_a_batch_scores_as_its_pairs_do_alone(measure):
    left, right = random_pairs(30)
    alone = [measure.similarity([a], [b])[0] for a, b in zip(left, right, strict=True)]
    assert measure.similarity(pl.Series(left), iter(right)).tolist() == alone
    assert measure.similarity([], []).shape == (0,)


def test_long_strings_do_not_overflow(measure):
    text = "123/4567 " * 200
    near, far = measure.similarity([text, text], [text + "1 " + text[:9], "x" * 1800])
    assert far < near < 1


def test_a_saved_measure_scores_the_same(measure):
    loaded = measures.from_dict(json.loads(json.dumps(measure.to_dict())))
    assert np.array_equal(*(m.similarity(*random_pairs(50)) for m in (measure, loaded)))


@pytest.mark.parametrize(
    "saved",
    [
        {},
        {"name": "soundex"},
        {"name": "learned_levenshtein"},
        {"name": "affine_gaps", "costs": {"opening": -1}},
        {"name": "tf_idf_cosine", "strings": 2, "holders": {"a": 0}},
    ],
)
def test_a_damaged_measure_is_refused(saved):
    with pytest.raises(InputError, match=r"damaged|above 0"):
        measures.from_dict(saved)


@pytest.mark.parametrize(
    ("left", "right", "cause"),
    [
        ("ab", "cd", "lists of strings"),
        (["a"], [], "1 strings on the left"),
        ([None], ["a"], "None"),
    ],
)
def test_bad_strings_are_named(left, right, cause):
    with pytest.raises(InputError, match=cause):
        Jaccard().similarity(left, right)


@pytest.mark.parametrize("kind", [*LEARNED, TfIdfCosine])
def test_a_learned_measure_must_be_fitted(kind):
    with pytest.raises(InputError, match="learned nothing"):
        kind().similarity(["a"], ["b"])
    assert 0 < kind().fit([], []).similarity(["a b"], ["a c"])[0] < 1


def affine_cost_by_definition(x, y, costs):
    if not x and not y:
        return 0

    def gap(length):
        return costs.opening + costs.extension * (length - 1)

    ways = [gap(k) + affine_cost_by_definition(x[k:], y, costs) for k in range(1, len(x) + 1)]
    ways += [gap(k) + affine_cost_by_definition(x, y[k:], costs) for k in range(1, len(y) + 1)]
    if x and y:
        aligned = costs.substitution * (x[0] != y[0])
        ways.append(aligned + affine_cost_by_definition(x[1:], y[1:], costs))
    return min(ways)


@pytest.mark.parametrize("costs", [AffineGaps(), AffineGaps(substitution=9, extension=0.5)])
def test_affine_gaps_finds_the_cheapest_edit(costs):
    left, right = random_pairs(100, longest=5)
    expected = [affine_cost_by_definition(x, y, costs) for x, y in zip(left, right, strict=True)]
    assert costs.distance(left, right).tolist() == expected


def test_word_measures_follow_their_definitions():
    cosine = TfIdfCosine().fit(["a b"], ["a c"])
    a, b = math.log(1 + 2 / 2), math.log(1 + 2 / 1)
    assert cosine.similarity(["a a b"], ["a"]) == pytest.approx(2 * a / math.hypot(2 * a, b))
    assert Jaccard().similarity(["a a b", " "], ["b  c", ""]).tolist() == [1 / 3, 0]


def alignments(hmm, x, y, state=0):
    """Every alignment, as its chance and its steps. All characters must be in the alphabet."""
    moves = hmm.transitions()[state]
    if not x and not y:
        yield moves[-1], []
    for to, (i, j) in enumerate([(1, 1), (1, 0), (0, 1)]):
        if i <= len(x) and j <= len(y):
            symbols = tuple(hmm.symbols[ord(char)] for char in x[:i] + y[:j])
            chance = moves[to] * (hmm.gap if to else hmm.substitution)[symbols]
            for rest, steps in alignments(hmm, x[i:], y[j:], to):
                yield chance * rest, [(x[:i], y[:j]), *steps]


@cache
def fitted_on_noise(kind):
    return kind().fit(*random_pairs(40))


@pytest.mark.parametrize("kind", LEARNED)
def test_log_odds_sum_over_alignments_and_align_finds_the_likeliest(kind):
    learned = fitted_on_noise(kind)
    hmm, stop = learned.hmm, 1 / (learned.hmm.mean_length + 1)
    for x, y in zip(*random_pairs(40, longest=4), strict=True):
        chances = {tuple(steps): chance for chance, steps in alignments(hmm, x, y)}
        unrelated = stop**2 * math.prod(hmm.background[hmm.symbols[ord(c)]] for c in x + y)
        expected = math.log(sum(chances.values()) / unrelated / (1 - stop) ** len(x + y))
        assert learned.log_odds([x], [y])[0] == pytest.approx(expected, abs=1e-4)
        steps = tuple(edit[:2] for edit in learned.align(x, y))
        assert chances[steps] == pytest.approx(max(chances.values()), rel=1e-9, abs=0)


def test_learned_levenshtein_expects_the_edits_that_the_alignments_hold():
    hmm = fitted_on_noise(LearnedLevenshtein).hmm
    size = len(hmm.gap)
    for x, y in zip(*random_pairs(20, longest=4), strict=True):
        pairings, gaps = np.zeros((size, size + 1)), np.zeros(size)
        every = list(alignments(hmm, x, y))
        total = sum(chance for chance, _ in every)
        for chance, steps in every:
            for a, b in steps:
                symbols = tuple(hmm.symbols[ord(char)] for char in a + b)
                (pairings if a and b else gaps)[symbols] += chance / total
        counts = np.zeros_like(pairings), np.zeros_like(gaps), np.zeros((2, 3))
        chars = np.frombuffer((x + y).encode("utf-32-le"), np.uint32)
        hmm._count_expected(chars, np.array([[0, len(x), len(x), len(y)]]), counts)
        assert np.allclose(counts[0], pairings) and np.allclose(counts[1], gaps)


def test_each_round_of_learning_makes_the_matches_likelier():
    pairs = TextPairs.of(*respelt_phones())
    arrays = *pairs.packed(), pairs.left, pairs.right
    odds = [MemorylessHmm.fit(*arrays, iterations=n).log_odds(*arrays).sum() for n in range(4)]
    assert all(before < after for before, after in pairwise(odds))


@pytest.mark.parametrize("kind", LEARNED)
def test_a_learned_measure_shows_the_habits_it_was_taught(kind):
    learned = kind().fit(*respelt_phones())
    assert {edit[:2] for edit in learned.cheapest_edits(2)} == {("-", "/"), (".", "")}
    steps = [edit[:2] for edit in learned.align("é1/2.", "é1-2")]
    assert steps == [("é", "é"), ("1", "1"), ("/", "-"), ("2", "2"), (".", "")]
    habit, slip = learned.similarity(["123/4567"] * 2, ["123-4567", "123/4568"])
    assert habit > slip
