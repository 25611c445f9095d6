"""A table as integer arrays: each distinct record, value and word stored once, in sorted order.

Sorting makes every later stage independent of the order of the input rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from samewise.core.arrays import Floats, Ints, Numbers
from samewise.core.text.few_texts import joined, texts_of
from samewise.core.text.packed import Packed
from samewise.core.text.texts import Texts
from samewise.core.threads import parallel_map
from samewise.geo.axes import check_same_way_round
from samewise.geo.context import Geography, intern_positions
from samewise.geo.positions import read_positions
from samewise.kinds.measurements import ValueTable
from samewise.records.conventions import Convention, Conventions
from samewise.records.field import Field, place_roles, position_of
from samewise.records.frequencies import Frequencies, commonest, idf, max_idf
from samewise.records.numbering import Numbered, TermCounts, sorted_values
from samewise.records.placeholders import blank_placeholders
from samewise.similarity.words import Words, words_of


@dataclass(frozen=True, kw_only=True)
class Records(ValueTable):
    fields: tuple[Field, ...]
    of_row: Ints  # int32: the record that each input row became
    first_row: Ints  # One of the rows of each record.
    copies: Ints  # The number of rows in each record.
    codes: Ints  # int32 (records, fields): value numbers, -1 for a blank
    packed: Packed  # The text of each value.
    counts: Ints  # The number of records that hold each value.
    idf: Floats  # float32: minus the log of that count's share
    words: Words
    vocabulary: pl.Series  # The text of each word.
    word_counts: Numbers  # How often the records hold each word.
    table_size: int  # The records of the whole table, of which these may be a few.
    conventions: tuple[Conventions, ...]  # Of each table, if the records were cleaned as a whole.

    def __len__(self) -> int:
        return len(self.codes)

    def frequencies(self) -> Frequencies:
        """What a model remembers of these records, which are a whole table."""
        fields, around = map(slice, self.bounds[:-1], self.bounds[1:]), self.geo.neighbours
        return Frequencies(
            records=len(self),
            values=tuple(commonest(self.texts[own], self.counts[own]) for own in fields),
            words=commonest(self.vocabulary.to_numpy(), self.word_counts),
            uncertainty_m=around.table_uncertainty_m if around else None,
        )

    @property
    def sizes(self) -> tuple[int, int]:
        """The number of records in the left, or only, table and in the right, which follow them."""
        left = int(np.searchsorted(self.side, 1))
        return left, len(self) - left


def intern(
    tables: Sequence[pl.DataFrame],
    fields: Sequence[Field],
    keep_apart: Sequence[Ints] = (),
    remembered: Frequencies | None = None,
) -> Records:
    """Make the records of one table, or of a link's two.

    Rows that clean to the same values become one record, unless they differ in one of the
    `keep_apart` arrays, which hold an integer a row. Values are at least as common as a
    model has `remembered` them.
    """
    placed, roles = position_of(fields), place_roles(fields)
    degrees = _degrees(tables, placed) if placed else np.empty((0, 2))
    interned = parallel_map(
        lambda field: (
            (*intern_positions(degrees), [None] * len(tables))
            if field is placed
            else _intern_field(tables, field, roles.places)
        ),
        fields,
    )
    values, found = [own[0] for own in interned], [own[1] for own in interned]
    columns = blank_placeholders(found, [field.type for field in fields])
    placeholders = [
        tuple(own.take(np.unique(codes[codes != kept])).strings())
        for own, codes, kept in zip(values, found, columns, strict=True)
    ]
    side = np.repeat(np.arange(len(tables), dtype=np.int8), [table.height for table in tables])
    largest_first = sorted(range(len(fields)), key=lambda at: -len(values[at]))
    of_row, first_rows = _distinct_rows([side, *(columns[at] for at in largest_first), *keep_apart])

    side, kept = side[first_rows], [column[first_rows] for column in columns]
    numbered = Numbered.of(fields, values, kept, len(first_rows))
    if placed:
        usual_m = remembered.uncertainty_m if remembered else None
        geo = Geography.surveyed(roles, numbered, side, degrees[first_rows], usual_m)
    else:
        geo = Geography.of(roles, numbered)
    conventions = tuple(
        tuple(map(Convention, (usual[at] for *_, usual in interned), placeholders))
        for at in range(len(tables))
    )
    counts = TermCounts.of(numbered)
    return records_of(numbered, counts, geo, remembered, side, (of_row, first_rows), conventions)


def records_of(
    numbered: Numbered,
    term_counts: TermCounts,
    geo: Geography,
    remembered: Frequencies | None = None,
    side: Ints | None = None,
    rows: tuple[Ints, Ints] | None = None,
    conventions: tuple[Conventions, ...] = (),
) -> Records:
    """A record for each row of `numbered`, that scores as it does in the table of `term_counts`.

    `rows` gives `of_row` and `first_row`, unless each record is one row.
    """
    fields, codes, values = numbered.fields, numbered.codes, numbered.values
    population, counts, word_counts = (
        term_counts.records,
        term_counts.counts,
        term_counts.word_counts,
    )
    if remembered:
        population = max(population, remembered.records)
        known = [
            values.take(numbered.of_field(at)).look_up(own)
            for at, own in enumerate(remembered.values)
        ]
        counts = np.maximum(counts, np.concatenate([counts[:0], *known]))
        word_counts = np.maximum(word_counts, numbered.vocabulary.look_up(remembered.words))
    packed, each = values.pack(), np.arange(len(codes), dtype=np.int32)
    of_row, first_row = rows or (each, each)
    return Records(
        fields=fields,
        of_row=of_row,
        first_row=first_row,
        copies=np.bincount(of_row, minlength=len(codes)),
        side=np.zeros(len(codes), np.int8) if side is None else side,
        codes=codes,
        bounds=numbered.bounds,
        texts=values.to_numpy(),
        packed=packed,
        lengths=np.diff(packed.offsets).astype(np.int32),
        numbers=values.numbers(),
        spans=term_counts.spans,
        counts=term_counts.counts,
        max_idf=max_idf(population),
        idf=idf(counts, population),
        words=words_of(numbered, idf(word_counts, population)),
        vocabulary=numbered.vocabulary.to_series(),
        word_counts=term_counts.word_counts,
        geo=geo,
        table_size=term_counts.records,
        conventions=conventions,
    )


def _degrees(tables: Sequence[pl.DataFrame], field: Field) -> Floats:
    sides = [read_positions(table, field.side(side)) for side, table in enumerate(tables)]
    check_same_way_round(sides, ["the left table", "the right table"][: len(sides)])
    return np.concatenate(sides)


def _intern_field(
    tables: Sequence[pl.DataFrame], field: Field, places: bool
) -> tuple[Texts, Ints, list[bool | None]]:
    """The sorted distinct clean values, each row's place among them, and each table's reading."""
    cleaned = []
    for side, table in enumerate(tables):  # Each table may write dates and numbers its own way.
        cells = texts_of(field.text(table, side))
        distinct = texts_of(cells.distinct())
        cleaned.append((cells, distinct, *field.cleaned(distinct, places=places)))
    values = sorted_values(joined([texts for _, _, texts, _ in cleaned]), field.type)
    codes = [
        np.append(texts.places(values), np.int32(-1))[cells.places(distinct)]
        for cells, distinct, texts, _ in cleaned
    ]
    return values, np.concatenate(codes), [usual for *_, usual in cleaned]


def _distinct_rows(keys: list[Ints]) -> tuple[Ints, Ints]:
    """Number the distinct rows of `keys` in sorted order; also give one row for each number."""
    frame = pl.DataFrame({f"key {at}": key for at, key in enumerate(keys)})
    order = frame.select(pl.arg_sort_by(frame.columns)).to_series().to_numpy()
    starts = np.zeros(len(order), bool)
    starts[:1] = True
    for key in keys:
        starts[1:] |= np.diff(key[order]) != 0
    of_row = np.empty(len(order), np.int32)
    of_row[order] = np.cumsum(starts) - 1
    return of_row, order[starts]
