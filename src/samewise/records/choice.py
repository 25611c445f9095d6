"""Which columns the user wants compared."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import polars as pl

from samewise.core.errors import InputError
from samewise.tables import require_columns


class Choice(NamedTuple):
    set_aside: Sequence[Collection[str | None]]  # Of each table: its id and the like.
    left_out: Sequence[Collection[str]]
    pairs: Sequence[tuple[str, str]] = ()  # A link's left and right columns that go together.
    explicit: bool = False  # Whether the others were named, and so are compared whatever they hold.


def choose_columns(
    tables: Sequence[pl.DataFrame],
    on: Sequence[str],
    ignore: Sequence[str],
    set_aside: Sequence[Collection[str | None]],
) -> Choice:
    """A name stands for the column in each table that has it."""
    pairs, plain = [], list(ignore)
    wanted: list[set[str]] = [set() for _ in tables]
    for name in on:
        if len(tables) == 2 and (pair := _pair(name, *tables)):
            pairs.append(pair)
            for own, column in zip(wanted, pair, strict=True):
                own.add(column)
        elif len(tables) == 2:
            raise InputError(
                f"{name!r} is not a column of both tables. Pair it as LEFT=RIGHT, from "
                + " and ".join(f"[{', '.join(map(repr, table.columns))}]" for table in tables)
                + "."
            )
        else:
            wanted[0].add(name)
            plain.append(name)
    every = {name for table in tables for name in table.columns}
    require_columns(pl.DataFrame(schema=sorted(every)), plain)
    if both := sorted(set(ignore) & set().union(*wanted)):
        raise InputError(f"The column {both[0]!r} is given both to compare and to ignore.")
    left_out = [
        set(t.columns) - own if on else set(ignore) for t, own in zip(tables, wanted, strict=True)
    ]
    set_aside = [set(aside) - own for aside, own in zip(set_aside, wanted, strict=True)]
    return Choice(set_aside, left_out, pairs, bool(on))


def _pair(name: str, left: pl.DataFrame, right: pl.DataFrame) -> tuple[str, str] | None:
    """A header may itself hold the sign."""
    splits = [(name[:at], name[at + 1 :]) for at, sign in enumerate(name) if sign == "="]
    return next(
        (p for p in [(name, name), *splits] if p[0] in left.columns and p[1] in right.columns), None
    )
