"""The measurements of a pair that only places have."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from samewise.core.arrays import Bools, Floats, Pairs
from samewise.geo.context import Geography
from samewise.geo.place_attributes import PlaceAttributes, annexes, share_a_value, shared_letters
from samewise.geo.spatial_neighbours import NEIGHBOURS, RANKS, SpatialNeighbours
from samewise.similarity.word_overlap import LOOSELY, Overlap, word_overlap
from samewise.similarity.words import Words

# Each is 1 if it speaks for a match, -1 if against, else 0.
OF_PLACE = {
    "letters_most": 1,  # The names' trigrams, in Latin letters and with no spaces.
    "letters_least": 1,
    "respelt": 1,  # Nearly all of those, but few words: as in another script.
    "own_most": 1,  # As in `Comparison`, of the names alone and with no regard to neighbours.
    "own_least": 1,
    "own_shared": 1,
    "own_conflict": -1,
    "own_extra": -1,
    "first_word": 1,
    "last_word": 1,
    "chain": -1,  # How common the commoner name is.
    "unlike": -1,  # The names have little in common, and no contact is the same.
    "other_word": -1,  # Each has a rare word of its own, and no contact is the same.
    "annex": -1,  # One alone is a car park, a bus stop or the like.
    "further_kind": -1,  # One's name adds a kind of place to the other's kinds.
    "part": -1,  # Either of those, and one name is mostly in the other.
    "other_kind": -1,
    "same_kind": 1,
    "same_house": 1,
    "other_house": -1,
    "houses_apart": -1,
    "same_unit": 1,
    "other_unit": -1,
    "distance": -1,
    "far": -1,
    "chain_distance": -1,
    "alike_and_near": 1,
    "slack": -1,
    "density": 0,
}
# The weights that a table must argue the learner out of, since it may hold few such pairs.
PRESUMED = {"other_word": -4.0, "part": -6.0, "houses_apart": -2.0}
# The measures that are about the position and about the address. The rest are about the name.
OF_POSITION = {"distance", "far", "chain_distance", "alike_and_near", "slack"}
OF_ADDRESS = {"same_house", "other_house", "houses_apart", "same_unit", "other_unit"}
_RESPELT = 0.85
_NEAR_M, _FARTHEST_M = 20, 20_000

_Measures = dict[str, NDArray[Any]]  # Some are yes or no, and the rest are amounts.


def compare_places(
    geo: Geography, words: Words, idf: Floats, max_idf: float, pairs: Pairs
) -> Floats:
    """Give (measures, pairs), in the order of `OF_PLACE`; no rows for other records.

    `words` and `idf` are those of the records' values.
    """
    if (places := geo.places) is None:
        return np.empty((0, len(pairs)), np.float32)
    rows = _of_names(places, words, idf, max_idf, pairs)
    rows |= _of_kinds(places, pairs) | _of_numbers(places, pairs)
    apart = ~share_a_value(places.contacts, pairs)
    rows["unlike"] *= apart
    rows["other_word"] = apart & (rows["own_conflict"] > 0.8) & (rows["letters_least"] < 0.75)
    rows["part"] = (rows["annex"] | rows["further_kind"]) & (rows["own_most"] >= 0.6)
    if geo.neighbours is not None:
        rows |= _of_positions(geo.neighbours, pairs, rows)
    blank = np.zeros(len(pairs))
    return np.vstack([rows.get(name, blank) for name in OF_PLACE], dtype=np.float32)


def credit_respelling(overlap: Floats, respelt: Bools) -> None:
    """Count the words of `respelt` names as found. `overlap` is (measure, direction, pair)."""
    overlap[Overlap.FOUND][:, respelt] = 0.9 * overlap[Overlap.TOTAL][:, respelt]
    overlap[Overlap.RAREST_LOST : Overlap.RAREST_FOUND_NUMBER, :, respelt] = 0


def _of_names(
    places: PlaceAttributes, words: Words, idf: Floats, top: float, pairs: Pairs
) -> _Measures:
    names = places.name[np.stack([pairs.left, pairs.right])]
    both = (names >= 0).all(axis=0)
    left, right = np.arange(names.size, dtype=np.int32).reshape(names.shape)
    search = np.array([LOOSELY], np.int8)
    own = word_overlap(names.reshape(-1, 1), words, search, left, right)[:, :, 0]
    most, least = shared_letters(places, pairs.left, pairs.right)
    respelt = (least >= _RESPELT) & (own[Overlap.FOUND] < 0.6 * own[Overlap.TOTAL]).all(axis=0)
    respelt &= own[Overlap.RAREST_LOST_NUMBER].min(axis=0) == 0
    credit_respelling(own, respelt)
    found = own[Overlap.FOUND] / np.maximum(own[Overlap.TOTAL], 1e-6)
    first, last, chain = np.zeros((3, len(pairs)))
    first[both] = np.equal(*words.ids[words.starts[names[:, both]]])
    last[both] = np.equal(*words.ids[words.starts[names[:, both] + 1] - 1])
    chain[both] = 1 - idf[names[:, both]].min(axis=0) / top
    return {
        "letters_most": most,
        "letters_least": least,
        "respelt": respelt,
        "own_most": found.max(axis=0),
        "own_least": found.min(axis=0),
        "own_shared": np.log1p(own[Overlap.FOUND].min(axis=0)) / 2,
        "own_conflict": own[Overlap.RAREST_LOST].min(axis=0) / top,
        "own_extra": own[Overlap.RAREST_LOST].max(axis=0) / top,
        "first_word": first,
        "last_word": last,
        "chain": chain,
        "unlike": both * (2 - 4 * np.maximum(most, found.max(axis=0))).clip(0),
    }


def _of_kinds(places: PlaceAttributes, pairs: Pairs) -> dict[str, Bools]:
    left, right = places.kinds[pairs.left], places.kinds[pairs.right]
    left_adds, right_adds = places.named[pairs.left] & ~right, places.named[pairs.right] & ~left
    both = (left > 0) & (right > 0)
    return {
        "annex": (left_adds | right_adds | (left ^ right) * both) & annexes() > 0,
        "further_kind": both & (left_adds | right_adds > 0),
        "other_kind": both & (left & right == 0),
        "same_kind": left & right > 0,
    }


def _of_numbers(places: PlaceAttributes, pairs: Pairs) -> _Measures:
    houses, units = (np.abs(n[pairs.left] - n[pairs.right]) for n in (places.house, places.unit))
    return {
        "same_house": houses == 0,
        "other_house": houses > 0,
        "houses_apart": np.nan_to_num(np.log1p(np.minimum(houses, 200))) / 5,
        "same_unit": units == 0,
        "other_unit": units > 0,
    }


def _of_positions(
    around: SpatialNeighbours, pairs: Pairs, of_names: _Measures
) -> dict[str, Floats]:
    uncertainty_m = around.uncertainty_between(pairs.left, pairs.right)
    metres = around.metres(pairs.left, pairs.right)
    placed = ~np.isnan(metres)
    distance = (
        np.log1p(np.clip(np.nan_to_num(metres) - uncertainty_m, 0, _FARTHEST_M) / _NEAR_M) / 3
    )
    reach = around.reach[:, RANKS.index(NEIGHBOURS)]
    return {
        "distance": distance,
        "chain_distance": of_names["chain"] * distance,
        "alike_and_near": 2 * of_names["letters_least"] * (1 - distance).clip(0) * placed,
        "far": np.maximum(distance - 0.8, 0),
        "slack": np.log1p(uncertainty_m / _NEAR_M) / 5,
        "density": -np.maximum(reach[pairs.left], reach[pairs.right]).clip(max=8) / 8,
    }


def name_tests(place: dict[str, Floats]) -> tuple[Bools, Bools]:
    """Which pairs of places are a part and its whole, and which have names that are different.

    A name that is found in the other's address alone is that of the building.
    """
    return place["part"] > 0, (place["own_most"] < 0.3) & (place["letters_most"] < 0.5)
