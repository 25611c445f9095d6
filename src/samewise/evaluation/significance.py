"""Whether one method beats another on the same folds by more than chance."""

import numpy as np
import polars as pl

from samewise.core.arrays import Floats


def p_of_gain(gains: Floats) -> float:
    """A one-tailed t-test that the mean of two or more `gains` is above 0."""
    from scipy.stats import t as student

    if not (error := gains.std(ddof=1) / np.sqrt(len(gains))):
        return float(gains[0] <= 0)
    return float(student.sf(gains.mean() / error, len(gains) - 1))


def paired_p_value(ours: pl.Series, theirs: pl.Series) -> float | None:
    """A two-tailed paired t-test over the folds in which both have a value.

    >>> round(paired_p_value(pl.Series([0.5, 0.7, 0.9]), pl.Series([0.4, 0.5, 0.6])), 3)
    0.074
    """
    gains = (ours - theirs).drop_nulls().to_numpy()
    if len(gains) < 2:
        return None
    return min(2 * p_of_gain(gains), 2 * p_of_gain(-gains), 1.0)
