"""Find the values that stand for "not known", such as 1900-01-01 or none@example.com."""

from collections.abc import Sequence

import numpy as np

from samewise.core.arrays import Ints
from samewise.kinds import FieldType

_MIN_ROWS = 30
_TIMES_USUAL = 50  # How much commoner than its column's usual values a placeholder is.
_MAX_PER_COLUMN = 5


def blank_placeholders(columns: Sequence[Ints], kinds: Sequence[FieldType]) -> list[Ints]:
    """Set to -1 the codes that are far commoner than the rest and held by unrelated rows.

    The phone number of one customer with hundreds of rows is kept, since they share a name too.
    """
    names = [column for column, kind in zip(columns, kinds, strict=True) if kind.names]
    blanked = []
    for column, kind in zip(columns, kinds, strict=True):
        kept = column
        for code in _outliers(column) if kind.identifying else ():
            rows = column == code
            if not any(_mostly_one_value(name[rows]) for name in names):
                kept = np.where(rows, np.int32(-1), kept)
        blanked.append(kept)
    return blanked


def outlying_count(counts: Ints, values: Ints) -> float:
    """The rows from which a value is an outlier, where so many `values` have each of `counts`.

    The `counts` descend.
    """
    ranks = np.cumsum(values)
    if values.sum() <= _MAX_PER_COLUMN:
        return np.inf
    places = [_MAX_PER_COLUMN, max(_MAX_PER_COLUMN, ranks[-1] // 100)]
    next_commonest, usual = counts[np.searchsorted(ranks, places, side="right")]
    return float(max(_MIN_ROWS, _TIMES_USUAL * usual**0.5, 10 * next_commonest))


def is_one_thing(namesakes: int, rows: int) -> bool:
    """Whether the `rows` that hold a value are related, if at most so many have one name."""
    return namesakes > 0.25 * rows


def _outliers(column: Ints) -> list[int]:
    counts = np.bincount(column[column >= 0])
    distinct, values = np.unique(counts, return_counts=True)
    return list(np.flatnonzero(counts >= outlying_count(distinct[::-1], values[::-1])))


def _mostly_one_value(codes: Ints) -> bool:
    return is_one_thing(int(np.bincount(codes[codes >= 0], minlength=1).max()), len(codes))
