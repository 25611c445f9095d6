"""Cluster some rows afresh, among just those entities that they might join."""

from collections.abc import Collection, Sequence
from functools import partial

import numpy as np

from samewise.core.arrays import Bools, Ints, Pairs
from samewise.engines.store import identity
from samewise.engines.store.records import assemble, load, numbers_of
from samewise.engines.store.rows import (
    Row,
    answers_of,
    cells_of,
    constraints_of,
    names_of,
    rows_with,
)
from samewise.engines.store.search import nearest
from samewise.engines.store.setup import View
from samewise.resolve.cluster.closure import components
from samewise.resolve.cluster.constrained import find_clusters
from samewise.resolve.cluster.entities import ScoredPairs
from samewise.resolve.cluster.linkage import min_mean
from samewise.resolve.cluster.rows import RowClusters
from samewise.resolve.labels.conflicts import check_clusters, check_pairs

_MATES = 12  # The following records of its cluster that a record is compared with.
_NEGLIGIBLE = 0.02  # A pair less likely changes no cluster, and hardly a confidence.


def recluster(
    view: View,
    loose: Sequence[Row],
    near: Pairs | None = None,
    *,
    changed: Collection[int] = (),
    only_split: bool = False,
) -> None:
    """Find the entities of the `loose` rows, which are new or make up whole clusters.

    Every other cluster stays whole. `near` are further pairs of records to compare. Where a cluster
    splits evenly, its id stays with the rows that are not among the numbers in `changed`.
    """
    if not loose:
        return
    own = load(view, (row.record for row in loose))
    alike = nearest(view, own)
    alike = Pairs(numbers_of(own)[alike.left], alike.right)
    pairs = Pairs.join([alike, _mates(loose), *([] if near is None else [near])])
    if only_split:
        cluster = {row.record: row.cluster for row in loose}
        ends = zip(pairs.left.tolist(), pairs.right.tolist(), strict=True)
        pairs = pairs[np.array([cluster[a] == cluster.get(b) for a, b in ends], bool)]
    pairs = _plausible(view, pairs.distinct())
    rows = _entities_of(view, {*(row.record for row in loose), *_ends(pairs).tolist()})

    numbers = np.array([row.number for row in rows])
    old = np.array([row.cluster for row in rows], np.int64)
    whole = ~np.isin(numbers, [row.number for row in loose])
    kept = _spokes(old[whole]).through(np.flatnonzero(whole))
    found = _cluster(view, rows, pairs, kept)
    # Identical rows that would no longer match each other stay together too.
    group = components(len(rows), Pairs.join([kept, _spokes(found.cluster)]))
    ids = identity.assign(view.db, old, group, 1 - 1e-6 * np.isin(numbers, list(changed)))

    before, alone = np.array([row.confidence for row in rows]), _alone(group)
    # A row that stayed has only been compared with the loose ones.
    best = np.where(alone, np.minimum(before, found.confidence), found.confidence)
    best = np.where(_alone(old), best, np.where(_alone(found.cluster), before, best.clip(before)))
    confidence = np.where(whole, best, found.confidence)
    due = (ids != old) | (confidence != before)
    view.db.executemany(
        "UPDATE rows SET cluster = ?, confidence = ? WHERE number = ?",
        zip(ids[due].tolist(), confidence[due].tolist(), numbers[due].tolist(), strict=True),
    )


def _plausible(view: View, pairs: Pairs) -> Pairs:
    if not len(pairs):
        return pairs
    numbers, model = _ends(pairs), view.setup.model
    records, local = assemble(view, load(view, numbers.tolist())), _among(numbers, pairs)
    probability = model.scorer.narrowed(records).among(records, local).probability(records, local)
    return pairs[probability >= min(_NEGLIGIBLE, float(min_mean(model.threshold)))]


def _entities_of(view: View, records: set[int]) -> list[Row]:
    """The rows of these records, of their clusters, of those rows' records, and so on."""
    rows: dict[int, Row] = {}
    seen_records, seen_clusters = set[int](), {identity.NEW}
    while records:
        seen_records |= records
        found = rows_with(view, "record", records)
        clusters = {row.cluster for row in found} - seen_clusters
        seen_clusters |= clusters
        found += rows_with(view, "cluster", clusters)
        rows.update((row.number, row) for row in found)
        records = {row.record for row in found} - seen_records
    return sorted(rows.values())


def _cluster(view: View, rows: Sequence[Row], pairs: Pairs, kept: Pairs) -> RowClusters:
    setup, model = view.setup, view.setup.model
    constraints = constraints_of(
        setup, [cells_of(setup, row) for row in rows] if setup.constrained else []
    )
    answers, ranks = answers_of(view, rows), None
    if answers:
        check_pairs(answers, names_of(rows))
        check_clusters(answers, constraints, names_of(rows))
        ranks = np.arange(1, len(rows) + 1)
    numbers, first_row, of_row, copies = np.unique([row.record for row in rows], True, True, True)
    records = assemble(view, load(view, numbers.tolist()), (of_row.astype(np.int32), first_row))
    repeated = numbers[copies > 1]
    pairs = _among(numbers, Pairs.join([pairs, Pairs(repeated, repeated)])).distinct()
    pairs = pairs[constraints.merged(records.of_row, first_row).allow(pairs)]
    # A kept record's runners-up are mostly in its own cluster.
    scorer = model.scorer.narrowed(records).among(
        records, Pairs.join([pairs, _among(numbers, _mates(rows))]).distinct()
    )
    score = partial(scorer.probability, records)
    scored = ScoredPairs(pairs, score(pairs), score)
    return find_clusters(
        records,
        scored,
        model.threshold,
        constraints,
        answers,
        ranks,
        transitive=False,
        firm=scorer.firm_fields(records.fields),
        kept=kept,
    ).allowing_for_misses(setup.truly_alone)


def _mates(rows: Sequence[Row]) -> Pairs:
    """Pairs of records that are in one cluster."""
    held = {(row.cluster, row.record) for row in rows if row.cluster != identity.NEW}
    cluster, record = np.array(sorted(held), np.int64).reshape(-1, 2).T
    return Pairs.join(
        Pairs(record[:-gap], record[gap:])[cluster[:-gap] == cluster[gap:]]
        for gap in range(1, _MATES + 1)
    )


def _ends(pairs: Pairs) -> Ints:
    return np.unique(np.concatenate([pairs.left, pairs.right]))


def _among(numbers: Ints, pairs: Pairs) -> Pairs:
    """The pairs, by their records' places in the sorted `numbers`."""
    return Pairs(*(np.searchsorted(numbers, s).astype(np.int32) for s in (pairs.left, pairs.right)))


def _spokes(labels: Ints) -> Pairs:
    """A pair from the first item with each label to every item with it."""
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return Pairs(first[inverse].astype(np.int32), np.arange(len(labels), dtype=np.int32))


def _alone(labels: Ints) -> Bools:
    _, inverse, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return np.asarray(sizes[inverse] == 1)
