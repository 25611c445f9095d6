"""From the rows to the distinct records, numbered in order."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
import polars as pl
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as sql

from samewise.core.text.few_texts import texts_of
from samewise.engines.spark.blocks import INT, LONG, TEXT, block_rows, by_partition, collected, kept
from samewise.engines.spark.records import Whole
from samewise.engines.spark.tables import Table, named
from samewise.records import Field, Records
from samewise.records.conventions import Convention, Conventions, clean_rows
from samewise.records.placeholders import is_one_thing, outlying_count
from samewise.resolve.cluster.constraints import constraint_text
from samewise.resolve.config import Config
from samewise.tables import as_text, require_columns


def distinct_records(
    tables: Sequence[Table], ids: Sequence[str | None], config: Config, sample: Records
) -> tuple[Whole, DataFrame, DataFrame]:
    """What is known so far, the records with their texts, and `Spread.rows`.

    The `sample` has the fields, and says how dates and numbers are written.
    """
    fields, conventions = sample.fields, sample.conventions
    agree = {f"agree_{at}": name for at, name in enumerate(config.must_agree)}
    differ = {f"differ_{at}": name for at, name in enumerate(config.must_differ)}
    sides = [
        _cleaned(table, side, ids[side], fields, conventions[side], agree | differ)
        for side, table in enumerate(tables)
    ]
    rows, order = _without_placeholders(kept(reduce(lambda a, b: a.union(b), sides)), fields)
    alone = [sql.when(sql.col(name).isNotNull(), sql.col("id")) for name in differ]
    apart = [*map(sql.col, agree | differ), *alone]
    texts = [f"text_{at}" for at in range(len(fields))]
    rows = rows.withColumn("key", sql.struct("side", *texts, *apart))

    records = rows.groupBy("key").agg(sql.count("*").alias("copies"), sql.min("row").alias("row"))
    records = records.select("*", "key.*")
    last = [*agree, *differ, "key"]
    records = kept(records.orderBy("side", *order, *last).zipWithIndex("record"))
    sizes = dict(collected(records.groupBy("side").count()).iter_rows())
    whole = Whole(
        fields=fields,
        link=len(tables) == 2,
        block=block_rows(rows.sparkSession),
        sizes=(sizes[0], sizes.get(1, 0)),
        agree=tuple(agree),
        differ=tuple(differ),
    )
    return (
        whole,
        records.select("record", "side", "copies", "row", *texts, *agree, *differ),
        rows.select("row", "id", "key").join(records.select("key", "record"), "key").drop("key"),
    )


def _cleaned(
    table: Table,
    side: int,
    id: str | None,
    fields: tuple[Field, ...],
    conventions: Conventions,
    constraints: dict[str, str],
) -> DataFrame:
    require_columns(table.sample, constraints.values())
    compared = [name for field in fields for name in field.side(side)]
    names = list(dict.fromkeys([*compared, *constraints.values(), *([] if id is None else [id])]))
    usual = tuple(Convention(convention.usual) for convention in conventions)

    def clean(block: pl.DataFrame) -> pl.DataFrame:
        frame = named(block, names)
        cells = [texts_of(field.text(frame, side)) for field in fields]
        distinct = [texts_of(own.distinct()) for own in cells]
        columns = {"id": as_text(block["row"] + 1 if id is None else frame[id])}
        for at, texts in enumerate(clean_rows(fields, distinct, usual)):
            places = pl.Series(cells[at].places(distinct[at])).replace(-1, None)
            columns[f"text_{at}"] = texts.to_series().gather(places)
        columns |= {column: constraint_text(frame[name]) for column, name in constraints.items()}
        return block.select("row").with_columns(side=side, **columns)

    texts = ["id", *(f"text_{at}" for at in range(len(fields))), *constraints]
    schema = {"row": LONG, "side": INT} | dict.fromkeys(texts, TEXT)
    return by_partition(table.in_blocks(names), clean, schema)


def _without_placeholders(
    rows: DataFrame, fields: tuple[Field, ...]
) -> tuple[DataFrame, list[Column]]:
    """Also what the records are sorted by: the fields with the most values first."""
    texts = [f"text_{at}" for at in range(len(fields))]
    cells = rows.select(sql.posexplode(sql.array(*texts)).alias("field", "text")).dropna()
    counts = cells.groupBy("field", "text").count()
    # How many values have each count: at most the square root of twice the rows, for each field.
    spectrum = counts.groupBy("field", "count").agg(sql.count("*").alias("values"))
    tally = collected(spectrum).sort("count", descending=True)
    names = [text for text, field in zip(texts, fields, strict=True) if field.type.names]
    blanked, values = {}, []
    for at, field in enumerate(fields):
        own = tally.filter(field=at)
        values.append(own["values"].sum())
        least = outlying_count(own["count"].to_numpy(), own["values"].to_numpy())
        if field.type.identifying and np.any(own["count"].to_numpy() >= least):
            outliers = counts.where((sql.col("field") == at) & (sql.col("count") >= least))
            blanks = [
                text
                for _, text, count in outliers.collect()
                if not any(_one_thing(rows, texts[at], text, count, name) for name in names)
            ]
            blanked[texts[at]] = sql.when(~sql.col(texts[at]).isin(blanks), sql.col(texts[at]))
    order = []
    for at in sorted(range(len(fields)), key=lambda at: -values[at]):
        text = sql.col(texts[at])
        order += [text.try_cast("double"), text] if fields[at].type.order == "number" else [text]
    return rows.withColumns(blanked) if blanked else rows, order


def _one_thing(rows: DataFrame, column: str, text: str, count: int, name: str) -> bool:
    names = rows.where(sql.col(column) == text).select(name).dropna().groupBy(name).count()
    return is_one_thing(names.agg(sql.max("count")).collect()[0][0] or 0, count)
