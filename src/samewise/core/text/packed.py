"""Strings packed into flat arrays, as kernels read them."""

from typing import NamedTuple

import numpy as np
import polars as pl

from samewise.core.arrays import Ints, offsets_of
from samewise.core.threads import batches


class Packed(NamedTuple):
    """String `i` is the uint32 code points `chars[offsets[i] : offsets[i + 1]]`."""

    chars: Ints
    offsets: Ints


def pack(strings: pl.Series) -> Packed:
    offsets = offsets_of(strings.str.len_chars().to_numpy())
    chars = np.empty(offsets[-1], np.uint32)
    for part in batches(len(strings), 50_000):  # All at once would hold three copies.
        joined = strings[part].str.join("").item().encode("utf-32-le")
        chars[offsets[part.start] : offsets[part.stop]] = np.frombuffer(joined, np.uint32)
    return Packed(chars, offsets)
