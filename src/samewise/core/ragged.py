"""Rows of different lengths in two flat arrays."""

from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.kernels import inlined, kernel


class Ragged(NamedTuple):
    offsets: Ints  # int64. Row r is entries[offsets[r]:offsets[r + 1]].
    entries: Ints  # int32


@inlined
def row(rows: Ragged, number: int) -> Ints:
    return rows.entries[rows.offsets[number] : rows.offsets[number + 1]]


def sizes_of(rows: Ragged, numbers: Ints) -> Ints:
    return np.asarray(rows.offsets[numbers + 1] - rows.offsets[numbers])


def take_rows(rows: Ragged, numbers: Ints) -> Ragged:
    """Those rows, in that order.

    >>> take_rows(Ragged(np.array([0, 2, 3]), np.int32([5, 6, 7])), np.array([1, 0])).entries
    array([7, 5, 6], dtype=int32)
    """
    return Ragged(*_take(rows, numbers.astype(np.int32)))


def transposed(rows: Ragged, width: int) -> Ragged:
    """For each number below `width`, which every entry is, the rows that hold it, ascending."""
    return Ragged(*_transpose(rows, width))


@kernel
def _take(rows: Ragged, numbers: Ints) -> tuple[Ints, Ints]:
    offsets = np.zeros(len(numbers) + 1, np.int64)
    for at, number in enumerate(numbers):
        offsets[at + 1] = offsets[at] + rows.offsets[number + 1] - rows.offsets[number]
    entries = np.empty(offsets[-1], np.int32)
    for at, number in enumerate(numbers):
        to, start = offsets[at], rows.offsets[number]
        for k in range(offsets[at + 1] - to):
            entries[np.uint64(to + k)] = rows.entries[np.uint64(start + k)]
    return offsets, entries


@kernel
def _transpose(rows: Ragged, width: int) -> tuple[Ints, Ints]:
    ends = np.zeros(width + 2, np.int64)  # Shifted by one, so that filling leaves the offsets.
    for entry in rows.entries:
        ends[np.uint32(entry + 2)] += 1
    for at in range(width):
        ends[at + 2] += ends[at + 1]
    entries = np.empty(len(rows.entries), np.int32)
    for number in range(len(rows.offsets) - 1):
        for at in range(rows.offsets[number], rows.offsets[number + 1]):
            column = np.uint32(rows.entries[np.uint64(at)] + 1)
            entries[np.uint64(ends[column])] = number
            ends[column] += 1
    return ends[:-1], entries
