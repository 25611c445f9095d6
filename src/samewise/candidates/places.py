"""The default search's places: near each other, with something of their names in common."""

import numpy as np

from samewise.candidates.pairs import Pairs
from samewise.fields.field import Kind
from samewise.fields.records import Records
from samewise.fields.sites import Sites, shared_letters
from samewise.fields.surroundings import Surroundings
from samewise.runtime.kernels import Array
from samewise.runtime.threads import batches, parallel_map

LEAST_LETTERS = 0.4
_WINDOW = 4
_MOST_CLOSER = np.log(2000)
# In a large table, names must share this much, and more each time the closer records grow e-fold.
_NEXT_DOOR, _FURTHER = 0.32, 0.1


def alike_neighbours(records: Records, link: bool, *, sparing: bool) -> Pairs:
    """Each record's nearest neighbours, and the nearest that share each word of its name.

    So the radius follows the density: of all records, and of those with that word.
    """
    around, sites = records.surroundings, records.sites
    if around is None or sites is None:
        return Pairs.join([])

    def alike(pairs: Pairs) -> Pairs:
        if link:
            pairs = pairs[records.side[pairs.left] != records.side[pairs.right]]
        letters = shared_letters(sites, pairs.left, pairs.right)[0]
        kept = (letters >= LEAST_LETTERS) & (pairs.left != pairs.right)
        pairs, letters = pairs[kept], letters[kept]
        closer = _closer(around, pairs)
        return pairs[
            letters >= _NEXT_DOOR + _FURTHER * closer if sparing else closer < _MOST_CLOSER
        ]

    def neighbours(part: slice) -> Pairs:
        near = around.neighbours[part]
        own = np.arange(part.start, part.stop, dtype=np.int32).repeat(near.shape[1])
        return alike(Pairs(own, np.where(near.ravel() < 0, own, near.ravel())))

    word, holder = _by_word(records, around, sites)

    def namesakes(part: slice) -> Pairs:
        found = []
        for gap in range(1, 1 + (_WINDOW // 2 if sparing else _WINDOW)):
            at = np.arange(part.start, min(part.stop, len(word) - gap))
            at = at[word[at] == word[at + gap]]
            found.append(alike(Pairs(holder[at], holder[at + gap])))
        return Pairs.join(found)

    return Pairs.join([
        *parallel_map(neighbours, batches(len(records), 2000)),
        *parallel_map(namesakes, batches(len(word), 30_000)),
    ])  # fmt: skip


def promising(records: Records, pairs: Pairs) -> Pairs:
    """Drop the places whose names are too unlike for their distance, unless more joins them."""
    around, sites = records.surroundings, records.sites
    assert around is not None and sites is not None

    def sift(part: slice) -> Pairs:
        some = pairs[part]
        letters, closer = shared_letters(sites, some.left, some.right)[0], _closer(around, some)
        joined = records.share_a_value(some.left, some.right, [Kind.PHONE])
        joined |= (sites.house[some.left] == sites.house[some.right]) & (letters >= LEAST_LETTERS)
        return some[joined | (letters >= _NEXT_DOOR + _FURTHER * np.nan_to_num(closer, nan=2))]

    return Pairs.join(parallel_map(sift, batches(len(pairs), 30_000)))


def _closer(around: Surroundings, pairs: Pairs) -> Array:
    """The log of the number of records that are surely closer, or NaN with no position."""
    slack = around.slack_between(pairs.left, pairs.right)
    metres = np.maximum(around.metres(pairs.left, pairs.right) - slack, 0)
    return np.where(metres == 0, 2.0 * (slack > 0), around.log_count(pairs.left, metres))


def _by_word(records: Records, around: Surroundings, sites: Sites) -> tuple[Array, Array]:
    """Each word of each name and its record, sorted by word and then by place."""
    order = around.order[records.codes[around.order, sites.name_field] >= 0]
    at, word = records.words.of(records.codes[order, sites.name_field])
    keys = word.astype(np.int64) << 32 | at
    keys.sort()
    return keys >> 32, order[keys & 0xFFFFFFFF]
