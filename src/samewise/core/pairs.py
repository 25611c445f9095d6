"""Pairs of records, as two arrays."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Array, sorted_once


@dataclass(frozen=True)
class Pairs:
    """int32 record numbers. A record paired with itself stands for two of its identical rows."""

    left: Array
    right: Array

    def __len__(self) -> int:
        return len(self.left)

    def __getitem__(self, which: slice | Array) -> "Pairs":
        return Pairs(self.left[which], self.right[which])

    def through(self, numbers: Array) -> "Pairs":
        """These pairs with each item renumbered, as from rows to their records."""
        return Pairs(*(numbers[s].astype(np.int32, copy=False) for s in (self.left, self.right)))

    def keys(self) -> Array:
        """One int64 a pair, whichever way round it is."""
        low, high = np.minimum(self.left, self.right), np.maximum(self.left, self.right)
        return np.asarray(low.astype(np.int64) << 32 | high)

    @classmethod
    def from_keys(cls, keys: Array) -> "Pairs":
        return cls((keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32))

    @classmethod
    def join(cls, parts: Iterable["Pairs"]) -> "Pairs":
        sides = [(np.empty(0, np.int32),) * 2, *((part.left, part.right) for part in parts)]
        return cls(*(np.concatenate(side, dtype=np.int32) for side in zip(*sides, strict=True)))

    def holds(self, others: "Pairs") -> Array:
        """Whether each of `others` is among these pairs, which are sorted."""
        known, wanted = self.keys(), others.keys()
        return np.asarray(np.append(known, -1)[np.searchsorted(known, wanted)] == wanted)

    def distinct(self) -> "Pairs":
        """Each pair once, sorted, with the lower record on the left."""
        return Pairs.from_keys(sorted_once(self.keys()))
