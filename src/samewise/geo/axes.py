"""Refuse coordinates that are swapped or are not degrees, and tell them from odd bad cells."""

import json
from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from samewise.core.arrays import Bools, Floats
from samewise.core.errors import InputError

_MIN_POINTS = 5  # Fewer say too little about where a table lies.


def in_range(degrees: Floats) -> Bools:
    latitude, longitude = degrees.T
    return np.asarray((np.abs(latitude) <= 90) & (longitude >= -180) & (longitude <= 360))


def check_range(degrees: Floats, columns: Sequence[str]) -> None:
    """Raise `InputError` if too many of the rows are out of range for that to be chance."""
    known = np.isfinite(degrees).all(axis=1)
    if in_range(degrees)[known].all():
        return
    # A code for "unknown", such as -999 twice, may fill most rows, so each point counts once.
    points = _distinct(degrees[known & (np.abs(degrees[:, 0]) != np.abs(degrees[:, 1]))])
    fits, fits_swapped = in_range(points), in_range(points[:, ::-1])
    swapped, neither = points[fits_swapped & ~fits], points[~fits & ~fits_swapped]
    if len(neither) > len(points) / 2:
        raise not_degrees(columns, f"a row has {neither[0, 0]:.10g} and {neither[0, 1]:.10g}")
    enough = min(max(3, len(points) / 20), len(points) / 2)
    if len(swapped) >= enough and len(swapped) > (fits & ~fits_swapped).sum():
        raise _swapped(columns, f"the latitude {swapped[0, 0]:.10g} is not within -90 to 90")


def check_inhabited(degrees: Floats, columns: Sequence[str]) -> None:
    """Swapping moves the east of the Americas, within range, onto the Antarctic ice."""
    latitude, longitude = _distinct(degrees[in_range(degrees)]).T
    icy = (latitude > -89) & (latitude < -66) & (longitude > -50) & (longitude < 55)
    if len(icy) >= _MIN_POINTS and icy.mean() > 0.9:
        raise _swapped(
            columns,
            "the places lie in Antarctica",
            f" If they do lie there, say so in a config: {_field(columns, 'position')}.",
        )


def check_same_way_round(tables: Sequence[Floats], names: Sequence[str]) -> None:
    """Raise `InputError` if two tables lie far apart, but together once one of them is swapped.

    Each is as `read_positions` gives it, and `names` says what to call it.
    """
    placed = [degrees[in_range(degrees)] for degrees in tables]
    for (one, one_name), (other, other_name) in combinations(zip(placed, names, strict=True), 2):
        if len(one) and len(other) and _overlap(one, other) < 0.05:
            turned = other[:, ::-1]
            if (fits := in_range(turned)).mean() > 0.9 and _overlap(one, turned[fits]) > 0.5:
                raise InputError(
                    f"Latitude and longitude seem swapped in {one_name} or in {other_name}: "
                    f"one lies around {_middle(one)} and the other around {_middle(other)}. "
                    "Exchange the two in the table that is wrong, or ignore them in a config, "
                    f"as in {_field(['lat', 'lon'], 'ignore')}."
                )


def not_degrees(columns: Sequence[str], sign: str) -> InputError:
    return InputError(
        f"The coordinates in {_listed(columns)} seem projected, not degrees: {sign}. "
        f"Convert them to longitude and latitude (EPSG:4326), {how_to_ignore(columns)}"
    )


def how_to_ignore(columns: Sequence[str]) -> str:
    return f"or match without them by a config that says {_field(columns, 'ignore')}."


def _swapped(columns: Sequence[str], sign: str, more: str = "") -> InputError:
    cure = (
        "Exchange the two headers"
        if len(columns) == 2
        else "Put longitude first in a shape, head a column of pairs lat_lon or lon_lat as it is"
    )
    return InputError(
        f"Latitude and longitude seem swapped in {_listed(columns)}: {sign}. "
        f"{cure}, {how_to_ignore(columns)}{more}"
    )


def _distinct(degrees: Floats) -> Floats:
    both = np.unique(degrees[:, 0] + 1j * degrees[:, 1])
    return np.stack([both.real, both.imag], axis=1)


def _overlap(one: Floats, other: Floats) -> float:
    """The share of one table's rows, whichever is larger, within a degree or so of the other's."""
    cells = [np.floor(degrees + np.array([90, 180])).astype(int) for degrees in (one, other)]
    grids = [np.bincount(c[:, 0] * 360 + c[:, 1] % 360, minlength=181 * 360) for c in cells]
    grids = [grid.reshape(181, 360) for grid in grids]
    shares = []
    for here, there in (grids, grids[::-1]):
        near = sum(np.roll(there, shift, (0, 1)) for shift in product((-1, 0, 1), repeat=2))
        shares.append(here[near > 0].sum() / here.sum())
    return float(max(shares))


def _middle(degrees: Floats) -> str:
    return "({:.1f}, {:.1f})".format(*np.median(degrees, axis=0))


def _listed(columns: Sequence[str]) -> str:
    return " and ".join(map(repr, columns))


def _field(columns: Sequence[str], kind: str) -> str:
    return (
        f'fields = [{{columns = {json.dumps(list(columns), ensure_ascii=False)}, kind = "{kind}"}}]'
    )
