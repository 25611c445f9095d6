"""The items in a column whose cells hold one value, a list, or delimited text."""

import ast
import json
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from samewise.core.arrays import Ints
from samewise.tables import as_text
from samewise.tables.text import cell_text

SEPARATORS = ("\t", "|", ";", ",")
_SAMPLE = 2000
_NUMBER = r"^-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?$"  # Leading zeros or more digits make a code.


@dataclass(frozen=True, kw_only=True)
class Cells:
    rows: Ints  # The row of each item, ascending.
    items: pl.Series  # String, or Float64 for a column of single numbers. None is blank.
    separator: str | None = None  # Where the text was cut, if it was.
    listed: bool = False  # Whether the cells were lists, real or written out as ["a", "b"].


def split_cells(column: pl.Series, separator: str | None = None, *, numbers: bool = True) -> Cells:
    """Return the items of `column`, in order, with repeats and without blanks.

    Text is cut at `separator` and the parts are trimmed; "" cuts nothing, and " " cuts at any
    white space. With `None`, text is cut where it is plainly a list. Without `numbers`, a column
    of numbers is read as names.

    >>> cells = split_cells(pl.Series(["tea, milk", None, "milk,jam"]))
    >>> cells.rows.tolist(), cells.items.to_list(), cells.separator
    ([0, 0, 2, 2], ['tea', 'milk', 'milk', 'jam'], ',')
    """
    column = column.alias("item")
    if isinstance(column.dtype, pl.List | pl.Array):
        return _flattened(column, listed=True)
    text = as_text(column)
    distinct = text.unique().drop_nulls()
    if (lists := _written_lists(text, distinct)) is not None:
        return _flattened(lists, listed=True)
    if separator is None:
        separator = _guess_separator(distinct)
    if separator and _cuts(separator, distinct) and not column.dtype.is_numeric():
        parts = text.str.extract_all(r"\S+") if separator == " " else text.str.split(separator)
        return _flattened(parts, separator=separator)
    cells = _filled(np.arange(len(text)), text)
    if numbers and (parsed := _as_numbers(cells.items, column.dtype.is_float())) is not None:
        return Cells(rows=cells.rows, items=parsed)
    return cells


def _cuts(separator: str, texts: pl.Series) -> bool:
    return bool(
        texts.str.contains(r"\s" if separator == " " else separator, literal=separator != " ").any()
    )


def _flattened(lists: pl.Series, *, separator: str | None = None, listed: bool = False) -> Cells:
    flat = lists.to_frame().with_row_index("row").explode("item")
    items = as_text(flat["item"])
    cells = _filled(flat["row"].to_numpy(), items if listed else items.str.strip_chars())
    return Cells(rows=cells.rows, items=cells.items, separator=separator, listed=listed)


def is_filled(items: pl.Series) -> pl.Series:
    return (items.str.strip_chars_start() != "").fill_null(False)


def _filled(rows: Ints, items: pl.Series) -> Cells:
    filled = is_filled(items)
    return Cells(rows=rows[filled.to_numpy()].astype(np.int64), items=items.filter(filled))


def _as_numbers(items: pl.Series, floats: bool) -> pl.Series | None:
    """The items as numbers, unless that would alter one or join two, as 1.1 and 1.10."""
    if items.is_empty() or items.head(1).cast(pl.Float64, strict=False).has_nulls():
        return None
    distinct = items.unique()
    if not floats and not distinct.str.contains(_NUMBER).all():
        return None
    parsed = distinct.cast(pl.Float64)
    if not parsed.is_finite().all() or parsed.n_unique() < len(distinct):
        return None
    return items.cast(pl.Float64)


def _written_lists(text: pl.Series, distinct: pl.Series) -> pl.Series | None:
    """The lists in a column of JSON or Python lists, as pandas and samewise write them to CSV."""
    written = distinct.filter(is_filled(distinct))
    if written.is_empty() or not written.str.starts_with("[").all():
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # Of odd escapes in the user's text.
            lists = {cell: _written_list(cell) for cell in written}
        return pl.Series("item", [lists.get(cell) for cell in text], pl.List(pl.String))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return None


def _written_list(cell: str) -> list[str | None]:
    parts: Any
    try:
        parts = json.loads(cell)
    except ValueError:
        parts = ast.literal_eval(cell)
    return list(map(cell_text, parts))


def _guess_separator(distinct: pl.Series) -> str | None:
    """The mark between parts that turn up both first and later in a cell.

    The parts of "Smith, John" and "Austin, TX" keep their places, and those of prose never recur.
    """
    marked = [mark for mark in SEPARATORS if _cuts(mark, distinct)]
    if not marked:
        return None
    sample = distinct.gather(distinct.hash().arg_sort().head(_SAMPLE))
    if sample.str.contains(r"^[^\pL]?[0-9]{1,3}(,[0-9]{3})*(\.[0-9]+)?$").all():  # As in 1,200.
        return None
    for mark in marked:
        parts = sample.str.split(mark).list.eval(pl.element().str.strip_chars())
        later = parts.list.slice(1).explode().drop_nulls()
        leads_too = later.is_in(parts.list.first().implode()).sum()
        if len(later) >= 0.2 * len(sample) and leads_too >= 0.3 * len(later):
            return mark
    return None
