"""Carry the decisions made on distinct records back to the input rows."""

from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, Pairs, offsets_of, runs_of
from samewise.resolve.cluster.answers import Answers
from samewise.resolve.cluster.assignment import best_first
from samewise.resolve.cluster.entities import ScoredPairs

WEAK = 0.9
_UNSEEN = 20  # Lone rows added to a table, so that one weak match says little of a tiny one.


@dataclass(frozen=True)
class RowClusters:
    cluster: Ints  # Numbered from 1, in the order of each cluster's first row.
    confidence: Floats
    truly_alone: float = 1.0  # What the confidence of each row left alone was multiplied by.

    @property
    def alone(self) -> Bools:
        return np.asarray(np.bincount(self.cluster)[self.cluster] == 1)

    def allowing_for_misses(self, share: float | None = None) -> "RowClusters":
        """Only a `share` of the lone rows have no duplicate; by default, as these rows show."""
        alone = self.alone
        if share is None:
            weak = np.count_nonzero(~alone & (self.confidence < WEAK))
            share = share_truly_alone(int(np.count_nonzero(alone)), int(weak))
        return RowClusters(self.cluster, self.confidence * np.where(alone, share, 1), share)


def share_truly_alone(alone: int, weak: int) -> float:
    """About as many duplicates are missed as are only just found, with `WEAK` confidence."""
    return (alone + _UNSEEN) / (alone + _UNSEEN + weak)


@dataclass(frozen=True)
class RowLinks:
    pairs: Pairs  # Of rows, counted through the left table and then the right.
    probability: Floats
    single: tuple[bool, bool]  # Whether a left and a right record could have one partner only.


def cluster_rows(
    of_row: Ints, entities: Ints, scored: ScoredPairs, threshold: float
) -> RowClusters:
    """Identical rows share a cluster unless they say too little to match anything, or each other.

    A row's confidence is the probability of its best match in its cluster, or, for a row left
    alone, that its best match is none.
    """
    pairs, count = scored.pairs, len(entities)
    inside = entities[pairs.left] == entities[pairs.right]
    best, best_inside = np.zeros((2, count))
    for side in (pairs.left, pairs.right):
        np.maximum.at(best, side, scored.probability)
        np.maximum.at(best_inside, side[inside], scored.probability[inside])
    joined = (np.bincount(entities, minlength=count)[entities] > 1) | (best_inside >= threshold)
    labels = np.where(joined[of_row], entities[of_row], count + np.arange(len(of_row)))
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    number = np.empty(len(first), np.int64)
    number[np.argsort(first)] = np.arange(1, len(first) + 1)
    return RowClusters(number[inverse], np.where(joined, best_inside, 1 - best)[of_row])


def link_rows(
    of_row: Ints,
    pairs: Pairs,
    probability: Floats,
    single: tuple[bool, bool],
    ranks: Ints,
    answers: Answers,
    yes: Pairs,
    *,
    strict: bool,
) -> RowLinks:
    """Link the rows of each matched pair of records, sorted by left row and then by right.

    Nothing could choose among identical rows, so each gets a link: in a one-to-one link they are
    paired off by `ranks`, and the spare ones share a partner. If `strict`, the spare ones get none.
    The pairs of rows in `yes` are linked before any others, and those that `answers` deny never.
    """
    order = np.argsort(-probability, kind="stable")
    if not strict:
        known = yes.through(of_row).distinct()
        order = order[best_first(pairs[order], single, known) | known.holds(pairs[order])]
    pairs, probability = pairs[order], probability[order]

    copies = np.bincount(of_row)
    rows, starts = np.lexsort((ranks, of_row)).astype(np.int32), offsets_of(copies)
    left, right = copies[pairs.left], copies[pairs.right]
    answered = np.bincount(of_row, answers.rows()) > 0  # Their rows are not interchangeable.
    paired_off = all(single) & ~answered[pairs.left] & ~answered[pairs.right]
    sizes = np.where(paired_off, np.maximum(left, right), left * right)
    pair, step = runs_of(sizes)
    a, b = np.where(paired_off[pair], step % left[pair], step // right[pair]), step % right[pair]
    links = Pairs(rows[starts[pairs.left][pair] + a], rows[starts[pairs.right][pair] + b])
    kept = np.flatnonzero(~answers.deny(links) & ~yes.holds(links))
    if strict:
        kept = kept[best_first(links[kept], single, yes)]
    links = Pairs.join([yes, links[kept]])
    probability = np.concatenate([np.ones(len(yes)), probability[pair][kept]])
    order = np.argsort(links.keys())
    return RowLinks(links[order], probability[order], single)
