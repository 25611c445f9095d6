"""An identifier from a run, in which the next number is another thing's and no typing slip."""

import numpy as np
import polars as pl

from samewise.core.arrays import Bools
from samewise.kinds import Column, register
from samewise.kinds.comparators import ByClass
from samewise.kinds.identifier import Identifier
from samewise.kinds.measurements import Batch

_MAX_GAP = 100  # Between neighbours in order, for one digit to turn a value into another.


class _Exactly(ByClass):
    def vouches(self, batch: Batch) -> Bools:
        return batch.equal


@register
class Serial(Identifier):
    name = "serial"
    usual_comparator = _Exactly("another number")
    guess_order = 51

    def recognises(self, column: Column) -> bool:
        tails = column.distinct.str.extract(r"(\d{1,15})\D*$").cast(pl.Int64, strict=False)
        gaps = np.diff(tails.drop_nulls().unique().sort().to_numpy())
        return len(gaps) > 0 and bool(np.median(gaps) <= _MAX_GAP)
