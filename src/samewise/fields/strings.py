"""Strings packed into flat arrays, as kernels read them."""

from typing import NamedTuple

import numpy as np
import polars as pl

from samewise.runtime.kernels import Array
from samewise.runtime.threads import batches


class Packed(NamedTuple):
    """String `i` is the uint32 code points `chars[offsets[i] : offsets[i + 1]]`."""

    chars: Array
    offsets: Array


def pack(strings: pl.Series) -> Packed:
    offsets = offsets_of(strings.str.len_chars().to_numpy())
    chars = np.empty(offsets[-1], np.uint32)
    for part in batches(len(strings), 50_000):  # All at once would hold three copies.
        joined = strings[part].str.join("").item().encode("utf-32-le")
        chars[offsets[part.start] : offsets[part.stop]] = np.frombuffer(joined, np.uint32)
    return Packed(chars, offsets)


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
