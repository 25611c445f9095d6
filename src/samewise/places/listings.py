"""What is known of a job's rows as places, beyond the cleaned values of their records."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
import polars as pl

from samewise.fields.field import Field, Kind
from samewise.places.categories import with_ancestors
from samewise.places.hierarchy import Hierarchies
from samewise.runtime.errors import InputError
from samewise.runtime.kernels import Array
from samewise.tables import as_text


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
