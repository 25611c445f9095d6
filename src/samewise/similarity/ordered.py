"""Measures for values that have an order: numbers and dates."""

import numpy as np

from samewise.runtime.kernels import Array


def nearness(spans: Array, left: Array, right: Array) -> Array:
    """Minus the log of the chance that two records' values are this close in rank.

    Value `v` fills the quantiles from `spans[v, 0]` to `spans[v, 1]` of its field. Ranks make
    prices, years and dates comparable without knowing their units.
    """
    a, b = spans[left], spans[right]
    apart = np.abs(a.sum(axis=1) - b.sum(axis=1))
    return np.asarray(-np.log(np.clip(np.where(left == right, a[:, 1] - a[:, 0], apart), 1e-9, 1)))


def date_slips(left: Array, right: Array) -> Array:
    """Whether two yyyymmdd dates differ by day and month changing places, or by the century.

    >>> date_slips(np.array([19800312.0] * 3), np.array([19801203.0, 20800312.0, 19810413.0]))
    array([ True,  True, False])
    """
    swapped = left // 10_000 * 10_000 + left % 100 * 100 + left // 100 % 100
    return np.asarray((swapped == right) | (np.abs(left - right) == 1_000_000))
