"""CSV and TSV, read as text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import IO

import polars as pl

from samewise.core.errors import InputError
from samewise.core.locations import File
from samewise.core.wording import count_of
from samewise.tables.dialects import DELIMITERS, delimiter_of
from samewise.tables.headers import TOP_ROWS, below_header, find_header
from samewise.tables.limits import MAX_CELL_BYTES, check_width, too_long
from samewise.tables.quoting import delimiters_between_cells
from samewise.tables.text import full_text

_BATCH = 20_000


def read_delimited(data: bytes, usual: str, file: File, notes: list[str]) -> pl.DataFrame:
    """Parse UTF-8 `data`, whose delimiter is `usual` unless it or the `file` shows another."""
    delimiter, above = file.delimiter, (file.header_row or 1) - 1
    if hint := re.match(rb'"?sep=([\t -~])"?[,;\t]*(?=[\r\n])', data):  # Excel's own note.
        delimiter, data = delimiter or hint[1].decode(), data[hint.end() :]
    top = list(islice(_lines(data), above, above + TOP_ROWS))
    if any(len(line) > MAX_CELL_BYTES for line in top):
        raise too_long("one of its first lines")
    if not "".join(top).strip():
        raise InputError(f"it is empty from line {above + 1:,}, which must name the columns.")
    delimiter = delimiter or delimiter_of(top, usual, titled=file.header_row is None)
    with _long_cells():
        if file.header_row is None:
            above = _lines_above_header(top, delimiter, notes)
        lines = _lines(data)
        start = sum(len(line.encode()) for line in islice(lines, above))
        grid = _grid(data[start:], next(lines), delimiter, above)
    names, kept = below_header(grid, notes)
    rows = grid.slice(1) if kept.all() else grid.slice(1).filter(kept)
    return pl.DataFrame({name: rows[key] for key, name in names.items()})


def write_delimited(frame: pl.DataFrame, file: IO[bytes], delimiter: str) -> None:
    """Write `frame` as UTF-8. A null is an empty cell and an empty string is `""`."""
    cells = {
        column.name: column if column.dtype.is_numeric() else full_text(column) for column in frame
    }
    pl.DataFrame(cells).write_csv(file, separator=delimiter)


def _lines(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")


@contextmanager
def _long_cells() -> Iterator[None]:
    usual = csv.field_size_limit(2**31 - 1)
    try:
        yield
    finally:
        csv.field_size_limit(usual)


def _lines_above_header(top: list[str], delimiter: str, notes: list[str]) -> int:
    reader = csv.reader(top, delimiter=delimiter, skipinitialspace=delimiter != " ")
    rows: list[list[str]] = []
    for cells in reader:
        check_width(len(cells))
        rows += [cells, *[[]] * (reader.line_num - len(rows) - 1)]  # A row for each line.
    return find_header(rows, notes)


def _grid(body: bytes, header: str, delimiter: str, above: int) -> pl.DataFrame:
    """The header and the rows below it, as text.

    Polars reads a regular file. It pads short lines and drops stray quotes silently, so Python's
    slower reader takes any other, and names the line that is at fault.
    """
    if body.endswith((b"\n\n", b"\n\r\n", b"\r\r")):  # Stripping copies the file.
        body = body.rstrip(b"\r\n")
    between = re.sub(r'"[^"]*"', '""', header)
    check_width(between.count(delimiter) + 1)
    spaced = delimiter != " " and 0 < between.count(delimiter) == between.count(f"{delimiter} ")
    marks = None if spaced or header.endswith("\r") else delimiters_between_cells(body, delimiter)
    if marks is not None:
        with suppress(pl.exceptions.PolarsError):
            # Read as data, the header escapes Polars' renaming of repeated names.
            grid = pl.read_csv(body, separator=delimiter, has_header=False, infer_schema=False)
            if marks == grid.height * (grid.width - 1):
                return grid
    records = _records(_lines(body), delimiter, spaced, above)
    batches = iter(lambda: list(islice(records, _BATCH)), [])
    return pl.concat(
        pl.DataFrame(
            pl.Series(str(at), [cell or None for cell in cells], pl.String)
            for at, cells in enumerate(zip(*batch, strict=True))
        )
        for batch in batches
    )


def _records(lines: Iterable[str], delimiter: str, spaced: bool, above: int) -> Iterator[list[str]]:
    """Yield the records, less blank lines, or raise `InputError` at the first malformed one."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    width, line = 0, above + 1
    try:
        for cells in reader:
            width = width or len(cells) or 1
            if len(cells) == width or (width == 1 and not cells):
                yield cells or [""]
            elif "".join(cells).strip():
                raise InputError(
                    f"line {line:,} has {count_of(len(cells), 'cell')} but the header has "
                    f"{width}. Give "
                    "every line the same number, quote cells that hold a "
                    f"{DELIMITERS.get(delimiter, repr(delimiter))}, and remove any footer. If the "
                    "header was misread, add ::header_row= or ::delimiter= to the path."
                )
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"line {line:,} has an unmatched quote. "
            'Put each cell that holds a quote in quotes, and double the ones inside: "5"" nail".'
        ) from error
