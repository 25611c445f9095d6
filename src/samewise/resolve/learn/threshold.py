"""The probability from which a pair is a match, and the band in which it is in doubt."""

import numpy as np

from samewise.core.arrays import Floats
from samewise.core.errors import InputError
from samewise.resolve.learn.held_out import STEPS
from samewise.resolve.learn.regression import logit, sigmoid

DOUBTFUL = (0.2, 0.8)
_MODESTY = 0.7  # What log odds from no labels are worth.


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


def threshold_for(min_precision: float, probability: Floats) -> float:
    """The lowest threshold, from the usual one up, at which the matches should be so precise.

    With no labels the probabilities are all there is to go by. They err on the bold side, so they
    are drawn toward even odds first.

    >>> threshold_for(0.9, np.array([0.999, 0.999, 0.999, 0.9, 0.6, 0.6]))
    0.9
    """
    usual = choose_threshold(probability)
    steps, counts = np.unique(
        np.floor(probability[probability >= usual].astype(float) * STEPS), return_counts=True
    )
    steps, counts = steps[::-1] / STEPS, counts[::-1]
    modest = sigmoid(_MODESTY * logit(steps.clip(max=1 - 0.1 / STEPS)))
    precision = np.cumsum(modest * counts) / np.cumsum(counts)
    if (precision >= min_precision).all():
        return usual
    if precision[0] < min_precision:
        raise InputError(
            f"No threshold is expected to reach a precision of {min_precision:g}: the best is "
            f"{np.floor(precision[0] * 1000) / 1000:g}. Ask for less, or label some pairs."
        )
    return float(steps[precision >= min_precision][-1])
