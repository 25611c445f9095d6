"""What lies around each record that has a position: its neighbours, and how dense they are."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, Pairs
from samewise.core.kernels import kernel
from samewise.core.threads import batches, parallel_map
from samewise.geo.globe import EARTH_RADIUS_M, metres_between, points_of

NEIGHBOURS = 16
RANKS = (1, 2, 4, 8, 16, 64, 256)
_CLOSEST_M = 10.0  # Positions do not tell apart what is closer than this.
_LOG_RANKS = np.log(RANKS)
_GROWTH = 1.5  # Far out, the count grows as this power of the distance.
_SCATTER_M = 0.05
_DISTINCT_PAIRS = 0.6  # For each neighbour that is listed, since most list each other.


@dataclass(frozen=True, kw_only=True)
class SpatialNeighbours:
    """Arrays by record, meaningless for one that has no position."""

    degrees: Floats  # (records, 2): latitude and longitude, or NaN
    points: Floats  # (records, 3): as `globe` has them, or NaN
    uncertainty_m: Floats  # float32: the metres by which the position may be off, beyond the usual
    table_uncertainty_m: float  # The least of those.
    crowd: Ints  # The records at the very same point.
    nearest: Ints  # int32 (records, NEIGHBOURS): the nearest first, then -1
    reach: Floats  # float32 (records, RANKS): the log of the metres that hold so many neighbours
    order: Ints  # The records that have a position, with near ones mostly together.

    def metres(self, left: Ints, right: Ints) -> Floats:
        return metres_between(self.points.take(left, axis=0), self.points.take(right, axis=0))

    def uncertainty_between(self, left: Ints, right: Ints) -> Floats:
        return np.asarray(np.maximum(self.uncertainty_m[left], self.uncertainty_m[right]))

    def draw(
        self, count: int, rng: np.random.Generator, wanted: Callable[[Pairs], Bools]
    ) -> tuple[Pairs, float]:
        """The `wanted` ones of `count` pairs of neighbours, and how many such there are in all."""
        drawn = rng.choice(self.nearest.size, min(count, self.nearest.size), replace=False)
        near = Pairs((drawn // NEIGHBOURS).astype(np.int32), self.nearest.ravel()[drawn])
        near = near[(near.right >= 0) & (near.left != near.right) & wanted(near)]
        return near.distinct(), _DISTINCT_PAIRS * len(near) * self.nearest.size / len(drawn)

    def log_count(self, records: Ints, metres: Floats) -> Floats:
        """The log of the number of other records within so many `metres` of each of `records`."""
        counts = np.log(np.maximum(metres, _CLOSEST_M), dtype=np.float32)
        _count_within(self.reach, self.crowd, _LOG_RANKS, records, counts)
        return np.asarray(counts)


@kernel
def _count_within(reach: Floats, crowd: Ints, ranks: Floats, records: Ints, logs: Floats) -> None:
    """Turn the `logs` of metres into those of counts, by lines between the known `reach`es."""
    for at, record in enumerate(records):
        asked, passed = logs[at], 0
        while passed < len(ranks) and reach[record, passed] <= asked:
            passed += 1
        count = ranks[max(passed - 1, 0)]
        if passed == len(ranks):
            count += _GROWTH * (asked - reach[record, -1])
        elif passed > 0:
            low, high = reach[record, passed - 1], reach[record, passed]
            count += (ranks[passed] - count) * (asked - low) / (high - low)
        if crowd[record] > 2:
            count = max(count, np.log(crowd[record] - 1))
        logs[at] = np.nan if np.isnan(asked) else count


def reach_of(metres: Floats) -> Floats:
    """The `reach` of records whose neighbours of the `RANKS` are so many `metres` away."""
    metres = np.maximum.accumulate(metres, axis=-1)
    return np.asarray(np.log(np.clip(metres, _CLOSEST_M, 2 * EARTH_RADIUS_M)))


def survey(
    degrees: Floats, uncertainty_m: Floats, table_uncertainty_m: float, crowd: Ints
) -> SpatialNeighbours:
    from scipy.spatial import KDTree

    points = points_of(degrees)
    placed = np.flatnonzero(~np.isnan(points[:, 0])).astype(np.int32)
    # A tree cannot split equal points, and would compare each of a crowd with all the rest.
    scattered = points[placed] + _SCATTER_M * np.random.default_rng(0).random((len(placed), 3))
    tree = KDTree(scattered, balanced_tree=False, compact_nodes=False)
    order, scattered = placed[tree.indices], scattered[tree.indices]
    sparse = KDTree(scattered[::NEIGHBOURS], balanced_tree=False, compact_nodes=False)
    far = sparse.query(sparse.data, [rank // NEIGHBOURS + 1 for rank in RANKS[-2:]])[0]
    neighbours = np.full((len(points), NEIGHBOURS), -1, np.int32)
    reach = np.zeros((len(points), len(RANKS)), np.float32)
    record = np.append(placed, np.int32(-1))

    def look(part: slice) -> None:
        metres, found = tree.query(scattered[part], NEIGHBOURS + 1)
        neighbours[order[part]] = record[found[:, 1:]]
        wide = far[np.arange(part.start, part.stop) // NEIGHBOURS]
        reach[order[part]] = reach_of(np.hstack([metres[:, RANKS[:-2]], wide]))

    parallel_map(look, batches(len(order), 20_000))
    return SpatialNeighbours(
        degrees=degrees,
        points=points,
        uncertainty_m=np.maximum(uncertainty_m, np.float32(table_uncertainty_m)),
        table_uncertainty_m=table_uncertainty_m,
        crowd=crowd,
        nearest=neighbours,
        reach=reach,
        order=order,
    )
