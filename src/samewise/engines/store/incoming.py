"""Check that the records given to a store fit its columns."""

from collections.abc import Callable, Mapping, Sequence

import polars as pl

from samewise.core.errors import InputError
from samewise.core.locations import Incoming
from samewise.core.text.folding import header_words
from samewise.engines.store.setup import Setup
from samewise.kinds import Column
from samewise.records.alignment import align_fields
from samewise.records.things import is_family_name
from samewise.tables import read_table, require_columns, row_ids
from samewise.tables.values import column_of


def read_records(setup: Setup, given: Incoming) -> pl.DataFrame:
    """A table as it is; or one or more dictionaries, in which a column left out is blank."""
    if not isinstance(given, Mapping | list | tuple):
        return read_table(given)  # type: ignore[arg-type]
    records = [given] if isinstance(given, Mapping) else given
    if not all(isinstance(record, Mapping) for record in records):
        raise InputError("Give a table, a dictionary of one record's cells, or a list of those.")
    if unknown := {name for record in records for name in record}.difference(setup.columns):
        require_columns(setup.types, sorted(map(str, unknown)))
    try:
        return pl.DataFrame({
            name: column_of(name, [record.get(name) for record in records])
            for name in setup.columns
        })  # fmt: skip
    except UnicodeError:
        raise InputError("A cell holds half of a character. Send valid Unicode.") from None


def _headed(setup: Setup, table: pl.DataFrame) -> pl.DataFrame:
    """Give the store's headers to columns that differ only as "First Name" from first_name."""
    held = set(table.columns)
    free = {_plain(name): name for name in setup.columns if name not in held}
    renamed = {
        name: free.pop(plain)
        for name in (table.columns if free else ())
        if name not in setup.columns and (plain := _plain(name)) in free
    }
    return (
        pl.DataFrame({renamed.get(own.name, own.name): own for own in table}) if renamed else table
    )


def _plain(header: str) -> str:
    return "".join(header_words(header)) or header


def to_add(setup: Setup, table: pl.DataFrame) -> pl.DataFrame:
    """A changed row takes the place of the old one, so a column left out would lose its cells."""
    table = _headed(setup, table)
    if missing := [name for name in setup.columns if name not in table.columns]:
        raise InputError(
            f"The rows lack the store's column {missing[0]!r}. Give all its columns, blank where "
            f"unknown: {', '.join(map(repr, setup.columns))}."
        )
    if extra := [name for name in table.columns if name not in setup.columns]:
        raise InputError(
            f"The store has no column {extra[0]!r}, so its cells would be lost. Leave it out."
        )
    try:
        row_ids(table, setup.id)
    except InputError as error:
        flaw = str(error).rpartition(". Name a unique")[0]
        raise InputError(f"{flaw}. Give each row an id of its own.") from None
    return table


def paired(
    setup: Setup, table: pl.DataFrame, some: Callable[[], pl.DataFrame]
) -> dict[str, pl.Series]:
    """For the store's columns that the `table` heads otherwise, their cells in it.

    They are paired by their values, as in a link, with `some` of the store's rows.
    """
    table = _headed(setup, table)
    ours = [name for f in setup.fields if not f.type.spatial for name in f.columns]
    ours = [name for name in ours if name not in table.columns]
    theirs = [name for name in table.columns if name not in setup.columns]
    if not (ours and theirs and table.height):
        return {}
    tables, found = (some(), table), dict[str, pl.Series]()
    sides = [
        [Column.of(own, name) for name in names]
        for own, names in zip(tables, (ours, theirs), strict=True)
    ]
    for field in align_fields(sides, tables=tables):
        if field.columns and field.right_columns:
            found |= spread(field.text(table, 1), field.columns)
    return found


def spread(cells: pl.Series, columns: Sequence[str]) -> dict[str, pl.Series]:
    """Share one column's words among several. The last, or a family name's, gets the last word."""
    *others, last = sorted(columns, key=is_family_name)
    if not others:
        return {last: cells}
    turned = cells.str.strip_chars().str.replace(r"^([^,]+),\s*([^,]+)$", "$2 $1")
    return {others[0]: turned.str.extract(r"^(.*\S)\s"), last: turned.str.extract(r"(\S+)$")}


def to_look_up(
    setup: Setup, table: pl.DataFrame, others: Mapping[str, pl.Series]
) -> tuple[pl.DataFrame, list[str]]:
    """The table with the `others` and a blank for each column that it still lacks.

    Also give the compared ones among those.
    """
    table = _headed(setup, table).hstack([own.alias(name) for name, own in others.items()])
    held = set(table.columns)
    missing = [name for name in setup.compared if name not in held]
    if len(missing) == len(setup.compared):
        raise InputError(
            "The table has none of the columns that the store compares. Head them as it does: "
            f"{', '.join(map(repr, setup.compared))}."
        )
    absent = dict.fromkeys(n for n in (*missing, setup.id, *setup.constrained) if n not in held)
    blanks = [pl.Series(name, [None] * table.height, pl.String) for name in absent]
    return table.hstack(blanks) if blanks else table, missing
