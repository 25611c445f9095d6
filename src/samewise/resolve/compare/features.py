"""The numbers that a model weighs, each with a name and the way that it may move the odds."""

from collections.abc import Sequence

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, Pairs
from samewise.geo.comparison import OF_PLACE
from samewise.kinds.measurements import Level
from samewise.records import Field, Records, may_be_places
from samewise.resolve.compare.comparison import Comparison, can_conflict, grade
from samewise.similarity.pair_hmm import PairHmm

_LONGEST_ALIGNED = 200  # Characters. Longer values are left to their words.
WHOLE = 0.99  # The share of a value's words that is as good as all.
_MIN_SPELLING = 0.5  # Values less alike are not worth aligning.

_OF_RECORD = {
    "constant": 0,
    "found_most": 1,
    "found_least": 1,
    "shared": 1,
    "conflict": -1,
    "number_conflict": -1,
    "shared_number": 1,
    "two_differ": -1,
    "three_differ": -1,
}
_OF_FIELD = {
    "both": 0,
    "equal": 1,
    "rarity": 1,
    "spelling": 1,
    "learned_spelling": 1,
    "found_most": 1,
    "found_least": 1,
    "shared": 1,
    "conflict": -1,
    "extra": -1,
    "number_conflict": -1,
    "shared_number": 1,
    "elsewhere": 1,
    "nearness": 1,
    "near": 1,
    "variant": -1,
    "different": -1,
}
OF_NAME = {
    "same_words": 1,
    "slip": 0,
    "other_words": -1,
    "shared_word": 1,
    "same_start": 1,
    "other_quantity": -1,
    "other_name": -1,
}
CONFLICTS = "contradicts"  # A feature of just the fields whose values can conflict.
_IDFS = {"rarity", "conflict", "extra", "number_conflict", "shared_number", "nearness"}


def feature_signs(fields: Sequence[Field]) -> dict[str, int]:
    """Each feature's name, in order, and 1 if it speaks for a match, -1 if against, else 0."""
    of_fields = {
        f"{at}.{name}": sign for name, sign in _OF_FIELD.items() for at in range(len(fields))
    }
    of_names = {f"{at}.{name}": sign for name, sign in OF_NAME.items() for at in _names(fields)}
    conflicts = {f"{at}.{CONFLICTS}": -1 for at in np.flatnonzero(can_conflict(fields))}
    return (
        _OF_RECORD | of_fields | (OF_PLACE if may_be_places(fields) else {}) | of_names | conflicts
    )


def _names(fields: Sequence[Field]) -> list[int]:
    return [at for at, field in enumerate(fields) if field.type.names]


def pair_features(
    records: Records, pairs: Pairs, compared: Comparison, spellings: Sequence[PairHmm | None]
) -> Floats:
    """Give float32 (features, pairs), each mostly between 0 and 1."""
    levels = grade(records, compared)
    differing = ((levels > Level.MOSTLY) & compared.both).sum(axis=0)
    derived = {
        "learned_spelling": _learned_spelling(records, pairs, compared, spellings),
        "rarity": compared.idf,
        "shared": np.log1p(compared.shared) / 2,
        "near": levels == Level.NEAR,
        "variant": levels == Level.VARIANT,
        "different": levels == Level.DIFFERENT,
    }
    rows = [
        np.ones((1, len(pairs))),
        compared.whole,
        (differing >= 2)[None],
        (differing >= 3)[None],
    ]
    for name in _OF_FIELD:
        values = derived[name] if name in derived else getattr(compared, name)
        rows.append(values / records.max_idf if name in _IDFS else values)
    names = _names(records.fields)
    same_words = compared.found_least[names] >= WHOLE
    of_names = [
        same_words,
        ~same_words & (compared.extra[names] == 0) & compared.both[names],
        compared.conflict[names] > 0,
        compared.shared_word[names] / records.max_idf,
        compared.same_start[names],
        compared.other_quantity[names],
        compared.other_name[names],
    ]
    conflicts = compared.conflicts[can_conflict(records.fields)]
    return np.vstack([*rows, compared.place, *of_names, conflicts], dtype=np.float32)


def word_share(features: Floats) -> Floats:
    """The share of each record's words that the other has, summed over the two."""
    names = list(_OF_RECORD)
    return np.asarray(features[names.index("found_most")] + features[names.index("found_least")])


def fit_spellings(
    records: Records, pairs: Pairs, compared: Comparison, sure: Bools
) -> tuple[PairHmm | None, ...]:
    """Learn each field's edit distance from the `sure` pairs in which it is spelt differently."""
    spellings: list[PairHmm | None] = []
    for at, field in enumerate(records.fields):
        if not field.type.comparator.learns_spelling:
            spellings.append(None)
            continue
        cases, left, right = _alignable(records, pairs, compared, at)
        start, stop = records.bounds[at : at + 2]
        chars, offsets = records.packed.chars, records.packed.offsets[start : stop + 1]
        left, right = ((values[sure[cases]] - start).astype(np.int32) for values in (left, right))
        spellings.append(PairHmm.fit(chars, offsets, left, right, iterations=3))
    return tuple(spellings)


def _alignable(
    records: Records, pairs: Pairs, compared: Comparison, at: int
) -> tuple[Ints, Ints, Ints]:
    """The pairs whose values in field `at` are unequal but close, and those two values."""
    cases = np.flatnonzero(~compared.equal[at] & (compared.spelling[at] >= _MIN_SPELLING))
    left, right = records.codes[pairs.left[cases], at], records.codes[pairs.right[cases], at]
    short = np.maximum(records.lengths[left], records.lengths[right]) <= _LONGEST_ALIGNED
    return cases[short], left[short], right[short]


def _learned_spelling(
    records: Records, pairs: Pairs, compared: Comparison, spellings: Sequence[PairHmm | None]
) -> Floats:
    """The learned log odds a character, scaled so that equal values have 1 and unrelated ones 0."""
    learned = compared.equal.astype(np.float32)
    for at, hmm in enumerate(spellings):
        if hmm is not None:
            cases, left, right = _alignable(records, pairs, compared, at)
            if not len(cases):
                continue
            letters = records.lengths[left] + records.lengths[right]
            odds = hmm.log_odds(*records.packed, left, right)
            learned[at, cases] = np.tanh(np.maximum(odds / letters, 0))
    return learned
