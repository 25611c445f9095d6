"""Records as the store keeps them, and a few of them as the arrays that are scored."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
import polars as pl

from samewise.core.arrays import Floats, Ints, Structs
from samewise.core.text.few_texts import texts_of
from samewise.engines.store.counts import term_counts_of
from samewise.engines.store.file import as_json
from samewise.engines.store.setup import Setup, View
from samewise.geo.context import GEO_CONTEXT, Geography
from samewise.geo.positions import read_positions
from samewise.records import Listings, Records, place_roles
from samewise.records.conventions import clean_rows
from samewise.records.numbering import Numbered
from samewise.records.records import records_of
from samewise.resolve.cluster.constraints import constraint_text
from samewise.tables import as_text

UNKEPT = -1  # The number of a record that is only looked up.


class Kept(NamedTuple):
    number: int
    clean: str  # Each field's value and a tab; then whatever else sets the record apart.
    context: bytes | None  # A `GEO_CONTEXT`, if a field is a position.

    @property
    def digest(self) -> int:
        return crc32(self.clean.encode())


def clean_table(setup: Setup, table: pl.DataFrame) -> list[Kept]:
    """The record of each row. Its context has a position, but no `reach` yet."""
    if setup.model.hierarchies.categories:
        (table,) = Listings.of(table, setup.fields, setup.model.hierarchies).expanded_tables()
    blank = [None] * table.height
    cells = [texts_of(blank if f is setup.position else f.text(table, 0)) for f in setup.fields]
    columns = clean_rows(setup.fields, cells, setup.conventions, firm=False)
    values = ([text or "" for text in column.to_list()] for column in columns)
    contexts = None
    if setup.position:
        contexts = np.zeros(table.height, GEO_CONTEXT)
        contexts["degrees"] = _degrees(table, setup.position.columns)
    return kept_records(setup, [UNKEPT] * table.height, zip(*values, strict=True), contexts, table)


def _degrees(table: pl.DataFrame, columns: Sequence[str]) -> Floats:
    """Two columns of plain degrees need none of the checks, which take milliseconds."""
    if len(columns) == 2:
        degrees = np.stack([_numbers(table.get_column(name)) for name in columns], axis=1)
        if ((np.abs(degrees) < (90, 180)) & (degrees != 0)).all():
            return degrees
    return read_positions(table, columns)


def _numbers(column: pl.Series) -> Floats:
    if column.dtype == pl.Float64:
        return column.to_numpy()
    return texts_of(column if column.dtype == pl.String else as_text(column)).numbers()


def kept_records(
    setup: Setup,
    numbers: Iterable[int],
    values: Iterable[Sequence[str]],
    contexts: Structs | None,
    rows: pl.DataFrame,
) -> list[Kept]:
    """Records with these clean `values`, given a row of each."""
    rests = [""] * rows.height
    if setup.constrained:
        agreeing, ids = len(setup.config.must_agree), as_text(rows[setup.id])
        cells = zip(*(constraint_text(rows[name]) for name in setup.constrained), strict=True)
        # Two rows with the same cell in a column that must differ are never one record.
        rests = [
            json.dumps([*own, id if any(own[agreeing:]) else None])
            for own, id in zip(cells, ids, strict=True)
        ]
    packed: list[bytes | None] = [None] * rows.height
    if contexts is not None:
        places = zip(rests, contexts["degrees"].tolist(), strict=True)
        rests = [f"{rest}{north:.7f},{east:.7f}" for rest, (north, east) in places]
        packed = contexts.view(f"V{GEO_CONTEXT.itemsize}").tolist()
    cleans = ("\t".join([*own, rest]) for own, rest in zip(values, rests, strict=True))
    return list(map(Kept, numbers, cleans, packed))


def insert(view: View, records: Iterable[Kept]) -> None:
    view.db.executemany(
        "INSERT INTO records VALUES (?, ?, ?, ?)",
        ((record.number, record.digest, record.clean, record.context) for record in records),
    )


def find(view: View, record: Kept) -> Kept | None:
    """The store's record with the same values."""
    found = view.db.execute(
        "SELECT number, clean, spot FROM records WHERE digest = ? AND clean = ?",
        (record.digest, record.clean),
    ).fetchone()
    return Kept(*found) if found else None


def load(view: View, numbers: Iterable[int]) -> list[Kept]:
    """Each of the records once, in order of number."""
    found = view.db.execute(
        "SELECT number, clean, spot FROM records"
        " WHERE number IN (SELECT value FROM json_each(?)) ORDER BY number",
        as_json(numbers),
    )
    return list(map(Kept._make, found))


def numbers_of(records: Sequence[Kept]) -> Ints:
    return np.array([record.number for record in records], np.int32)


def contexts_in(records: Sequence[Kept]) -> Structs:
    return np.frombuffer(bytearray().join(record.context or b"" for record in records), GEO_CONTEXT)


def number(setup: Setup, records: Sequence[Kept], only: Sequence[int] = ()) -> Numbered:
    """Number every field, or `only` some, in one record or more."""
    used = only or range(len(setup.fields))
    rows = [record.clean.split("\t") for record in records]
    cleaned = [texts_of([row[at] or None for row in rows]) for at in used]
    degrees = contexts_in(records)["degrees"] if setup.position else None
    return Numbered.of_rows([setup.fields[at] for at in used], cleaned, degrees)


def assemble(
    view: View,
    records: Sequence[Kept],
    rows: tuple[Ints, Ints] | None = None,
    *,
    extra: bool = False,
) -> Records:
    """The records, in order, as they would score in a batch run on the whole store.

    `rows` is as in `records_of`, and `extra` as in `term_counts_of`.
    """
    setup, numbered = view.setup, number(view.setup, records)
    term_counts = term_counts_of(view, numbered, extra=extra)
    contexts = contexts_in(records) if setup.position else None
    geo = Geography.of(place_roles(setup.fields), numbered, contexts)
    remembered = setup.model.frequencies if setup.given_model else None
    return records_of(numbered, term_counts, geo, remembered, rows=rows)
