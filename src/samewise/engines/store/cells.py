"""Rows as the store keeps them, which is as text; and tables again, in their own types."""

import json
from collections.abc import Iterator, Sequence

import polars as pl

from samewise.core.text.folding import fold
from samewise.core.threads import batches
from samewise.engines.store.setup import Setup
from samewise.resolve.cluster.constraints import constraint_text
from samewise.tables import as_text, as_wkb, is_geometry
from samewise.tables.text import full_text

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def row_texts(setup: Setup, table: pl.DataFrame) -> Iterator[tuple[str, str | None, str]]:
    """Each row's id, its known entity, and its cells as a JSON list."""
    for part in batches(table.height, 50_000):
        some, known = table[part], pl.Series([None] * (part.stop - part.start), dtype=pl.String)
        if setup.config.entity is not None:
            cells = as_text(some[setup.config.entity])
            known = constraint_text(cells, any_case=False).zip_with(
                fold(cells).is_not_null(), known
            )
        rows = zip(*(full_text(some[name]).to_list() for name in setup.columns), strict=True)
        ids = as_text(some[setup.id]).to_list()
        yield from zip(ids, known.to_list(), map(_encode, rows), strict=True)


def table_of(setup: Setup, rows: Sequence[str] | pl.Series) -> pl.DataFrame:
    """The table of these JSON lists. A column is text if any cell no longer fits its type."""
    lists = pl.Series(rows, dtype=pl.String).str.json_decode(pl.List(pl.String))
    return pl.DataFrame({
        like.name: _typed(lists.list.get(at).alias(""), like.alias(""))
        for at, like in enumerate(setup.types)
    })  # fmt: skip


def _typed(text: pl.Series, like: pl.Series) -> pl.Series:
    if like.dtype in (pl.String, pl.Binary):  # Bytes may have been written in hexadecimal.
        return text
    try:
        typed = _parsed(text, like)
    except pl.exceptions.PolarsError:
        return text
    return typed if full_text(typed).equals(text) else text


def _parsed(text: pl.Series, like: pl.Series) -> pl.Series:
    match like.dtype:
        case pl.Boolean():
            return text == "true"
        case pl.Date():
            return text.str.to_date("%Y-%m-%d")
        case pl.Time():
            return text.str.to_time("%H:%M:%S%.f")
        case pl.Datetime(time_unit=unit, time_zone=None):
            whole = text.str.replace(r"^[^T]*$", "${0}T00:00:00")
            return whole.str.to_datetime("%Y-%m-%dT%H:%M:%S%.f", time_unit=unit)
        case pl.Datetime(time_unit=unit):
            return text.str.to_datetime("%Y-%m-%dT%H:%M:%S%.f%:z", time_unit=unit).cast(like.dtype)
        case pl.Extension() if is_geometry(like):
            return as_wkb(text).ext.storage().ext.to(like.dtype)
        case dtype if dtype.is_nested():
            return text.str.json_decode(dtype)
        case dtype:
            return text.cast(dtype)
