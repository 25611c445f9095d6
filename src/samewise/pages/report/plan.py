"""Where a group's rows and their neighbours lie, in metres east and north of its first."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from samewise.core.arrays import Floats, Ints
from samewise.geo.globe import EARTH_RADIUS_M
from samewise.records import Records

MAX_POINTS = 100
_CENTRES = 2  # The rows whose neighbours are drawn.


@dataclass(frozen=True, kw_only=True)
class Plan:
    placed: Ints  # Those of the group's rows that have a position, by their place in it.
    neighbours: Ints  # Rows.
    metres: Floats  # Of the first, then of the second.

    @classmethod
    def of(cls, records: Records, rows: Ints) -> "Plan | None":
        around = records.geo.neighbours
        if around is None:
            return None
        members = records.of_row[rows]
        placed = np.flatnonzero(~np.isnan(around.points[members, 0]))[:MAX_POINTS]
        if not len(placed):
            return None
        near = np.unique(around.nearest[members[placed[:_CENTRES]]])
        near = near[(near >= 0) & ~np.isin(near, members)]
        metres = flattened(around.points[np.concatenate([members[placed], near])])
        return cls(placed=placed, neighbours=records.first_row[near], metres=metres)

    def as_data(self, names: dict[int, str]) -> dict[str, Any]:
        points, count = self.metres.round(1).tolist(), len(self.placed)
        labels = [*self.placed.tolist(), *(names[row] for row in self.neighbours)]
        labelled = [[*point, label] for point, label in zip(points, labels, strict=True)]
        return {"rows": labelled[:count], "neighbours": labelled[count:]}


def flattened(points: Floats) -> Floats:
    """East and north of the first of the globe's `points`, true in distance and bearing from it.

    >>> from samewise.geo.globe import points_of
    >>> flattened(points_of(np.array([[0, 179.9995], [0.002, -179.9995]])))[1].round()
    array([111., 222.])
    """
    up = points[0] / EARTH_RADIUS_M
    longitude = np.arctan2(up[1], up[0])
    east = np.array([-np.sin(longitude), np.cos(longitude), 0])
    level = points @ np.stack([east, np.cross(up, east)], axis=1)
    reach = np.hypot(*level.T)
    way = EARTH_RADIUS_M * np.arctan2(reach, points @ up)
    return np.asarray(level * (way / np.maximum(reach, 1e-9))[:, None])
