"""The entities that each of some records might belong to, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from samewise.core.arrays import Ints, Pairs
from samewise.core.threads import batches
from samewise.engines.store import few_columns
from samewise.engines.store.comparing import Beside, beside
from samewise.engines.store.records import Kept, clean_table
from samewise.engines.store.rows import Row, cells_of, constraints_of, rows_with
from samewise.engines.store.setup import Setup, View
from samewise.records import Field
from samewise.resolve.learn.regression import sigmoid
from samewise.resolve.learn.scorer import Contributions, Scorer
from samewise.tables import as_text

MAX_MATCHES = 10
_MAX_MODELS = 100  # Up to so many records, each may have a model for its own few columns.
_FEW_PAIRS = 50  # More are scored first, so that only the likely ones need reasons.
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


class _Model(NamedTuple):
    scorer: Scorer
    threshold: float
    lacking: frozenset[int]  # The fields that it leaves out.


class _Scored(NamedTuple):
    asked: int  # The record's place among those that were looked up,
    number: int  # and the store's record.
    probability: float
    reasons: dict[str, float]


@dataclass(frozen=True)
class Queries:
    """Records to look up, cleaned as a store's `setup` does."""

    setup: Setup
    records: list[Kept]
    cells: list[dict[str, str | None]]  # Those that the hard rules need.
    lacking: list[frozenset[int]]  # The fields that each lacks; in a long table, that all do.

    @classmethod
    def of(cls, setup: Setup, rows: pl.DataFrame) -> "Queries":
        """The `rows` have the store's columns."""
        records, ruled = clean_table(setup, rows), (setup.id, *setup.constrained)
        cells: list[dict[str, str | None]] = [{}] * rows.height
        if setup.constrained:
            cells = pl.DataFrame({name: as_text(rows[name]) for name in ruled}).to_dicts()
        texts = [at for at, field in enumerate(setup.fields) if not field.type.spatial]
        values = (record.clean.split("\t") for record in records)
        lacking = [frozenset(at for at in texts if not own[at]) for own in values]
        if len(lacking) > _MAX_MODELS:
            lacking = [frozenset.intersection(*lacking)] * len(lacking)
        return cls(setup, records, cells, lacking)


def matches(
    view: View, queries: Queries, part: slice, least: float | None, limit: int
) -> list[list[Match]]:
    """The likeliest entities of a `part` of the records, down to the probability `least`."""
    found: dict[int, list[Match]] = {at: [] for at in range(part.start, part.stop)}
    models = {lacking: _model(view, lacking) for lacking in set(queries.lacking[part])}
    for model in {own.lacking: own for own in models.values()}.values():
        places = [at for at in found if models[queries.lacking[at]].lacking == model.lacking]
        # Trees judge a pair among its rivals, which must not be other records' candidates.
        for some in batches(len(places), 1 if model.scorer.sees_runners_up else len(places)):
            near = beside(view, [queries.records[at] for at in places[some]], model.lacking)
            lowest = model.threshold if least is None else least
            for scored in _scored(near, model.scorer, lowest) if near else ():
                at = places[some.start + scored.asked]
                if len(found[at]) < limit:
                    found[at] += _entities(view, model, scored, queries.cells[at], found[at])
    return [own[:limit] for own in found.values()]


def _entities(
    view: View, model: _Model, scored: _Scored, cells: dict[str, str | None], known: list[Match]
) -> list[Match]:
    """Those of a record of the store that are not `known` yet, and that the rules allow."""
    seen = {match.cluster_id for match in known}
    return [
        Match(
            cluster_id=row.cluster,
            probability=round(scored.probability, 4),
            match=scored.probability >= model.threshold,
            id=row.id,
            record=cells_of(view.setup, row),
            reasons=scored.reasons,
        )
        for row in _a_row_of_each_entity(view, scored.number)
        if row.cluster not in seen and _admits(view, row.cluster, cells)
    ]


def _model(view: View, lacking: frozenset[int]) -> _Model:
    setup = view.setup
    if len(lacking) == len(setup.fields) or not few_columns.lacks_much(view, lacking):
        return _Model(setup.model.scorer, setup.model.threshold, frozenset())
    if lacking not in setup.for_few_columns:
        setup.for_few_columns[lacking] = few_columns.learn_without(view, lacking)
    return _Model(setup.for_few_columns[lacking], few_columns.THRESHOLD, lacking)


def _scored(near: Beside, scorer: Scorer, least: float) -> Iterator[_Scored]:
    """From the likeliest pair down."""
    records, pairs = near.records, near.pairs
    if scorer.sees_runners_up:  # A candidate's runners-up are mostly candidates too.
        every = Pairs.join([Pairs(*np.triu_indices(len(records), 1))])
        scorer = scorer.narrowed(records).among(records, every)
    if len(pairs) > _FEW_PAIRS:
        pairs = pairs[scorer.probability(records, pairs) >= least]
    parts = scorer.contributions(records, pairs)
    order = np.argsort(-parts.log_odds, kind="stable")
    probability = sigmoid(parts.log_odds[order])
    order, probability = order[probability >= least], probability[probability >= least]
    reasons = reasons_in(parts, records.fields, order)
    ends = pairs.left[order].tolist(), near.numbers[pairs.right[order]].tolist()
    return map(_Scored, *ends, probability.tolist(), reasons)


def reasons_in(
    parts: Contributions, fields: Sequence[Field], among: Ints | slice = slice(None)
) -> Iterator[dict[str, float]]:
    """What each field adds to each pair's log odds, the weightiest first."""
    weights = np.vstack([parts.fields, *parts.further.values()])[:, among].astype(float).T
    names = np.array([*(field.label for field in fields), *parts.further])
    weightiest = np.argsort(-np.abs(weights), axis=1, kind="stable")
    counts = (np.abs(weights) >= _MIN_REASON).sum(axis=1).tolist()
    weights = np.take_along_axis(weights, weightiest, axis=1).round(2)
    each = zip(names[weightiest].tolist(), weights.tolist(), counts, strict=True)
    return (dict(zip(own[:count], why, strict=False)) for own, why, count in each)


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
