"""Precision and recall at any threshold, from labelled pairs scored without their labels."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Floats
from samewise.core.errors import InputError

MIN_OF_EACH_ANSWER = 10
STEPS = 10_000  # Of probability.


class Estimate(NamedTuple):
    precision: float
    recall: float


@dataclass(frozen=True, repr=False)
class HeldOut:
    """Its estimates hold for pairs like the labelled ones.

    >>> HeldOut(((0.9, 3, 0), (0.6, 1, 1), (0.1, 1, 4))).at(0.5)
    Estimate(precision=0.8, recall=0.8)
    """

    counts: tuple[tuple[float, int, int], ...]  # Falling probabilities, with their yeses and noes.

    @classmethod
    def of(cls, probability: Floats, match: Bools) -> "HeldOut | None":
        """`None` unless there are enough of both answers."""
        if min(match.sum(), (~match).sum()) < MIN_OF_EACH_ANSWER:
            return None
        steps, step = np.unique(np.floor(probability.astype(float) * STEPS), return_inverse=True)
        yes, no = (np.bincount(step[own], minlength=len(steps)).tolist() for own in (match, ~match))
        return cls(tuple(zip((steps / STEPS).tolist(), yes, no, strict=True))[::-1])

    def __len__(self) -> int:
        return sum(yes + no for _, yes, no in self.counts)

    def __repr__(self) -> str:
        return f"<HeldOut of {len(self):,} labelled pairs>"

    def at(self, threshold: float) -> Estimate:
        """With no pair at or above the threshold, precision is 1."""
        probability, yes, no = np.array(self.counts).T
        right, wrong = (float(own[probability >= threshold].sum()) for own in (yes, no))
        return Estimate(right / (right + wrong) if right + wrong else 1.0, right / float(yes.sum()))

    def threshold_for(self, min_precision: float) -> float:
        """The highest threshold that gives the most recall at this precision or better."""
        probability, yes, no = np.array(self.counts).T
        found = np.cumsum(yes + no)
        usable = (probability > 0) & (yes > 0) & (found >= MIN_OF_EACH_ANSWER)
        precision = np.where(usable, np.cumsum(yes) / found, 0)
        if not (reached := precision >= min_precision).any():
            raise InputError(
                f"No threshold reaches a precision of {min_precision:g} on the held-out labels: "
                f"the best is {np.floor(precision.max() * 1000) / 1000:g}. "
                "Ask for less, or label more pairs."
            )
        return float(probability[reached][-1])
