"""The user's hard rules on which rows may share a cluster."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from samewise.core.arrays import Bools, Ints, Pairs
from samewise.tables import as_text


def constraint_codes(*columns: pl.Series, any_case: bool = True) -> Ints:
    """Number the cells of `columns`, end to end; -1 is an empty cell, which breaks no rule."""
    text = pl.concat([constraint_text(column, any_case=any_case) for column in columns])
    return (text.rank("dense").cast(pl.Int32) - 1).fill_null(-1).to_numpy()


def constraint_text(column: pl.Series, *, any_case: bool = True) -> pl.Series:
    """Only letter case and surrounding spaces are ignored: a hard rule leaves no room to guess."""
    text = as_text(column).alias("cell").str.strip_chars().replace("", None)
    return text.str.to_lowercase() if any_case else text


@dataclass(frozen=True, kw_only=True)
class Constraints:
    """Each array gives one code an item. A cluster's codes `agree`, or all `differ`."""

    agree: tuple[Ints, ...] = ()
    differ: tuple[Ints, ...] = ()
    apart: Pairs = field(default_factory=lambda: Pairs.join([]))  # Sorted; never in one cluster.

    def __bool__(self) -> bool:
        return bool(self.agree or self.differ or len(self.apart))

    def merged(self, of_item: Ints, first: Ints) -> "Constraints":
        """The rules for groups of items, given each item's group and an item of each group."""
        agree, differ = (tuple(c[first] for c in rule) for rule in (self.agree, self.differ))
        return Constraints(agree=agree, differ=differ, apart=self.apart.through(of_item).distinct())

    def allow(self, pairs: Pairs) -> Bools:
        allowed = ~self.apart.holds(pairs) if len(self.apart) else np.ones(len(pairs), bool)
        for rule, same in ((self.agree, True), (self.differ, False)):
            for codes in rule:
                a, b = codes[pairs.left], codes[pairs.right]
                allowed &= ((a == b) == same) | (a < 0) | (b < 0)
        return allowed

    def clashes(self, labels: Ints) -> Pairs:
        """Pairs of items that break a rule by sharing a number in `labels`: some for each such."""
        found = [self.apart[labels[self.apart.left] == labels[self.apart.right]]]
        for rule, same in ((self.agree, True), (self.differ, False)):
            for codes in rule:
                items = np.flatnonzero((codes >= 0) & (np.bincount(labels)[labels] > 1))
                keys = labels[items].astype(np.int64) << 32 | codes[items]
                order = np.argsort(keys)
                items, keys = items[order], keys[order]
                clash = (np.diff(keys >> 32) == 0) & ((np.diff(keys) == 0) != same)
                found.append(Pairs(items[:-1], items[1:])[clash])
        return Pairs.join(found)

    def broken(self, labels: Ints) -> Bools:
        """For each cluster number, whether the items that have it in `labels` break a rule."""
        broken = np.zeros(len(labels), bool)
        broken[labels[self.clashes(labels).left]] = True
        return broken
