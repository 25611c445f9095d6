"""The types of arrays, runs of items laid end to end, and pairs of records."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Numbers = NDArray[np.integer[Any] | np.floating[Any]]
Strings = NDArray[np.object_]
Structs = NDArray[np.void]


def offsets_of(lengths: Ints | Bools) -> Ints:
    """Where each of a run of items starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def runs_of(lengths: Ints) -> tuple[Ints, Ints]:
    """For each item of runs of these `lengths`, its run and its place in that run.

    >>> [part.tolist() for part in runs_of(np.array([2, 0, 1]))]
    [[0, 0, 2], [0, 1, 0]]
    """
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run)) - offsets_of(lengths)[run]


def sorted_once(keys: Ints) -> Ints:
    """As `np.unique` for keys from 0 up, and far quicker. Sorts `keys` in place."""
    keys.sort()
    return np.asarray(keys[np.diff(keys, prepend=-1) != 0])


@dataclass(frozen=True)
class Pairs:
    """int32 record numbers. A record paired with itself stands for two of its identical rows."""

    left: Ints
    right: Ints

    def __len__(self) -> int:
        return len(self.left)

    def __getitem__(self, which: slice | Ints | Bools) -> "Pairs":
        return Pairs(self.left[which], self.right[which])

    def through(self, numbers: Ints) -> "Pairs":
        """These pairs with each item renumbered, as from rows to their records."""
        return Pairs(*(numbers[s].astype(np.int32, copy=False) for s in (self.left, self.right)))

    def keys(self) -> Ints:
        """One int64 a pair, whichever way round it is."""
        low, high = np.minimum(self.left, self.right), np.maximum(self.left, self.right)
        return np.asarray(low.astype(np.int64) << 32 | high)

    @classmethod
    def from_keys(cls, keys: Ints) -> "Pairs":
        return cls((keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32))

    @classmethod
    def join(cls, parts: Iterable["Pairs"]) -> "Pairs":
        sides = [(np.empty(0, np.int32),) * 2, *((part.left, part.right) for part in parts)]
        return cls(*(np.concatenate(side, dtype=np.int32) for side in zip(*sides, strict=True)))

    def holds(self, others: "Pairs") -> Bools:
        """Whether each of `others` is among these pairs, which are sorted."""
        known, wanted = self.keys(), others.keys()
        return np.asarray(np.append(known, -1)[np.searchsorted(known, wanted)] == wanted)

    def distinct(self) -> "Pairs":
        """Each pair once, sorted, with the lower record on the left."""
        return Pairs.from_keys(sorted_once(self.keys()))
