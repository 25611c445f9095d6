"""Cluster the rows so that every answer and hard rule holds."""

from dataclasses import replace

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, Pairs
from samewise.core.threads import batches
from samewise.records import Records
from samewise.resolve.cluster.answers import Answers
from samewise.resolve.cluster.closure import closure, components
from samewise.resolve.cluster.constraints import Constraints
from samewise.resolve.cluster.entities import ScoredPairs, find_entities, pairs_between
from samewise.resolve.cluster.linkage import average_linkage
from samewise.resolve.cluster.rows import RowClusters, cluster_rows
from samewise.resolve.cluster.spreading import spread_joins
from samewise.resolve.compare.comparison import compare

_MAX_PAIRS_OF_PARTS = 2500  # For one pair of records.
_MAX_CHECKED = 30  # In a cluster of more records, a few vague ones cannot sway the mean.
_CLUSTERS_A_BATCH = 200_000
_DENIED = 0.05  # A likelier pair has no conflict, or has one that labels have overruled.


def find_clusters(
    records: Records,
    scored: ScoredPairs,
    threshold: float,
    constraints: Constraints,
    answers: Answers,
    ranks: Ints | None,
    *,
    transitive: bool,
    firm: Bools,
    kept: Pairs | None = None,
) -> RowClusters:
    """Cluster by average linkage, or by closure if `transitive`. `constraints` are by row.

    An answer is about its own rows and not their identical copies, so where there are answers,
    records are split into parts. The rows' `ranks` then order the parts of a record. Average
    linkage starts with the pairs of rows in `kept` together, which must break no rule. It does not
    join two records that conflict in one of the `firm` fields.
    """
    of_row, first_row = records.of_row, records.first_row
    if ranks is not None:
        of_row, first_row = _parts(records, answers, ranks)
        constraints = replace(
            constraints, agree=(*constraints.agree, answers.entity), apart=answers.no
        )
    count, constraints = len(first_row), constraints.merged(of_row, first_row)
    joins = answers.joins().through(of_row).distinct()
    start, record, unanswered = components(count, joins), records.of_row[first_row], scored
    if ranks is not None:
        scored = _by_part(scored, record, of_row, joins, constraints)
    if transitive:
        likely = np.flatnonzero(scored.probability >= threshold)
        likely = likely[np.argsort(-scored.probability[likely], kind="stable")]
        entities = closure(count, Pairs.join([joins, scored.pairs[likely]]), constraints)
    else:
        if kept is not None:
            start = components(count, Pairs.join([joins, kept.through(of_row)]))
        if len(joins):
            unanswered = _by_part(unanswered, record, of_row, Pairs.join([]), constraints)
            start = spread_joins(unanswered, joins, start, threshold, constraints)
        entities = find_entities(count, scored, threshold, constraints, start)
        apart = _conflicting(records, firm, record, entities, start, scored)
        if len(apart):
            every = Pairs.join([constraints.apart, apart]).distinct()
            constraints = replace(constraints, apart=every)
            entities = _regrouped(entities, apart, scored, threshold, constraints, start)
    return cluster_rows(of_row, entities, scored, threshold)


def _conflicting(
    records: Records, firm: Bools, record: Ints, entities: Ints, start: Ints, scored: ScoredPairs
) -> Pairs:
    """The pairs in conflict that a third has joined. `record` is that of each clustered item."""
    if not firm.any():
        return Pairs.join([])
    sizes = np.bincount(entities, minlength=len(entities))
    chained = np.flatnonzero((sizes > 2) & (sizes <= _MAX_CHECKED))
    codes, found = records.codes[:, firm], []
    for part in batches(len(chained), _CLUSTERS_A_BATCH):
        pairs, _ = pairs_between(
            entities, sizes, Pairs(chained[part], chained[part]), _MAX_CHECKED**2
        )
        pairs = pairs[(pairs.left < pairs.right) & (start[pairs.left] != start[pairs.right])]
        left, right = codes[record[pairs.left]], codes[record[pairs.right]]
        found.append(pairs[((left != right) & (left >= 0) & (right >= 0)).sum(axis=1) > 0])
    pairs = Pairs.join(found)
    pairs = pairs[scored.ask(pairs) < _DENIED]
    if not len(pairs):
        return pairs
    return pairs[compare(records, pairs.through(record)).conflicts[firm].sum(axis=0) > 0]


def _regrouped(
    entities: Ints,
    apart: Pairs,
    scored: ScoredPairs,
    threshold: float,
    constraints: Constraints,
    start: Ints,
) -> Ints:
    """Cluster again, within themselves, the entities that hold pairs to keep `apart`."""
    broken = np.isin(entities, entities[apart.left])
    members = np.unique(entities[apart.left])
    sizes = np.bincount(entities, minlength=len(entities))
    within, _ = pairs_between(entities, sizes, Pairs(members, members), _MAX_CHECKED**2)
    scored.ask(within[within.left < within.right])
    pairs = scored.pairs
    inside = broken[pairs.left] & (entities[pairs.left] == entities[pairs.right])
    links, totals = pairs[inside].through(start), scored.probability[inside]
    parted = average_linkage(start, links, totals, threshold, constraints, scored.numbers)
    return np.where(broken, parted, entities)


def _parts(records: Records, answers: Answers, ranks: Ints) -> tuple[Ints, Ints]:
    """Each row's part, and a row of each part: the rows of a record that no answer tells apart."""
    groups = answers.groups()
    lowest = ranks.astype(np.int64)
    np.minimum.at(lowest, groups, ranks)
    keys = records.of_row.astype(np.int64) << 32 | lowest[groups] * answers.rows()
    _, first_row, of_row = np.unique(keys, return_index=True, return_inverse=True)
    return of_row.astype(np.int32), first_row


def _by_part(
    scored: ScoredPairs, record: Ints, of_row: Ints, joins: Pairs, constraints: Constraints
) -> ScoredPairs:
    """The scores of the parts, whose `record` is given; certain wherever the answers speak."""
    start = components(len(record), joins)

    def score(pairs: Pairs) -> Floats:
        joined = (start[pairs.left] == start[pairs.right]) & (pairs.left != pairs.right)
        probability = scored.ask(pairs.through(record)) * constraints.allow(pairs)
        return np.where(joined | joins.holds(pairs), 1.0, probability)

    pairs, _ = pairs_between(record, np.bincount(record), scored.pairs, _MAX_PAIRS_OF_PARTS)
    pairs = pairs[(pairs.left != pairs.right) | (np.bincount(of_row)[pairs.left] > 1)]
    pairs = Pairs.join([pairs, joins]).distinct()
    return ScoredPairs(pairs, score(pairs), score)
