"""All that is worked out once about where some records are."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from samewise.core.arrays import Floats, Ints, Pairs, Structs
from samewise.core.text.few_texts import texts_of
from samewise.core.text.texts import Texts
from samewise.geo.globe import points_of
from samewise.geo.local_words import MAX_WORDS, local_doc_freq
from samewise.geo.place_attributes import PlaceAttributes, Roles, read_attributes
from samewise.geo.spatial_neighbours import RANKS, SpatialNeighbours, survey
from samewise.geo.uncertainty import table_uncertainty_m, uncertainty_of
from samewise.similarity.words import NO_DISCOUNT, Discount, Interned

# What a record's score owes to the places around it, in a form that can travel with the record.
# The parts are those of `SpatialNeighbours` and `Discount`.
GEO_CONTEXT = np.dtype([
    ("degrees", "<f8", 2),
    ("uncertainty_m", "<f4"),
    ("crowd", "<i4"),
    ("reach", "<f4", len(RANKS)),
    ("doc_freq", "u1", MAX_WORDS),
])  # fmt: skip


@dataclass(frozen=True)
class Geography:
    places: PlaceAttributes | None  # If the records may be places.
    neighbours: SpatialNeighbours | None = None  # If a field is a position.
    discount: Discount = NO_DISCOUNT  # For the words of places' names.

    @classmethod
    def surveyed(
        cls, roles: Roles, rows: Interned, side: Ints, degrees: Floats, usual_m: float | None
    ) -> Self:
        """That of a whole table. `usual_m` is its uncertainty, if a model remembers one."""
        places = read_attributes(roles, rows)
        point, name, house, phone = site_codes(roles, rows.codes, places)
        if usual_m is None:
            usual_m = table_uncertainty_m(points_of(degrees), name, [house, phone], side)
        uncertainty_m = uncertainty_of(degrees, point, name, house)
        around = survey(degrees, uncertainty_m, usual_m, np.bincount(point + 1)[point + 1])
        if places is None:
            return cls(None, around)
        doc_freq = local_doc_freq(roles, rows, around.nearest)
        return cls(places, around, Discount(places.name_field, doc_freq))

    @classmethod
    def of(cls, roles: Roles, rows: Interned, contexts: Structs | None = None) -> Self:
        """That of some records, with their `contexts` if they have positions.

        They score as in their table, but do not know their neighbours and cannot be searched.
        """
        places = read_attributes(roles, rows)
        if contexts is None:
            return cls(places)
        around = SpatialNeighbours(
            degrees=contexts["degrees"],
            points=points_of(contexts["degrees"]),
            uncertainty_m=contexts["uncertainty_m"].copy(),
            table_uncertainty_m=0.0,
            crowd=contexts["crowd"].astype(np.int64),
            nearest=np.empty((len(contexts), 0), np.int32),
            reach=contexts["reach"].copy(),
            order=np.empty(0, np.int32),
        )
        if places is None:
            return cls(None, around)
        return cls(places, around, Discount(places.name_field, contexts["doc_freq"].copy()))

    def contexts(self) -> Structs | None:
        """A `GEO_CONTEXT` for each record, if a field is a position."""
        if self.neighbours is None:
            return None
        contexts = np.zeros(len(self.neighbours.crowd), GEO_CONTEXT)
        for part in ("degrees", "uncertainty_m", "crowd", "reach"):
            contexts[part] = getattr(self.neighbours, part)
        if self.places:
            contexts["doc_freq"] = self.discount.doc_freq
        return contexts

    def metres(self, pairs: Pairs) -> Floats:
        """How far apart each two records are, or NaN."""
        around = self.neighbours
        return around.metres(pairs.left, pairs.right) if around else np.full(len(pairs), np.nan)


def intern_positions(degrees: Floats) -> tuple[Texts, Ints]:
    """An empty text for each distinct position, to the centimetre; and each row's number, or -1."""
    known = np.flatnonzero(~np.isnan(degrees[:, 0]))
    north, east = np.rint((degrees[known] + [90, 180]) * 1e7).astype(np.int64).T
    codes = np.full(len(degrees), -1, np.int32)
    distinct, codes[known] = np.unique(north << 32 | east, return_inverse=True)
    return texts_of([""] * len(distinct)), codes


def site_codes(roles: Roles, codes: Ints, places: PlaceAttributes | None) -> tuple[Ints, ...]:
    """A number for each record's point, name, house and phone, or -1."""
    blank = np.full(len(codes), -1)
    name = codes[:, roles.names[0]] if roles.names else np.arange(len(codes))
    house = np.nan_to_num(places.house, nan=-1).clip(-1, 2**30).astype(int) if places else blank
    phone = codes[:, roles.phones[0]] if roles.phones else blank
    return codes[:, roles.positions[0]], name, house, phone
