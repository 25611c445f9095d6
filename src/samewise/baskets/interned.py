"""Records whose items are numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from samewise.runtime.kernels import Array, kernel
from samewise.tables import as_text

ITEM = "item"  # The field of baskets that have no columns.


@dataclass(frozen=True, kw_only=True)
class Baskets:
    """Items are numbered by field and then by value, so row order does not change the numbers."""

    fields: tuple[str, ...]
    values: tuple[pl.Series, ...]  # A field's distinct items, sorted: String, or Float64.
    bounds: Array  # int64. Field f owns the item numbers bounds[f]..bounds[f + 1].
    offsets: Array  # int64. Record r holds items[offsets[r]:offsets[r + 1]],
    items: Array  # int32: each once, in no particular order.
    ids: pl.Series  # What each record is called.
    notes: tuple[str, ...] = ()  # What was guessed in reading them.

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def item_count(self) -> int:
        return int(self.bounds[-1])

    @cached_property
    def counts(self) -> Array:
        """The number of records that hold each item."""
        return np.bincount(self.items, minlength=self.item_count)

    @cached_property
    def field_of(self) -> Array:
        """Each item's place in `fields`."""
        return np.repeat(np.arange(len(self.fields)), np.diff(self.bounds))

    @cached_property
    def texts(self) -> pl.Series:
        """Each item's value, as text."""
        return pl.concat([as_text(values).alias("value") for values in self.values])

    def take(self, records: Array) -> "Baskets":
        """Only those records, with the same item numbers."""
        offsets, places = spans(self.offsets, records)
        return replace(self, offsets=offsets, items=self.items[places], ids=self.ids[records])


def spans(offsets: Array, rows: Array) -> tuple[Array, Array]:
    """The offsets of `rows` of a ragged array laid end to end, and where their entries were.

    >>> [part.tolist() for part in spans(np.array([0, 2, 5]), np.array([1, 0]))]
    [[0, 3, 5], [2, 3, 4, 0, 1]]
    """
    sizes = offsets[rows + 1] - offsets[rows]
    taken = offsets_of(sizes)
    return taken, np.repeat(offsets[rows] - taken[:-1], sizes) + np.arange(taken[-1])


def offsets_of(sizes: Array) -> Array:
    """Where each run starts, and the last one ends, when runs of these sizes lie end to end."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def intern(items: pl.Series) -> tuple[pl.Series, Array]:
    """The distinct values of a String or Float64 column, sorted, and each cell's place in them."""
    values = items.unique().sort()
    if items.dtype == pl.String:
        return values, items.cast(pl.Enum(values)).to_physical().cast(pl.Int32).to_numpy()
    return values, np.searchsorted(values.to_numpy(), items.to_numpy()).astype(np.int32)


def from_fields(
    fields: dict[str, tuple[Array, pl.Series]], ids: pl.Series, notes: Sequence[str] = ()
) -> Baskets:
    """Baskets from each field's items, given beside the numbers of the records that hold them."""
    values, codes = zip(*(intern(items) for _, items in fields.values()), strict=True)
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
        notes=tuple(notes),
    )


@kernel
def renumber(offsets: Array, items: Array, numbers: Array) -> Array:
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
