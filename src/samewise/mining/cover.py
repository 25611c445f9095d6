"""The records that softly hold each item, as lists and as bits.

Intersecting those records gives an itemset's soft support, except where one item of a record
could stand for two members. Only there is the matching of Definition 3 run.
"""

from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.core.bits import lowest_one, ones_in
from samewise.core.errors import InputError
from samewise.core.kernels import called, inlined, kernel
from samewise.core.ragged import Ragged, row, take_rows, transposed
from samewise.mining.similar import Similar, degree_held

_MAX_ENTRIES = 500_000_000


class Cover(NamedTuple):
    records: Ragged  # As they were read.
    similar: Similar
    held: Ragged  # For each record, the items that it softly holds.
    postings: Ragged  # For each item, the records that softly hold it.
    doubtful: Bools  # For each record, whether an item of it stands for several, or only in part.

    def ranked(self, items: Ints) -> "Cover":
        """With `held` and `postings` in terms of places in `items`; each row of `held` ascends."""
        postings = take_rows(self.postings, items)
        return self._replace(postings=postings, held=transposed(postings, len(self.doubtful)))


def cover_of(records: Ragged, similar: Similar, wanted: Bools) -> Cover:
    """The cover of the items that the mask `wanted` marks."""
    held, doubtful = records, np.zeros(len(records.offsets) - 1, np.bool_)
    if len(similar.items) > len(wanted) or not wanted.all():
        useful = similar.towards(wanted)
        size = int(np.bincount(records.entries, minlength=len(wanted)) @ np.diff(useful.offsets))
        if size > _MAX_ENTRIES:
            raise InputError(
                f"So many values are similar that the records would hold {size:,} items, and the "
                f"limit is {_MAX_ENTRIES:,}. Raise the measure's threshold, or name fewer fields."
            )
        held = Ragged(*_stood_for(records, useful, size, doubtful))
    return Cover(records, similar, held, transposed(held, len(wanted)), doubtful)


@kernel
def _stood_for(records: Ragged, similar: Similar, size: int, doubtful: Bools) -> tuple[Ints, Ints]:
    offsets, entries = np.zeros(len(records.offsets), np.int64), np.empty(size, np.int32)
    last_record = np.full(len(similar.offsets), -1, np.int32)
    filled = 0
    for record in range(len(doubtful)):
        for place in range(records.offsets[record], records.offsets[record + 1]):
            item = records.entries[place]
            for at in range(similar.offsets[item], similar.offsets[item + 1]):
                if at > similar.offsets[item] or similar.degrees[at] < 1:
                    doubtful[record] = True
                if last_record[similar.items[at]] != record:
                    last_record[similar.items[at]] = record
                    entries[filled] = similar.items[at]
                    filled += 1
        offsets[record + 1] = filled
    return offsets, entries[:filled]


@called
def project(cover: Cover, records: Ints, places: Ints, count: int, below: int) -> Ints:
    """Rows of bits, with a bit for each of `records`. The last row marks the doubtful ones.

    Item i has the row `places[i]`, from 1 to `count`; those that are not needed share row 0. A
    record is read up to its first item that is not `below`.
    """
    bits = np.zeros((count + 2, (len(records) + 63) >> 6), np.int64)
    offsets, entries = cover.held
    for at, record in enumerate(records):
        word, bit = np.uint64(at >> 6), 1 << (at & 63)
        for place in range(offsets[record], offsets[record + 1]):
            item = entries[np.uint64(place)]
            if item >= below:
                break
            bits[np.uint32(places[np.uint32(item)]), word] |= bit
        if cover.doubtful[record]:
            bits[count + 1, word] |= bit
    return bits


@inlined
def intersect(path: Ints, depth: int, bits: Ints, place: int) -> int:
    """Set `path[depth + 1]` to the records of `path[depth]` that hold an item, and count them."""
    count = 0
    for word in range(bits.shape[1]):
        both = path[depth, word] & bits[place, word]
        path[depth + 1, word] = both
        count += ones_in(both)
    return count


@called
def strike(cover: Cover, records: Ints, held: Ints, doubtful: Ints, members: Ints) -> float:
    """Clear the bits of `held` whose records fail to hold `members`; return the support lost."""
    lost = 0.0
    for word in range(len(held)):
        unsure = held[word] & doubtful[word]
        while unsure:
            bit = lowest_one(unsure)
            unsure &= unsure - 1
            record = row(cover.records, records[64 * word + bit])
            degree = degree_held(cover.similar, record, members, -1)
            lost += 1 - degree
            if degree == 0:
                held[word] ^= 1 << bit
    return lost
