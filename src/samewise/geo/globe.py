"""Positions as points in space, where the poles and the date line are nothing special."""

import numpy as np

from samewise.core.arrays import Floats, Numbers

EARTH_RADIUS_M = 6_371_008.8


def points_of(degrees: Numbers) -> Floats:
    """Give (positions, 3), in metres from the Earth's centre, for latitudes and longitudes."""
    latitude, longitude = np.radians(degrees).T
    level = np.cos(latitude)
    axes = (level * np.cos(longitude), level * np.sin(longitude), np.sin(latitude))
    return np.asarray(EARTH_RADIUS_M * np.stack(axes, axis=1))


def metres_between(left: Floats, right: Floats) -> Floats:
    """The straight line between points: within 0.1% of the way over the ground up to 1,000 km.

    >>> west, east = points_of(np.array([[0, 179.9995], [0, -179.9995]]))
    >>> metres_between(west[None], east[None]).round()
    array([111.])
    """
    apart = left - right
    return np.asarray(np.sqrt(np.einsum("pa,pa->p", apart, apart)))
