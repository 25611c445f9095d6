"""What a table's header must be, whatever the format."""

from collections import Counter
from collections.abc import Iterable

import polars as pl

from samewise.runtime.errors import InputError


def check_distinct(names: Iterable[str]) -> None:
    """Raise `InputError` if two columns share a name."""
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{count} columns are named {name!r}. Give each a name of its own.")


def header_names(grid: pl.DataFrame) -> dict[str, str]:
    """Map the columns of a grid of text to the names in its first row.

    A column with neither a name nor a value is left out. Of the rest only the first may lack a
    name, as a saved pandas index does.
    """
    names = {
        column.name: column[0] or ""
        for column in grid
        if column[0] or (column.str.len_bytes() > 0).any()
    }
    if not names:
        raise InputError("it is empty. Its first row must name the columns.")
    if unnamed := [key for key in list(names)[1:] if not names[key]]:
        raise InputError(
            f"column {grid.get_column_index(unnamed[0]) + 1} has no name in the first row. "
            "Name every column, and remove any title above the header."
        )
    check_distinct(names.values())
    if len(names) > 1:
        echoes = grid.slice(1).select(pl.all_horizontal(pl.col(k) == v for k, v in names.items()))
        if len(rows := echoes.to_series().arg_true()):
            raise InputError(f"data row {rows[0] + 1:,} repeats the header. Remove that row.")
    return names


def plain_headers(frame: pl.DataFrame) -> pl.DataFrame:
    """Drop the headers' letter case and surrounding spaces, unless that is all that parts two."""
    plain = {name: name.strip().lower() for name in frame.columns}
    return frame.rename(plain) if len(set(plain.values())) == frame.width else frame
