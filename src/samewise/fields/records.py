"""A table as integer arrays: each distinct record, value and word stored once, in sorted order.

Sorting makes every later stage independent of the order of the input rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from samewise.fields.conventions import Convention, Conventions, clean_field
from samewise.fields.few_texts import joined, texts_of
from samewise.fields.field import Field, Kind, may_be_places
from samewise.fields.frequencies import Frequencies, commonest, most_rarity, rarity
from samewise.fields.local_words import NO_DISCOUNT, Discount, local_holders
from samewise.fields.locating import degrees_of, intern_positions, locate, neighbourly_fields
from samewise.fields.numbering import Census, Numbered, sorted_values
from samewise.fields.placeholders import blank_placeholders
from samewise.fields.sites import Sites, read_sites
from samewise.fields.strings import Packed, runs_of
from samewise.fields.surroundings import Surroundings
from samewise.fields.texts import Texts
from samewise.fields.vocabulary import given_names
from samewise.runtime.kernels import Array
from samewise.runtime.threads import parallel_map

_FAMILIES_A_NAME = 3


class Words(NamedTuple):
    """The words of value `v` are `ids[starts[v] : starts[v + 1]]`; the rest is indexed by word."""

    starts: Array  # int64
    ids: Array  # int32
    chars: Array  # uint32
    shapes: Array  # int64 (words, 4): its place in `chars`, length, letters as bits, first letter
    rarity: Array  # float32: minus the log of the share of records that hold the word
    has_digit: Array  # bool
    families: Array  # int16 (words, 3): the given names that the word is a form of, or -1

    def of(self, values: Array) -> tuple[Array, Array]:
        """For each word of `values` in turn, its value's place and its number. A blank has none."""
        starts = self.starts[values]
        at, place = runs_of(np.where(values < 0, 0, self.starts[values + 1] - starts))
        return at, self.ids[starts[at] + place]


@dataclass(frozen=True, kw_only=True)
class Records:
    fields: tuple[Field, ...]
    of_row: Array  # int32: the record that each input row became
    first_row: Array  # One of the rows of each record.
    copies: Array  # The number of rows in each record.
    side: Array  # int8: 1 for the records of a link's right table
    codes: Array  # int32 (records, fields): value numbers, -1 for a blank
    bounds: Array  # Field `f` has the values numbered from `bounds[f]` up to `bounds[f + 1]`.
    texts: Array  # Each value as a Python string.
    packed: Packed
    lengths: Array  # In characters.
    numbers: Array  # float64: the value of a number, or of a date as yyyymmdd, else NaN
    spans: Array  # (values, 2): the quantiles of its field that the value fills
    counts: Array  # The number of records that hold each value.
    rarity: Array  # float32: minus the log of that count's share
    most_rarity: float  # That of a value that one record holds.
    words: Words
    vocabulary: pl.Series  # The text of each word.
    word_counts: Array  # How often the records hold each word.
    sites: Sites | None  # If the records may be places.
    surroundings: Surroundings | None  # If a field is a position.
    discount: Discount  # For the words of places' names.
    frequencies: Frequencies
    conventions: tuple[Conventions, ...]  # Of each table.

    def __len__(self) -> int:
        return len(self.codes)

    def share_a_value(self, left: Array, right: Array, kinds: Sequence[Kind]) -> Array:
        """Whether each two records are equal, and not blank, in some field of these `kinds`."""
        read = [at for at, field in enumerate(self.fields) if field.kind in kinds]
        one, other = (self.codes[side[:, None], read] for side in (left, right))
        return np.asarray(((one == other) & (one >= 0)).any(axis=1))

    @property
    def sizes(self) -> tuple[int, int]:
        """The number of records in the left, or only, table and in the right, which follow them."""
        left = int(np.searchsorted(self.side, 1))
        return left, len(self) - left


def intern(
    tables: Sequence[pl.DataFrame],
    fields: Sequence[Field],
    keep_apart: Sequence[Array] = (),
    remembered: Frequencies | None = None,
) -> Records:
    """Make the records of one table, or of a link's two.

    Rows that clean to the same values become one record, unless they differ in one of the
    `keep_apart` arrays, which hold an integer a row. Values are at least as common as a
    model has `remembered` them.
    """
    placed = next((field for field in fields if field.kind is Kind.POSITION), None)
    places = may_be_places(fields)
    degrees = degrees_of(tables, placed) if placed else np.empty((0, 2))
    interned = parallel_map(
        lambda field: (
            (*intern_positions(degrees), [None] * len(tables))
            if field is placed
            else _intern_field(tables, field, places)
        ),
        fields,
    )
    values, found = [own[0] for own in interned], [own[1] for own in interned]
    columns = blank_placeholders(found, [field.kind for field in fields])
    placeholders = [
        tuple(own.take(np.unique(codes[codes != kept])).strings())
        for own, codes, kept in zip(values, found, columns, strict=True)
    ]
    side = np.repeat(np.arange(len(tables), dtype=np.int8), [table.height for table in tables])
    largest_first = sorted(range(len(fields)), key=lambda at: -len(values[at]))
    of_row, first_rows = _distinct_rows([side, *(columns[at] for at in largest_first), *keep_apart])

    kept = [column[first_rows] for column in columns]
    numbered = Numbered.of(fields, values, kept, len(first_rows))
    census = Census.of(numbered)
    records = records_of(numbered, census, remembered, side[first_rows])
    if placed:
        records = _located(records, degrees[first_rows], remembered.slack if remembered else None)
    return replace(
        records,
        of_row=of_row,
        first_row=first_rows,
        copies=np.bincount(of_row, minlength=len(records)),
        frequencies=Frequencies(
            records=len(records),
            values=tuple(
                commonest(own.to_series(), census.counts[numbered.of_field(at)])
                for at, own in enumerate(values)
            ),
            words=commonest(records.vocabulary, census.word_counts),
            slack=records.surroundings.table_slack if records.surroundings else None,
        ),
        conventions=tuple(
            tuple(map(Convention, (usual[at] for *_, usual in interned), placeholders))
            for at in range(len(tables))
        ),
    )


def records_of(
    numbered: Numbered,
    census: Census,
    remembered: Frequencies | None = None,
    side: Array | None = None,
) -> Records:
    """A record for each row of `numbered`, that scores as it does in the table of the `census`.

    Where a field is a position, the result still needs `spots.with_spots`.
    """
    fields, codes, values = numbered.fields, numbered.codes, numbered.values
    population, counts, word_counts = census.records, census.counts, census.word_counts
    if remembered:
        population = max(population, remembered.records)
        known = [
            values.take(numbered.of_field(at)).look_up(own)
            for at, own in enumerate(remembered.values)
        ]
        counts = np.maximum(counts, np.concatenate([counts[:0], *known]))
        word_counts = np.maximum(word_counts, numbered.vocabulary.look_up(remembered.words))
    packed, rows = values.pack(), np.arange(len(codes), dtype=np.int32)
    return Records(
        fields=fields,
        of_row=rows,
        first_row=rows,
        copies=np.ones(len(codes), np.int64),
        side=np.zeros(len(codes), np.int8) if side is None else side,
        codes=codes,
        bounds=numbered.bounds,
        texts=values.to_numpy(),
        packed=packed,
        lengths=np.diff(packed.offsets).astype(np.int32),
        numbers=values.numbers(),
        spans=census.spans,
        counts=census.counts,
        most_rarity=most_rarity(population),
        rarity=rarity(counts, population),
        words=words_of(numbered, rarity(word_counts, population)),
        vocabulary=numbered.vocabulary.to_series(),
        word_counts=census.word_counts,
        sites=read_sites(fields, codes, values, numbered.bounds) if may_be_places(fields) else None,
        discount=NO_DISCOUNT,
        surroundings=None,
        frequencies=Frequencies(),
        conventions=(),
    )


def _located(records: Records, degrees: Array, slack: float | None) -> Records:
    fields, codes, sites, words = records.fields, records.codes, records.sites, records.words
    around, discount = locate(fields, codes, records.side, degrees, sites, slack), NO_DISCOUNT
    if sites:
        read = codes[:, neighbourly_fields(fields, sites)]
        holders = local_holders(read, words.starts, words.ids, around.neighbours)
        discount = Discount(sites.name_field, holders)
    return replace(records, surroundings=around, discount=discount)


def _intern_field(
    tables: Sequence[pl.DataFrame], field: Field, places: bool
) -> tuple[Texts, Array, list[bool | None]]:
    """The sorted distinct clean values, each row's place among them, and each table's reading."""
    cleaned = []
    for side, table in enumerate(tables):  # Each table may write dates and numbers its own way.
        cells = texts_of(field.text(table, side))
        distinct = texts_of(cells.distinct())
        cleaned.append((cells, distinct, *clean_field(distinct, field.kind, None, places=places)))
    values = sorted_values(joined([texts for _, _, texts, _ in cleaned]), field.kind)
    codes = [
        np.append(texts.places(values), np.int32(-1))[cells.places(distinct)]
        for cells, distinct, texts, _ in cleaned
    ]
    return values, np.concatenate(codes), [usual for *_, usual in cleaned]


def _distinct_rows(keys: list[Array]) -> tuple[Array, Array]:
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


@cache
def _families() -> tuple[dict[str, int], Array]:
    """A number from 1 for each given name, and the families of each number."""
    families = np.full((len(given_names()) + 1, _FAMILIES_A_NAME), -1, np.int16)
    for row, own in zip(families[1:], given_names().values(), strict=True):
        row[: len(own)] = own[:_FAMILIES_A_NAME]
    return {name: at for at, name in enumerate(given_names(), 1)}, families


def words_of(numbered: Numbered, rarities: Array) -> Words:
    vocabulary, (names, families) = numbered.vocabulary, _families()
    chars, offsets = vocabulary.pack()
    starts = offsets[:-1]
    letters = np.bitwise_or.reduceat(np.int64(1) << chars % 63, starts)
    return Words(
        numbered.word_starts,
        numbered.word_ids,
        chars,
        np.stack([starts, np.diff(offsets), letters, chars[starts]], axis=1),
        rarities,
        vocabulary.contains(r"\d"),
        families[vocabulary.look_up(names)],
    )
