"""Baskets that stay on the cluster, while the driver knows only their distinct items."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NoReturn

import numpy as np
import polars as pl
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as sql

from samewise.core.arrays import Ints, runs_of
from samewise.core.errors import InputError
from samewise.core.ragged import Ragged
from samewise.core.wording import count_of
from samewise.engines.spark import blocks
from samewise.engines.spark.blocks import (
    INT,
    LONG,
    TEXT,
    collected,
    kept,
    list_of,
    lists_of,
    ragged,
)
from samewise.engines.spark.tables import Table, named
from samewise.mining.baskets.reading import Layout, find_layout
from samewise.records.baskets import Baskets, from_fields
from samewise.records.cells import split_cells
from samewise.tables import as_text

MAX_ITEMS = 2_000_000


class SpreadBaskets(Baskets):
    frame: DataFrame  # `row`, which orders the baskets, and `items`.
    empty: Baskets  # The same items, in no baskets.

    def __init__(self, frame: DataFrame, empty: Baskets, sizes: pl.DataFrame, counts: Ints):
        own = {name: getattr(empty, name) for name in ("fields", "values", "bounds", "notes")}
        vars(self).update(own, frame=frame, empty=empty, counts=counts, **sizes.row(0, named=True))

    def __len__(self) -> int:
        return int(vars(self)["height"])

    @property
    def offsets(self) -> NoReturn:
        raise InputError(
            "That needs the baskets themselves, which stay on the cluster. Use the local engine."
        )

    items = ids = offsets

    def postings(self, same: Ints, counts: Ints, wanted: Ints) -> tuple[Ragged, Ints]:
        session, size = self.frame.sparkSession, blocks.block_rows(self.frame.sparkSession)
        items = np.flatnonzero(wanted[same])
        asked = pl.DataFrame({"item": items, "same": same[items]}).with_columns(
            count=counts[same[items]], wanted=wanted[same[items]]
        )
        held = self.frame.select("row", sql.explode("items").alias("item"))
        held = held.join(sql.broadcast(blocks.sent(session, asked)), "item")
        held = held.withColumn("block", sql.expr(f"row div {size}"))
        # An item's records are counted off a block at a time, since one may be in most of them.
        earlier = Window.partitionBy("same").orderBy("block")
        before = held.groupBy("same", "block").agg(sql.count("*").alias("here"))
        before = before.withColumn("before", sql.sum("here").over(earlier) - sql.col("here"))
        place = sql.row_number().over(Window.partitionBy("same", "block").orderBy("row"))
        held = held.join(before, ["same", "block"]).withColumn("place", place + sql.col("before"))
        chosen = held.where("place * wanted % count < wanted").select("same", "row")
        found = collected(chosen.join(self.frame, "row")).sort("same", "row")
        offsets, entries = ragged(found["items"])
        return Ragged(offsets, same[entries]), np.arange(found.height, dtype=np.int32)


def spread_baskets(
    table: Table, fields: Sequence[str], separator: str | None, basket: str | None, id: str | None
) -> SpreadBaskets:
    """As `read_baskets`. The table's sample shows how its cells are to be read."""
    layout, sample, ids = find_layout(table.sample_with_id(id), fields, basket, id)
    like = layout.read(sample, ids, separator, None)
    names = list(dict.fromkeys([*layout.fields, *filter(None, [layout.basket])]))
    reader, rows = _Reader(names, layout, separator, _as_text(like)), table.in_blocks(names)
    if layout.basket is not None:
        if blank := table.rows.where(table.is_blank(layout.basket)).count():
            raise InputError(
                f"Column {layout.basket!r} cannot say which basket a row is in: it is blank in "
                f"{count_of(blank, 'row')}. Fill or remove them."
            )
        count = blocks.block_count(table.height, blocks.block_rows(rows.sparkSession))
        rows = table.select(names).repartition(count, table.column(layout.basket))

    counted = blocks.by_partition(rows, reader.count, {"field": INT, "text": TEXT, "count": LONG})
    counted = counted.groupBy("field", "text").agg(sql.sum("count").alias("count"))
    items = collected(counted.limit(MAX_ITEMS + 1))
    if items.height > MAX_ITEMS:
        raise InputError(
            f"There are more than {MAX_ITEMS:,} distinct items, which is the limit on Spark. "
            "Name the fields to mine, leaving out those whose values seldom repeat."
        )
    items, empty = _numbered(items, like)
    encode = partial(reader.encode, items.select("field", "text", "item"))
    frame = kept(blocks.by_partition(rows, encode, {"row": LONG, "items": list_of(INT)}))
    sizes = frame.agg(sql.count("*").alias("height"), sql.max(sql.size("items")).alias("longest"))
    return SpreadBaskets(frame, empty, collected(sizes), items.sort("item")["count"].to_numpy())


def _numbered(items: pl.DataFrame, like: Baskets) -> tuple[pl.DataFrame, Baskets]:
    """Give the distinct `items` their numbers, and a field's values their type."""
    items, fields = items.sort("field"), {}
    for at, name in enumerate(like.fields):
        own = items.with_row_index().filter(field=at)
        values = own["text"]
        if like.values[at].dtype != pl.String:
            values = split_cells(values, "").items
        fields[name] = own["index"].to_numpy(), values
    each = from_fields(fields, items["text"], like.notes, like.separators)
    return items.with_columns(item=each.items), each.take(np.empty(0, np.int64))


def _as_text(like: Baskets) -> Baskets:
    """A pattern that leaves a block nothing to guess: only the whole table can show numbers."""
    return replace(
        like.take(np.empty(0, np.int64)),
        values=tuple(pl.Series(dtype=pl.String) for _ in like.values),
        separators=tuple(separator or "" for separator in like.separators),
    )


@dataclass(frozen=True)
class _Reader:
    names: list[str]
    layout: Layout
    separator: str | None
    like: Baskets

    def count(self, block: pl.DataFrame) -> pl.DataFrame:
        baskets = self._read(block)[1]
        return _items(baskets).with_columns(count=baskets.counts)

    def encode(self, items: pl.DataFrame, block: pl.DataFrame) -> pl.DataFrame:
        rows, baskets = self._read(block)
        own = _items(baskets).join(items, ["field", "text"], maintain_order="left")
        numbers = own["item"].to_numpy()[baskets.items]
        return pl.DataFrame({"row": rows, "items": lists_of(baskets.offsets, numbers)})

    def _read(self, block: pl.DataFrame) -> tuple[pl.Series, Baskets]:
        """The baskets, and the first row of each."""
        block = block.sort("row")
        frame = named(block, self.names)
        baskets = self.layout.read(frame, block["row"], self.separator, self.like)
        if baskets.fields != self.like.fields:
            raise InputError(
                "The columns hold true or false in nearly every row, but not in all. "
                "Correct the other cells, or name the fields to mine."
            )
        if self.layout.basket is None:
            return block["row"], baskets
        return block["row"].filter(as_text(frame[self.layout.basket]).is_first_distinct()), baskets


def _items(baskets: Baskets) -> pl.DataFrame:
    field = runs_of(np.diff(baskets.bounds))[0].astype(np.int32)
    return pl.DataFrame({"field": field, "text": baskets.texts})
