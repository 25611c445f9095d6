"""Tell the shapes of input apart."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import polars as pl

from samewise.core.errors import InputError
from samewise.core.locations import BasketSource, Source
from samewise.core.wording import count_of
from samewise.mining.baskets.lists import from_lines, from_lists
from samewise.records.baskets import ITEM, Baskets, from_fields
from samewise.records.cells import is_filled, split_cells
from samewise.tables import as_text, ending_of, read_table, read_utf8, require_columns, row_ids

_LINE_ENDINGS = (".txt", ".dat", ".txt.gz", ".dat.gz")
_PURCHASE = "(basket|transaction|trans|invoice|receipt|cart|bill)"
_BASKET_NAME = rf"{_PURCHASE}|({_PURCHASE}|order|session|ticket)[ _.-]?(id|no|num|number)|tid"
_FLAGS = {"1": True, "1.0": True, "true": True, "0": False, "0.0": False, "false": False, "": False}


def read_baskets(
    source: BasketSource,
    fields: Sequence[str] = (),
    separator: str | None = None,
    *,
    basket: str | None = None,
    id: str | None = None,
    like: Baskets | None = None,
) -> Baskets:
    """Read a list of lists, a file with one basket a line, or a table.

    A table's record is a row, or all the rows that share a value of the column `basket`. Its items
    are those of `fields`, by default every column but the id. If those are all true or false, the
    items are the names of the true ones. The fields of `like` that the input has are read as they
    were there.

    >>> baskets = read_baskets([["tea", "milk", "tea"], ["tea"]])
    >>> baskets.values[0].to_list(), baskets.offsets.tolist(), baskets.items.tolist()
    (['milk', 'tea'], [0, 2, 3], [1, 0, 1])
    """
    if separator == r"\t":  # As a shell passes it.
        separator = "\t"
    path = source if isinstance(source, str | os.PathLike) else None
    is_lists = path is None and isinstance(source, Iterable)
    is_lists = is_lists and not hasattr(type(source), "columns")
    if not is_lists and not (path is not None and ending_of(path) in _LINE_ENDINGS):
        frame = _read_table(cast(Source, source))
        fields = [name for name in like.fields if name in frame] if like else fields
        layout, frame, ids = find_layout(frame, fields, basket, id)
        return layout.read(frame, ids, separator, like)
    if named := [name for name in (*fields, basket, id) if name not in (None, ITEM)]:
        raise InputError(
            f"There is no column {named[0]!r}: lists, .txt and .dat files have no columns. "
            "Name none, or give a table: a .csv file, or a .txt one with ::format=tsv."
        )
    if path is None:
        lists: Any = source.to_list() if isinstance(source, pl.Series) else source
        return from_lists(lists if isinstance(lists, list) else list(lists))
    if like and len(like.separators) == 1:
        separator = separator or like.separators[0]
    return from_lines(read_utf8(path), separator)


def _read_table(source: Source) -> pl.DataFrame:
    try:
        return read_table(source)
    except InputError as error:
        if isinstance(source, str | os.PathLike) and "header" in str(error):
            hint = "If each line is a basket, with no header, add ::format=txt to the path."
            raise InputError(f"{error} {hint}") from error
        raise


@dataclass(frozen=True)
class Layout:
    """Which of a table's columns hold items, and which says what basket a row is in."""

    fields: list[str]
    basket: str | None
    notes: tuple[str, ...]

    def read(
        self, frame: pl.DataFrame, ids: pl.Series, separator: str | None, like: Baskets | None
    ) -> Baskets:
        """`ids` are those of the rows."""
        fields, basket, notes = self.fields, self.basket, list(self.notes)
        records = np.arange(frame.height)
        if basket is not None:
            ids, records = _group(frame[basket])
        known = () if like is None else like.fields
        if fields[0] not in known and (flags := _one_hot(frame, fields)) is not None:
            notes.append("Each column is an item, held where it is true or 1.")
            names = pl.Series(list(flags)).gather(
                np.repeat(np.arange(len(flags)), [len(rows) for rows in flags.values()])
            )
            return from_fields(
                {ITEM: (records[np.concatenate([*flags.values()])], names)}, ids, notes
            )
        items, separators = {}, []
        for name in fields:
            mark, numbers = separator, basket is None
            if like is not None and like.separators and name in known:
                mark = separator or like.separators[known.index(name)]
                numbers = like.values[known.index(name)].dtype != pl.String
            cells = split_cells(frame[name], mark, numbers=numbers)
            separators.append(cells.separator or separator)
            if separator is None and cells.separator:
                notes.append(f"{name!r} was split at {cells.separator!r}.")
            items[name] = (records[cells.rows], cells.items)
        return from_fields(items, ids, notes, separators)


def find_layout(
    frame: pl.DataFrame, fields: Sequence[str], basket: str | None, id: str | None
) -> tuple[Layout, pl.DataFrame, pl.Series]:
    """Also the rows that are records, and their ids."""
    require_columns(frame, [*fields, *filter(None, [basket])])
    notes = []
    if basket is None and id is None and (basket := _guess_basket(frame, fields)):
        notes.append(f"Rows that share {basket!r} are one basket.")
    keys = [c for c in frame.columns if c in (basket, id) or c.strip().lower() == "id"]
    if any(frame[key].has_nulls() for key in keys):  # A spreadsheet's empty rows are no records.
        frame = frame.filter(~pl.all_horizontal(pl.all().is_null()))
    id, ids = row_ids(frame, id)
    fields = list(dict.fromkeys(fields)) or [c for c in frame.columns if c not in (id, basket)]
    if not fields:
        raise InputError("The table has no column but its id. Name the fields that hold items.")
    return Layout(fields, basket, tuple(notes)), frame, ids


def _guess_basket(frame: pl.DataFrame, fields: Sequence[str]) -> str | None:
    """A column that is named like a purchase's number, and whose values repeat."""
    pattern = f"{_BASKET_NAME}|id|order" if frame.width == 2 else _BASKET_NAME
    for column in frame:
        named = column.name not in fields and re.fullmatch(pattern, column.name.strip().lower())
        if named and not column.dtype.is_nested() and column.n_unique() < len(column):
            return column.name
    return None


def _group(column: pl.Series) -> tuple[pl.Series, Any]:
    """Each basket's id, in order of appearance, and each row's basket."""
    name, column = column.name, column.alias("")
    keys = as_text(column)
    if len(blank := (~is_filled(keys)).arg_true()):
        raise InputError(
            f"Column {name!r} cannot say which basket a row is in: it is blank in "
            f"{count_of(len(blank), 'row')}, such as row {blank[0] + 1:,}. Fill or remove them."
        )
    rows = keys.alias("key").to_frame().with_row_index()
    firsts = rows.select(pl.col("index").min().over("key")).to_series().to_numpy()
    opens = firsts == np.arange(len(firsts))
    return column.filter(opens).alias(name), np.cumsum(opens)[firsts] - 1


def _one_hot(frame: pl.DataFrame, fields: list[str]) -> dict[str, Any] | None:
    """The rows in which each field is true, if there are several and all are true or false."""
    if len(fields) < 2:
        return None
    rows = {}
    for name in fields:
        column = frame[name].alias("")
        if column.dtype.is_nested():
            return None
        if column.dtype != pl.Boolean:
            text = as_text(column).str.strip_chars().str.to_lowercase()
            if not text.is_in(list(_FLAGS)).all():
                return None
            column = text.is_in([word for word, held in _FLAGS.items() if held])
        rows[name] = column.arg_true().to_numpy()
    return rows
