"""How far a position may be from its place: it may be rounded, or stand for a whole town."""

import numpy as np

from samewise.runtime.kernels import Array

_DEGREE_M = 111_195
_TOWN_M = 3000.0
_LEAST_TOWN = 5  # Different addresses, or without that field twice as many names.


def slack_of(degrees: Array, point: Array, name: Array, house: Array | None) -> Array:
    """The metres for each record, given its position and the numbers of three of its values.

    `point`, `name` and `house` are -1 for a blank. A point that many houses share is where a
    geocoder put the rows that it could not place. The shops of a mall share their house too.
    """
    slack = np.zeros(len(point), np.float32)
    for decimals in (3, 2, 1, 0):
        scaled = degrees * 10**decimals
        slack[(np.abs(scaled - np.rint(scaled)) < 1e-6).all(axis=1)] = (
            0.7 * _DEGREE_M / 10**decimals
        )
    names = _variety(point, name)[0]
    houses, largest = _variety(point, np.full(len(point), -1) if house is None else house)
    town = np.where(
        largest > 0, houses >= np.maximum(_LEAST_TOWN, largest), names >= 2 * _LEAST_TOWN
    )
    return np.where(town & (names >= _LEAST_TOWN) & (slack < 100), np.float32(_TOWN_M), slack)


def _variety(point: Array, value: Array) -> tuple[Array, Array]:
    """At each record's point, the number of different values and the count of the commonest."""
    known = (point >= 0) & (value >= 0)
    keys, counts = np.unique(point[known].astype(np.int64) << 32 | value[known], return_counts=True)
    largest = np.zeros(point.max(initial=0) + 2, np.int64)
    np.maximum.at(largest, keys >> 32, counts)
    return np.bincount(keys >> 32, minlength=len(largest))[point], largest[point]
