"""Latitude and longitude, in two columns or in one. `geo.positions` finds and reads them."""

import numpy as np

from samewise.core.arrays import Pairs
from samewise.kinds import FieldType, register
from samewise.kinds.comparators import Comparator
from samewise.kinds.measurements import Batch, Level, Measurements, Tests, ValueTable

_METRES = {
    20: Level.NEAR,
    50: Level.WITHIN,
    120: Level.PART,
    250: Level.HALF,
    600: Level.LITTLE,
    2000: Level.BARELY,
}


class _ByDistance(Comparator):
    def measure(self, batch: Batch) -> None:
        """The metres that uncertainty does not explain, and how rare it is to be so close."""
        around, pairs = batch.table.geo.neighbours, batch.pairs[batch.both]
        assert around is not None
        metres = around.metres(pairs.left, pairs.right)
        uncertainty_m = around.uncertainty_between(pairs.left, pairs.right)
        within = np.maximum(metres, uncertainty_m)
        closer = (around.log_count(pairs.left, within) + around.log_count(pairs.right, within)) / 2
        batch.edits[batch.both] = np.maximum(metres - uncertainty_m, 0)
        batch.nearness[batch.both] = np.maximum(batch.table.max_idf - closer, 0)
        batch.equal[:] = False

    def tests(self, found: Measurements, max_idf: float) -> Tests:
        """A distance counts for less where few other records are closer."""
        closer = np.exp(max_idf - found.nearness)
        metres = found.edits * np.clip(closer / 16, 1 / 16, 1) ** 0.5
        return [(metres <= most, level) for most, level in _METRES.items()]

    def remark(self, table: ValueTable, pair: Pairs) -> str:
        return f"{table.geo.metres(pair)[0]:,.0f} m apart"


@register
class Position(FieldType):
    name = "position"
    defining = spatial = True
    usual_comparator = _ByDistance()
