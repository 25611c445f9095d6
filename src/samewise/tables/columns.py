"""Columns by name: the id, the ones a user asks for, the ones we add, and several tables' union."""

import re
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches

import polars as pl

from samewise.core.errors import InputError
from samewise.core.wording import count_of
from samewise.tables.text import as_text, full_text

_LISTED_COLUMNS = 20


def free_name(name: str, taken: Collection[str]) -> str:
    """Return `name`, prefixed with `samewise_` until it is none of `taken`.

    >>> free_name("cluster_id", ["id", "cluster_id"])
    'samewise_cluster_id'
    """
    while name in taken:
        name = f"samewise_{name}"
    return name


def require_columns(frame: pl.DataFrame, names: Iterable[str]) -> None:
    """Raise `InputError` for the first of `names` that `frame` lacks."""
    for name in names:
        if name in frame.columns:
            continue
        folded = {column.casefold(): column for column in frame.columns}
        close = get_close_matches(name.casefold(), folded, n=1)
        guess = f"Did you mean {folded[close[0]]!r}? " if close else ""
        listed = ", ".join(map(repr, frame.columns[:_LISTED_COLUMNS]))
        more = f" and {frame.width - _LISTED_COLUMNS} more" if frame.width > _LISTED_COLUMNS else ""
        raise InputError(f"There is no column {name!r}. {guess}The columns are {listed}{more}.")


def row_ids(frame: pl.DataFrame, id: str | None) -> tuple[str | None, pl.Series]:
    """Return the id column's name and its values, in their own type.

    That is the column named `id`, which must be unique and complete. If none is named, it is such
    a column called "id" in any letter case; failing that, `None` and the row numbers from 1.

    >>> name, ids = row_ids(pl.DataFrame({"id": ["a", "a"]}), None)
    >>> name, ids.to_list()
    (None, [1, 2])
    """
    if id is not None:
        require_columns(frame, [id])
        if flaw := _id_flaw(frame[id]):
            raise InputError(
                f"Column {id!r} cannot be the id: {flaw}. "
                "Name a unique, complete column as the id, or name none to use row numbers."
            )
        return id, frame[id]
    for name in frame.columns:
        if name.strip().lower() == "id" and not _id_flaw(frame[name]):
            return name, frame[name]
    return None, pl.int_range(1, frame.height + 1, eager=True).alias("id")


def _id_flaw(column: pl.Series) -> str | None:
    ids = as_text(column).alias("id")
    if len(blank := (ids.fill_null("").str.strip_chars() == "").arg_true()):
        return f"it is blank in {count_of(len(blank), 'row')}, such as row {blank[0] + 1:,}"
    if ids.n_unique() < len(ids):
        repeated = ids.filter(ids.is_duplicated()).unique(maintain_order=True)
        return f"it repeats {count_of(len(repeated), 'value')}, such as {repeated[0]!r}"
    return None


def stack(frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Return the rows of all `frames`, in order, under the union of their columns.

    A column whose values differ in type between the frames becomes text, so that none is rounded.

    >>> stack([pl.DataFrame({"id": ["007"]}), pl.DataFrame({"id": [7], "age": [30]})]).rows()
    [('007', None), ('7', 30)]
    """
    parts: dict[str, list[pl.Series]] = {}
    for frame in frames:
        for column in frame:
            parts.setdefault(column.name, []).append(column)
    mixed = {
        name
        for name, columns in parts.items()
        if any(column.dtype != columns[0].dtype for column in columns)
    }
    alike = [
        frame.with_columns(full_text(column) for column in frame if column.name in mixed)
        for frame in frames
    ]
    return pl.concat(alike, how="diagonal")


def added_column(frame: pl.DataFrame, name: str) -> str | None:
    """The column that was added as `name`: it has more prefixes than any that the user had."""
    found = [column for column in frame.columns if re.fullmatch(f"(samewise_)*{name}", column)]
    return max(found, key=len, default=None)
