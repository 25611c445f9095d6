"""Count the values and words of the whole table, and join the counts to the records."""

from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as sql

from samewise.engines.spark import blocks
from samewise.engines.spark.blocks import DOUBLE, FLOAT, INT, LONG, TEXT, collected, kept, list_of
from samewise.engines.spark.records import Whole
from samewise.records.frequencies import MAX_REMEMBERED, MIN_REMEMBERED, Frequencies
from samewise.records.numbering import Numbered, TermCounts

_WORD = -1  # In place of a field.
_TALLY = {"block": INT, "field": INT, "text": TEXT, "here": LONG}
_OF_VALUE = {"code": LONG, "count": LONG, "idf": FLOAT, "words": list_of(LONG)}


def count_terms(whole: Whole, records: DataFrame) -> tuple[Whole, DataFrame, DataFrame]:
    """Give all that is known, `Spread.table`, and the `count` of each `field` and `text`.

    A value moves once for each block that holds it, so the commonest weighs on no one task.
    """
    records = records.withColumn("block", whole.block_of("record"))
    schema = _TALLY | {"number": DOUBLE}
    tallies = kept(blocks.by_block(records, whole.blocks, partial(_tally, whole), schema))
    ranges = tallies.repartitionByRange(whole.blocks, "field", "number", "text")
    totals = blocks.by_partition(ranges, _totals, _TALLY | {"count": LONG, "below": LONG})
    totals = kept(totals.withColumn("range", sql.spark_partition_id()))

    held, letters = sql.sum("here"), sql.sum(sql.col("here") * sql.length("text"))
    sums = totals.groupBy("field", "range").agg(held.alias("held"), letters.alias("letters"))
    tally = collected(sums).sort("field", "range")
    whole = replace(
        whole,
        filled=tuple(int(tally.filter(field=at)["held"].sum()) for at in range(len(whole.fields))),
        letters=int(tally.filter(pl.col("field") != _WORD)["letters"].sum()),
        words=int(tally.filter(field=_WORD)["held"].sum()),
    )
    before = pl.col("held").cum_sum().over("field") - pl.col("held")
    starts = blocks.sent(records.sparkSession, tally.select("field", "range", before=before))
    totals = totals.join(sql.broadcast(starts), ["field", "range"])
    totals = totals.select("block", "field", "text", "count", sql.expr("below + before as code"))

    texts = (*whole.columns("text"), *whole.agree, *whole.differ)
    schema = {"record": LONG, "side": INT, "copies": LONG, "row": LONG} | dict.fromkeys(texts, TEXT)
    schema |= {name: kind for part, kind in _OF_VALUE.items() for name in whole.columns(part)}
    table = blocks.by_blocks(records, totals, whole.blocks, partial(_annotate, whole), schema)
    return whole, kept(table), totals


def frequencies_of(whole: Whole, totals: DataFrame) -> Frequencies:
    """The part of the `totals` that a model remembers."""
    common = totals.where(sql.col("count") >= MIN_REMEMBERED).select("field", "text", "count")
    place = sql.row_number().over(Window.partitionBy("field").orderBy(sql.desc("count"), "text"))
    ranked = common.distinct().withColumn("place", place).where(f"place <= {MAX_REMEMBERED}")
    found = collected(ranked).sort("place")
    words, *values = (
        dict(found.filter(field=at).select("text", "count").iter_rows())
        for at in range(_WORD, len(whole.fields))
    )
    return Frequencies(records=whole.count, values=tuple(values), words=words)


def _tally(whole: Whole, block: pl.DataFrame) -> pl.DataFrame:
    numbered = whole.numbered(block)
    term_counts, texts = TermCounts.of(numbered), _texts(numbered)
    is_number = np.array([field.type.order == "number" for field in whole.fields] + [False])
    numbers = np.append(numbered.values.numbers(), np.zeros(len(numbered.vocabulary)))
    return texts.with_columns(
        block=block["block"][0],
        here=np.append(term_counts.counts, term_counts.word_counts).astype(np.int64),
        number=np.where(is_number[texts["field"].to_numpy()], numbers, 0),
    )


def _texts(numbered: Numbered) -> pl.DataFrame:
    """The values, and then the words."""
    sizes = [*np.diff(numbered.bounds), len(numbered.vocabulary)]
    field = np.repeat([*range(len(numbered.fields)), _WORD], sizes).astype(np.int32)
    texts = [own.to_series().alias("text") for own in (numbered.values, numbered.vocabulary)]
    return pl.DataFrame({"field": field, "text": pl.concat(texts)})


def _totals(tallies: pl.DataFrame) -> pl.DataFrame:
    """Each value's holders, and the holders of the lower values of its field in this range."""
    totals = tallies.group_by("field", "number", "text").agg(count=pl.col("here").sum())
    totals = totals.sort("field", "number", "text")
    totals = totals.with_columns(below=pl.col("count").cum_sum().over("field") - pl.col("count"))
    return tallies.join(totals, ["field", "text"])


def _annotate(whole: Whole, block: pl.DataFrame, totals: pl.DataFrame) -> pl.DataFrame:
    numbered = whole.numbered(block)
    totals = _texts(numbered).join(totals, ["field", "text"], maintain_order="left")
    values, words = totals[: len(numbered.values)], totals[len(numbered.values) :]
    below, counts, word_counts = (c.to_numpy() for c in (*values["code", "count"], words["count"]))
    values = values.select("code", "count").with_columns(
        idf=whole.counted(numbered, below, counts, word_counts, block["side"]).idf,
        words=blocks.lists_of(numbered.word_starts, word_counts[numbered.word_ids]),
    )
    blank = pl.DataFrame([(-1, 0, 0.0, [])], values.schema, orient="row")
    values = pl.concat([values, blank], rechunk=True)
    for at, codes in enumerate(numbered.codes.T):
        block = block.hstack(values[codes].select(pl.all().name.suffix(f"_{at}")))
    return block
