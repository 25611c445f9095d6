"""Average linkage on a sparse graph, so that one vague record cannot chain two entities."""

import numpy as np

from samewise.core.arrays import Floats, Ints, Pairs
from samewise.resolve.cluster.constraints import Constraints

# A lone vague record matches only part of its entity, so it may join a far larger cluster on less.
_LENIENCE_POWER = 0.5
_MAX_LENIENCE = 2.5


def average_linkage(
    labels: Ints,
    pairs: Pairs,
    totals: Floats,
    threshold: float,
    constraints: Constraints | None = None,
    numbers: Ints | None = None,
) -> Ints:
    """Merge the clusters in `labels`, where each is numbered by its lowest record.

    `totals` is the summed probability of the record pairs between each of `pairs` of clusters;
    pairs not listed count as 0. Two clusters merge while their mean reaches `threshold`. Every
    two mutually nearest clusters merge at once, since a merge never brings a third one closer.
    Ties are broken by the records' `numbers` in their whole table, if these are a part of it.
    """
    parent = labels.copy()
    sizes = np.bincount(labels, minlength=len(labels)).astype(np.float64)
    pairs, totals = _contract(pairs, totals.astype(np.float64))
    while len(pairs):
        means = totals / (sizes[pairs.left] * sizes[pairs.right])
        ratio = sizes[pairs.left] / sizes[pairs.right]
        lenience = np.clip(
            (np.maximum(ratio, 1 / ratio) / 1.3) ** _LENIENCE_POWER, 1, _MAX_LENIENCE
        )
        needed = min_mean(threshold, lenience)
        close = np.flatnonzero(means >= needed)
        if not len(close):
            break
        near = pairs[close]
        # A scrambled tie-break lets a clique of equal means halve in each round.
        keys = (near if numbers is None else near.through(numbers)).keys()
        scrambled = keys.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(40)
        rank = np.empty(len(close), np.int64)
        rank[np.argsort((means[close] * 2**30).astype(np.uint64) << np.uint64(24) | scrambled)] = (
            np.arange(len(close))
        )
        nearest = np.full(len(sizes), -1)
        np.maximum.at(nearest, near.left, rank)
        np.maximum.at(nearest, near.right, rank)
        chosen = close[(nearest[near.left] == rank) & (nearest[near.right] == rank)]
        if constraints:
            trial = parent.copy()
            trial[pairs.right[chosen]] = pairs.left[chosen]
            broken = constraints.broken(trial[parent])[pairs.left[chosen]]
            totals[chosen[broken]] = -np.inf
            chosen = chosen[~broken]
        kept, absorbed = pairs.left[chosen], pairs.right[chosen]
        parent[absorbed] = kept
        parent = parent[parent]
        sizes[kept] += sizes[absorbed]
        alive = (nearest[pairs.left] >= 0) & (nearest[pairs.right] >= 0)
        pairs, totals = pairs[alive], totals[alive]
        pairs, totals = _contract(Pairs(parent[pairs.left], parent[pairs.right]), totals)
    return parent


def min_mean(threshold: float, lenience: Floats | float = _MAX_LENIENCE) -> Floats:
    """The mean at which two clusters merge. No two merge without a pair as likely as the least."""
    return np.asarray(threshold - min(threshold, 1 - threshold) * (1 - 1 / lenience))


def _contract(pairs: Pairs, totals: Floats) -> tuple[Pairs, Floats]:
    """Add up the totals of repeated pairs, and drop the pairs of an item with itself."""
    apart = pairs.left != pairs.right
    keys, inverse = np.unique(pairs[apart].keys(), return_inverse=True)
    return Pairs.from_keys(keys), np.asarray(np.bincount(inverse, totals[apart], len(keys)))
