"""What a record's score owes to the places around it, in a form that can travel with the record."""

from dataclasses import replace

import numpy as np

from samewise.fields.globe import points_of
from samewise.fields.local_words import MOST_WORDS, NO_DISCOUNT, Discount
from samewise.fields.records import Records
from samewise.fields.surroundings import RANKS, Surroundings
from samewise.runtime.kernels import Array

# The parts are those of `Surroundings` and `Discount`.
SPOT = np.dtype([
    ("degrees", "<f8", 2),
    ("slack", "<f4"),
    ("crowd", "<i4"),
    ("reach", "<f4", len(RANKS)),
    ("holders", "u1", MOST_WORDS),
])  # fmt: skip


def spots_of(records: Records) -> Array:
    """A `SPOT` for each of these records, which have a position field."""
    around, spots = records.surroundings, np.zeros(len(records), SPOT)
    assert around is not None
    for part in ("degrees", "slack", "crowd", "reach"):
        spots[part] = getattr(around, part)
    if records.sites:
        spots["holders"] = records.discount.holders
    return spots


def with_spots(records: Records, spots: Array) -> Records:
    """Records that can be scored, but that do not know their neighbours and cannot be searched."""
    around = Surroundings(
        degrees=spots["degrees"],
        points=points_of(spots["degrees"]),
        slack=spots["slack"].copy(),
        table_slack=0.0,
        crowd=spots["crowd"].astype(np.int64),
        neighbours=np.empty((len(spots), 0), np.int32),
        reach=spots["reach"].copy(),
        order=np.empty(0, np.int32),
    )
    sites = records.sites
    discount = Discount(sites.name_field, spots["holders"].copy()) if sites else NO_DISCOUNT
    return replace(records, surroundings=around, discount=discount)
