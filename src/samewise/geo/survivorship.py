"""Which of an entity's positions to keep."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from samewise.core.arrays import Floats, Ints, Numbers
from samewise.geo.globe import metres_between, points_of

_FINE_DECIMALS = 4  # About 10 m. Digits past these are as often noise as knowledge.
_FEW_SHARING = 3  # More entities than this at one point make it a building's or a town's.


def position_criteria(degrees: Floats, entity: Ints, rows: Ints) -> Sequence[Numbers]:
    """For `rows`: a point that few entities share, then a fine one, then the most central."""
    spot = pl.DataFrame({"lat": degrees[:, 0], "lon": degrees[:, 1], "entity": entity})
    sharing = spot.unique().group_by("lat", "lon").len()
    shared = spot[rows].join(sharing, on=["lat", "lon"], maintain_order="left")["len"].to_numpy()
    own = degrees[rows]
    decimals = sum((np.abs(own.round(n) - own) > 1e-9).any(axis=1).astype(int) for n in range(7))
    points = points_of(own)
    placed = pl.DataFrame(points, schema=["x", "y", "z"], orient="row").fill_nan(None)
    middle = placed.with_columns(entity=entity[rows]).select(
        pl.col("x", "y", "z").median().over("entity")
    )
    metres = np.nan_to_num(metres_between(points, middle.to_numpy())).round(2)
    crowding = np.maximum(shared.astype(int), _FEW_SHARING)
    return [-crowding, np.minimum(decimals, _FINE_DECIMALS), -metres, np.asarray(decimals)]
