"""Records whose items are numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from samewise.core.arrays import Ints, offsets_of, runs_of
from samewise.core.errors import InputError
from samewise.core.kernels import kernel
from samewise.core.ragged import Ragged
from samewise.tables import as_text

ITEM = "item"  # The field of baskets that have no columns.


@dataclass(frozen=True, kw_only=True)
class Baskets:
    """Items are numbered by field and then by value, so row order does not change the numbers."""

    fields: tuple[str, ...]
    values: tuple[pl.Series, ...]  # A field's distinct items, sorted: String, or Float64.
    bounds: Ints  # int64. Field f owns the item numbers bounds[f]..bounds[f + 1].
    offsets: Ints  # int64. Record r holds items[offsets[r]:offsets[r + 1]],
    items: Ints  # int32: each once, in the order of their fields.
    ids: pl.Series  # What each record is called.
    separators: tuple[str | None, ...] = ()  # Where each field's text was, or was to be, cut.
    notes: tuple[str, ...] = ()  # What was guessed in reading them.

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def item_count(self) -> int:
        return int(self.bounds[-1])

    @property
    def rows(self) -> Ragged:
        return Ragged(self.offsets, self.items)

    @cached_property
    def counts(self) -> Ints:
        """The number of records that hold each item."""
        return np.bincount(self.items, minlength=self.item_count)

    @cached_property
    def field_of(self) -> Ints:
        """Each item's place in `fields`."""
        return np.repeat(np.arange(len(self.fields)), np.diff(self.bounds))

    @cached_property
    def texts(self) -> pl.Series:
        """Each item's value, as text."""
        return pl.concat([as_text(values).alias("value") for values in self.values])

    @cached_property
    def longest(self) -> int:
        return int(np.diff(self.offsets).max(initial=0))

    def postings(self, same: Ints, counts: Ints, wanted: Ints) -> tuple[Ragged, Ints]:
        """Records, and for each item in turn the `wanted` number of them that hold it.

        Item `i` counts as `same[i]`, which is held `counts` times. The holders are evenly spaced.
        """
        items = same[self.items]
        return Ragged(self.offsets, items), _postings(
            self.offsets, items, counts, offsets_of(wanted)
        )

    def take(self, records: Ints) -> "Baskets":
        """Only those records, with the same item numbers."""
        offsets, places = spans(self.offsets, records)
        return replace(self, offsets=offsets, items=self.items[places], ids=self.ids[records])

    def followed_by(self, others: "Baskets") -> tuple["Baskets", Ints]:
        """These records and then `others`, and the new number of each item of these.

        Fields are paired by name, unless each has just one. Those that only `others` has are lost.
        """
        names = self.fields if len(self.fields) == len(others.fields) == 1 else others.fields
        if not set(names) & set(self.fields):
            raise InputError(
                f"The records have none of the fields {', '.join(map(repr, self.fields))}. "
                "Give a table with those columns."
            )
        fields = {}
        for at, name in enumerate(self.fields):
            records, items = self._listed(at)
            if name in names:
                more, added = others._listed(names.index(name))
                added = as_text(added).cast(items.dtype, strict=False)
                records = np.append(records, len(self) + more[added.is_not_null().to_numpy()])
                items = pl.concat([items, added.drop_nulls()])
            fields[name] = records, items
        joined = from_fields(fields, pl.int_range(len(self) + len(others), eager=True))
        numbers = np.zeros(self.item_count, np.int32)
        numbers[self.items] = joined.items[: len(self.items)]
        return joined, numbers

    def _listed(self, field: int) -> tuple[Ints, pl.Series]:
        own = self.field_of[self.items] == field
        values = self.values[field].gather(self.items[own] - self.bounds[field])
        return runs_of(np.diff(self.offsets))[0][own], values


def spans(offsets: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """The offsets of `rows` of a ragged array laid end to end, and where their entries were.

    >>> [part.tolist() for part in spans(np.array([0, 2, 5]), np.array([1, 0]))]
    [[0, 3, 5], [2, 3, 4, 0, 1]]
    """
    sizes = offsets[rows + 1] - offsets[rows]
    taken = offsets_of(sizes)
    return taken, np.repeat(offsets[rows] - taken[:-1], sizes) + np.arange(taken[-1])


def number_items(items: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct values of a String or Float64 column, sorted, and each cell's place in them."""
    values = items.unique().sort()
    if items.dtype == pl.String:
        return values, items.cast(pl.Enum(values)).to_physical().cast(pl.Int32).to_numpy()
    return values, np.searchsorted(values.to_numpy(), items.to_numpy()).astype(np.int32)


def from_fields(
    fields: Mapping[str, tuple[Ints, pl.Series]],
    ids: pl.Series,
    notes: Sequence[str] = (),
    separators: Sequence[str | None] = (),
) -> Baskets:
    """Baskets from each field's items, given beside the numbers of the records that hold them."""
    values, codes = zip(*(number_items(items) for _, items in fields.values()), strict=True)
    bounds = offsets_of(np.array([len(distinct) for distinct in values]))
    records = np.concatenate([records for records, _ in fields.values()])
    items = np.concatenate([code + int(first) for code, first in zip(codes, bounds, strict=False)])
    items = items[np.argsort(records, kind="stable")]
    offsets = offsets_of(np.bincount(records, minlength=len(ids)))
    return Baskets(
        fields=tuple(fields),
        values=values,
        bounds=bounds,
        offsets=offsets,
        items=renumber(offsets, items, np.arange(bounds[-1], dtype=np.int32)),
        ids=ids,
        separators=tuple(separators),
        notes=tuple(notes),
    )


@kernel
def _postings(offsets: Ints, items: Ints, counts: Ints, starts: Ints) -> Ints:
    """For each item, as many of its records, evenly spaced, as `starts` leaves room for."""
    postings, filled, due = np.empty(starts[-1], np.int32), starts.copy(), np.zeros_like(counts)
    for record in range(len(offsets) - 1):
        for at in range(offsets[record], offsets[record + 1]):
            item = items[at]
            due[item] += starts[item + 1] - starts[item]
            if due[item] >= counts[item]:
                due[item] -= counts[item]
                postings[filled[item]] = record
                filled[item] += 1
    return postings


@kernel
def renumber(offsets: Ints, items: Ints, numbers: Ints) -> Ints:
    """Replace each item by `numbers[item]`, dropping -1 and repeats within a record.

    Both `offsets` and `items` are overwritten. Every number is less than `len(numbers)`.
    """
    last_record = np.full(len(numbers), -1, np.int32)
    start = kept = 0
    for record in range(len(offsets) - 1):
        for at in range(start, offsets[record + 1]):
            item = numbers[items[at]]
            if item >= 0 and last_record[item] != record:
                last_record[item] = record
                items[kept] = item
                kept += 1
        start = offsets[record + 1]
        offsets[record + 1] = kept
    return items[:kept]
