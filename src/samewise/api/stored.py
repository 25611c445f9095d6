"""What the verbs of a store give back."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from samewise.core.wording import count_of
from samewise.engines.store import identity
from samewise.pages.report.notebook import Summarised
from samewise.resolve.summary import Summary
from samewise.tables import free_name, with_columns_like

_HISTORY = {"at": pl.String, "change": pl.String, "cluster_id": pl.Int64, "successor": pl.Int64}


@dataclass(frozen=True, kw_only=True, repr=False)
class Stored(Summarised):
    table: Any  # In the caller's kind of frame; Polars if none was given.
    changes: pl.DataFrame  # The merges, splits and removals of entities, in order.
    summary: Summary


def with_clusters(rows: pl.DataFrame, cluster: Any, confidence: Any) -> pl.DataFrame:
    added = pl.DataFrame({
        "cluster_id": pl.Series(cluster, dtype=pl.Int64),
        "confidence": pl.Series(confidence, dtype=pl.Float64).round(4),
    })  # fmt: skip
    return beside(rows, added)


def as_given(source: Any, rows: pl.DataFrame, frame: pl.DataFrame) -> Any:
    """`frame` is `rows` and more columns. Add those to the caller's own table, index and all."""
    return with_columns_like(source, rows, pl.DataFrame(frame.get_columns()[rows.width :]))


def beside(rows: pl.DataFrame, added: pl.DataFrame) -> pl.DataFrame:
    taken = rows.columns
    return rows.hstack([column.alias(free_name(column.name, taken)) for column in added])


def changes_table(changes: list[Any]) -> pl.DataFrame:
    return pl.DataFrame(changes, _HISTORY, orient="row")


def ids_in_words(changes: list[Any]) -> dict[str, str]:
    """A line of a summary."""
    phrases = {
        identity.MERGED: "merged into an older one",
        identity.SPLIT: "split",
        identity.REMOVED: "left with no rows",
    }
    sizes = {kind: len({id for _, own, id, _ in changes if own == kind}) for kind in phrases}
    said = [f"{count_of(n, 'entity', 'entities')} {phrases[k]}" for k, n in sizes.items() if n]
    return {"Entities": ", ".join(said) or "no merge or split"}
