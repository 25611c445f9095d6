"""How a file of pairs names rows: by id, with a fingerprint where the id is a row number."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np
import polars as pl

from samewise.core.arrays import Ints
from samewise.core.errors import InputError
from samewise.tables import as_text

_LISTED = 5


@dataclass(frozen=True, kw_only=True)
class RowNames:
    """The names of the rows of one table, which may be stacked from several files."""

    table: pl.DataFrame
    ids: Sequence[pl.Series]  # Of each file.
    sources: Sequence[str] = ()  # The files' names, if there are several.
    numbered: bool  # Whether any of the ids are row numbers.
    first: int = 0  # The job's number for the table's first row.
    called: str = "the table"

    @cached_property
    def _bare(self) -> pl.Series:
        return pl.concat([as_text(ids).alias("id") for ids in self.ids])

    @cached_property
    def _file(self) -> Ints:
        return np.repeat(np.arange(len(self.ids)), [len(ids) for ids in self.ids])

    @cached_property
    def _qualified(self) -> pl.Series:
        return (self.source_of_row() + ":" + self._bare).alias("id")

    @cached_property
    def _distinct(self) -> pl.Series:
        return self._qualified if self._bare.n_unique() < len(self._bare) else self._bare

    def source_of_row(self) -> pl.Series:
        return pl.Series("source", self.sources).gather(self._file)

    def of(self, rows: Ints) -> pl.Series:
        """The ids of `rows`, each behind its source if the files share ids."""
        if len(self.ids) == 1:
            return self.ids[0].alias("id").gather(rows - self.first)
        return self._distinct.gather(rows - self.first)

    def fingerprints(self, rows: Ints) -> pl.Series:
        """A digest of each row's cells, whatever the order of the rows and columns."""
        rows = rows - self.first
        cells = [
            as_text(self.table[name].alias("cell").gather(rows)).fill_null("").to_list()
            for name in sorted(self.table.columns)
        ]
        # The letter stops a spreadsheet from taking a digest for a number.
        digests = [
            "r" + blake2b("\x1f".join(row).encode(), digest_size=8).hexdigest()
            for row in zip(map(str, self._file[rows]), *cells, strict=True)
        ]
        return pl.Series("fingerprint", digests, pl.String)

    def find(self, ids: pl.Series, fingerprints: pl.Series | None) -> Ints:
        """The row of each of `ids`. A row with a fingerprint is followed to wherever it now is."""
        ids = as_text(ids).alias("id")
        rows = self._look_up(ids)
        if fingerprints is not None:
            saved = as_text(fingerprints).str.strip_chars().replace("", None).alias("fingerprint")
            marked = np.flatnonzero(saved.is_not_null().to_numpy())
            there = rows[marked]
            if (there < 0).any() or (self.fingerprints(there + self.first) != saved[marked]).any():
                if len(marked) < len(ids):
                    raise InputError(
                        f"The rows of {self.called} have changed since these pairs were saved, and "
                        f"the id {ids.filter(saved.is_null())[0]!r} has no fingerprint to find its "
                        "row by. Use the table as it was, or remove the pairs with no fingerprint."
                    )
                rows = self._follow(ids, saved)
        if (rows < 0).any():
            hint = "Correct them, or name the id column that they come from."
            if self.numbered:
                hint = "Its ids are row numbers from 1: name the id column if it has one."
            if len(self.ids) > 1:
                hint += f" Write an id that several files hold as {self.sources[0] + ':ID'!r}."
            raise InputError(f"{_listed(ids.filter(rows < 0))} not in {self.called}. {hint}")
        return np.asarray(rows + self.first, np.int32)

    def _look_up(self, ids: pl.Series) -> Ints:
        known = self._bare.to_frame().with_row_index("row")
        if len(self.ids) > 1:
            qualified = self._qualified.to_frame().with_row_index("row")
            known = pl.concat([known, qualified]).unique("id", keep="none")
        found = ids.to_frame().join(known, on="id", how="left", maintain_order="left")
        return found["row"].cast(pl.Int64).fill_null(-1).to_numpy()

    def _follow(self, ids: pl.Series, saved: pl.Series) -> Ints:
        """Find rows by fingerprint alone. Different ids of identical rows get different rows."""
        now = self.fingerprints(np.arange(self.table.height) + self.first).to_frame()
        now = now.with_row_index("row").with_columns(
            copy=pl.col("row").rank("dense").over("fingerprint")
        )
        then = pl.DataFrame([ids.fill_null(""), saved]).with_columns(
            copy=pl.col("id").rank("dense").over("fingerprint")
        )
        rows = then.join(now, on=["fingerprint", "copy"], how="left", maintain_order="left")["row"]
        if rows.has_nulls():
            raise InputError(
                f"{_listed(ids.filter(rows.is_null()))} for rows that have been edited or removed "
                f"from {self.called} since the pairs were saved. Use the table as it was, or "
                "remove those pairs."
            )
        return rows.cast(pl.Int64).to_numpy()


Names = tuple[RowNames, RowNames]  # Of a pair's left and right row; the same, unless in a link.


def side_of(names: Names, row: int) -> int:
    """1 for a row of a link's right table, and otherwise 0."""
    return int(names[0] is not names[1] and row >= names[1].first)


def id_of(names: Names, row: int) -> str:
    return str(as_text(names[side_of(names, row)].of(np.array([row])))[0])


def _listed(ids: pl.Series) -> str:
    ids = ids.fill_null("").unique(maintain_order=True)
    shown = ", ".join(map(repr, ids.head(_LISTED)))
    more = f" and {len(ids) - _LISTED:,} more" if len(ids) > _LISTED else ""
    return f"The id {shown} is" if len(ids) == 1 else f"The ids {shown}{more} are"
