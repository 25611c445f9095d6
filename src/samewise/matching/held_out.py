"""Precision and recall at any threshold, from labelled pairs scored without their labels."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from samewise.runtime.errors import InputError
from samewise.runtime.kernels import Array

LEAST_OF_EACH_ANSWER = 10
_STEPS = 10_000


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
    def of(cls, probability: Array, match: Array) -> "HeldOut | None":
        """`None` unless there are enough of both answers."""
        if min(match.sum(), (~match).sum()) < LEAST_OF_EACH_ANSWER:
            return None
        steps, step = np.unique(np.floor(probability.astype(float) * _STEPS), return_inverse=True)
        yes, no = (np.bincount(step[own], minlength=len(steps)).tolist() for own in (match, ~match))
        return cls(tuple(zip((steps / _STEPS).tolist(), yes, no, strict=True))[::-1])

    @classmethod
    def from_list(cls, saved: Any) -> "HeldOut":
        counts = tuple((float(probability), int(yes), int(no)) for probability, yes, no in saved)
        sound = all(0 <= p <= 1 and min(yes, no) >= 0 < yes + no < 2**53 for p, yes, no in counts)
        if not (sound and any(yes for _, yes, _ in counts)):
            raise ValueError("these are not counts of answers")
        return cls(counts)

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
        usable = (probability > 0) & (yes > 0) & (found >= LEAST_OF_EACH_ANSWER)
        precision = np.where(usable, np.cumsum(yes) / found, 0)
        if not (reached := precision >= min_precision).any():
            raise InputError(
                f"No threshold reaches a precision of {min_precision:g} on the held-out labels: "
                f"the best is {np.floor(precision.max() * 1000) / 1000:g}. "
                "Ask for less, or label more pairs."
            )
        return float(probability[reached][-1])
