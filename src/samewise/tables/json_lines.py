"""JSON Lines: one object a line."""

import json
from typing import IO, Any

import polars as pl

from samewise.core.errors import InputError
from samewise.tables.headers import check_distinct
from samewise.tables.limits import check_sparse, too_deep
from samewise.tables.text import full_text
from samewise.tables.values import column_of


def read_json_lines(data: bytes) -> pl.DataFrame:
    """Parse `data` into a column for each key that any line has.

    Polars' own reader is not used: it rounds large integers in a column that also holds a float.
    """
    frame = frame_of(read_objects(data))
    if not frame.width:
        raise InputError("it is empty. Put one object on each line.")
    return frame


def read_objects(data: bytes) -> list[dict[str, Any]]:
    rows = []
    for number, line in enumerate(data.decode().split("\n"), start=1):
        if not line.strip():
            continue
        try:
            row = parse_json(line)
        except json.JSONDecodeError as error:
            raise InputError(
                f"line {number:,} is not valid JSON ({error.msg}: character {error.colno}). "
                "Put one whole object on each line, with no array around them."
            ) from error
        if not isinstance(row, dict):
            raise InputError(f"line {number:,} is not a JSON object. Put one object on each line.")
        rows.append(row)
    return rows


def frame_of(rows: list[dict[str, Any]]) -> pl.DataFrame:
    names = dict.fromkeys(name for row in rows for name in row)
    check_sparse(len(rows), len(names), "Keep the keys that the job needs, or save it as Parquet.")
    try:
        return pl.DataFrame({key: column_of(key, [row.get(key) for row in rows]) for key in names})
    except UnicodeEncodeError as error:
        raise InputError(
            f"the text {error.object[: error.end][-40:]!r} ends in half a character. Mend it."
        ) from None


def write_json_lines(frame: pl.DataFrame, file: IO[bytes]) -> None:
    """Write `frame` with every key on every line."""
    cells = {column.name: column if _fits(column.dtype) else full_text(column) for column in frame}
    pl.DataFrame(cells).write_ndjson(file)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    row = dict(pairs)
    if len(row) < len(pairs):
        check_distinct(name for name, _ in pairs)
    return row


_DECODER = json.JSONDecoder(object_pairs_hook=_object)


def parse_json(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise too_deep() from None


def _fits(dtype: object) -> bool:
    if isinstance(dtype, pl.List | pl.Array):
        return _fits(dtype.inner)
    if isinstance(dtype, pl.Struct):
        return all(_fits(field.dtype) for field in dtype.fields)
    return dtype not in (pl.Binary, pl.Object) and not isinstance(dtype, pl.Extension)
