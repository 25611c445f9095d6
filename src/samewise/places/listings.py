"""What is known of a job's rows as places, beyond the cleaned values of their records."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from samewise.fields.field import Field, Kind
from samewise.fields.records import Records
from samewise.places.bags import nodes_of
from samewise.places.categories import category_paths, with_ancestors
from samewise.places.hierarchy import Hierarchies, Path
from samewise.runtime.errors import InputError
from samewise.runtime.kernels import Array
from samewise.tables import as_text

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, kw_only=True)
class Listings:
    tables: tuple[pl.DataFrame, ...]  # One, or the two of a link.
    fields: tuple[Field, ...]
    source: Array  # The number of the input that each row came from.
    yellow: Array | None  # Whether each row is from yellow pages, if the user has said.
    trees: Hierarchies

    def __post_init__(self) -> None:
        needs = {Kind.CATEGORY: self.trees.categories, Kind.ADDRESS: self.trees.city}
        for kind, tree in needs.items():
            if tree and all(field.kind is not kind for field in self.fields):
                raise InputError(
                    f"There is a tree to look up each {kind} in, but no column was taken as one. "
                    f'Name it in a config: fields = [{{columns = ["a"], kind = "{kind}"}}].'
                )

    def expanded_tables(self) -> list[pl.DataFrame]:
        """The tables to compare, in which a category comes with its ancestors."""
        tree, own = self.trees.categories, [f for f in self.fields if f.kind is Kind.CATEGORY]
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

    def category_nodes(self, records: Records) -> "csr_array":
        """Each record's categories and their ancestors, as `nodes_of` gives them."""
        paths, cell = self._category_paths(records)
        return nodes_of(paths)[cell]

    def top_categories(self, records: Records) -> "csr_array":
        """As `category_nodes`, with only those top categories that can tell two places apart.

        They are the roots of the user's tree, and the starts of longer paths if every source has
        them: sources that name things differently do not disagree.
        """
        paths, cell = self._category_paths(records)
        tops = {path[0] for own in paths for path in own if len(path) > 1}
        for source in np.unique(self.source):
            used = np.unique(cell[records.of_row[self.source == source]])
            tops &= {path[0] for at in used for path in paths[at]} or tops
        tops.update(self.trees.categories.paths if self.trees.categories else ())
        return nodes_of([[path[:1] for path in own if path[0] in tops] for own in paths])[cell]

    def _category_paths(self, records: Records) -> tuple[list[tuple[Path, ...]], Array]:
        """The paths of each distinct cell, and the cell of each record."""
        fields = [field for field in records.fields if field.kind is Kind.CATEGORY]
        cells = self.cells(records, fields, "|").fill_null("")
        paths = category_paths(cells.unique().sort().to_list(), self.trees.categories)
        return paths, cells.rank("dense").to_numpy().astype(np.int64) - 1


def yellow_page_column(choice: str | None, sources: Sequence[str]) -> str | None:
    """The column of a `choice` such as `type=YP`, which is not the name of a source."""
    if choice is None or choice in sources or "=" not in choice:
        return None
    return choice.partition("=")[0]


def yellow_page_rows(
    choice: str | None, inputs: Sequence[pl.DataFrame], sources: Sequence[str]
) -> Array | None:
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
