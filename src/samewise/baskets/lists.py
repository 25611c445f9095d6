"""Baskets that have no columns: a list of lists, or a file with one basket a line."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import chain, count
from typing import Any

import numpy as np
import polars as pl

from samewise.baskets.cells import SEPARATORS, is_filled, split_cells
from samewise.baskets.interned import ITEM, Baskets, from_fields, intern, offsets_of, renumber
from samewise.runtime.errors import InputError
from samewise.tables.text import cell_text


def from_lists(lists: Sequence[Collection[Any]]) -> Baskets:
    """Each item stands for its text, so that 7 and "7" are one item. Blanks are none."""
    for kind in set(map(type, lists)):
        if issubclass(kind, str | bytes | dict) or not issubclass(kind, Collection):
            raise InputError(
                f"A basket is a {kind.__name__}, not a list of items. "
                "Pass a list of lists, such as [['tea', 'milk'], ['tea']], or a table."
            )
    offsets = offsets_of(np.fromiter(map(len, lists), np.int64, len(lists)))
    seen: dict[Any, int] = defaultdict(count().__next__)
    try:
        codes = np.fromiter(
            map(seen.__getitem__, chain.from_iterable(lists)), np.int32, offsets[-1]
        )
    except TypeError as error:
        raise InputError(f"An item is not text or a number ({error}). Flatten it.") from error
    texts = pl.Series(ITEM, list(map(cell_text, seen)), pl.String)
    filled = is_filled(texts)
    numbers = np.full(len(texts), -1, np.int32)
    values, numbers[filled.to_numpy()] = intern(texts.filter(filled))
    return Baskets(
        fields=(ITEM,),
        values=(values,),
        bounds=np.array([0, len(values)]),
        offsets=offsets,
        items=renumber(offsets, codes, numbers),
        ids=pl.int_range(1, len(lists) + 1, eager=True).alias("id"),
    )


def from_lines(text: str, separator: str | None) -> Baskets:
    """A basket's id is its line number. Blank lines are not baskets."""
    lines = pl.Series(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), dtype=pl.String)
    filled = is_filled(lines)
    lines = lines.filter(filled)
    notes = []
    if separator is None:
        trimmed = lines.str.strip_chars()
        lines_with = {
            mark: int(trimmed.str.contains(mark, literal=True).sum()) for mark in (*SEPARATORS, " ")
        }
        separator = max(SEPARATORS, key=lines_with.__getitem__)
        if lines_with[separator] <= 0.1 * lines_with[" "]:
            separator = " "
        notes.append(f"Lines were split at {'spaces' if separator == ' ' else repr(separator)}.")
    cells = split_cells(lines, separator, numbers=False)
    ids = (filled.arg_true().cast(pl.Int64) + 1).alias("id")
    return from_fields({ITEM: (cells.rows, cells.items)}, ids, notes)
