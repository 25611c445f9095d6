"""A word that many neighbours hold, such as their mall's name, says little about which is which."""

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.kernels import kernel
from samewise.core.threads import batches, parallel_map
from samewise.geo.place_attributes import Roles
from samewise.similarity.words import Interned

MAX_WORDS = 24


def local_doc_freq(roles: Roles, rows: Interned, near: Ints) -> Ints:
    """Count the neighbours, listed in `near`, whose name or address holds each word of a name.

    Neighbours with the very same name are not counted, since they may be the same place.
    """
    values = rows.codes[:, [roles.names[0], *roles.addresses]]
    starts, ids = rows.word_starts, rows.word_ids
    doc_freq = np.zeros((len(values), MAX_WORDS), np.uint8)
    values, words = np.ascontiguousarray(values), ids.max(initial=0) + 1

    def count(part: slice) -> None:
        _count(part.start, values, starts, ids, near, np.zeros(words, np.uint8), doc_freq[part])

    parallel_map(count, batches(len(values), 100_000))
    return doc_freq


@kernel
def _count(
    first: int, values: Ints, starts: Ints, ids: Ints, near: Ints, place: Ints, doc_freq: Ints
) -> None:
    """`place` is all 0, and marks the words of one name at a time."""
    for row in range(len(doc_freq)):
        name = values[first + row, 0]
        if name < 0:
            continue
        start = starts[name]
        length = min(starts[name + 1] - start, MAX_WORDS)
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
                    doc_freq[row, at] += held >> place[ids[start + at]] & 1
        for at in range(length):
            place[ids[start + at]] = 0
