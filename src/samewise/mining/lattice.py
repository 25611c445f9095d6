"""Itemsets that include all their subsets, each linked to those with one item fewer."""

from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Floats, Ints
from samewise.core.kernels import inlined, kernel
from samewise.core.ragged import Ragged, take_rows
from samewise.mining.similar import place_of

SLACK = 1 - 1e-12  # A threshold times this is met by a value that equals it but for rounding.


class Lattice(NamedTuple):
    """The first itemsets are the single items, so an item's rank is also its itemset's number."""

    items: Ints  # The item of each rank.
    members: Ragged  # Each itemset's ranks, descending.
    without: Ints  # Beside each member, the itemset that is left without it, or -1.
    last: Ints  # Each itemset's last member.
    children: Ints  # (itemsets, 2): the range of those that add a member at the end.
    counts: Floats  # float64 supports.

    @property
    def sizes(self) -> Ints:
        return np.diff(self.members.offsets)

    def itemsets(self, numbers: Ints) -> Ragged:
        """Those itemsets, as item numbers."""
        offsets, ranks = take_rows(self.members, numbers)
        return Ragged(offsets, self.items[ranks])

    def best_superset(self) -> Floats:
        """For each itemset, the highest support of one with an item more, or 0."""
        best = np.zeros(len(self.counts) + 1)
        np.maximum.at(best, self.without, np.repeat(self.counts, self.sizes))
        return best[:-1]


def lattice_of(items: Ints, parents: Ints, last: Ints, counts: Floats) -> Lattice:
    """Parents come before their children, which stand together in ascending order of `last`."""
    offsets, ranks, without, children = _link(parents, last)
    return Lattice(items, Ragged(offsets, ranks), without, last, children, counts)


@inlined
def child(children: Ints, last: Ints, itemset: int, rank: int) -> int:
    """The itemset that adds `rank` at the end of `itemset`, which is -1 if empty."""
    if itemset < 0:
        return rank
    return place_of(last, children[itemset, 0], children[itemset, 1], rank)


@kernel
def _link(parents: Ints, last: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    offsets = np.zeros(len(parents) + 1, np.int64)
    children = np.zeros((len(parents), 2), np.int32)
    for itemset, parent in enumerate(parents):
        offsets[itemset + 1] = offsets[itemset] + 1
        if parent >= 0:
            offsets[itemset + 1] += offsets[parent + 1] - offsets[parent]
            if parents[itemset - 1] != parent:
                children[parent, 0] = itemset
            children[parent, 1] = itemset + 1
    ranks, without = np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.int32)
    for itemset, parent in enumerate(parents):
        start, end = offsets[itemset], offsets[itemset + 1] - 1
        for k in range(end - start):
            ranks[start + k] = ranks[offsets[parent] + k]
            without[start + k] = child(children, last, without[offsets[parent] + k], last[itemset])
        ranks[end], without[end] = last[itemset], parent
    return offsets, ranks, without, children
