"""How far a position may be from its place: rounded, standing for a town, or badly measured."""

from collections.abc import Sequence

import numpy as np

from samewise.core.arrays import Floats, Ints
from samewise.geo.globe import metres_between

_DEGREE_M = 111_195
_TOWN_M = 3000.0
_MIN_TOWN = 5  # Different houses, or where none is known twice as many names.
_USUAL_ERROR_M = 120.0  # What every position is allowed anyway.
_MIN_PAIRS = 10


def uncertainty_of(degrees: Floats, point: Ints, name: Ints, house: Ints) -> Floats:
    """The metres for each record, given its position and the numbers of three of its values.

    `point`, `name` and `house` are -1 for a blank. A point that many houses share is where a
    geocoder put the rows that it could not place. The shops of a mall share their house too.
    """
    uncertainty_m = np.zeros(len(point), np.float32)
    for decimals in (3, 2, 1, 0):
        scaled = degrees * 10**decimals
        rounded = (np.abs(scaled - np.rint(scaled)) < 1e-6).all(axis=1)
        uncertainty_m[rounded] = 0.7 * _DEGREE_M / 10**decimals
    names, (houses, largest) = _variety(point, name)[0], _variety(point, house)
    town = np.where(largest > 0, houses >= largest.clip(_MIN_TOWN), names >= 2 * _MIN_TOWN)
    return np.where(town & (names >= _MIN_TOWN), uncertainty_m.clip(_TOWN_M), uncertainty_m)


def table_uncertainty_m(points: Floats, name: Ints, witnesses: Sequence[Ints], side: Ints) -> float:
    """The metres by which a table's positions are worse than usual, as under another datum.

    It is read off the pairs that text alone shows to be one place: they share a name and one of
    the `witnesses`, such as a phone number. In a link, a name that each side has once will do.
    """
    usable = ~np.isnan(points[:, 0]) & (name >= 0)
    witnesses = [*witnesses, *([np.zeros_like(name)] if side.any() else [])]
    found: list[Floats] = [np.empty(0)]
    for witness in witnesses:
        known = np.flatnonzero(usable & (witness >= 0))
        keys = name[known].astype(np.int64) << 32 | witness[known]
        order = np.argsort(keys)
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1, append=-1))
        twice = starts[:-1][np.diff(starts) == 2]
        left, right = known[order[twice]], known[order[twice + 1]]
        across = (side[left] != side[right]) | ~side.any()
        found.append(metres_between(points[left[across]], points[right[across]]))
    metres = np.concatenate(found)
    if len(metres) < _MIN_PAIRS or np.median(metres) > _TOWN_M / 2:
        return 0.0
    return round(max(2 * float(np.median(metres)) - _USUAL_ERROR_M, 0.0), 1)


def _variety(point: Ints, value: Ints) -> tuple[Ints, Ints]:
    """At each record's point, the number of different values and the count of the commonest."""
    known = (point >= 0) & (value >= 0)
    keys, counts = np.unique(point[known].astype(np.int64) << 32 | value[known], return_counts=True)
    largest = np.zeros(point.max(initial=0) + 2, np.int64)
    np.maximum.at(largest, keys >> 32, counts)
    return np.bincount(keys >> 32, minlength=len(largest))[point], largest[point]
