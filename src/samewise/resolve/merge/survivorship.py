"""What speaks for a row's values. Each criterion is a number a row; the higher, the better."""

from collections.abc import Mapping

import polars as pl

from samewise.core.arrays import Ints
from samewise.core.text.few_texts import texts_of
from samewise.core.text.folding import fold
from samewise.core.threads import parallel_map
from samewise.kinds import FieldType
from samewise.records.placeholders import blank_placeholders
from samewise.tables import as_text


def cell_criteria(
    table: pl.DataFrame, kinds: Mapping[str, FieldType], entity: Ints
) -> dict[str, pl.DataFrame]:
    """For each column, the `text` of its cells and their criteria.

    - validity: 3 for a value, 2 for a stand-in such as 000-0000, 1 for "N/A", 0 for null
    - votes: how many of the entity's rows have the value, however they format it
    - exact: how many have it letter for letter
    - words, length: how much it says; an initial is not a word
    - familiar: how often its rarest word is in the column, which is seldom for a typo
    - cased: whether it is in both upper and lower case
    """
    own = [kinds[name] for name in table.columns]
    described = parallel_map(lambda at: _describe(table.to_series(at), own[at]), range(len(own)))
    codes = blank_placeholders([cells["value"].to_numpy() for cells in described], own)
    return {
        name: cells.with_columns(entity=entity, value=value).with_columns(
            validity=pl.when(pl.col("value") >= 0).then(3).otherwise("validity"),
            votes=pl.len().over("entity", "value") * (pl.col("value") >= 0),
            exact=pl.len().over("entity", "spelling") * (pl.col("value") >= 0),
        )
        for name, cells, value in zip(table.columns, described, codes, strict=True)
    }


def _describe(column: pl.Series, kind: FieldType) -> pl.DataFrame:
    cells = as_text(column).alias("text")
    text = pl.col("text")
    distinct = cells.drop_nulls().value_counts(name="rows").sort("text").with_row_index("spelling")
    cleaned = kind.cleaned(texts_of(distinct["text"]))[0].to_series()
    unread = distinct["text"].set(cleaned.is_not_null(), None)
    distinct = distinct.with_columns(
        value=cleaned.rank("dense").cast(pl.Int32),
        validity=1 + fold(unread).is_not_null().cast(pl.Int32),
        words=cleaned.str.count_matches(r"\S\S+|[^a-z ]"),
        familiar=_familiarity(cleaned, distinct["rows"], kind),
        length=text.str.strip_chars().str.len_chars(),
        cased=text.str.contains(r"\p{Lu}") & text.str.contains(r"\p{Ll}"),
    )
    rows = cells.to_frame().join(distinct, on="text", how="left", maintain_order="left")
    return rows.with_columns(
        pl.col("value").fill_null(-1),
        pl.col("validity", "words", "familiar", "length", "cased").cast(pl.Int32).fill_null(0),
    )


def _familiarity(cleaned: pl.Series, rows: pl.Series, kind: FieldType) -> pl.Series:
    values = pl.DataFrame({"word": cleaned, "rows": rows}).with_row_index()
    if kind.wordy:
        values = values.with_columns(pl.col("word").str.split(" ")).explode("word")
    counted = values.select(
        "index", pl.col("rows").sum().over("word") * pl.col("word").is_not_null()
    )
    return counted.group_by("index").min().sort("index")["rows"]
