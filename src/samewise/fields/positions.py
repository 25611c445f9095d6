"""Find the columns that say where a row is, and read them as degrees."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from samewise.fields.cleaning import header_words
from samewise.runtime.kernels import Array
from samewise.tables import as_text

_AXES = ({"lat", "latitude"}, {"lon", "lng", "long", "longitude"})


def position_columns(table: pl.DataFrame, names: Sequence[str]) -> tuple[str, ...]:
    """Those of `names` that hold a position: latitude and longitude, one of points, or none."""
    found = [[name for name in names if axis & set(header_words(name))] for axis in _AXES]
    return (found[0][0], found[1][0]) if all(found) else ()


def read_positions(table: pl.DataFrame, columns: Sequence[str]) -> Array:
    """Give float64 (rows, 2): latitude and longitude, both NaN where a row has no position."""
    if not columns:
        return np.full((table.height, 2), np.nan)
    axes = [as_text(table[name]).cast(pl.Float64, strict=False).to_numpy() for name in columns]
    degrees = np.stack(axes, axis=1)
    degrees[~np.isfinite(degrees).all(axis=1) | (degrees == 0).all(axis=1)] = np.nan
    return degrees
