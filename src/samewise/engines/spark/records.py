"""The distinct records on the cluster, each with all that the whole table says of its values.

So any of them can be brought together in a task, and score there as they would in one process.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as sql

from samewise.core.arrays import Ints, Numbers, Pairs
from samewise.core.text.few_texts import texts_of
from samewise.engines.spark.blocks import LONG, Schema, Work, block_count, by_blocks, ragged
from samewise.geo.context import Geography
from samewise.records import Field, Records, place_roles
from samewise.records.frequencies import Frequencies
from samewise.records.numbering import Numbered, TermCounts
from samewise.records.records import records_of
from samewise.resolve.blocking.sorted_keys import Values
from samewise.resolve.cluster.constraints import Constraints, constraint_codes

PAIR = {"left": LONG, "right": LONG}


@dataclass(frozen=True, kw_only=True)
class Whole:
    """What every task knows of the table."""

    fields: tuple[Field, ...]
    link: bool
    block: int  # Records.
    sizes: tuple[int, int]  # As in `Records`.
    agree: tuple[str, ...]  # The columns of the rules.
    differ: tuple[str, ...]
    remembered: Frequencies | None = None
    filled: tuple[int, ...] = ()  # The records that have each field.
    letters: int = 0
    words: int = 0

    @property
    def count(self) -> int:
        return sum(self.sizes)

    @property
    def blocks(self) -> int:
        return block_count(self.count, self.block)

    def block_of(self, record: str) -> Column:
        return sql.expr(f"cast({record} div {self.block} as int)")

    def columns(self, *parts: str) -> list[str]:
        return [f"{part}_{at}" for part in parts for at in range(len(self.fields))]

    def numbered(self, block: pl.DataFrame) -> Numbered:
        texts = [texts_of(block[name]) for name in self.columns("text")]
        return Numbered.of_rows(self.fields, texts)

    def records(self, block: pl.DataFrame, rows: tuple[Ints, Ints] | None = None) -> Records:
        """`block` is rows of `Spread.records`, in order; `rows` is as in `records_of`."""
        numbered, parts = self.numbered(block), []
        for at, codes in enumerate(numbered.codes.T):
            own, holder = numbered.of_field(at), np.empty(len(numbered.values) + 1, np.int64)
            holder[codes] = np.arange(len(codes))
            named = (pl.col(f"{part}_{at}").alias(part) for part in ("code", "count", "words"))
            parts.append(block.select(named)[holder[own]])
        values, word_counts = pl.concat(parts), np.empty(len(numbered.vocabulary))
        word_counts[numbered.word_ids] = ragged(values["words"])[1]
        below, counts = values["code"].to_numpy(), values["count"].to_numpy()
        return self.counted(numbered, below, counts, word_counts, block["side"], rows)

    def counted(
        self,
        numbered: Numbered,
        below: Ints,
        counts: Ints,
        word_counts: Numbers,
        side: pl.Series,
        rows: tuple[Ints, Ints] | None = None,
    ) -> Records:
        """Given how many of the table's records are `below` each value, hold it, or hold a word."""
        filled = np.repeat(self.filled, np.diff(numbered.bounds))[:, None]
        spans = (np.stack([below, below + counts], axis=1) / filled).astype(np.float32)
        term_counts = TermCounts(
            records=self.count, counts=counts, spans=spans, word_counts=word_counts
        )
        geo, sides = (
            Geography.of(place_roles(self.fields), numbered),
            side.to_numpy().astype(np.int8),
        )
        return records_of(numbered, term_counts, geo, self.remembered, sides, rows)

    def values(self, block: pl.DataFrame) -> Values:
        """`block` is rows of `Spread.values`."""
        codes, idfs, used = np.empty((block.height, len(self.fields)), np.int32), [], 0
        for at in range(len(self.fields)):
            own = block[f"code_{at}"].to_numpy()
            _, holder, places = np.unique(own, return_index=True, return_inverse=True)
            codes[:, at] = np.where(own < 0, -1, used + places)
            idfs.append(block[f"idf_{at}"].to_numpy()[holder])
            used += len(holder)
        side = block["side"].to_numpy().astype(np.int8)
        return Values(self.fields, codes, np.concatenate(idfs), side)

    def allowed(self, pairs: pl.DataFrame, block: pl.DataFrame) -> Pairs:
        """As `pairs_in`, sorted, less those that break a rule."""
        local = pairs_in(pairs, block)
        return local[self.constraints(block).allow(local)].distinct()

    def constraints(self, block: pl.DataFrame) -> Constraints:
        return Constraints(
            agree=tuple(constraint_codes(block[name]) for name in self.agree),
            differ=tuple(constraint_codes(block[name]) for name in self.differ),
        )


@dataclass(frozen=True, kw_only=True)
class Spread:
    """Records are numbered from 0 in the order of `Records`, so that ties fall the same way.

    Each has its `record`, `side`, `copies`, first `row` and the columns of the rules. For field
    `f` it has its clean `text_f`; the table's records with a lower value, `code_f`, which is -1
    for a blank; the `count_f` and `idf_f` of its value; and its words' counts, `words_f`.
    """

    whole: Whole
    table: DataFrame
    rows: DataFrame  # Each `row`, counted in its own table, with its `id` as text and its `record`.

    @property
    def records(self) -> DataFrame:
        """What `Whole.records` and `Whole.constraints` need."""
        return self.table.drop(*self.whole.columns("idf"))

    @property
    def values(self) -> DataFrame:
        """What `Whole.values` needs."""
        return self.table.select("record", "side", *self.whole.columns("code", "idf"))

    def by_pairs(
        self, pairs: DataFrame, records: DataFrame, work: Work, schema: Schema
    ) -> DataFrame:
        """What `work` makes of blocks of `pairs`, each with the `records` that it names, sorted.

        Most pairs are near in the order of the records, so a record is sent to few blocks.
        """
        left, right = self.whole.sizes
        pairs = pairs.withColumn("block", self.whole.block_of("right" if right > left else "left"))
        named = pairs.select("block", sql.explode(sql.array(*PAIR)).alias("record")).distinct()
        return by_blocks(
            pairs,
            named.join(records, "record"),
            self.whole.blocks,
            lambda some, block: work(some, block.sort("record")),
            schema,
        )


def records_in(pairs: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([pairs[end] for end in PAIR]).unique().sort().to_frame("record")


def pairs_in(pairs: pl.DataFrame, block: pl.DataFrame) -> Pairs:
    """The `pairs` as places in `block`, which has each of their records once, in order."""
    records = block["record"].to_numpy()
    return Pairs(
        *(np.searchsorted(records, pairs[end].to_numpy()).astype(np.int32) for end in PAIR)
    )


def pair_frame(pairs: Pairs, block: pl.DataFrame) -> pl.DataFrame:
    """The reverse of `pairs_in`."""
    records = block["record"].to_numpy()
    return pl.DataFrame({"left": records[pairs.left], "right": records[pairs.right]})
