"""Records as the store keeps them, and a few of them as the arrays that are scored."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
import polars as pl

from samewise.clusters.rules import rule_text
from samewise.fields.conventions import clean_rows
from samewise.fields.few_texts import texts_of
from samewise.fields.field import Kind
from samewise.fields.numbering import Numbered
from samewise.fields.positions import read_positions
from samewise.fields.records import Records, records_of
from samewise.fields.spots import SPOT, with_spots
from samewise.places.listings import Listings
from samewise.runtime.kernels import Array
from samewise.store.counts import census_of
from samewise.store.file import listed
from samewise.store.setup import Setup, View
from samewise.tables import as_text

UNKEPT = -1  # The number of a record that is only looked up.
_ANY = frozenset(Kind)


class Kept(NamedTuple):
    number: int
    clean: str  # Each field's value and a tab; then whatever else sets the record apart.
    spot: bytes | None  # A `SPOT`, if a field is a position.

    @property
    def digest(self) -> int:
        return crc32(self.clean.encode())


def clean_table(setup: Setup, table: pl.DataFrame) -> list[Kept]:
    """The record of each row. Its spot has a position, but no `reach` yet."""
    if setup.model.trees.categories:
        (table,) = Listings(
            tables=(table,),
            fields=setup.fields,
            source=np.zeros(table.height, np.int32),
            yellow=None,
            trees=setup.model.trees,
        ).expanded_tables()
    blank = [None] * table.height
    cells = [texts_of(blank if f is setup.position else f.text(table, 0)) for f in setup.fields]
    columns = clean_rows(setup.fields, cells, setup.conventions, firm=False)
    values = ([text or "" for text in column.to_list()] for column in columns)
    spots = None
    if setup.position:
        spots = np.zeros(table.height, SPOT)
        spots["degrees"] = _degrees(table, setup.position.columns)
    return kept_records(setup, [UNKEPT] * table.height, zip(*values, strict=True), spots, table)


def _degrees(table: pl.DataFrame, columns: Sequence[str]) -> Array:
    """Two columns of plain degrees need none of the checks, which take milliseconds."""
    if len(columns) == 2:
        degrees = np.stack([_numbers(table.get_column(name)) for name in columns], axis=1)
        if ((np.abs(degrees) < (90, 180)) & (degrees != 0)).all():
            return degrees
    return read_positions(table, columns)


def _numbers(column: pl.Series) -> Array:
    if column.dtype == pl.Float64:
        return column.to_numpy()
    return texts_of(column if column.dtype == pl.String else as_text(column)).numbers()


def kept_records(
    setup: Setup,
    numbers: Iterable[int],
    values: Iterable[Sequence[str]],
    spots: Array | None,
    rows: pl.DataFrame,
) -> list[Kept]:
    """Records with these clean `values`, given a row of each."""
    rests = [""] * rows.height
    if setup.ruled:
        agreeing, ids = len(setup.config.must_agree), as_text(rows[setup.id])
        cells = zip(*(rule_text(rows[name]) for name in setup.ruled), strict=True)
        # Two rows with the same cell in a column that must differ are never one record.
        rests = [
            json.dumps([*own, id if any(own[agreeing:]) else None])
            for own, id in zip(cells, ids, strict=True)
        ]
    packed: list[bytes | None] = [None] * rows.height
    if spots is not None:
        places = zip(rests, spots["degrees"].tolist(), strict=True)
        rests = [f"{rest}{north:.7f},{east:.7f}" for rest, (north, east) in places]
        packed = spots.view(f"V{SPOT.itemsize}").tolist()
    cleans = ("\t".join([*own, rest]) for own, rest in zip(values, rests, strict=True))
    return list(map(Kept, numbers, cleans, packed))


def insert(view: View, records: Iterable[Kept]) -> None:
    view.db.executemany(
        "INSERT INTO records VALUES (?, ?, ?, ?)",
        ((record.number, record.digest, record.clean, record.spot) for record in records),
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
        listed(numbers),
    )
    return list(map(Kept._make, found))


def numbers_of(records: Sequence[Kept]) -> Array:
    return np.array([record.number for record in records], np.int32)


def spots_in(records: Sequence[Kept]) -> Array:
    return np.frombuffer(bytearray().join(record.spot or b"" for record in records), SPOT)


def number(setup: Setup, records: Sequence[Kept], kinds: Collection[Kind] = _ANY) -> Numbered:
    """Number the fields of these `kinds`, in one record or more."""
    used = [at for at, field in enumerate(setup.fields) if field.kind in kinds]
    rows = [record.clean.split("\t") for record in records]
    cleaned = [texts_of([row[at] or None for row in rows]) for at in used]
    degrees = spots_in(records)["degrees"] if setup.position else None
    return Numbered.of_rows([setup.fields[at] for at in used], cleaned, degrees)


def assemble(view: View, records: Sequence[Kept]) -> Records:
    """The records, in order, as they would score in a batch run on the whole store.

    The first may be `UNKEPT`, and then counts as though it had been added.
    """
    setup, numbered = view.setup, number(view.setup, records)
    census = census_of(view, numbered, first_is_new=records[0].number == UNKEPT)
    made = records_of(numbered, census, setup.model.frequencies if setup.given_model else None)
    return with_spots(made, spots_in(records)) if setup.position else made
