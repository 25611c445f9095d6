"""Some of a store's rows, with the rules and answers that bind them."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from samewise.core.arrays import Pairs
from samewise.engines.store.file import as_json
from samewise.engines.store.setup import Setup, View
from samewise.resolve.cluster.answers import Answers
from samewise.resolve.cluster.constraints import Constraints, constraint_codes
from samewise.resolve.labels.names import Names, RowNames


class Row(NamedTuple):
    number: int
    id: str
    record: int
    cluster: int
    confidence: float
    known: str | None
    cells: str


def rows_with(view: View, column: str, numbers: Iterable[int]) -> list[Row]:
    """The rows whose `number`, `record` or `cluster` is one of `numbers`, in order of arrival."""
    found = view.db.execute(
        f"SELECT * FROM rows WHERE {column} IN (SELECT value FROM json_each(?))", as_json(numbers)
    )
    return sorted(map(Row._make, found))


def row_named(view: View, id: str) -> Row | None:
    found = view.db.execute("SELECT * FROM rows WHERE id = ?", (id,)).fetchone()
    return Row(*found) if found else None


def cells_of(setup: Setup, row: Row) -> dict[str, str | None]:
    return dict(zip(setup.columns, json.loads(row.cells), strict=True))


def constraints_of(setup: Setup, rows: Sequence[dict[str, str | None]]) -> Constraints:
    agree, differ = (
        tuple(
            constraint_codes(pl.Series([row[name] for row in rows], dtype=pl.String))
            for name in names
        )
        for names in (setup.config.must_agree, setup.config.must_differ)
    )
    return Constraints(agree=agree, differ=differ)


def answers_of(view: View, rows: Sequence[Row]) -> Answers:
    """The labels between these `rows`, which are in order, and their known entities."""
    place = {row.number: at for at, row in enumerate(rows)}
    found = view.db.execute(
        "SELECT low, high, same FROM labels WHERE low IN (SELECT value FROM json_each(?))",
        as_json(place),
    )
    among = [(place[low], place[high], same) for low, high, same in found if high in place]
    left, right, same = np.array(among, np.int32).reshape(-1, 3).T
    yes, no = (Pairs(left, right)[same == answer].distinct() for answer in (1, 0))
    known: dict[str | None, int] = {None: -1}
    entity = np.array([known.setdefault(row.known, len(known)) for row in rows], np.int32)
    return Answers(yes=yes, no=no, unsure=yes[:0], entity=entity)


def names_of(rows: Sequence[Row], table: pl.DataFrame | None = None) -> Names:
    """The rows' `table` is needed only to check the fingerprints in a file of labels."""
    ids = pl.Series("id", [row.id for row in rows], pl.String)
    table = ids.to_frame() if table is None else table
    names = RowNames(table=table, ids=[ids], numbered=False, called="the store")
    return names, names
