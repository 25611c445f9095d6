"""Find the values that stand for "not known", such as 1900-01-01 or none@example.com."""

from collections.abc import Sequence

import numpy as np

from samewise.fields.field import Kind
from samewise.runtime.kernels import Array

_LEAST_ROWS = 30
_TIMES_USUAL = 50  # How much commoner than its column's usual values a placeholder is.
_MOST_A_COLUMN = 5
_IDENTIFYING = frozenset({Kind.DATE, Kind.PHONE, Kind.EMAIL, Kind.URL, Kind.CODE, Kind.ADDRESS})


def blank_placeholders(columns: Sequence[Array], kinds: Sequence[Kind]) -> list[Array]:
    """Set to -1 the codes that are far commoner than the rest and held by unrelated rows.

    The phone number of one customer with hundreds of rows is kept, since they share a name too.
    """
    names = [column for column, kind in zip(columns, kinds, strict=True) if kind is Kind.NAME]
    blanked = []
    for column, kind in zip(columns, kinds, strict=True):
        kept = column
        for code in _outliers(column) if kind in _IDENTIFYING else ():
            rows = column == code
            if not any(_mostly_one_value(name[rows]) for name in names):
                kept = np.where(rows, np.int32(-1), kept)
        blanked.append(kept)
    return blanked


def _outliers(column: Array) -> list[int]:
    counts = np.bincount(column[column >= 0])
    if len(counts) <= _MOST_A_COLUMN:
        return []
    commonest = np.argsort(-counts, kind="stable")
    usual = counts[commonest[max(_MOST_A_COLUMN, len(counts) // 100)]]
    least = max(_LEAST_ROWS, _TIMES_USUAL * usual**0.5, 10 * counts[commonest[_MOST_A_COLUMN]])
    return [int(code) for code in commonest[:_MOST_A_COLUMN] if counts[code] >= least]


def _mostly_one_value(codes: Array) -> bool:
    return bool(np.bincount(codes[codes >= 0], minlength=1).max() > 0.25 * len(codes))
