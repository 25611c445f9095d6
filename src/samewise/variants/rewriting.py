"""Replace items within a column's cells, and change nothing else in them."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Mapping

import polars as pl

from samewise.core.errors import InputError
from samewise.records.cells import Cells
from samewise.tables import as_text

_LIST_PIECES = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^"']+|."""


def rewritten(column: pl.Series, cells: Cells, changes: Mapping[str, str]) -> pl.Series:
    """`column`, in its own type, with each item of `cells` that is in `changes` replaced.

    >>> from samewise.records.cells import split_cells
    >>> column = pl.Series(["Tea , milk,", None])
    >>> rewritten(column, split_cells(column, ","), {"Tea": "tea"}).to_list()
    ['tea , milk,', None]
    """
    name, column = column.name, column.alias("")

    def bare(piece: str) -> str:
        item = piece.strip()
        return piece.replace(item, changes[item], 1) if item in changes else piece

    if isinstance(column.dtype, pl.List | pl.Array):
        lists = column.arr.to_list() if isinstance(column.dtype, pl.Array) else column
        items = lists.explode().unique()
        new = _replaced(items, changes, name)
        column = lists.list.eval(pl.element().replace(items, new)).cast(column.dtype)
    elif cells.listed or cells.separator:
        text = as_text(column)
        if cells.listed:
            new = _piecewise(text.str.extract_all(_LIST_PIECES), "", lambda p: _quoted(p, changes))
        elif cells.separator == " ":
            new = _piecewise(text.str.extract_all(r"\S+|\s+"), "", bare)
        else:
            new = _piecewise(text.str.split(str(cells.separator)), str(cells.separator), bare)
        column = _cast(new, column, name)
    else:
        column = _replaced(column, changes, name)
    return column.alias(name)


def _replaced(items: pl.Series, changes: Mapping[str, str], name: str) -> pl.Series:
    new = as_text(items).replace_strict(changes, default=None, return_dtype=pl.String)
    return _cast(new, items, name).zip_with(new.is_not_null(), items)


def _cast(text: pl.Series, like: pl.Series, name: str) -> pl.Series:
    try:
        return text.cast(like.dtype)
    except pl.exceptions.PolarsError:
        raise InputError(
            f"The usual spellings do not fit column {name!r}, whose type is {like.dtype}. "
            "Make it a column of text, or correct the mapping."
        ) from None


def _piecewise(pieces: pl.Series, glue: str, rewrite: Callable[[str], str]) -> pl.Series:
    old = pieces.explode().drop_nulls().unique()
    new = pl.Series(list(map(rewrite, old)), dtype=pl.String)
    return pieces.list.eval(pl.element().replace(old, new)).list.join(glue)


def _quoted(piece: str, changes: Mapping[str, str]) -> str:
    """Rewrite a string of a list that is written as JSON or as Python, in the same quotes."""
    if len(piece) < 2 or piece[0] not in "\"'":
        return re.sub(r"[^\s,\[\]]+", lambda bare: _unquoted(bare[0], changes), piece)
    try:
        item = json.loads(piece)
    except ValueError:
        with warnings.catch_warnings(action="ignore"):  # Of odd escapes in the user's text.
            item = ast.literal_eval(piece)
    if item not in changes:
        return piece
    return repr(changes[item]) if piece[0] == "'" else json.dumps(changes[item], ensure_ascii=False)


def _unquoted(item: str, changes: Mapping[str, str]) -> str:
    """Rewrite a number or the like. What takes its place is in quotes unless it is a number."""
    if item not in changes:
        return item
    number = re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?", changes[item])
    return changes[item] if number else json.dumps(changes[item], ensure_ascii=False)
