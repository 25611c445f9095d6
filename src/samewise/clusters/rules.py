"""The user's hard rules on which rows may share a cluster."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from samewise.candidates import Pairs
from samewise.runtime.kernels import Array
from samewise.tables import as_text


def rule_codes(*columns: pl.Series) -> Array:
    """Number the cells of `columns`, end to end; -1 is an empty cell, which breaks no rule.

    Only letter case and surrounding spaces are ignored: a hard rule leaves no room for guessing.
    """
    text = pl.concat([as_text(column).alias("cell") for column in columns])
    text = text.str.strip_chars().str.to_lowercase().replace("", None)
    return (text.rank("dense").cast(pl.Int32) - 1).fill_null(-1).to_numpy()


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Each array gives one code an item. A cluster's codes `agree`, or all `differ`."""

    agree: tuple[Array, ...] = ()
    differ: tuple[Array, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.agree or self.differ)

    def __getitem__(self, items: Array) -> "Rules":
        agree, differ = (tuple(c[items] for c in rule) for rule in (self.agree, self.differ))
        return Rules(agree=agree, differ=differ)

    def allow(self, pairs: Pairs) -> Array:
        allowed = np.ones(len(pairs), bool)
        for rule, same in ((self.agree, True), (self.differ, False)):
            for codes in rule:
                a, b = codes[pairs.left], codes[pairs.right]
                allowed &= ((a == b) == same) | (a < 0) | (b < 0)
        return allowed

    def broken(self, labels: Array) -> Array:
        """For each cluster number, whether the items that have it in `labels` break a rule."""
        broken = np.zeros(len(labels), bool)
        for rule, same in ((self.agree, True), (self.differ, False)):
            for codes in rule:
                keys = np.sort((labels.astype(np.int64) << 32 | codes)[codes >= 0])
                cluster = keys >> 32
                clash = (np.diff(cluster) == 0) & ((np.diff(keys) == 0) != same)
                broken[cluster[1:][clash]] = True
        return broken
