"""A person's age in years, at some time that is not known."""

import numpy as np

from samewise.core.arrays import Bools
from samewise.kinds import Column, register
from samewise.kinds.measurements import Batch
from samewise.kinds.number import ByRank, Number

_GENERATION = 18  # Years. Rows may be some years apart, but this is a parent and a child.


class _ByYears(ByRank):
    can_conflict = True

    def conflict_remark(self, left: str, right: str) -> str:
        return "a generation apart"

    def conflicts(self, batch: Batch) -> Bools:
        left, right = (
            batch.table.numbers[side] for side in (batch.values.left, batch.values.right)
        )
        return np.asarray(
            batch.both & ((left >= right + _GENERATION) | (right >= left + _GENERATION))
        )


@register
class Age(Number):
    name = "age"
    personal = True
    refines, things = ("number",), ("person",)
    usual_comparator = _ByYears()

    def recognises(self, column: Column) -> bool:
        return column.headed(r"^(\w+ )?(age|alter|edad|idade|eta|leeftijd)( years)?$|年龄|年齢")
