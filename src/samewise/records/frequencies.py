"""How common values and words are, and the part of that which a model remembers."""

from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Floats, Numbers, Strings

MIN_REMEMBERED = 10  # Records that must hold a value or a word before a model keeps it.
MAX_REMEMBERED = 5000  # Values of each field, and words.
_UNSEEN_RECORDS = 50  # Added to the table's size, so that in a tiny table nothing looks common.


class Frequencies(NamedTuple):
    """The counts in the table that a model learned from, so "smith" stays common in ten rows."""

    records: int
    values: tuple[dict[str, int], ...]  # A field each.
    words: dict[str, int]
    uncertainty_m: float | None = None  # The metres by which its positions were worse than usual.


def commonest(texts: Strings, counts: Numbers) -> dict[str, int]:
    common = np.flatnonzero(counts >= MIN_REMEMBERED)
    common = common[texts[common] != ""]
    common = common[np.argsort(-counts[common], kind="stable")[:MAX_REMEMBERED]]
    return dict(zip(texts[common], map(int, counts[common]), strict=True))


def max_idf(records: int) -> float:
    """The IDF of a value that one of so many records holds."""
    return float(np.log(records + _UNSEEN_RECORDS))


def idf(counts: Numbers, records: int) -> Floats:
    """Minus the log of the share of `records` that each of `counts` is."""
    held = np.minimum(np.maximum(counts, 1), max(records, 1))
    return np.asarray(max_idf(records) - np.log(held), np.float32)
