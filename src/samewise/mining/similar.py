"""Which items are similar, and when a record softly holds an itemset.

The definitions are those of Nahm, Bilenko and Mooney (2002), section 3.2.1.
"""

from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, offsets_of
from samewise.core.bits import lowest_one
from samewise.core.kernels import called, inlined
from samewise.core.ragged import Ragged

LONGEST = 62  # An itemset's members are the bits of one integer.


class Similar(NamedTuple):
    """Item i can stand for each of `items[offsets[i]:offsets[i + 1]]`, which ascend."""

    offsets: Ints
    items: Ints
    degrees: Floats  # All 1, unless support is weighted.

    @classmethod
    def of_pairs(
        cls, item_count: int, left: Ints, right: Ints, degrees: Floats | None = None
    ) -> "Similar":
        """Each pair is given once. Similarity holds both ways, and of each item with itself."""
        own = np.arange(item_count)
        degrees = np.ones(len(left)) if degrees is None else degrees
        one, other = np.concatenate([own, left, right]), np.concatenate([own, right, left])
        order = np.argsort(one * item_count + other)
        return cls(
            offsets_of(np.bincount(one, minlength=item_count)),
            other[order].astype(np.int32),
            np.concatenate([np.ones(item_count), degrees, degrees])[order],
        )

    @classmethod
    def of_mapping(cls, meanings: Ints) -> "Similar":
        """Item i stands for `meanings[i]` alone."""
        return cls(np.arange(len(meanings) + 1), meanings.astype(np.int32), np.ones(len(meanings)))

    @classmethod
    def exact(cls, item_count: int) -> "Similar":
        return cls.of_mapping(np.arange(item_count))

    @property
    def rows(self) -> Ragged:
        return Ragged(self.offsets, self.items)

    def towards(self, wanted: Bools) -> "Similar":
        """The same, but items stand only for those that the mask `wanted` marks."""
        kept = wanted[self.items]
        return Similar(offsets_of(kept)[self.offsets], self.items[kept], self.degrees[kept])


@inlined
def place_of(entries: Ints, start: int, stop: int, wanted: int) -> int:
    """Where `wanted` is in the ascending `entries[start:stop]`, or -1."""
    while start < stop:
        middle = (start + stop) >> 1
        if entries[middle] == wanted:
            return middle
        if entries[middle] < wanted:
            start = middle + 1
        else:
            stop = middle
    return -1


@inlined
def is_similar(similar: Similar, item: int, other: int) -> bool:
    return place_of(similar.items, similar.offsets[item], similar.offsets[item + 1], other) >= 0


@called
def last_competes(similar: Similar, members: Ints) -> bool:
    """Whether some item could stand both for the last of `members` and for an earlier one."""
    last = members[-1]
    for at in range(similar.offsets[last], similar.offsets[last + 1]):
        for k in range(len(members) - 1):
            if is_similar(similar, similar.items[at], members[k]):
                return True
    return False


@inlined
def augment(wants: int, taken: int, options: Ints, came_from: Ints, queue: Ints) -> int:
    """Seat a newcomer on one of the bits `wants`, moving others if need be (Kuhn's method).

    Return the bit that is newly taken, or 0. `options` keeps what each seat's holder wants.
    """
    seen, seat, head, tail, added = 0, -1, 0, 0, 0
    fresh = wants
    while True:
        if fresh & ~taken:
            empty = lowest_one(fresh & ~taken)
            added = 1 << empty
            while seat >= 0:
                options[empty], empty, seat = options[seat], seat, came_from[seat]
            options[empty] = wants
            break
        seen |= fresh
        while fresh:
            queue[tail] = lowest_one(fresh)
            came_from[queue[tail]] = seat
            fresh &= fresh - 1
            tail += 1
        if head == tail:
            break
        seat = queue[head]
        head += 1
        fresh = options[seat] & ~seen
    return added


@called
def degree_held(similar: Similar, record: Ints, members: Ints, without: int) -> float:
    """0 unless each of `members` has an item of `record` to itself (Definition 3).

    Otherwise, the weakest degree in the best such matching. The item `without`, if not -1, is
    left out of the record. There are from 1 to `LONGEST` members.
    """
    size = len(members)
    space = np.empty(3 * size, np.int64)
    options, came_from, queue = space[:size], space[size : 2 * size], space[2 * size :]
    least = 1.0
    while least > 0:
        taken, weaker = 0, 0.0
        for item in record:
            serves = 0
            start, stop = similar.offsets[item], similar.offsets[item + 1]
            for k in range(size if item != without and start < stop else 0):
                at = place_of(similar.items, start, stop, members[k])
                if at >= 0 and similar.degrees[at] >= least:
                    serves |= 1 << k
                elif at >= 0:
                    weaker = max(weaker, similar.degrees[at])
            taken |= augment(serves, taken, options, came_from, queue)
            if taken == (1 << size) - 1:
                return least
        least = weaker
    return 0.0
