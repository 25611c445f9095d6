"""The default search's places: near each other, with something of their names in common."""

import numpy as np

from samewise.core.arrays import Floats, Ints, Pairs
from samewise.core.threads import batches, parallel_map
from samewise.geo.context import Geography
from samewise.geo.place_attributes import PlaceAttributes, share_a_value, shared_letters
from samewise.geo.spatial_neighbours import SpatialNeighbours
from samewise.similarity.words import Words

MIN_LETTERS = 0.4
_MANY_PLACES, _PLACED = 100_000, 0.9  # With the share of them that must have a position.
_WINDOW = 4
_MAX_CLOSER = np.log(2000)
# In a large table, names must share this much, and more each time the closer records grow e-fold.
_NEXT_DOOR, _FURTHER = 0.32, 0.1


def calls_for_sparing(geo: Geography) -> bool:
    """Whether the records are so many places that positions must stand in for rare terms."""
    around = geo.neighbours if geo.places else None
    count = len(around.crowd) if around else 0
    return around is not None and count > _MANY_PLACES and len(around.order) >= _PLACED * count


def alike_neighbours(geo: Geography, words: Words, side: Ints | None, *, sparing: bool) -> Pairs:
    """Each record's nearest neighbours, and the nearest that share each word of its name.

    So the radius follows the density: of all records, and of those with that word. In a link,
    pairs are across the `side` of each record.
    """
    around, places = geo.neighbours, geo.places
    if around is None or places is None:
        return Pairs.join([])

    def alike(pairs: Pairs) -> Pairs:
        if side is not None:
            pairs = pairs[side[pairs.left] != side[pairs.right]]
        letters = shared_letters(places, pairs.left, pairs.right)[0]
        kept = (letters >= MIN_LETTERS) & (pairs.left != pairs.right)
        pairs, letters = pairs[kept], letters[kept]
        closer = _closer(around, pairs)
        return pairs[letters >= _NEXT_DOOR + _FURTHER * closer if sparing else closer < _MAX_CLOSER]

    def neighbours(part: slice) -> Pairs:
        near = around.nearest[part]
        own = np.arange(part.start, part.stop, dtype=np.int32).repeat(near.shape[1])
        return alike(Pairs(own, np.where(near.ravel() < 0, own, near.ravel())))

    word, holder = _by_word(words, around, places)

    def namesakes(part: slice) -> Pairs:
        found = []
        for gap in range(1, 1 + (_WINDOW // 2 if sparing else _WINDOW)):
            at = np.arange(part.start, min(part.stop, len(word) - gap))
            at = at[word[at] == word[at + gap]]
            found.append(alike(Pairs(holder[at], holder[at + gap])))
        return Pairs.join(found)

    return Pairs.join([
        *parallel_map(neighbours, batches(len(around.nearest), 2000)),
        *parallel_map(namesakes, batches(len(word), 30_000)),
    ])  # fmt: skip


def promising(geo: Geography, pairs: Pairs) -> Pairs:
    """Drop the places whose names are too unlike for their distance, unless more joins them."""
    around, places = geo.neighbours, geo.places
    assert around is not None and places is not None

    def sift(part: slice) -> Pairs:
        some = pairs[part]
        letters, closer = shared_letters(places, some.left, some.right)[0], _closer(around, some)
        joined = share_a_value(places.phones, some)
        joined |= (places.house[some.left] == places.house[some.right]) & (letters >= MIN_LETTERS)
        return some[joined | (letters >= _NEXT_DOOR + _FURTHER * np.nan_to_num(closer, nan=2))]

    return Pairs.join(parallel_map(sift, batches(len(pairs), 30_000)))


def _closer(around: SpatialNeighbours, pairs: Pairs) -> Floats:
    """The log of the number of records that are surely closer, or NaN with no position."""
    uncertainty_m = around.uncertainty_between(pairs.left, pairs.right)
    metres = np.maximum(around.metres(pairs.left, pairs.right) - uncertainty_m, 0)
    return np.where(metres == 0, 2.0 * (uncertainty_m > 0), around.log_count(pairs.left, metres))


def _by_word(words: Words, around: SpatialNeighbours, places: PlaceAttributes) -> tuple[Ints, Ints]:
    """Each word of each name and its record, sorted by word and then by place."""
    order = around.order[places.name[around.order] >= 0]
    at, word = words.of(places.name[order])
    keys = word.astype(np.int64) << 32 | at
    keys.sort()
    return keys >> 32, order[keys & 0xFFFFFFFF]
