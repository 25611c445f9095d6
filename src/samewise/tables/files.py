"""Choose a reader or a writer by a file's ending, or by a database's URL."""

import gzip
import os
from collections.abc import Iterable
from typing import IO, cast

import polars as pl

from samewise.core.errors import InputError
from samewise.core.locations import Database, File, FilePath, Source, locate
from samewise.tables.delimited import read_delimited, write_delimited
from samewise.tables.encoding import as_utf8
from samewise.tables.frames import read_frame
from samewise.tables.geojson import read_geojson, write_geojson
from samewise.tables.geometry import geometry_in
from samewise.tables.json_lines import read_json_lines, write_json_lines
from samewise.tables.limits import check_cells, check_width
from samewise.tables.outputs import check_apart, check_writable, opened, writing
from samewise.tables.parquet import read_parquet, write_parquet
from samewise.tables.streams import ending_of, is_stream, read_bytes, reading, refuse_options

_DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}  # Excel saves tabs as .txt.
_MAP_ENDINGS = (".geojson", ".geojsonl")
_LINES_ENDINGS = (".jsonl", ".ndjson")
_TEXT_ENDINGS = (*_DELIMITERS, *_LINES_ENDINGS, *_MAP_ENDINGS)
_PARQUET_ENDINGS = (".parquet", ".geoparquet")
_ENDINGS = (*_TEXT_ENDINGS, *(f"{end}.gz" for end in _TEXT_ENDINGS), *_PARQUET_ENDINGS, ".xlsx")


def read_table(source: Source) -> pl.DataFrame:
    """Return the rows of a file, a database, or a pandas, Polars or Arrow table, in order.

    No cell is altered: CSV and TSV are all text, and a column whose values share no type becomes
    text. What is guessed or skipped is logged. Input that cannot be read so raises `InputError`.
    """
    if not isinstance(source, str | os.PathLike):
        return read_frame(source)
    place = locate(source)
    with reading(place) as notes:
        if isinstance(place, Database):
            from samewise.tables.databases import read_database

            frame = read_database(place, notes)
        else:
            frame = _parse(read_bytes(place), place, notes)
        check_width(frame.width)
        check_cells(frame)
    return frame


def check_output(
    path: FilePath | None, inputs: Iterable[object] = (), *, placed: bool = False
) -> None:
    """Raise `InputError` unless a table can be written to `path`, which none of `inputs` may be.

    Only a table whose rows are `placed` can be written as GeoJSON.
    """
    if path is None:
        return
    place = locate(path)
    if isinstance(place, File) and not is_stream(place):
        check_writable(place.path, inputs)
    with writing(place):
        check_apart(place, inputs)
        if isinstance(place, Database):
            from samewise.tables.databases import check_new_table

            return check_new_table(place)
        refuse_options(place, "sheet", "header_row", "encoding")
        if _format(place) not in _DELIMITERS:
            refuse_options(place, "delimiter")
        if is_map(place) and not placed:
            raise InputError(
                "GeoJSON needs positions, and the table has none. "
                "Choose another ending, such as .csv."
            )


def is_map(path: FilePath) -> bool:
    """Whether the format of `path` needs a shape for each row."""
    return ending_of(path).removesuffix(".gz") in _MAP_ENDINGS


def holds_lists(path: FilePath) -> bool:
    """Whether the format of `path` has lists and structs."""
    return ending_of(path).removesuffix(".gz") in (*_LINES_ENDINGS, *_PARQUET_ENDINGS)


def write_table(
    frame: pl.DataFrame, path: FilePath | None, geometry: pl.Series | None = None
) -> None:
    """Write `frame` in the format that `path` ends in, or as CSV to standard output for `None`.

    GeoJSON takes its shapes from `geometry`, or else from the frame's first column of shapes.
    On any failure a file already at `path` is left as it was.
    """
    place = locate("-" if path is None else path)
    if isinstance(place, Database):
        from samewise.tables.databases import write_database

        with writing(place):
            return write_database(frame, place)
    geometry = geometry_in(frame) if geometry is None else geometry
    check_output(place, placed=geometry is not None)
    with opened(place) as stream:
        if ending_of(place).endswith(".gz"):
            with gzip.GzipFile("", "wb", compresslevel=4, fileobj=stream, mtime=0) as packed:
                _write(frame, cast(IO[bytes], packed), place, geometry)
        else:
            _write(frame, stream, place, geometry)


def _format(file: File) -> str:
    if (ending := ending_of(file)) not in _ENDINGS:
        raise InputError(
            f"its ending names no known format. Use {', '.join(_TEXT_ENDINGS)} (each with or "
            "without .gz), .parquet or .xlsx; add one to the path, as in ::format=csv; or name a "
            "database by its URL, as in sqlite:///shop.db::table=people."
        )
    return ending.removesuffix(".gz")


def _parse(data: bytes, file: File, notes: list[str]) -> pl.DataFrame:
    ending = _format(file)
    if ending == ".xlsx":
        from samewise.tables.workbooks import read_workbook

        refuse_options(file, "delimiter", "encoding")
        return read_workbook(data, file, notes)
    refuse_options(file, "sheet")
    if ending in _DELIMITERS:
        text = as_utf8(data, file.encoding, notes)
        return read_delimited(text, _DELIMITERS[ending], file, notes)
    refuse_options(file, "delimiter", "header_row")
    if ending in _PARQUET_ENDINGS:
        refuse_options(file, "encoding")
        return read_parquet(data)
    text = as_utf8(data, file.encoding, notes)
    if ending in _MAP_ENDINGS:
        return read_geojson(text, lines=ending == ".geojsonl")
    return read_json_lines(text)


def _write(frame: pl.DataFrame, stream: IO[bytes], file: File, geometry: pl.Series | None) -> None:
    ending = _format(file)
    if ending in _PARQUET_ENDINGS:
        write_parquet(frame, stream)
    elif ending in _MAP_ENDINGS:
        assert geometry is not None
        write_geojson(frame, stream, geometry, lines=ending == ".geojsonl")
    elif ending == ".xlsx":
        from samewise.tables.workbooks import write_workbook

        write_workbook(frame, stream)
    elif ending in _DELIMITERS:
        write_delimited(frame, stream, file.delimiter or _DELIMITERS[ending])
    else:
        write_json_lines(frame, stream)
