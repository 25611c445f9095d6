"""The support of given itemsets. Supports in separate sets of records add up."""

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints
from samewise.core.kernels import kernel
from samewise.core.ragged import Ragged, row, take_rows
from samewise.core.threads import parallel_map
from samewise.mining.cover import Cover, cover_of, intersect, project, strike
from samewise.mining.similar import LONGEST, Similar, degree_held, last_competes

_PARTS = 16


def count_support(records: Ragged, similar: Similar, itemsets: Ragged) -> Floats:
    """Each itemset's soft support (Definition 4), as float64, weighted by `similar`'s degrees.

    An itemset has from 1 to `LONGEST` distinct items. It is fastest with its rarest item first,
    and next to those that start as it does.

    >>> records = Ragged(np.array([0, 1, 3]), np.int32([1, 0, 1]))  # {v} and {a, v}
    >>> similar = Similar.of_pairs(3, np.array([0, 1]), np.array([1, 2]))  # a ~ v ~ b
    >>> count_support(records, similar, Ragged(np.array([0, 1, 3]), np.int32([2, 0, 2])))
    array([2., 1.])
    """
    wanted = np.zeros(len(similar.offsets) - 1, np.bool_)
    wanted[itemsets.entries] = True
    cover = cover_of(records, similar, wanted)
    weighted = bool((similar.degrees < 1).any())
    firsts = itemsets.entries[itemsets.offsets[:-1]]
    order = np.argsort(firsts, kind="stable")
    supports = np.empty(len(order))

    def count_part(part: int) -> None:
        chosen = order[firsts[order] % _PARTS == part]
        supports[chosen] = _count(cover, take_rows(itemsets, chosen), weighted)

    parallel_map(count_part, range(_PARTS))
    return supports


@kernel
def _count(cover: Cover, itemsets: Ragged, weighted: bool) -> Floats:
    offsets, entries = itemsets
    supports = np.empty(len(offsets) - 1)
    item_count = len(cover.postings.offsets) - 1
    places = np.zeros(item_count, np.int32)
    members, support_at = np.empty(LONGEST, np.int32), np.empty(LONGEST)
    start = 0
    while start < len(supports):  # Each run of itemsets with one first item, in its records only.
        stop, count, longest = start, 0, 0
        while stop < len(supports) and entries[offsets[stop]] == entries[offsets[start]]:
            longest = max(longest, offsets[stop + 1] - offsets[stop])
            stop += 1
        named = entries[offsets[start] : offsets[stop]]
        for item in named:
            if not places[item]:
                count += 1
                places[item] = count
        records = row(cover.postings, named[0])
        bits = project(cover, records, places, count, item_count)
        path = np.full((longest + 1, bits.shape[1]), -1, np.int64)
        doubts, known = bits[-1].any(), 0
        for itemset in range(start, stop):
            size = offsets[itemset + 1] - offsets[itemset]
            for depth in range(size):
                item = entries[offsets[itemset] + depth]
                if depth >= known or members[depth] != item:
                    members[depth], known = item, depth + 1
                    support_at[depth] = intersect(path, depth, bits, places[item])
                    if doubts and (weighted or last_competes(cover.similar, members[:known])):
                        support_at[depth] -= strike(
                            cover, records, path[known], bits[-1], members[:known]
                        )
            supports[itemset] = support_at[size - 1]
        for item in named:
            places[item] = 0
        start = stop
    return supports


@kernel
def supporting_records(records: Ragged, similar: Similar, members: Ints) -> Bools:
    """For each record, whether it softly holds one itemset."""
    holds = np.empty(len(records.offsets) - 1, np.bool_)
    for record in range(len(holds)):
        holds[record] = degree_held(similar, row(records, record), members, -1) > 0
    return holds
