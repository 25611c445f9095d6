"""What a lookup gives back."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from samewise.api.options.stores import LookUp
from samewise.api.stored import as_given, beside
from samewise.core.errors import InputError
from samewise.core.wording import count_of, shown_header
from samewise.engines.store.matches import Match
from samewise.engines.store.setup import Setup
from samewise.pages.report.notebook import Summarised
from samewise.resolve.summary import Summary
from samewise.tables import free_name, to_kind_of


def check_limits(call: LookUp, most: int) -> None:
    if not 1 <= call.limit <= most:
        raise InputError(f"The limit is from 1 to {most}, not {call.limit}.")
    if call.threshold is not None and not 0 <= call.threshold <= 1:
        raise InputError(f"The threshold is a probability from 0 to 1, not {call.threshold}.")


class Found(Summarised, ABC):
    """Every record that was looked up, in order, with what was found for it.

    Each part is made only when asked for, since it may cost as much as the lookup.
    """

    rows: pl.DataFrame
    like: Any  # The caller's table, for its kind of frame.

    @property
    @abstractmethod
    def matches(self) -> list[list[Match]]:
        """A list for each record, from the likeliest entity down."""

    @property
    @abstractmethod
    def ambiguous(self) -> list[bool]:
        """Whether each record matches more than one entity."""

    @abstractmethod
    def _lines(self) -> tuple[Sequence[int], pl.DataFrame, pl.DataFrame]:
        """For each match in order: its record, the columns about it, and the matched row."""

    @cached_property
    def frame(self) -> pl.DataFrame:
        """The table, in Polars: a line for each match, and one for a record with none."""
        records, about, matched = self._lines()
        counts = np.bincount(np.asarray(records, int), minlength=self.rows.height)
        rows = np.repeat(np.arange(self.rows.height), np.maximum(counts, 1))
        lines = pl.Series(np.where(counts[rows] > 0, np.cumsum(counts[rows] > 0) - 1, np.nan))
        named = [own.alias(free_name(f"match_{own.name}", about.columns)) for own in matched]
        places = lines.fill_nan(None).cast(pl.UInt32)
        added = pl.DataFrame([own.gather(places) for own in (*about, *named)])
        return beside(self.rows[rows] if len(rows) > self.rows.height else self.rows, added)

    @cached_property
    def table(self) -> Any:
        if self.frame.height > self.rows.height:
            return to_kind_of(self.frame, self.like)
        return as_given(self.like, self.rows, self.frame)

    def _summary(self, matched: int, what: str, details: dict[str, str], *doubts: str) -> Summary:
        if several := sum(self.ambiguous):
            more = f"{count_of(several, 'record')} matched more than one {what}."
            doubts = (*doubts, f"{more} A limit above 1 lists the others.")
        headline = f"{matched:,} of {count_of(self.rows.height, 'record')} matched an {what}."
        return Summary(headline, details=details, doubts=doubts)


@dataclass(repr=False, eq=False)
class FoundInStore(Found):
    _best: list[list[Match]]  # At least two where there are so many, whatever the limit.
    _limit: int
    rows: pl.DataFrame
    like: Any
    _setup: Setup
    _missing: Sequence[str]  # Of the store's compared columns,
    _paired: Sequence[str]  # and those that were found under other headers.

    @cached_property
    def matches(self) -> list[list[Match]]:
        return [own[: self._limit] for own in self._best]

    @cached_property
    def ambiguous(self) -> list[bool]:
        return [len(own) > 1 and own[1].match for own in self._best]

    def _lines(self) -> tuple[Sequence[int], pl.DataFrame, pl.DataFrame]:
        every, setup = list(chain(*self.matches)), self._setup
        reasons = ("; ".join(f"{k} {w:+.1f}" for k, w in own.reasons.items()) for own in every)
        about = pl.DataFrame([
            pl.Series("cluster_id", [own.cluster_id for own in every], pl.Int64),
            pl.Series("probability", [own.probability for own in every], pl.Float64),
            pl.Series("match_id", [own.id for own in every], pl.String),
            pl.Series("reasons", list(reasons), pl.String),
        ])  # fmt: skip
        names = (name for name in setup.columns if name != setup.id)
        cells = {n: pl.Series([own.record[n] for own in every], dtype=pl.String) for n in names}
        return [at for at, own in enumerate(self.matches) for _ in own], about, pl.DataFrame(cells)

    @cached_property
    def summary(self) -> Summary:
        known = sum(bool(own) and own[0].match for own in self._best)
        missing, paired = (
            ", ".join(map(shown_header, own)) for own in (self._missing, self._paired)
        )
        details = {"Paired": f"{paired}, by their values"} if paired else {}
        doubts = [f"The store also compares {missing}, which the records lack."] * bool(missing)
        return self._summary(known, "entity", details, *doubts)
