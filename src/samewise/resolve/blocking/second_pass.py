"""Neighbours of neighbours: two damaged copies may share little, but much with a third."""

import numpy as np

from samewise.core.arrays import Floats, Ints, Pairs
from samewise.core.threads import batches, parallel_map
from samewise.records import Records
from samewise.resolve.blocking.sorted_keys import UNDEFINED, Values

_NEAREST = 4


def neighbours_of_neighbours(records: Records, pairs: Pairs, min_idf: float) -> Pairs:
    """Pair each record's nearest few with each other, if its equal values with each are so rare."""
    idf = equal_idf(records, pairs)
    strong = np.flatnonzero((idf >= min_idf) & (pairs.left != pairs.right))
    pairs = pairs[strong[np.argsort(-idf[strong], kind="stable")]]
    ends = np.stack([pairs.left, pairs.right], axis=1)
    order = np.sort(ends.ravel().astype(np.int64) << 32 | np.arange(ends.size))
    owner, neighbour = order >> 32, ends[:, ::-1].ravel()[order & 0xFFFFFFFF]
    return nearest_together(owner, neighbour)


def equal_idf(records: Records | Values, pairs: Pairs) -> Floats:
    """The summed IDF of each pair's equal values, or less if none of them is defining."""
    defining = np.array([field.defining for field in records.fields])

    def of_part(part: slice) -> Floats:
        left, right = (records.codes.take(s[part], axis=0) for s in (pairs.left, pairs.right))
        equal = (left == right) & (left >= 0)
        needed = np.where(equal[:, defining].any(axis=1), 1, UNDEFINED)
        return np.asarray(np.where(equal, records.idf[left], 0).sum(axis=1) / needed)

    return np.concatenate(parallel_map(of_part, batches(len(pairs), 50_000)))


def nearest_together(owner: Ints, neighbour: Ints) -> Pairs:
    """Pair the first few neighbours of each owner. Owners are sorted, and their nearest first."""
    nearest = np.ones(len(owner), bool)
    nearest[_NEAREST:] = owner[_NEAREST:] != owner[:-_NEAREST]
    owner, neighbour = owner[nearest], neighbour[nearest]
    return Pairs.join(
        Pairs(neighbour[:-gap], neighbour[gap:])[owner[:-gap] == owner[gap:]]
        for gap in range(1, _NEAREST)
    )
