"""Cells of any type as text."""

import json
from datetime import date, time
from typing import Any

import polars as pl

from samewise.tables.geometry import is_geometry, wkt_of


def as_text(series: pl.Series) -> pl.Series:
    """Return a column of any type as String, for comparing and for ids.

    Dates and times are ISO 8601, and midnight with no time zone is just its date. Whole floats
    lose their ".0" and NaN is null. The parts of a list or struct are joined by ", ". Bytes are
    read as UTF-8, or shown in hexadecimal where they are not. Shapes are WKT.

    >>> as_text(pl.Series([7.0, 2.5, float("nan")])).to_list()
    ['7', '2.5', None]
    >>> as_text(pl.Series([["tea", None, "milk"], []])).to_list()
    ['tea, milk', None]
    """
    # Polars takes a name such as * or ^a$ for a pattern, so the work is done under none.
    return _text(series.alias("")).alias(series.name)


def _text(series: pl.Series) -> pl.Series:
    cell = pl.first()
    match series.dtype:
        case dtype if dtype.is_float():
            whole = pl.when(cell == cell.floor()).then(cell.cast(pl.Int128, strict=False))
            text = pl.coalesce(whole.cast(pl.String), cell.fill_nan(None).cast(pl.String))
        case pl.Datetime(time_zone=None):
            text = cell.dt.to_string("%Y-%m-%dT%H:%M:%S%.f").str.strip_suffix("T00:00:00")
        case pl.Datetime():
            text = cell.dt.to_string("%Y-%m-%dT%H:%M:%S%.f%:z")
        case pl.Time():
            text = cell.dt.to_string("%H:%M:%S%.f")
        case pl.Duration():
            text = cell.dt.to_string("iso")
        case pl.Extension():
            return wkt_of(series) if is_geometry(series) else _text(series.ext.storage())
        case pl.Array():
            return _text(series.arr.to_list())
        case pl.List(inner=inner) if inner == pl.String:
            text = cell.list.join(", ").replace("", None)
        case dtype if dtype.is_nested() or dtype in (pl.Binary, pl.Object):
            return pl.Series([_joined(value) for value in series.to_list()], dtype=pl.String)
        case _:
            return series.cast(pl.String)
    return series.to_frame().select(text).to_series()


def full_text(series: pl.Series) -> pl.Series:
    """Like `as_text`, but lists and structs are JSON, so that their shape survives."""
    if series.dtype.is_nested() or series.dtype == pl.Object:
        return pl.Series(series.name, [cell_text(value) for value in series.to_list()], pl.String)
    return as_text(series)


def cell_text(value: Any) -> str | None:
    """Return one Python value as `full_text` would write it."""
    match value:
        case None | str():
            return value
        case float() if value != value:
            return None
        case float() if value.is_integer() and abs(value) < 2**127:
            return str(int(value))
        case bool() | list() | tuple() | dict():
            return json.dumps(value, ensure_ascii=False, default=cell_text)
        case date() | time():
            return value.isoformat().removesuffix("T00:00:00")
        case bytes():
            try:
                return value.decode()
            except UnicodeDecodeError:
                return value.hex()
        case _:
            return str(value)


def _joined(value: Any) -> str | None:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return ", ".join(filter(None, map(_joined, value))) or None
    return cell_text(value)
