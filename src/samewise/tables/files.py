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
from samewise.tables.json_lines import read_json_lines, write_json_lines
from samewise.tables.outputs import FilePath, check_writable, replacing

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_TEXT_ENDINGS = (*_SEPARATORS, ".jsonl", ".ndjson")
_ENDINGS = (*_TEXT_ENDINGS, *(f"{ending}.gz" for ending in _TEXT_ENDINGS), ".parquet", ".xlsx")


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


def check_output(path: FilePath | None, inputs: Iterable[object] = ()) -> None:
    """Raise `InputError` unless a table can be written to `path`, which none of `inputs` may be."""
    check_writable(path, inputs)
    if path is not None:
        _ending(path)


def write_table(frame: pl.DataFrame, path: FilePath | None) -> None:
    """Write `frame` in the format that `path` ends in, or as CSV to standard output for `None`.

    On any failure a file already at `path` is left as it was.
    """
    if path is None:
        sys.stdout.flush()
        write_delimited(frame, sys.stdout.buffer, ",")
        sys.stdout.buffer.flush()
        return
    check_output(path)
    with replacing(path) as temporary, temporary.open("wb") as file:
        _write(frame, file, _ending(path))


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
    if ending == ".parquet":
        try:
            return pl.read_parquet(data)
        except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            raise InputError(
                "it is damaged or not Parquet. Export it again, or correct its ending."
            ) from error
    if ending == ".xlsx":
        from samewise.tables.workbooks import read_workbook

        return read_workbook(data)
    if ending in _SEPARATORS:
        return read_delimited(data, _SEPARATORS[ending])
    return read_json_lines(data)


def _write(frame: pl.DataFrame, file: IO[bytes], ending: str) -> None:
    if ending.endswith(".gz"):
        with gzip.GzipFile("", "wb", compresslevel=4, fileobj=file, mtime=0) as packed:
            _write(frame, cast(IO[bytes], packed), ending.removesuffix(".gz"))
    elif ending == ".parquet":
        frame.write_parquet(file)
    elif ending == ".xlsx":
        from samewise.tables.workbooks import write_workbook

        write_workbook(frame, file)
    elif ending in _SEPARATORS:
        write_delimited(frame, file, _SEPARATORS[ending])
    else:
        write_json_lines(frame, file)
