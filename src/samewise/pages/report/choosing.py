"""Pick the few of many that a page shows, without sorting the many."""

from collections.abc import Sequence

import numpy as np

from samewise.core.arrays import Ints, Numbers


def highest(values: Numbers, count: int) -> Ints:
    """The places of the `count` highest values, the highest and then the earliest first.

    >>> highest(np.array([1, 5, 3, 5, 3]), 3).tolist()
    [1, 3, 2]
    """
    places = np.arange(len(values))
    if len(values) > count:
        least = np.partition(values, -count)[-count]
        places = np.concatenate([places[values > least], places[values == least][:count]])
    return places[np.argsort(-values[places], kind="stable")[:count]]


def sample(among: int, count: int) -> Ints:
    """Up to `count` different places below `among`, the same on every run."""
    return np.random.default_rng(0).choice(among, min(among, count), replace=False)


def in_turn(lists: Sequence[Ints]) -> Ints:
    """The first of each list, then the second of each, and so on, with no repeats.

    >>> in_turn([np.array([7, 8, 9]), np.array([8, 1])]).tolist()
    [7, 8, 1, 9]
    """
    turns = np.concatenate([np.arange(len(one)) for one in lists])
    merged = np.concatenate(lists)[np.argsort(turns, kind="stable")]
    return np.asarray(merged[firsts(merged)])


def firsts(values: Ints) -> Ints:
    """The places, in order, at which each value first occurs."""
    return np.sort(np.unique(values, return_index=True)[1])
