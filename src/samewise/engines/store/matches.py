"""The entities that one record might belong to, and why."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from samewise.core.arrays import Pairs
from samewise.engines.store import spatial_index
from samewise.engines.store.incoming import to_look_up
from samewise.engines.store.records import Kept, assemble, clean_table, find, load
from samewise.engines.store.rows import Row, cells_of, constraints_of, rows_with
from samewise.engines.store.search import nearest
from samewise.engines.store.setup import Setup, View
from samewise.resolve.learn.regression import sigmoid
from samewise.tables import as_text

MAX_MATCHES = 10
_MIN_REASON = 0.05  # In log odds.


@dataclass(frozen=True, kw_only=True)
class Match:
    """An entity, as seen through that one of its rows which is most like the record."""

    cluster_id: int
    probability: float
    match: bool  # Whether that reaches the store's threshold.
    id: str
    record: dict[str, str | None]  # The row's cells, as text.
    reasons: dict[str, float]  # What each field adds to the log odds, the weightiest first.


Asked = tuple[Kept, dict[str, str | None]]  # With the cells that the hard rules need.


def queries(setup: Setup, table: pl.DataFrame) -> tuple[list[Asked], list[str]]:
    """One for each row; and the compared columns that the table lacks."""
    rows, missing = to_look_up(setup, table)
    cells = {
        name: as_text(rows[name]) for name in (setup.id, *setup.constrained) if setup.constrained
    }
    return [
        (record, {name: column[at] for name, column in cells.items()})
        for at, record in enumerate(clean_table(setup, rows))
    ], missing


def matches(view: View, query: Asked, least: float) -> Iterator[Match]:
    """From the likeliest down to the probability `least`, as though the record had been added."""
    asked, cells = query
    setup, model, known = view.setup, view.setup.model, find(view, asked)
    others = nearest(view, [known or asked]).right.tolist()
    if setup.position and known is None:
        (asked,), near = spatial_index.survey(view, [asked])
        others += near.right.tolist()
    kept = [known or asked, *load(view, others)]
    right = np.arange(0 if known else 1, len(kept), dtype=np.int32)
    if not len(right):
        return
    records, scorer = assemble(view, kept), model.scorer
    pairs = Pairs(np.zeros(len(right), np.int32), right)
    if scorer.sees_runners_up:  # A candidate's runners-up are mostly candidates too.
        scorer = model.scorer.narrowed(records).among(
            records, Pairs.join([Pairs(*np.triu_indices(len(kept), 1))])
        )
    parts = scorer.contributions(records, pairs)
    probability = sigmoid(parts.log_odds)
    names = [*(field.label for field in setup.fields), *parts.further]
    seen: set[int] = set()
    for at in np.argsort(-parts.log_odds, kind="stable").tolist():
        if probability[at] < least:
            return
        weights = [*parts.fields[:, at].tolist(), *(float(p[at]) for p in parts.further.values())]
        reasons = sorted(zip(names, weights, strict=True), key=lambda reason: -abs(reason[1]))
        for row in _a_row_of_each_entity(view, kept[right[at]].number):
            if row.cluster not in seen and _admits(view, row.cluster, cells):
                yield Match(
                    cluster_id=row.cluster,
                    probability=round(float(probability[at]), 4),
                    match=bool(probability[at] >= model.threshold),
                    id=row.id,
                    record=cells_of(setup, row),
                    reasons={name: round(w, 2) for name, w in reasons if abs(w) >= _MIN_REASON},
                )
            seen.add(row.cluster)


def _a_row_of_each_entity(view: View, record: int) -> list[Row]:
    found = view.db.execute(
        "SELECT *, min(number) FROM rows WHERE record = ? GROUP BY cluster LIMIT ?",
        (record, MAX_MATCHES + 1),
    )
    return [Row(*row[:-1]) for row in found]


def _admits(view: View, cluster: int, cells: dict[str, str | None]) -> bool:
    """Whether the hard rules let the record into the cluster, in place of any row with its id."""
    setup = view.setup
    if not setup.constrained:
        return True
    members = [row for row in rows_with(view, "cluster", [cluster]) if row.id != cells[setup.id]]
    constraints = constraints_of(setup, [cells, *(cells_of(setup, row) for row in members)])
    return not len(constraints.clashes(np.zeros(len(members) + 1, np.int32)))
