"""The pairs of values that one slip of the hand could turn into each other."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
import polars as pl

from samewise.core.arrays import Bools, Ints, runs_of
from samewise.core.text.packed import Packed

BASE = 0x9E3779B97F4A7C15  # Odd, so that it has an inverse modulo 2**64.


class EditType(IntEnum):
    WRONG = 0
    EXTRA = 1
    MISSING = 2
    SWAPPED = 3


class SingleEdits(NamedTuple):
    """The `variant` is the `source` with a slip of that `kind`, `at` characters from its start."""

    variant: Ints
    source: Ints
    kind: Ints
    at: Ints

    def only(self, which: Bools) -> "SingleEdits":
        return SingleEdits(*(column[which] for column in self))


def find_single_edits(strings: Packed, variants: Ints, sources: Ints) -> SingleEdits:
    """Pair each of the strings numbered in `variants` with those in `sources` one slip away.

    A string's polynomial hash gives that of each of its slips in a few operations, so the work
    follows the number of characters. Where a run of one letter leaves a choice, `at` is its start.

    >>> from samewise.core.text.packed import pack
    >>> edits = find_single_edits(pack(pl.Series(["salt", "slat"])), np.array([1]), np.array([0]))
    >>> EditType(edits.kind[0]).name, edits.at.tolist()
    ('SWAPPED', [1])
    """
    rare, usual = _Hashes(strings, variants), _Hashes(strings, sources)
    searches = {
        EditType.WRONG: (rare.blanked(), usual.blanked()),
        EditType.EXTRA: (rare.dropped(), usual.whole()),
        EditType.MISSING: (rare.whole(), usual.dropped()),
        EditType.SWAPPED: (rare.whole(), usual.swapped()),
    }
    found = pl.concat(
        ours.join(theirs, on="hash").select(
            variant="string",
            source="string_right",
            kind=pl.lit(int(kind), pl.Int8),
            at=pl.max_horizontal("at", "at_right"),
        )
        for kind, (ours, theirs) in searches.items()
    )
    found = found.filter(pl.col("variant") != pl.col("source")).sort(found.columns)
    found = found.unique(["variant", "source"], keep="first", maintain_order=True)
    return SingleEdits(*(column.to_numpy() for column in found))


def powers(count: int) -> Ints:
    return np.cumprod(np.full(count, BASE, np.uint64))


class _Hashes:
    def __init__(self, strings: Packed, which: Ints) -> None:
        lengths = np.diff(strings.offsets)[which]
        self._which, (run, at) = which.astype(np.int32), runs_of(lengths)
        self._owner, self._at = self._which[run], at.astype(np.int32)
        self._chars = strings.chars[strings.offsets[which][run] + at].astype(np.uint64)
        self._power = powers(lengths.max(initial=0))[at]
        self._term = self._chars * self._power
        sums = np.zeros(len(at) + 1, np.uint64)
        np.cumsum(self._term, out=sums[1:])
        stops = np.cumsum(lengths)
        self._whole = sums[stops] - sums[stops - lengths]
        self._own, self._after = self._whole[run], sums[stops][run] - sums[1:]

    def whole(self) -> pl.DataFrame:
        return self._frame(self._whole, self._which, np.zeros_like(self._which))

    def blanked(self) -> pl.DataFrame:
        return self._frame(self._own - self._term - self._power, self._owner, self._at)

    def dropped(self) -> pl.DataFrame:
        shift = np.uint64(pow(BASE, -1, 2**64) - 1)
        return self._frame(self._own - self._term + self._after * shift, self._owner, self._at)

    def swapped(self) -> pl.DataFrame:
        change = np.diff(self._chars) * np.diff(self._power)
        hashes = self._own[:-1] - change
        return self._frame(hashes, self._owner[:-1], self._at[:-1]).filter(self._at[1:] > 0)

    @staticmethod
    def _frame(hashes: Ints, strings: Ints, at: Ints) -> pl.DataFrame:
        return pl.DataFrame({"hash": hashes, "string": strings, "at": at})
