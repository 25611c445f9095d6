"""What the verbs of a store give back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import polars as pl

from samewise.core.wording import count_of, shown_header
from samewise.engines.store import identity
from samewise.engines.store.matches import Match
from samewise.pages.report.notebook import Summarised
from samewise.resolve.summary import Summary
from samewise.tables import free_name, to_kind_of, with_columns_like

_MATCH = {
    "cluster_id": pl.Int64,
    "probability": pl.Float64,
    "match_id": pl.String,
    "reasons": pl.String,
}
_HISTORY = {"at": pl.String, "change": pl.String, "cluster_id": pl.Int64, "successor": pl.Int64}


@dataclass(frozen=True, kw_only=True, repr=False)
class Stored(Summarised):
    table: Any  # In the caller's kind of frame; Polars if none was given.
    changes: pl.DataFrame  # The merges, splits and removals of entities, in order.
    summary: Summary


class Found(Summarised):
    """`matches` has a list for each record, from the likeliest entity down.

    The table and the summary are made only when asked for, since they cost as much as a lookup.
    """

    def __init__(
        self,
        matches: list[list[Match]],
        *,
        ambiguous: list[bool],
        rows: pl.DataFrame,
        like: Any,
        missing: Sequence[str],
    ) -> None:
        self.matches = matches
        self.ambiguous = ambiguous  # Whether each record matches more than one entity.
        self._rows, self._like, self._missing = rows, like, missing

    @cached_property
    def frame(self) -> pl.DataFrame:
        """The table, in Polars."""
        lines = [list(map(_line, own)) or [(None,) * len(_MATCH)] for own in self.matches]
        added, rows = pl.DataFrame(list(chain(*lines)), _MATCH, orient="row"), self._rows
        if added.height > rows.height:
            rows = rows[[at for at, own in enumerate(lines) for _ in own]]
        return _beside(rows, added)

    @cached_property
    def table(self) -> Any:
        if self.frame.height > self._rows.height:
            return to_kind_of(self.frame, self._like)
        return as_given(self._like, self._rows, self.frame)

    @cached_property
    def summary(self) -> Summary:
        known = sum(bool(own) and own[0].match for own in self.matches)
        doubts = []
        if self._missing:
            lacking = ", ".join(map(shown_header, self._missing))
            doubts.append(f"The store also compares {lacking}, which the records lack.")
        if several := sum(self.ambiguous):
            doubts.append(
                f"{count_of(several, 'record')} matched more than one entity. A limit above 1 "
                "lists the others."
            )
        headline = f"{known:,} of {count_of(len(self.matches), 'record')} matched an entity."
        return Summary(headline, doubts=tuple(doubts))


def _line(match: Match) -> tuple[Any, ...]:
    reasons = "; ".join(f"{name} {weight:+.1f}" for name, weight in match.reasons.items())
    return match.cluster_id, match.probability, match.id, reasons


def with_clusters(rows: pl.DataFrame, cluster: Any, confidence: Any) -> pl.DataFrame:
    added = pl.DataFrame({
        "cluster_id": pl.Series(cluster, dtype=pl.Int64),
        "confidence": pl.Series(confidence, dtype=pl.Float64).round(4),
    })  # fmt: skip
    return _beside(rows, added)


def as_given(source: Any, rows: pl.DataFrame, frame: pl.DataFrame) -> Any:
    """`frame` is `rows` and more columns. Add those to the caller's own table, index and all."""
    return with_columns_like(source, rows, pl.DataFrame(frame.get_columns()[rows.width :]))


def _beside(rows: pl.DataFrame, added: pl.DataFrame) -> pl.DataFrame:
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
