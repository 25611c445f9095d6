"""Tell the columns that describe a row, as a payment's amount does, from those of its thing."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from samewise.core.things import Thing
from samewise.records.field import Field

_THINGS = ("person", "organisation", "place")  # Others are often told apart by just such columns.
_ROWS_READ = 50_000
_MAX_OF_ONE = 20  # Rows of one thing, so that a huge one does not speak for all.
_MIN_REPEATS = 100  # Rows that repeat a name, and an address or the like, and have the column.
_MAX_AGREEMENT = 0.6  # A column of the thing's own is equal in more of those.


def about_the_row(table: pl.DataFrame, fields: Sequence[Field], thing: Thing) -> list[Field]:
    """The fields that keep changing among rows with one name and one address, phone or e-mail."""
    compared = [field for field in fields if field.type.compared and not field.type.spatial]
    names = [field for field in compared if field.type.names]
    where = [f for f in compared if f.defining and (f.type.postal or f.type.contact)]
    others = [
        field
        for field in compared
        if not (field.type.names or field.type.personal)
        and (field.type.dates or not field.type.identifying)
    ]
    if thing not in _THINGS or not (names and where and others):
        return []
    every = max(table.height // _ROWS_READ, 1)
    table = table.filter(names[0].text(table, 0).hash(0) % every == 0)
    keys = [field.text(table, 0) for field in (*names, where[0])]
    cells = [field.text(table, 0).str.to_lowercase().replace("", None) for field in others]
    frame = pl.DataFrame({str(at): own for at, own in enumerate([*keys, *cells])})
    by, rest = frame.columns[: len(keys)], frame.columns[len(keys) :]
    frame = frame.drop_nulls(by).filter(pl.col(by[-1]) != "")
    frame = frame.sort(*by, frame.hash_rows(0))  # So each follows a random row of its thing.
    frame = frame.filter(pl.int_range(pl.len()).over(by) < _MAX_OF_ONE)
    repeats = pl.all_horizontal(pl.col(by) == pl.col(by).shift())
    same = frame.select((pl.col(rest) == pl.col(rest).shift()).filter(repeats))
    counts, agreeing = (np.array(own.row(0), float) for own in (same.count(), same.sum()))
    varying = (counts >= _MIN_REPEATS) & (agreeing < _MAX_AGREEMENT * counts)
    return [field for field, varies in zip(others, varying, strict=True) if varies]
