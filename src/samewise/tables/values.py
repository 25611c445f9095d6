"""Python values of any mix of types as one column, with none of them altered."""

from decimal import Decimal
from types import NoneType
from typing import Any

import polars as pl

from samewise.tables.limits import check_nesting
from samewise.tables.text import cell_text


def column_of(name: str, values: list[Any]) -> pl.Series:
    """Return a typed column if one type holds every value exactly, else a column of text.

    >>> column_of("id", [7, None]).to_list()
    [7, None]
    >>> column_of("id", ["007", 7, 9007199254740993]).to_list()
    ['007', '7', '9007199254740993']
    """
    types = set(map(type, values)) - {NoneType}
    if types <= {str}:
        return pl.Series(name, values, pl.String)
    if types & {list, tuple, dict}:
        check_nesting(values)
    if str not in types and not (Decimal in types and any(map(_odd_decimal, values))):
        try:
            typed = pl.Series(name, values, strict=False)
        except (TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
            pass
        else:
            portable = typed.dtype not in (pl.Object, pl.Int128, pl.UInt128)
            if portable and _same(values, typed.to_list()):
                return typed
    return pl.Series(name, [cell_text(value) for value in values], pl.String)


def _odd_decimal(value: Any) -> bool:
    """Polars panics on NaN and infinity."""
    return isinstance(value, Decimal) and not value.is_finite()


def _same(given: Any, kept: Any) -> bool:
    """Whether `kept` equals `given`, where true is not 1 and an absent key is a null."""
    if isinstance(given, dict):
        return (
            isinstance(kept, dict)
            and bool(kept)  # Parquet cannot hold a struct with no fields.
            and given.keys() <= kept.keys()
            and all(_same(given.get(key), value) for key, value in kept.items())
        )
    if isinstance(given, list | tuple):
        return isinstance(kept, list) and len(given) == len(kept) and all(map(_same, given, kept))
    if isinstance(given, float) and given != given:
        return kept is None or kept != kept
    return isinstance(given, bool) == isinstance(kept, bool) and (given == kept) is True
