"""The types of arrays, and runs of items laid end to end."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def offsets_of(lengths: Array) -> Array:
    """Where each of a run of items starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def runs_of(lengths: Array) -> tuple[Array, Array]:
    """For each item of runs of these `lengths`, its run and its place in that run.

    >>> [part.tolist() for part in runs_of(np.array([2, 0, 1]))]
    [[0, 0, 2], [0, 1, 0]]
    """
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run)) - offsets_of(lengths)[run]


def sorted_once(keys: Array) -> Array:
    """As `np.unique` for keys from 0 up, and far quicker. Sorts `keys` in place."""
    keys.sort()
    return np.asarray(keys[np.diff(keys, prepend=-1) != 0])
