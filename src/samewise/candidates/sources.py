"""The sources of candidate pairs that a user can choose among, and how each is named."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from samewise.candidates.canopies import canopy_pairs
from samewise.candidates.default import default_search
from samewise.candidates.groups import check_size, pairs_within
from samewise.candidates.pairs import Pairs
from samewise.candidates.sorted_keys import Key, sorted_neighbours
from samewise.candidates.zheng import Nearby
from samewise.fields.records import Records
from samewise.places.listings import Listings
from samewise.runtime.errors import InputError
from samewise.runtime.kernels import Array

_WINDOW = 10
_NEARBY_M = 500
_FARTHEST_M = 1e6
_LOOSE, _TIGHT = 0.25, 0.6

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


def source_named(name: str, codes_of: Callable[[str], Array], listings: Listings) -> Search:
    """Read a name such as `sorted:20`. `codes_of` numbers the rows' cells in a named column."""
    kind, _, setting = name.partition(":")
    try:
        if name == "default":
            return default_search
        if kind == "sorted" and (window := int(setting or _WINDOW)) >= 2:
            return _Sorted(window)
        if kind == "canopies":
            loose, tight = map(float, setting.split(",")) if setting else (_LOOSE, _TIGHT)
            if 0 < loose <= tight <= 1:
                return lambda records, _, link: canopy_pairs(records, loose, tight, link)
        if kind == "nearby" and 0 < (limit_m := float(setting or _NEARBY_M)) <= _FARTHEST_M:
            return Nearby(limit_m, listings)
    except ValueError:
        pass
    if kind == "exact" and setting:
        return _Exact(setting, np.stack([codes_of(name) for name in setting.split("+")], axis=1))
    raise InputError(
        f"{name!r} is not a source of candidates. The sources are default, sorted[:WINDOW] with a "
        "window of at least 2, canopies[:LOOSE,TIGHT] with 0 < LOOSE <= TIGHT <= 1, "
        "nearby[:METRES] up to 1,000 km, and exact:COLUMN[+COLUMN...]."
    )


@dataclass(frozen=True)
class _Sorted:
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
class _Exact:
    """The rows that are equal, and not blank, in every one of some columns."""

    columns: str
    codes: Array  # (rows, columns)

    def __call__(self, records: Records, keys: list[Key], link: bool) -> Pairs:
        rows = np.flatnonzero((self.codes >= 0).all(axis=1))
        groups = np.zeros(len(rows), np.int64)
        for codes in self.codes[rows].T:
            groups = np.unique(groups << 32 | codes, return_inverse=True)[1]
        side = records.side if link else None
        return pairs_within(groups, records.of_row[rows], side, f"The key {self.columns!r}")
