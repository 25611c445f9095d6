"""A word that many neighbours hold, such as their mall's name, says little about which is which."""

from typing import NamedTuple

import numpy as np

from samewise.runtime.kernels import Array, kernel
from samewise.runtime.threads import batches, parallel_map

MOST_WORDS = 24


class Discount(NamedTuple):
    field: int
    holders: Array  # uint8 (records, MOST_WORDS): the neighbours that hold each word of the field


NO_DISCOUNT = Discount(-1, np.zeros((0, 0), np.uint8))


def local_holders(values: Array, starts: Array, ids: Array, near: Array) -> Array:
    """Count the neighbours, listed in `near`, that hold each word of each record's name.

    `values` has each record's name and then any addresses, whose words `starts` and `ids` give.
    Neighbours with the very same name are not counted, since they may be the same place.
    """
    holders = np.zeros((len(values), MOST_WORDS), np.uint8)
    values, words = np.ascontiguousarray(values), ids.max(initial=0) + 1

    def count(part: slice) -> None:
        _count(part.start, values, starts, ids, near, np.zeros(words, np.uint8), holders[part])

    parallel_map(count, batches(len(values), 100_000))
    return holders


@kernel
def _count(
    first: int, values: Array, starts: Array, ids: Array, near: Array, place: Array, holders: Array
) -> None:
    """`place` is all 0, and marks the words of one name at a time."""
    for row in range(len(holders)):
        name = values[first + row, 0]
        if name < 0:
            continue
        start = starts[name]
        length = min(starts[name + 1] - start, MOST_WORDS)
        for at in range(length):
            place[ids[start + at]] = at + 1
        for other in near[first + row]:
            if other < 0 or values[other, 0] == name:
                continue
            held = 0
            for value in values[other]:
                if value >= 0:
                    for at in range(starts[value], starts[value + 1]):
                        held |= 1 << place[ids[at]]
            if held > 1:
                for at in range(length):
                    holders[row, at] += held >> place[ids[start + at]] & 1
        for at in range(length):
            place[ids[start + at]] = 0
