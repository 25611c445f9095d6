"""The day on which a person was born."""

import numpy as np

from samewise.core.arrays import Bools, Floats, Pairs
from samewise.kinds import Column, register
from samewise.kinds.date import ByDay, Date
from samewise.kinds.measurements import Batch, ValueTable
from samewise.similarity.word_overlap import EXACTLY

BIRTH_HEADER = r"birth|born|\b[dy]ob\b|geb|naiss|naci|nasc|生"
_MAX_SLIPS = 2
_MAX_YEARS = 2  # By which a remembered or estimated date may be off.
_GENERATION = 15
_PER_YEAR = np.array([*[np.nan] * 4, 1, np.nan, 100, np.nan, 10_000, np.nan])  # By the digits.


def _years_apart(table: ValueTable, values: Pairs) -> Floats:
    """NaN unless both values are yyyy, yyyymm or yyyymmdd."""
    both = np.stack([values.left, values.right])
    digits = table.lengths[both]
    years = table.numbers[both] // _PER_YEAR[np.minimum(digits, len(_PER_YEAR) - 1)]
    return np.asarray(np.abs(years[0] - years[1]))


class _ByBirthday(ByDay):
    can_conflict = True

    def conflict_remark(self, left: str, right: str) -> str:
        return "born years apart"

    def conflicts(self, batch: Batch) -> Bools:
        found = batch.both & (batch.edits > _MAX_SLIPS)
        found[found] = _years_apart(batch.table, batch.values[found]) > _MAX_YEARS
        return np.asarray(found)

    def may_be_kin(self, table: ValueTable, values: Pairs) -> Bools:
        return _years_apart(table, values) >= _GENERATION

    def vouches(self, batch: Batch) -> Bools:
        return np.asarray(batch.equal & (batch.table.lengths[batch.values.left] == len("yyyymmdd")))


@register
class BirthDate(Date):
    name = "birth_date"
    personal = defining = True
    refines, things = ("date",), ("person",)
    usual_comparator = _ByBirthday(search=EXACTLY, min_spelling=0.8)

    def recognises(self, column: Column) -> bool:
        return column.headed(BIRTH_HEADER)

    def defines(self, headers: str) -> bool:
        return True
