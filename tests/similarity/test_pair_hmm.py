import json
import math
from dataclasses import replace
from itertools import pairwise, product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numba.core import event

from samewise.core.errors import InputError
from samewise.core.threads import thread_limit
from samewise.similarity.pair_hmm import PSEUDO_COUNTS, PairHmm, spans_of

LETTERS = "abcdefghijklmnopqrstuvwxyz"


def pack(pairs):
    strings = [text for pair in pairs for text in pair]
    chars = np.array([ord(char) for text in strings for char in text], np.uint32)
    left = np.arange(0, len(strings), 2, dtype=np.int32)
    return chars, np.cumsum([0, *map(len, strings)]), left, left + 1


def word(rng, length, letters=LETTERS):
    return "".join(rng.choices(letters, k=length))


def misspell(rng, text, letters=LETTERS):
    def slip(char):
        return rng.choice(["", word(rng, 1, letters), char + word(rng, 2, letters)])

    return "".join(slip(char) if rng.random() < 0.15 else char for char in text)


def misspellings(count, letters=LETTERS, longest=12):
    rng = Random(0)
    words = [word(rng, rng.randint(0, longest), letters) for _ in range(count)]
    return [(text, misspell(rng, text, letters)) for text in words]


def emissions(hmm, text, table):
    """The symbol of each character, and the log of its chance under `table`."""
    places = {chr(code): place for place, code in enumerate(hmm.alphabet)}
    symbols = np.array([places.get(char, len(places)) for char in text], int)
    return symbols, np.log(table[symbols] / np.where(symbols == len(places), hmm.rare_count, 1))


def log_likelihood_by_definition(hmm, x, y):
    """The textbook forward algorithm in log space, a row at a time."""
    (a, delete_x), (b, insert_y) = emissions(hmm, x, hmm.gap), emissions(hmm, y, hmm.gap)
    repeat, opening, end_match = np.log(hmm.from_match * [1, 0.5, 1])
    close, extend, end_gap = np.log(hmm.from_gap)
    rare, y_chars = len(hmm.alphabet), np.array([ord(char) for char in y])
    run = np.append(0, np.cumsum(insert_y + extend))

    def insertions(match):
        opened = np.logaddexp.accumulate(match + opening - extend - run)
        return np.append(-np.inf, opened[:-1] + run[1:])

    delete = np.full(len(y) + 1, -np.inf)
    match = np.append(0, delete[1:])
    for char, symbol, deleted in zip(x, a, delete_x, strict=True):
        aligned = hmm.substitution[symbol, b] / np.where(b == rare, hmm.rare_count, 1)
        if symbol == rare:
            aligned /= np.where(b == rare, hmm.rare_count - 1, hmm.rare_count)
            aligned[y_chars == ord(char)] = hmm.rare_match / hmm.rare_count
        arriving = np.logaddexp(match + repeat, np.logaddexp(delete, insertions(match)) + close)
        delete = deleted + np.logaddexp(match + opening, delete + extend)
        match = np.append(-np.inf, arriving[:-1] + np.log(aligned))
    return np.logaddexp(match + end_match, np.logaddexp(delete, insertions(match)) + end_gap)[-1]


def log_unrelated(hmm, text):
    stop = 1 / (hmm.mean_length + 1)
    length = len(text) * math.log(1 - stop) + math.log(stop)
    return length + emissions(hmm, text, hmm.background)[1].sum()


def log_odds_by_definition(hmm, x, y):
    return log_likelihood_by_definition(hmm, x, y) - log_unrelated(hmm, x) - log_unrelated(hmm, y)


@pytest.fixture(scope="module")
def hmm():
    return PairHmm.fit(*pack(misspellings(200)))


short = st.text("abc中文😀\0", max_size=9)  # Few letters, so that repeats are common.


@settings(deadline=None, derandomize=True, max_examples=60)
@given(
    st.lists(st.tuples(short, short), max_size=4), st.lists(st.tuples(short, short), max_size=40)
)
def test_short_strings_agree_with_the_definition(training, pairs):
    hmm = PairHmm.fit(*pack(training))
    expected = [log_odds_by_definition(hmm, *pair) for pair in pairs]
    assert hmm.log_odds(*pack(pairs)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("training", [misspellings(200), [(LETTERS, LETTERS)] * 500])
def test_long_strings_agree_with_the_definition(training):
    hmm, rng = PairHmm.fit(*pack(training)), Random(1)
    text, chinese = word(rng, 2000), word(rng, 2000, [chr(0x4E00 + k) for k in range(500)])
    pairs = [
        (text, misspell(rng, text)),
        (text, word(rng, 2000)),
        (text, text[1200:] + text[:1200]),  # The best alignment starts far behind another.
        (chinese, chinese),
        (text[1700:], text),
        ("q", text),
        ("", text),
    ]
    expected = [log_odds_by_definition(hmm, *pair) for pair in pairs]
    assert hmm.log_odds(*pack(pairs)) == pytest.approx(expected, rel=1e-5, abs=5e-3)


def test_the_chances_of_all_pairs_sum_to_one():
    hmm = PairHmm.fit(*pack([("a", "a"), ("", ""), ("a", "")] * 300))
    hmm = PairHmm.from_dict(hmm.to_dict() | {"rare_count": 2})
    texts = ["".join(text) for length in range(5) for text in product("axy", repeat=length)]
    unrelated = np.array([log_unrelated(hmm, text) for text in texts])
    log_odds = hmm.log_odds(*pack(list(product(texts, texts))))
    total = np.exp(log_odds + np.add.outer(unrelated, unrelated).ravel()).sum()
    assert 0.97 < total <= 1  # The rest belongs to longer strings.


def test_a_result_does_not_depend_on_batch_order_side_or_threads(hmm):
    chars, offsets, _, _ = pack(misspellings(300, LETTERS + "中文", longest=30))
    rng = np.random.default_rng(0)
    left, right = rng.integers(600, size=(2, 20_000), dtype=np.int32)
    with thread_limit(1):
        expected = hmm.log_odds(chars, offsets, left, right)
    for size in (0, 1, 33, 20_000):
        chosen = rng.permutation(20_000)[:size]
        with thread_limit(3):
            found = hmm.log_odds(chars, offsets, right[chosen], left[chosen])
        assert found.tobytes() == expected[chosen].tobytes()


def test_kernels_compile_once_whatever_arrays_they_are_given(hmm):
    chars, offsets, left, right = pack(misspellings(10))
    PairHmm.fit(chars, offsets, left, right).log_odds(chars, offsets, left, right)
    chars.flags.writeable = False
    arrays = chars, offsets.astype(np.int32), left[::2], right[::2].astype(np.int64)
    with event.install_recorder("numba:compiler_lock") as loads:  # Compiling or loading takes it.
        PairHmm.fit(*arrays).log_odds(*arrays)
    assert loads.buffer == []


def log_pseudo_counts(hmm, prior):
    total = PSEUDO_COUNTS["substitution"] * prior.rare_match * math.log(hmm.rare_match)
    for name, count in PSEUDO_COUNTS.items():
        total += count * (getattr(prior, name) * np.log(getattr(hmm, name))).sum()
    return total


@pytest.mark.parametrize("smoothing", [0, 1])
def test_em_never_lowers_the_likelihood_of_pairs_and_pseudo_counts(smoothing):
    pairs = misspellings(60, "abcxy", longest=8)
    packed = pack(pairs)
    model = prior = PairHmm.fit(*pack([("abc", "abc")]), iterations=0)  # x and y are rare.
    objective = []
    for _ in range(10):
        likelihood = sum(log_likelihood_by_definition(model, *pair) for pair in pairs)
        objective.append(likelihood + smoothing * log_pseudo_counts(model, prior))
        model = model._reestimate(packed[0], spans_of(*packed)[0], prior, smoothing=smoothing)
    assert all(after >= before - 1e-9 for before, after in pairwise(objective))
    assert objective[-1] > objective[0] + 1


@pytest.mark.parametrize("name", ["from_match", "from_gap", "gap"])
def test_expected_counts_are_the_slopes_of_the_log_likelihood(name):
    pairs = misspellings(15, "abcxy", longest=8)
    packed = pack(pairs)
    prior = PairHmm.fit(*pack([("abc", "abc")]), iterations=0)

    def likelihood(values):
        nudged = replace(prior, **{name: values})
        return sum(log_likelihood_by_definition(nudged, *pair) for pair in pairs)

    values = getattr(prior, name)
    slopes = np.array([likelihood(values + 1e-6 * step) for step in np.diag(values)])
    slopes -= likelihood(values)
    learned = prior._reestimate(packed[0], spans_of(*packed)[0], prior, smoothing=0)
    assert getattr(learned, name) == pytest.approx(slopes / slopes.sum(), abs=1e-4)


def test_a_planted_substitution_is_learned_both_ways():
    pairs = [(text, text.replace("c", "k")) for text, _ in misspellings(300)]
    probes = pack([("marco", "marko"), ("marko", "marco"), ("marco", "marto")])
    before = PairHmm.fit(*pack(pairs), iterations=0).log_odds(*probes)
    planted, reverse, other = PairHmm.fit(*pack(pairs)).log_odds(*probes)
    assert before[0] == pytest.approx(before[2], abs=0.5)
    assert planted == reverse > other + 3


@pytest.mark.parametrize("count", [0, 5])
def test_few_training_pairs_still_give_a_useful_measure(count):
    chars, offsets, left, right = pack(misspellings(200))
    hmm = PairHmm.fit(chars, offsets, left[:count], right[:count])
    others = ["johnson", "jonson", "jackson", "williams"]
    same, typo, alike, unrelated = hmm.log_odds(*pack([("johnson", other) for other in others]))
    assert same > typo > alike > 0 > unrelated


def test_one_long_gap_costs_less_than_as_many_short_ones(hmm):
    together, apart = hmm.log_odds(
        *pack([("abcdefgh", "abcdxxxefgh"), ("abcdefgh", "abxcdxefxgh")])
    )
    assert together > apart + 2


def test_characters_outside_the_alphabet_match_only_themselves():
    hmm = PairHmm.fit(*pack(misspellings(300, [chr(0x4E00 + k) for k in range(2000)], longest=5)))
    same, different = hmm.log_odds(*pack([("陈静雯", "陈静雯"), ("陈静雯", "黄晓明")]))
    assert ord("陈") not in hmm.alphabet
    assert same > 10
    assert different < 0


def test_training_on_long_strings_separates_copies_from_others():
    pairs = misspellings(100, longest=2000)
    (x, copy), (y, _) = [pair for pair in pairs if len(pair[0]) > 1000][:2]
    alike, unrelated = PairHmm.fit(*pack(pairs)).log_odds(*pack([(x, copy), (x, y)]))
    assert alike > 1000
    assert unrelated < 0


@pytest.mark.parametrize("training", [[], [("", "")], [("a", "a")] * 50_000, misspellings(200)])
def test_a_model_survives_json_to_the_bit(training):
    hmm, packed = PairHmm.fit(*pack(training)), pack(misspellings(50))
    loaded = PairHmm.from_dict(json.loads(json.dumps(hmm.to_dict())))
    assert loaded.log_odds(*packed).tobytes() == hmm.log_odds(*packed).tobytes()


@pytest.mark.parametrize(
    "damage",
    [
        {"alphabet": [97, 98]},
        {"alphabet": list(range(26, 0, -1))},
        {"alphabet": list(range(-1, 25))},
        {"alphabet": [*range(25), 2**40]},
        {"alphabet": 97},
        {"substitution": [[0.5], [0.25, 0.25]]},
        {"gap": [1.0]},
        {"gap": "wide"},
        {"rare_count": 1},
        {"rare_match": 0.5},
        {"mean_length": None},
        {"from_match": [0.5, 0.5, 0.5]},
        {"from_gap": [1, 0, 0]},
        {"from_gap": [0.5, 1e-25, 0.5]},
    ],
)
def test_a_damaged_model_is_refused(hmm, damage):
    with pytest.raises(InputError, match="damaged"):
        PairHmm.from_dict(hmm.to_dict() | damage)


@pytest.mark.parametrize("saved", [{}, [], None])
def test_something_that_is_no_model_is_refused(saved):
    with pytest.raises(InputError, match="missing"):
        PairHmm.from_dict(saved)
