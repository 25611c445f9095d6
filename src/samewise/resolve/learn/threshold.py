"""The probability from which a pair is a match, and the band in which it is in doubt."""

import numpy as np

from samewise.core.arrays import Floats

DOUBTFUL = (0.2, 0.8)


def count_doubtful(probability: Floats) -> int:
    """The number of pairs that could go either way."""
    return int(np.sum((probability > DOUBTFUL[0]) & (probability < DOUBTFUL[1])))


def choose_threshold(probability: Floats) -> float:
    """The threshold of highest expected F1, which is half that F1.

    Where no threshold does well, aiming for F1 would invent matches, so it returns to even odds.

    >>> choose_threshold(np.array([1.0, 1.0, 1.0, 0.3, 0.3, 0.3]))
    0.43
    """
    ranked = np.sort(probability[probability > 0.25])[::-1]
    f1 = 2 * np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + probability.sum(dtype=float))
    best = float(f1.max(initial=0))
    return round(float(np.interp(best, [0.5, 0.7, 1], [0.5, 0.35, 0.5])), 2)
