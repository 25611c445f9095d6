"""CSV and TSV, read as text."""

import codecs
import csv
import io
import re
from typing import IO

import polars as pl

from samewise.runtime.errors import InputError
from samewise.tables.encoding import decode
from samewise.tables.headers import header_names
from samewise.tables.text import full_text

_SEPARATORS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars"}
_QUOTE_CURE = 'Put each cell that holds a quote in quotes, and double the ones inside: "5"" nail".'


def read_delimited(data: bytes, separator: str) -> pl.DataFrame:
    """Parse `data`, whose first line names the columns. Blank lines are not rows."""
    body = data.removeprefix(codecs.BOM_UTF8).lstrip(b"\r\n")
    if body.endswith((b"\n\n", b"\n\r\n")):  # Stripping copies the file, so only if need be.
        body = body.rstrip(b"\r\n")
    if not body:
        raise InputError("it is empty. Its first line must name the columns.")
    _check_dialect(decode(io.BytesIO(body).readline()), separator)
    try:
        # Read as data, the header escapes Polars' renaming of repeated names.
        grid = pl.read_csv(body, separator=separator, has_header=False, infer_schema=False)
    except pl.exceptions.PolarsError as error:
        _filled_lines(decode(data), separator)
        raise InputError(f'a quote (") stands inside an unquoted cell. {_QUOTE_CURE}') from error
    if _has_short_lines(grid, body, separator):
        filled = _filled_lines(decode(data), separator)
        if len(filled) != grid.height:
            raise InputError("its line endings are mixed. Save it with LF or CRLF throughout.")
        grid = grid.filter(pl.Series(filled))
    names = header_names(grid)
    return pl.DataFrame({name: grid[key].slice(1) for key, name in names.items()})


def write_delimited(frame: pl.DataFrame, file: IO[bytes], separator: str) -> None:
    """Write `frame` as UTF-8. A null is an empty cell and an empty string is `""`."""
    cells = {
        column.name: column if column.dtype.is_numeric() else full_text(column) for column in frame
    }
    pl.DataFrame(cells).write_csv(file, separator=separator)


def _check_dialect(first_line: str, separator: str) -> None:
    """Refuse the files that would parse without complaint as one long column or one long row."""
    header = re.sub(r'"[^"]*"', "", first_line).rstrip("\r\n")
    if "\r" in header:
        raise InputError("its lines end in a bare CR. Save it with LF or CRLF line endings.")
    if re.fullmatch("sep=.", header):
        raise InputError(f"it starts with the Excel hint {header!r}. Remove that line.")
    commonest = max([separator, *_SEPARATORS], key=header.count)
    if commonest != separator:
        raise InputError(
            f"its header is separated by {_SEPARATORS[commonest]}, not {_SEPARATORS[separator]}. "
            "Save it with commas as .csv, with tabs as .tsv, or as .xlsx."
        )


def _has_short_lines(grid: pl.DataFrame, body: bytes, separator: str) -> bool:
    """Whether Polars padded a line with nulls, which it does silently."""
    if grid.width == 1 or not grid.to_series(-1).has_nulls():
        return False
    between_cells = body.count(separator.encode())
    if b'"' in body:
        inside = grid.select(pl.all().str.count_matches(separator, literal=True).sum())
        between_cells -= sum(inside.row(0))
    return between_cells != grid.height * (grid.width - 1)


def _filled_lines(text: str, separator: str) -> list[bool]:
    """Say which records are not blank lines, or raise `InputError` at the first malformed one."""
    reader = csv.reader(io.StringIO(text.rstrip("\r\n"), ""), delimiter=separator, strict=True)
    filled: list[bool] = []
    width, line = 0, 1
    usual_limit = csv.field_size_limit(2**31 - 1)
    try:
        for cells in reader:
            width = width or len(cells)
            blank = len(cells) <= 1 and not "".join(cells).strip()
            if not blank and len(cells) != width:
                raise InputError(
                    f"line {line:,} has {len(cells)} cell(s) but the header has {width}. "
                    "Give every line the same number, quote cells that hold "
                    f"{_SEPARATORS[separator]}, and remove any title or footer lines."
                )
            if width:
                filled.append(not blank)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line:,} has an unmatched quote. {_QUOTE_CURE}") from error
    finally:
        csv.field_size_limit(usual_limit)
    return filled
