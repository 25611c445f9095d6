"""Definition 3 for many itemsets at once, in records where an item could stand for several.

A record's contested items are the bits of a word, and each rank has the word of those that can
stand for it. One matching for an itemset shows which items can be spared, and any rank that one of
those stands for extends the itemset: a test of one instruction for several records.
"""

from typing import Any, NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.core.bits import lowest_one
from samewise.core.kernels import called
from samewise.core.ragged import Ragged, row, take_rows, transposed
from samewise.mining.cover import Cover
from samewise.mining.similar import augment

_WIDTH = 32
_UNCONTESTED = 1  # The bit that all other items share, since none can be wanted twice.
_MAX_WORDS = 50_000_000


class Contests(NamedTuple):
    stands_for: Ragged  # Each item's ranks, ascending.
    contested: Bools  # For each item, whether two members of an itemset could want it.
    exclusive: Ints  # For each rank, a number that it shares with those it is never held with.

    @classmethod
    def of(cls, cover: Cover, items: Ints, sole_fields: Ints) -> "Contests":
        """`sole_fields` is each item's field if no record has two of that field, and else -1."""
        stands_for = transposed(take_rows(cover.similar.rows, items), len(sole_fields))
        contested = (np.diff(stands_for.offsets) > 1) & (sole_fields < 0)
        exclusive = np.where(sole_fields[items] < 0, -1 - items, sole_fields[items])
        return cls(stands_for, contested, exclusive)


@called
def stand_ins(cover: Cover, contests: Contests, root: int, places: Ints) -> tuple[Ints, Ints, int]:
    """Return the root's records, the words of the first of them, and how many are unsure.

    First come the records whose contests fit a word, and last the unsure, whose contests do not.
    The words have a row for each of `places`, which are as for `project`, the root's the last.
    """
    raw, (offsets, ranks), count = cover.records, contests.stands_for, places[root]
    records = row(cover.postings, root).copy()
    at, fitting, sure = 0, 0, len(records)
    while at < sure:
        record, width = records[at], 1
        for k in range(raw.offsets[record], raw.offsets[record + 1] * cover.doubtful[record]):
            width += contests.contested[raw.entries[k]]
        if width == 1:
            at += 1
        elif width <= _WIDTH and fitting * count < _MAX_WORDS:
            records[at], records[fitting] = records[fitting], record
            at, fitting = at + 1, fitting + 1
        else:
            sure -= 1
            records[at], records[sure] = records[sure], record
    words = np.zeros((count + 1, fitting), np.uint32)
    for column in range(fitting):
        latest = _UNCONTESTED
        for item in row(raw, records[column]):
            latest <<= contests.contested[item]
            bit, k = latest if contests.contested[item] else _UNCONTESTED, offsets[item]
            while k < offsets[item + 1] and ranks[k] <= root:
                words[np.uint32(places[np.uint32(ranks[k])]), np.uint64(column)] |= bit
                k += 1
    return records, words, len(records) - sure


@called
def settle(words: Ints, members: Ints, held: Ints, spare: Ints) -> None:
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
                word: Any = np.int64(words[np.uint32(members[k]), np.uint64(column)])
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


@called
def unserved(words: Ints, place: int, spare: Ints) -> int:
    """How many records hold that place only by items that they cannot spare."""
    count = np.int32(0)
    for column in range(len(spare)):
        word = words[place, column]
        count = np.int32(count + ((word != 0) & (np.uint32(word & spare[column]) == 0)))
    return int(count)
