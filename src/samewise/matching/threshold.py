"""Choose the probability from which a pair is a match."""

import numpy as np

from samewise.runtime.kernels import Array


def choose_threshold(probability: Array) -> float:
    """The threshold of highest expected F1, which is half that F1.

    Where no threshold does well, aiming for F1 would invent matches, so it returns to even odds.

    >>> choose_threshold(np.array([1.0, 1.0, 1.0, 0.3, 0.3, 0.3]))
    0.43
    """
    ranked = np.sort(probability[probability > 0.25])[::-1]
    f1 = 2 * np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + probability.sum(dtype=float))
    best = float(f1.max(initial=0))
    return round(float(np.interp(best, [0.5, 0.7, 1], [0.5, 0.35, 0.5])), 2)
