"""How much a table may hold, so that a small file cannot take all of a machine's memory."""

from collections.abc import Iterable
from typing import Any

import polars as pl

from samewise.core.errors import InputError

MAX_COLUMNS = 50_000
MAX_CELL_BYTES = 50_000_000
MAX_LEVELS = 32
MAX_SPARSE_CELLS = 100_000_000  # Where empty cells take no room in the file.
FREE_UNPACKED_BYTES = 500_000_000
MAX_PACKING = 100  # Tables of records pack to between a third and a twentieth.


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"it has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Keep those that the job needs."
        )


def check_sparse(rows: int, columns: int, cure: str) -> None:
    check_width(columns)
    if rows * columns > MAX_SPARSE_CELLS:
        raise InputError(
            f"it spans {rows:,} rows by {columns:,} columns, and the limit for this format is "
            f"{MAX_SPARSE_CELLS:,} cells. {cure}"
        )


def check_unpacked(unpacked_bytes: float, packed_bytes: int, cure: str) -> None:
    if unpacked_bytes > max(FREE_UNPACKED_BYTES, MAX_PACKING * packed_bytes):
        raise InputError(
            f"it unpacks to over {FREE_UNPACKED_BYTES // 10**6} MB and over {MAX_PACKING} times "
            f"its size, which is the limit. {cure}"
        )


def check_cells(frame: pl.DataFrame) -> None:
    for column in frame:
        if column.dtype == pl.String and column.estimated_size() > MAX_CELL_BYTES:
            long = (column.alias("").str.len_bytes() > MAX_CELL_BYTES).arg_true()
            if len(long):
                raise too_long(f"row {long[0] + 1:,} of column {column.name!r}")


def check_nesting(values: Iterable[Any]) -> None:
    for _ in range(MAX_LEVELS + 1):
        nested = [value for value in values if isinstance(value, list | tuple | dict)]
        if not nested:
            return
        values = [part for one in nested for part in (one.values() if type(one) is dict else one)]
    raise too_deep()


def too_long(where: str) -> InputError:
    return InputError(
        f"{where} holds a cell of over {MAX_CELL_BYTES // 10**6} MB, which is the limit. "
        "Shorten it, or look for an unmatched quote."
    )


def too_deep() -> InputError:
    return InputError(
        f"its lists or objects nest deeper than the limit of {MAX_LEVELS} levels. Flatten them."
    )
