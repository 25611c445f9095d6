"""A column that says nothing of which thing a row is."""

import polars as pl

from samewise.core.text.folding import fold
from samewise.kinds import FieldType, register
from samewise.kinds.column import LASTING_NUMBER, Column
from samewise.kinds.date import YEAR_HEADER
from samewise.kinds.name import NAME_HEADER

_FEW_SOURCES, _MOSTLY = 5, 0.95  # And the share of the cells that so few must fill.
_SOURCE = (
    r"^((data|record|row) )?(source|src|provenance|file|batch|dataset)"
    r"( ?(name|file|system|table|dataset))?$"
)
_BOOKKEEPING = (
    r"^(source|src|file|batch|dataset) ?id$|^(samewise )*(cluster id|confidence)$"
    r"|^(samewise )+source$"
    r"|\b(created|updated|modified|imported|ingested|loaded|scraped|inserted)"
    r"( (at|on|by|date|time|timestamp|ts|dt|utc))*$"
)


@register
class Ignore(FieldType):
    name = "ignore"
    compared = False
    guess_order = 0

    def recognises(self, column: Column) -> bool:
        return column.sample.is_empty() or _is_provenance(column) or _counts_rows(column)


def _is_provenance(column: Column) -> bool:
    """Whether the cells say where or when a row was entered. Sources are few beside rows."""
    source = column.headed(_SOURCE) or column.share(r"\.(csv|tsv|xlsx?|json|parquet)$") > 0.9
    return column.headed(_BOOKKEEPING) or (source and _mostly_few(column))


def _mostly_few(column: Column) -> bool:
    few = max(_FEW_SOURCES, int(len(column.cells) ** 0.5))
    return bool(column.cells.unique_counts().top_k(few).sum() >= _MOSTLY * len(column.cells))


def _counts_rows(column: Column) -> bool:
    """Whether the cells are distinct serial numbers, perhaps behind a prefix."""
    rows = len(column.cells)
    if len(column.distinct) < rows or column.share(r"^[^\d\s]{0,8}\d{1,15}$") < 1:
        return False
    serial = _last_numbers(column.cells)
    if len(serial) < rows:  # Some are padded, or are in another script's digits.
        serial = _last_numbers(fold(column.cells))
    dense = serial.to_numpy().max() - serial.to_numpy().min() < 2 * rows
    unexplained = rows > 20 and not column.headed(f"{NAME_HEADER}|{YEAR_HEADER}|{LASTING_NUMBER}")
    return bool(dense) and (column.is_headed_as_key() or unexplained)


def _last_numbers(cells: pl.Series) -> pl.Series:
    return cells.str.extract(r"(\d+)$").cast(pl.Int64, strict=False).drop_nulls()
