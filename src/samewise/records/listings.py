"""What is known of a job's rows as places, beyond the cleaned values of their records."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Self

import numpy as np
import polars as pl

from samewise.core.arrays import Bools, Ints
from samewise.core.errors import InputError
from samewise.geo.categories import with_ancestors
from samewise.geo.hierarchy import Hierarchies
from samewise.records.field import Field, place_roles
from samewise.records.records import Records
from samewise.tables import as_text


@dataclass(frozen=True)
class Listings:
    tables: tuple[pl.DataFrame, ...]  # One, or the two of a link.
    fields: tuple[Field, ...]
    source: Ints  # The number of the input that each row came from.
    yellow: Bools | None  # Whether each row is from yellow pages, if the user has said.
    hierarchies: Hierarchies

    @classmethod
    def of(cls, table: pl.DataFrame, fields: tuple[Field, ...], hierarchies: Hierarchies) -> Self:
        """Those of one table, of which no row is known to be from yellow pages."""
        return cls((table,), fields, np.zeros(table.height, np.int32), None, hierarchies)

    def __post_init__(self) -> None:
        roles, trees = place_roles(self.fields), self.hierarchies
        needs = {
            "category": (trees.categories, roles.categories),
            "address": (trees.city, roles.addresses),
        }
        for kind, (tree, fields) in needs.items():
            if tree and not fields:
                raise InputError(
                    f"There is a tree to look up each {kind} in, but no column was taken as one. "
                    f'Name it in a config: fields = [{{columns = ["a"], kind = "{kind}"}}].'
                )

    def expanded_tables(self) -> list[pl.DataFrame]:
        """The tables to compare, in which a category comes with its ancestors."""
        tree, own = self.hierarchies.categories, [f for f in self.fields if f.type.classifies]
        if tree is None:
            return list(self.tables)
        return [
            table.with_columns(
                with_ancestors(as_text(table[name]), tree).alias(name)
                for field in own
                for name in field.side(side)
            )
            for side, table in enumerate(self.tables)
        ]

    def cells(self, records: Records, fields: Sequence[Field], between: str = ", ") -> pl.Series:
        """Each record's cells as written, joined; of its rows', the first in sorted order."""
        columns = [
            pl.concat(field.text(table, side) for side, table in enumerate(self.tables))
            for field in fields
        ]
        if not columns:
            return pl.repeat(None, len(records), dtype=pl.String, eager=True)
        joined = pl.concat_str(map(pl.lit, columns), separator=between, ignore_nulls=True)
        rows = pl.select(cell=joined, record=pl.Series(records.of_row))
        return rows.group_by("record").agg(pl.col("cell").min()).sort("record")["cell"]


def yellow_page_column(choice: str | None, sources: Sequence[str]) -> str | None:
    """The column of a `choice` such as `type=YP`, which is not the name of a source."""
    if choice is None or choice in sources or "=" not in choice:
        return None
    return choice.partition("=")[0]


def yellow_page_rows(
    choice: str | None, inputs: Sequence[pl.DataFrame], sources: Sequence[str]
) -> Bools | None:
    """Mark the rows of the input that `choice` names among `sources`, or of its COLUMN=VALUE."""
    if choice is None:
        return None
    column = yellow_page_column(choice, sources)
    if column is None:
        named = [PurePath(source) == PurePath(choice) for source in sources]
        if not any(named):
            raise InputError(
                f"{choice!r} does not say which rows are yellow pages. "
                f"Give COLUMN=VALUE, or one of the sources: {', '.join(map(repr, sources))}."
            )
        return np.repeat(named, [table.height for table in inputs])
    value = choice.partition("=")[2].strip().lower()
    cells = pl.concat(
        as_text(table[column])
        if column in table.columns
        else pl.Series(column, [None] * table.height, pl.String)
        for table in inputs
    )
    yellow = (cells.fill_null("").str.strip_chars().str.to_lowercase() == value).to_numpy()
    if not yellow.any():
        raise InputError(
            f"No row has {value!r} in a column {column!r}, so none would be yellow pages. "
            "Check the spelling of both."
        )
    return yellow
