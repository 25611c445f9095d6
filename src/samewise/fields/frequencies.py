"""How common values and words are, and the part of that which a model remembers."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from samewise.runtime.kernels import Array

LEAST_REMEMBERED = 10  # Records that must hold a value or a word before a model keeps it.
MOST_REMEMBERED = 5000  # Values of each field, and words.
_UNSEEN_RECORDS = 50  # Added to the table's size, so that in a tiny table nothing looks common.


@dataclass(frozen=True, kw_only=True)
class Frequencies:
    """The counts in the table that a model learned from, so "smith" stays common in ten rows."""

    records: int = 0
    values: tuple[dict[str, int], ...] = ()  # A field each.
    words: dict[str, int] = field(default_factory=dict)
    slack: float | None = None  # The metres by which its positions were worse than usual.


def commonest(texts: pl.Series, counts: Array) -> dict[str, int]:
    common = np.flatnonzero((counts >= LEAST_REMEMBERED) & (texts != "").to_numpy())
    common = common[np.argsort(-counts[common], kind="stable")[:MOST_REMEMBERED]]
    return dict(zip(texts.gather(common).to_list(), map(int, counts[common]), strict=True))


def most_rarity(records: int) -> float:
    """The rarity of a value that one of so many records holds."""
    return float(np.log(records + _UNSEEN_RECORDS))


def rarity(counts: Array, records: int) -> Array:
    """Minus the log of the share of `records` that each of `counts` is."""
    held = np.minimum(np.maximum(counts, 1), max(records, 1))
    return np.asarray(most_rarity(records) - np.log(held), np.float32)
