"""How a pair stands against the best other pair of each of its two records."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from samewise.candidates import Pairs
from samewise.runtime.kernels import Array


@dataclass(frozen=True)
class Standings:
    """For each record, its best partner under some score, and its two best scores."""

    partner: Array
    best: Array
    second: Array

    @classmethod
    def of(cls, count: int, pairs: Pairs, scores: Array, lowest: float) -> Self:
        """A record with no other pair has the `lowest` score for a rival."""
        owners, others = (
            np.concatenate([pairs.left, pairs.right]),
            np.concatenate([pairs.right, pairs.left]),
        )
        scores = np.tile(scores, 2).astype(np.float32)
        best, second = np.full((2, count), lowest, np.float32)
        np.maximum.at(best, owners, scores)
        partner, top = np.full(count, -1, np.int32), scores == best[owners]
        np.maximum.at(partner, owners[top], others[top])
        rest = partner[owners] != others
        np.maximum.at(second, owners[rest], scores[rest])
        return cls(partner, best, second)

    def rivals(self, pairs: Pairs) -> Array:
        """Give (2, pairs): the best rival's score for the left record, and for the right."""
        own = np.stack([pairs.left, pairs.right])
        return np.asarray(
            np.where(self.partner[own] == own[::-1], self.second[own], self.best[own])
        )
