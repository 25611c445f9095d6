"""The rules by which a user says which value to keep, as in `phone=newest:updated`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from samewise.core.errors import InputError
from samewise.records.listings import yellow_page_rows
from samewise.resolve.merge.moments import moments
from samewise.tables import require_columns

_RULE = r"(?:(?P<column>.+?)=)??(?P<name>frequent$|complete$|newest:|oldest:|prefer:)(?P<of>.*)"


@dataclass(frozen=True)
class Rule:
    column: str | None  # None for every column.
    name: str
    criterion: pl.Series | None  # For a rule that judges rows, not values: the higher the better.


def parse_rule(
    text: str, table: pl.DataFrame, inputs: Sequence[pl.DataFrame], sources: Sequence[str]
) -> Rule:
    """`table` holds the rows of all `inputs`, which are called `sources`."""
    parsed = re.fullmatch(_RULE, text, re.DOTALL)
    if parsed is None:
        raise InputError(
            f"{text!r} is not a rule for merging. Give frequent, complete, newest:COLUMN, "
            "oldest:COLUMN or prefer:SOURCE, with COLUMN= before it if it is for one column."
        )
    column, name, of = parsed["column"], parsed["name"].rstrip(":"), parsed["of"]
    if column is not None:
        require_columns(table, [column])
    if name in ("newest", "oldest"):
        require_columns(table, [of])
        return Rule(column, name, moments(table[of]) * (1 if name == "newest" else -1))
    if name != "prefer":
        return Rule(column, name, None)
    try:
        return Rule(column, name, pl.Series(yellow_page_rows(of, inputs, sources)))
    except InputError:
        raise InputError(
            f"The rule {text!r} prefers no row. After prefer: give a COLUMN=VALUE that some rows "
            f"have, or one of the sources: {', '.join(map(repr, sources))}."
        ) from None
