"""Gather candidates from any sources, and the two plainest of those."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Ints, Pairs
from samewise.records import Records
from samewise.resolve.blocking.default import default_search
from samewise.resolve.blocking.groups import check_size, pairs_within
from samewise.resolve.blocking.sorted_keys import Key, sorted_neighbours

Search = Callable[[Records, list[Key], bool], Pairs]  # Of records, keys and whether it is a link.


def find_candidates(
    records: Records, keys: list[Key], *, link: bool, sources: Collection[Search] = ()
) -> Pairs:
    """The distinct pairs of all `sources`, or the default's; for a link, across the two tables."""
    if not records.counts.any() or (link and records.side[0] == records.side[-1]):
        return Pairs.join([])
    repeated = np.flatnonzero((records.copies > 1) & (not link)).astype(np.int32)
    found = [search(records, keys, link) for search in sources or [default_search]]
    return Pairs.join([*found, Pairs(repeated, repeated)]).distinct()


@dataclass(frozen=True)
class Sorted:
    """Sorted neighbourhood (Hernández and Stolfo, 1995), with a pass for each field of the keys."""

    window: int

    def __call__(self, records: Records, keys: list[Key], link: bool) -> Pairs:
        passes: dict[int, int] = {}
        for first, second in keys:
            passes.setdefault(first, second)
            passes.setdefault(second, first)
        reach = min(self.window, len(records)) - 1
        check_size(len(records) * reach * len(passes), f"A window of {self.window:,}")
        return sorted_neighbours(records, list(passes.items()), -np.inf, link, reach)


@dataclass(frozen=True)
class Exact:
    """The rows that are equal, and not blank, in every one of some columns."""

    columns: str
    codes: Ints  # (rows, columns)

    def __call__(self, records: Records, keys: list[Key], link: bool) -> Pairs:
        rows = np.flatnonzero((self.codes >= 0).all(axis=1))
        groups = np.zeros(len(rows), np.int64)
        for codes in self.codes[rows].T:
            groups = np.unique(groups << 32 | codes, return_inverse=True)[1]
        side = records.side if link else None
        return pairs_within(groups, records.of_row[rows], side, f"The key {self.columns!r}")
