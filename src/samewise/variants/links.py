"""Pairs of a field's values, each with how similar they are and why."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, Pairs
from samewise.core.errors import InputError

MAX_LINKS = 10_000_000
ROUNDING = 1e-9  # A pair that is at the threshold must not be lost to floating point.
# From the surest to the least sure.
REASONS = (
    *("forced", "formatting", "wording", "typo", "order", "acronym", "qualifier", "ending"),
    *("synonym", "similar"),
)


@dataclass(frozen=True)
class Links:
    pairs: Pairs
    degree: Floats
    reason: Ints  # Places in `REASONS`.

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, which: Bools) -> "Links":
        return Links(self.pairs[which], self.degree[which], self.reason[which])

    @classmethod
    def of(cls, left: Ints, right: Ints, degree: Floats | float, reason: str) -> "Links":
        return cls(
            Pairs(left.astype(np.int32), right.astype(np.int32)),
            np.full(len(left), degree, np.float64),
            np.full(len(left), REASONS.index(reason), np.int8),
        )

    @classmethod
    def join(cls, parts: Iterable["Links"]) -> "Links":
        parts = list(parts)
        return cls(
            Pairs.join(part.pairs for part in parts),
            np.concatenate([np.empty(0), *(part.degree for part in parts)]),
            np.concatenate([np.empty(0, np.int8), *(part.reason for part in parts)]),
        )

    def distinct(self) -> "Links":
        """Each pair of unequal values as it first occurs, sorted, the lower on the left."""
        keys, first = np.unique(self.pairs.keys(), return_index=True)
        once = Links(Pairs.from_keys(keys), self.degree[first], self.reason[first])
        return once[once.pairs.left != once.pairs.right]


class Sieve:
    """Keeps the pairs that reach a threshold, batch by batch, and stops when they are too many."""

    def __init__(self, threshold: float) -> None:
        self._threshold = threshold
        self._sizes: list[int] = []  # Threads may append to a list at once.

    def keep(self, left: Ints, right: Ints, degree: Floats) -> Links:
        similar = degree >= self._threshold - ROUNDING
        self.expect(int(similar.sum()))
        return Links.of(left[similar], right[similar], degree[similar].clip(max=1), "similar")

    def expect(self, more: int) -> None:
        self._sizes.append(more)
        self.check()

    def check(self) -> None:
        if sum(self._sizes) > MAX_LINKS:
            raise InputError(
                f"more than {MAX_LINKS:,} pairs of its values are similar at "
                f"{self._threshold:g}. Raise the threshold, or choose the measure 'exact' for it."
            )
