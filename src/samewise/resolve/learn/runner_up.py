"""How a pair stands against the best other pair of each of its two records."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from samewise.core.arrays import Floats, Ints, Pairs


@dataclass(frozen=True)
class TopTwo:
    """For each record, its best partner under some score, and its two best scores."""

    partner: Ints
    best: Floats
    second: Floats

    @classmethod
    def of(cls, count: int, pairs: Pairs, scores: Floats, lowest: float) -> Self:
        """A record with no other pair has the `lowest` score for a runner-up."""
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

    def runners_up(self, pairs: Pairs) -> Floats:
        """Give (2, pairs): the best other pair's score for the left record, and for the right."""
        own = np.stack([pairs.left, pairs.right])
        return np.asarray(
            np.where(self.partner[own] == own[::-1], self.second[own], self.best[own])
        )


class RunnersUp(NamedTuple):
    """For one table's records, by linear log odds and by share of words."""

    by_odds: TopTwo
    by_words: TopTwo

    @classmethod
    def of(cls, count: int, candidates: Pairs, rankings: Floats) -> Self:
        odds, words = rankings
        return cls(TopTwo.of(count, candidates, odds, -15), TopTwo.of(count, candidates, words, 0))
