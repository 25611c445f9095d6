"""A table as integer arrays: each distinct record, value and word stored once, in sorted order.

Sorting makes every later stage independent of the order of the input rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from samewise.fields.cleaning import clean, replace_words
from samewise.fields.field import Field, Kind, may_be_places
from samewise.fields.frequencies import Frequencies, commonest, most_rarity, rarity
from samewise.fields.local_words import NO_DISCOUNT, Discount, local_holders
from samewise.fields.locating import degrees_of, intern_positions, locate
from samewise.fields.placeholders import blank_placeholders
from samewise.fields.sites import Sites, read_sites
from samewise.fields.strings import Packed, offsets_of, pack
from samewise.fields.surroundings import Surroundings
from samewise.fields.vocabulary import given_names, place_synonyms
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
    sites: Sites | None  # If the records may be places.
    surroundings: Surroundings | None  # If a field is a position.
    discount: Discount  # For the words of places' names.
    frequencies: Frequencies

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def points(self) -> Array | None:
        return self.surroundings.points if self.surroundings else None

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
        lambda f: intern_positions(degrees) if f is placed else _intern_field(tables, f, places),
        fields,
    )
    side = np.repeat(np.arange(len(tables), dtype=np.int8), [table.height for table in tables])
    columns = blank_placeholders([codes for _, codes in interned], [f.kind for f in fields])
    sizes = np.array([len(values) for values, _ in interned], np.int64)
    keys = [side, *(columns[at] for at in np.argsort(-sizes, kind="stable")), *keep_apart]
    of_row, first_rows = _distinct_rows(keys)

    bounds = offsets_of(sizes)
    codes = np.empty((len(first_rows), len(fields)), np.int32)
    for at, column in enumerate(columns):
        kept = column[first_rows]
        codes[:, at] = np.where(kept < 0, -1, kept + bounds[at])
    values = pl.concat([pl.Series("text", [], pl.String), *(values for values, _ in interned)])
    counts = np.bincount(codes[codes >= 0], minlength=len(values))
    remembered = remembered or Frequencies(values=({},) * len(fields))
    population = max(len(codes), remembered.records)
    by_field = [
        (texts, counts[bounds[at] : bounds[at + 1]]) for at, (texts, _) in enumerate(interned)
    ]
    rarities = [
        rarity(*own, population, known)
        for own, known in zip(by_field, remembered.values, strict=True)
    ]
    words, vocabulary, common_words = _words(values, counts, population, remembered.words)
    sites = read_sites(fields, codes, values, bounds) if places else None
    surroundings, discount, side = None, NO_DISCOUNT, side[first_rows]
    if placed:
        surroundings = locate(fields, codes, side, degrees[first_rows], sites, remembered.slack)
    if sites and surroundings:
        read = [sites.name_field, *(at for at, f in enumerate(fields) if f.kind is Kind.ADDRESS)]
        holders = local_holders(codes[:, read], words.starts, words.ids, surroundings.neighbours)
        discount = Discount(sites.name_field, holders)
    return Records(
        fields=tuple(fields),
        of_row=of_row,
        first_row=first_rows,
        copies=np.bincount(of_row, minlength=len(codes)),
        side=side,
        codes=codes,
        bounds=bounds,
        texts=values.to_numpy(),
        packed=pack(values),
        lengths=values.str.len_chars().cast(pl.Int32).to_numpy(),
        numbers=values.cast(pl.Float64, strict=False).to_numpy(),
        spans=_spans(counts, bounds),
        counts=counts,
        most_rarity=most_rarity(population),
        rarity=np.concatenate([np.empty(0, np.float32), *rarities]),
        words=words,
        vocabulary=vocabulary,
        sites=sites,
        discount=discount,
        surroundings=surroundings,
        frequencies=Frequencies(
            records=len(codes),
            values=tuple(commonest(*own) for own in by_field),
            words=common_words,
            slack=surroundings.table_slack if surroundings else None,
        ),
    )


def _intern_field(
    tables: Sequence[pl.DataFrame], field: Field, places: bool
) -> tuple[pl.Series, Array]:
    """The field's sorted distinct clean values, and each row's place among them."""
    cleaned = []
    for side, table in enumerate(tables):  # Each table may write dates and numbers its own way.
        cells = field.text(table, side)
        distinct = cells.unique().drop_nulls()
        texts = clean(distinct, field.kind)
        if places and field.kind in (Kind.NAME, Kind.CATEGORY):
            texts = replace_words(texts, place_synonyms())
        cleaned.append((cells, distinct, texts))
    values = pl.concat([texts for _, _, texts in cleaned]).drop_nulls().unique().sort()
    if field.kind is Kind.NUMBER:
        values = values.gather(np.argsort(values.cast(pl.Float64).to_numpy(), kind="stable"))
    codes = [
        np.append(_places(texts, values), np.int32(-1))[_places(cells, distinct)]
        for cells, distinct, texts in cleaned
    ]
    return values.rename("text"), np.concatenate(codes)


def _places(items: pl.Series, among: pl.Series) -> Array:
    places = items.cast(pl.Enum(among), strict=False).to_physical()
    return places.cast(pl.Int32).fill_null(-1).to_numpy()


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


def _spans(counts: Array, bounds: Array) -> Array:
    below = offsets_of(counts)
    start, stop = (np.repeat(below[ends], np.diff(bounds)) for ends in (bounds[:-1], bounds[1:]))
    spans = (np.stack([below[:-1], below[1:]]) - start) / np.maximum(stop - start, 1)
    return np.ascontiguousarray(spans.T, np.float32)


def _shapes(packed: Packed) -> tuple[Array, Array]:
    chars, starts = packed.chars, packed.offsets[:-1]
    letters = np.bitwise_or.reduceat(np.int64(1) << chars % 63, starts)
    return chars, np.stack([starts, np.diff(packed.offsets), letters, chars[starts]], axis=1)


def _words(
    values: pl.Series, counts: Array, records: int, remembered: dict[str, int]
) -> tuple[Words, pl.Series, dict[str, int]]:
    """The words of the values, their texts, and the counts of the commonest."""
    split = values.replace("", None).str.split(" ")
    lengths = split.list.len().fill_null(0).to_numpy()
    flat = split.explode().drop_nulls()
    vocabulary = flat.unique(maintain_order=True)
    ids = _places(flat, vocabulary).copy()
    holders = np.bincount(ids, np.repeat(counts, lengths), len(vocabulary))
    families = np.full((len(vocabulary), _FAMILIES_A_NAME), -1, np.int16)
    for word in vocabulary.is_in(list(given_names())).arg_true():
        own = given_names()[vocabulary[word]][:_FAMILIES_A_NAME]
        families[word, : len(own)] = own
    words = Words(
        offsets_of(lengths),
        ids,
        *_shapes(pack(vocabulary)),
        rarity(vocabulary, holders, records, remembered),
        vocabulary.str.contains(r"\d").to_numpy().copy(),
        families,
    )
    return words, vocabulary, commonest(vocabulary, holders)
