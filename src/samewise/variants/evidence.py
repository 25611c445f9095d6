"""The default."""

import numpy as np
import polars as pl

from samewise.baskets import Baskets
from samewise.runtime.kernels import Array
from samewise.variants.formatting import plain_forms
from samewise.variants.links import Links


def evidence_links(baskets: Baskets, at: int, rank: Array) -> Links:
    forms = plain_forms(baskets.values[at]).with_columns(rank=rank)
    best = np.argsort(rank)[forms.select(pl.col("rank").min().over("key")).to_series().to_numpy()]
    others = np.flatnonzero(best != np.arange(len(best)))
    return Links.of(best[others], others, 1.0, "formatting")
