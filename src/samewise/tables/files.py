"""Choose a reader or a writer by a file's ending."""

import gzip
import os
import sys
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import IO, cast

import polars as pl

from samewise.runtime.errors import InputError
from samewise.tables.delimited import read_delimited, write_delimited
from samewise.tables.frames import Source, read_frame
from samewise.tables.geojson import read_geojson, write_geojson
from samewise.tables.geometry import geometry_in
from samewise.tables.json_lines import read_json_lines, write_json_lines
from samewise.tables.outputs import FilePath, check_writable, replacing
from samewise.tables.parquet import read_parquet, write_parquet

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_MAP_ENDINGS = (".geojson", ".geojsonl")
_TEXT_ENDINGS = (*_SEPARATORS, ".jsonl", ".ndjson", *_MAP_ENDINGS)
_PARQUET_ENDINGS = (".parquet", ".geoparquet")
_ENDINGS = (*_TEXT_ENDINGS, *(f"{end}.gz" for end in _TEXT_ENDINGS), *_PARQUET_ENDINGS, ".xlsx")


def read_table(source: Source) -> pl.DataFrame:
    """Return the rows of a local file or of a pandas, Polars or Arrow table, in order.

    No cell is altered: CSV and TSV are all text, and a column whose values share no type becomes
    text. Input that cannot be read so raises `InputError`.
    """
    if not isinstance(source, str | os.PathLike):
        return read_frame(source)
    cannot = f"Cannot read {os.fspath(source)!r}"
    try:
        data = Path(source).read_bytes()  # Polars would expand a glob and fetch a URL.
    except FileNotFoundError as error:
        raise InputError(f"{cannot}: there is no such file. Check the path.") from error
    except OSError as error:
        raise InputError(f"{cannot}: {error.strerror}. Name a file that you may read.") from error
    ending = _ending(source)
    try:
        return _parse(data, ending)
    except InputError as error:
        raise InputError(f"{cannot}: {error}") from error


def check_output(
    path: FilePath | None, inputs: Iterable[object] = (), *, placed: bool = False
) -> None:
    """Raise `InputError` unless a table can be written to `path`, which none of `inputs` may be.

    Only a table whose rows are `placed` can be written as GeoJSON.
    """
    check_writable(path, inputs)
    if path is not None and is_map(path) and not placed:
        raise InputError(
            f"Cannot write {os.fspath(path)!r}: GeoJSON needs positions, and the table has none. "
            "Choose another ending, such as .csv."
        )


def is_map(path: FilePath) -> bool:
    """Whether the format of `path` needs a shape for each row."""
    return _ending(path).removesuffix(".gz") in _MAP_ENDINGS


def write_table(
    frame: pl.DataFrame, path: FilePath | None, geometry: pl.Series | None = None
) -> None:
    """Write `frame` in the format that `path` ends in, or as CSV to standard output for `None`.

    GeoJSON takes its shapes from `geometry`, or else from the frame's first column of shapes.
    On any failure a file already at `path` is left as it was.
    """
    if path is None:
        sys.stdout.flush()
        write_delimited(frame, sys.stdout.buffer, ",")
        sys.stdout.buffer.flush()
        return
    geometry = geometry_in(frame) if geometry is None else geometry
    check_output(path, placed=geometry is not None)
    with replacing(path) as temporary, temporary.open("wb") as file:
        _write(frame, file, _ending(path), geometry)


def _ending(path: FilePath) -> str:
    name = Path(path).name.lower()
    for ending in _ENDINGS:
        if name.endswith(ending):
            return ending
    raise InputError(
        f"The ending of {os.fspath(path)!r} names no known format. "
        f"Use {', '.join(_TEXT_ENDINGS)} (each with or without .gz), .parquet or .xlsx."
    )


def _parse(data: bytes, ending: str) -> pl.DataFrame:
    if ending.endswith(".gz"):
        try:
            return _parse(gzip.decompress(data), ending.removesuffix(".gz"))
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(
                "it is cut short or not gzip. Copy it again, or correct its ending."
            ) from error
    if ending in _PARQUET_ENDINGS:
        return read_parquet(data)
    if ending in _MAP_ENDINGS:
        return read_geojson(data, lines=ending == ".geojsonl")
    if ending == ".xlsx":
        from samewise.tables.workbooks import read_workbook

        return read_workbook(data)
    if ending in _SEPARATORS:
        return read_delimited(data, _SEPARATORS[ending])
    return read_json_lines(data)


def _write(frame: pl.DataFrame, file: IO[bytes], ending: str, geometry: pl.Series | None) -> None:
    if ending.endswith(".gz"):
        with gzip.GzipFile("", "wb", compresslevel=4, fileobj=file, mtime=0) as packed:
            _write(frame, cast(IO[bytes], packed), ending.removesuffix(".gz"), geometry)
    elif ending in _PARQUET_ENDINGS:
        write_parquet(frame, file)
    elif ending in _MAP_ENDINGS:
        assert geometry is not None
        write_geojson(frame, file, geometry, lines=ending == ".geojsonl")
    elif ending == ".xlsx":
        from samewise.tables.workbooks import write_workbook

        write_workbook(frame, file)
    elif ending in _SEPARATORS:
        write_delimited(frame, file, _SEPARATORS[ending])
    else:
        write_json_lines(frame, file)
