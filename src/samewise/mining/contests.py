"""Definition 3 for many itemsets at once, in records where an item could stand for several.

A record's contested items are the bits of a word, and each rank has the word of those that can
stand for it. One matching for an itemset shows which items can be spared, and any rank that one of
those stands for extends the itemset: a test of one instruction for several records.
"""

import numpy as np

from samewise.baskets.ragged import Ragged
from samewise.mining.bits import lowest_one
from samewise.mining.similar import augment
from samewise.runtime.kernels import Array, kernel

_WIDTH = 32
_UNCONTESTED = 1  # The bit that all other items share, since none can be wanted twice.
_MOST_WORDS = 50_000_000


@kernel
def stand_ins(
    raw: Ragged, stands_for: Ragged, doubtful: Array, records: Array, places: Array, root: int
) -> tuple[Array, Array]:
    """`records` with those that fit a word first, and for each of those and each place, its word.

    `stands_for` gives each item's ranks, ascending. Of `places`, as for `project`, the `root`
    has the last.
    """
    (offsets, ranks), count = stands_for, places[root]
    ordered, fitting, others = np.empty_like(records), 0, len(records)
    for record in records:
        width = 1
        for at in range(raw.offsets[record], raw.offsets[record + 1] if doubtful[record] else 0):
            width += offsets[raw.entries[at] + 1] - offsets[raw.entries[at]] > 1
        if 1 < width <= _WIDTH and fitting * count < _MOST_WORDS:
            ordered[fitting] = record
            fitting += 1
        else:
            others -= 1
            ordered[others] = record
    words = np.zeros((count + 1, fitting), np.uint32)
    for column in range(fitting):
        record, latest = ordered[column], _UNCONTESTED
        for at in range(raw.offsets[record], raw.offsets[record + 1]):
            start, stop = offsets[raw.entries[at]], offsets[raw.entries[at] + 1]
            latest <<= stop - start > 1
            bit = latest if stop - start > 1 else _UNCONTESTED
            while start < stop and ranks[start] <= root:
                words[np.uint32(places[np.uint32(ranks[start])]), np.uint64(column)] |= bit
                start += 1
    return ordered, words


@kernel
def settle(words: Array, members: Array, held: Array, spare: Array) -> None:
    """Clear the bits of `held` whose records cannot match the places `members`.

    Fill `spare` with the items that some matching leaves over, or every bit if there is none.
    """
    options = np.zeros(_WIDTH, np.int64)
    came_from, queue = np.empty(_WIDTH, np.int64), np.empty(_WIDTH, np.int64)
    spare[:] = (1 << _WIDTH) - 1
    for part in range((len(spare) + 63) >> 6):
        waiting = held[part]
        while waiting:
            bit = lowest_one(waiting)
            waiting &= waiting - 1
            column, taken, matched = 64 * part + bit, 0, True
            if column >= len(spare):
                break
            wanted = shared = only = 0
            for k in range(len(members)):
                word = np.int64(words[np.uint32(members[k]), np.uint64(column)])
                word *= 1 - (word & _UNCONTESTED)
                shared |= wanted & word
                wanted |= word
                only |= word * (word & (word - 1) == 0)
            if not shared:  # As is usual, and then a member needs an item only if it has no other.
                spare[np.uint64(column)] = ~only
                continue
            for k in range(len(members)):
                word = np.int64(words[members[k], column])
                if not word & _UNCONTESTED:
                    added = augment(word, taken, options, came_from, queue)
                    matched &= added != 0
                    taken |= added
            if not matched:
                held[part] ^= 1 << bit
                continue
            needed, before = taken, 0
            while needed != before:  # An item is spared if its member can move to a spare one.
                before = rest = needed
                while rest:
                    if options[lowest_one(rest)] & ~needed:
                        needed ^= rest & -rest
                    rest &= rest - 1
            spare[column] = ~needed


@kernel
def unserved(words: Array, place: int, spare: Array) -> int:
    """How many records hold that place only by items that they cannot spare."""
    count = np.int32(0)
    for column in range(len(spare)):
        word = words[place, column]
        count = np.int32(count + ((word != 0) & (np.uint32(word & spare[column]) == 0)))
    return int(count)
