"""What speaks for a row's values. Each merit is a number a row, and the higher is the better."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from samewise.fields.cleaning import clean, fold
from samewise.fields.field import WORDY, Kind
from samewise.fields.globe import metres_between, points_of
from samewise.fields.placeholders import blank_placeholders
from samewise.runtime.kernels import Array
from samewise.runtime.threads import parallel_map
from samewise.tables import as_text

_FINE_DECIMALS = 4  # About 10 m. Digits past these are as often noise as knowledge.
_FEW_SHARING = 3  # More entities than this at one point make it a building's or a town's.


def cell_merits(
    table: pl.DataFrame, kinds: Mapping[str, Kind], entity: Array
) -> dict[str, pl.DataFrame]:
    """For each column, the `text` of its cells and their merits.

    - standing: 3 for a value, 2 for a stand-in such as 000-0000, 1 for "N/A", 0 for null
    - votes: how many of the entity's rows have the value, however they format it
    - exact: how many have it letter for letter
    - words, length: how much it says; an initial is not a word
    - familiar: how often its rarest word is in the column, which is seldom for a typo
    - cased: whether it is in both upper and lower case
    """
    own = [kinds.get(name, Kind.IGNORE) for name in table.columns]
    described = parallel_map(lambda at: _describe(table.to_series(at), own[at]), range(len(own)))
    codes = blank_placeholders([cells["value"].to_numpy() for cells in described], own)
    return {
        name: cells.with_columns(entity=entity, value=value).with_columns(
            standing=pl.when(pl.col("value") >= 0).then(3).otherwise("standing"),
            votes=pl.len().over("entity", "value") * (pl.col("value") >= 0),
            exact=pl.len().over("entity", "spelling") * (pl.col("value") >= 0),
        )
        for name, cells, value in zip(table.columns, described, codes, strict=True)
    }


def _describe(column: pl.Series, kind: Kind) -> pl.DataFrame:
    cells = as_text(column).alias("text")
    text = pl.col("text")
    distinct = cells.drop_nulls().value_counts(name="rows").sort("text").with_row_index("spelling")
    cleaned = clean(distinct["text"], Kind.TEXT if kind is Kind.IGNORE else kind)
    unread = distinct["text"].set(cleaned.is_not_null(), None)
    distinct = distinct.with_columns(
        value=cleaned.rank("dense").cast(pl.Int32),
        standing=1 + fold(unread).is_not_null().cast(pl.Int32),
        words=cleaned.str.count_matches(r"\S\S+|[^a-z ]"),
        familiar=_familiarity(cleaned, distinct["rows"], kind),
        length=text.str.strip_chars().str.len_chars(),
        cased=text.str.contains(r"\p{Lu}") & text.str.contains(r"\p{Ll}"),
    )
    rows = cells.to_frame().join(distinct, on="text", how="left", maintain_order="left")
    return rows.with_columns(
        pl.col("value").fill_null(-1),
        pl.col("standing", "words", "familiar", "length", "cased").cast(pl.Int32).fill_null(0),
    )


def _familiarity(cleaned: pl.Series, rows: pl.Series, kind: Kind) -> pl.Series:
    values = pl.DataFrame({"word": cleaned, "rows": rows}).with_row_index()
    if kind in WORDY:
        values = values.with_columns(pl.col("word").str.split(" ")).explode("word")
    counted = values.select(
        "index", pl.col("rows").sum().over("word") * pl.col("word").is_not_null()
    )
    return counted.group_by("index").min().sort("index")["rows"]


def position_merits(degrees: Array, entity: Array, rows: Array) -> Sequence[Array]:
    """For `rows`: a point that few entities share, then a fine one, then the most central."""
    spot = pl.DataFrame({"lat": degrees[:, 0], "lon": degrees[:, 1], "entity": entity})
    sharing = spot.unique().group_by("lat", "lon").len()
    shared = spot[rows].join(sharing, on=["lat", "lon"], maintain_order="left")["len"].to_numpy()
    own = degrees[rows]
    decimals = sum((np.abs(own.round(n) - own) > 1e-9).any(axis=1).astype(int) for n in range(7))
    points = points_of(own)
    placed = pl.DataFrame(points, schema=["x", "y", "z"], orient="row").fill_nan(None)
    middle = placed.with_columns(entity=entity[rows]).select(
        pl.col("x", "y", "z").median().over("entity")
    )
    metres = np.nan_to_num(metres_between(points, middle.to_numpy())).round(2)
    crowding = np.maximum(shared.astype(int), _FEW_SHARING)
    return [-crowding, np.minimum(decimals, _FINE_DECIMALS), -metres, np.asarray(decimals)]
