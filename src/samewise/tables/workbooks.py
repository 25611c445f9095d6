"""Excel workbooks."""

import zlib
from datetime import date, datetime, time
from decimal import Decimal
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import IO, Any
from zipfile import BadZipFile

import fastexcel
import polars as pl

from samewise.core.errors import InputError
from samewise.core.interrupts import scratch
from samewise.core.locations import File
from samewise.tables.headers import TOP_ROWS, below_header, find_header
from samewise.tables.sheets import check_workbook, chosen_sheet
from samewise.tables.text import as_text, full_text

_MAX_ROWS = 1_048_575  # Below the header.
_MAX_COLUMNS = 16_384
_MAX_CELL_CHARACTERS = 32_767
_MAX_DIGITS = 15
_DAY_OF_BARE_TIMES = date(1899, 12, 31)
_FIRST_DATE = datetime(1900, 3, 1)  # Excel takes 1900 for a leap year and knows no earlier one.


def read_workbook(data: bytes, file: File, notes: list[str]) -> pl.DataFrame:
    try:
        check_workbook(data)
        book = fastexcel.read_excel(data)
        return _read_sheet(book, chosen_sheet(book, file.sheet, notes), file.header_row, notes)
    except (fastexcel.FastExcelError, BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            "it is damaged, password-protected or not a workbook. Save it again as .xlsx."
        ) from error


def _read_sheet(
    book: fastexcel.ExcelReader,
    sheet: fastexcel.ExcelSheet,
    header_row: int | None,
    notes: list[str],
) -> pl.DataFrame:
    """fastexcel gives a column one type, so each is read as text, as numbers and as it guesses."""
    grid = sheet.to_polars()
    if (header_row or 1) > grid.height:
        raise InputError(f"the sheet is empty from row {header_row or 1:,}.")
    start = header_row or find_header(grid.head(TOP_ROWS).rows(), notes) + 1
    names, kept = below_header(grid.slice(start - 1), notes)
    texts = grid.slice(start).filter(kept)
    if used := [column.name for column in texts if column.str.contains(r"\d|true|false").any()]:
        load = partial(
            book.load_sheet,
            sheet.name,
            header_row=None,
            skip_rows=start,
            use_columns=used,
            schema_sample_rows=None,
        )
        numbers, guesses = (load(dtypes=kind).to_polars().filter(kept) for kind in ("float", None))
        texts = texts.with_columns(_exact(texts[n.name], n, guesses[n.name]) for n in numbers)
    return pl.DataFrame({name: texts[key] for key, name in names.items()})


def _exact(text: pl.Series, number: pl.Series, guess: pl.Series) -> pl.Series:
    """The guess, unless it lost a cell, as it does "N/A" or TRUE among numbers; else text."""
    parsed = text.cast(pl.Float64, strict=False)
    if guess.count() == text.count():
        if guess.dtype.is_float() and parsed.is_finite().sum() == text.count():
            whole = as_text(guess).cast(pl.Int64, strict=False)
            return whole if whole.count() == guess.count() else guess
        if guess.dtype == pl.Datetime:
            if (guess.dt.date() == _DAY_OF_BARE_TIMES).all():
                return guess.dt.time()
            return guess.dt.date() if (guess.dt.time() == time()).all() else guess
        if guess.dtype in (pl.Boolean, pl.Date, pl.Duration):
            return guess
    rounded = ((parsed != number) & number.is_finite()).fill_null(False)  # Text has 9 decimals.
    return as_text(number).zip_with(rounded, text)


class _AllDigits(float):
    """XlsxWriter formats a number to 16 digits, and a float can need 17."""

    def __format__(self, _spec: str) -> str:
        return repr(self).upper()


def write_workbook(frame: pl.DataFrame, file: IO[bytes]) -> None:
    """Write one sheet. Text stays text, and so does any value that a cell would round."""
    import xlsxwriter  # type: ignore[import-untyped]

    _check_size(frame)
    texts = pl.DataFrame({column.name: full_text(column) for column in frame})
    _check_lengths(texts)
    with scratch(Path(mkdtemp(prefix="samewise-"))) as folder:
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": folder}
        book = xlsxwriter.Workbook(file, options)
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        day = book.add_format({"num_format": "yyyy-mm-dd"})
        moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        for position, column in enumerate(frame):
            _write_text(sheet, 0, position, column.name)
            if column.dtype.is_temporal():
                sheet.set_column(position, position, 19)  # A date too wide to show becomes ####.
        for row, cells in enumerate(zip(frame.iter_rows(), texts.iter_rows(), strict=True), 1):
            for position, (value, text) in enumerate(zip(*cells, strict=True)):
                if text is None:
                    continue
                if isinstance(value, bool):
                    sheet.write_boolean(row, position, value)
                elif _fits_number(value):
                    sheet.write_number(row, position, _AllDigits(text))
                elif _fits_date(value):
                    style = moment if isinstance(value, datetime) else day
                    sheet.write_datetime(row, position, value, style)
                else:
                    _write_text(sheet, row, position, text)
        book.close()  # This packs the rows, so it is not done on the way out of a failure.


def _write_text(sheet: Any, row: int, position: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter takes this for its own XML.
        sheet.write_rich_string(row, position, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, position, text)


def _fits_number(value: object) -> bool:
    if isinstance(value, Decimal):
        return len(value.as_tuple().digits) <= _MAX_DIGITS
    return isinstance(value, int | float) and abs(value) < 10**_MAX_DIGITS


def _fits_date(value: object) -> bool:
    if isinstance(value, datetime):
        return value.tzinfo is None and value.microsecond == 0 and value >= _FIRST_DATE
    return isinstance(value, date) and value >= _FIRST_DATE.date()


def _check_size(frame: pl.DataFrame) -> None:
    for count, limit, unit in (
        (frame.height, _MAX_ROWS, "rows"),
        (frame.width, _MAX_COLUMNS, "columns"),
    ):
        if count > limit:
            raise InputError(
                f"A sheet holds {limit:,} {unit} and the result has {count:,}. "
                "Write .csv or .parquet instead."
            )


def _check_lengths(texts: pl.DataFrame) -> None:
    for column in texts:
        lengths = column.alias("").str.len_chars()  # Polars takes a name like ^a$ for a pattern.
        if len(rows := (lengths > _MAX_CELL_CHARACTERS).arg_true()):
            raise InputError(
                f"Row {rows[0] + 1:,} of column {column.name!r} is longer than the "
                f"{_MAX_CELL_CHARACTERS:,} characters that an .xlsx cell holds. "
                "Write .csv or .parquet instead."
            )
