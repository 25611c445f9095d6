"""Precision and recall as pairs are accepted in order of similarity, with transitive closure."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from samewise.core.arrays import Floats, Ints, Numbers, Pairs, Strings
from samewise.core.errors import InputError

RECALL_LEVELS = np.arange(1, 21) / 20


@dataclass(frozen=True)
class Curve:
    """A point for each score at which the clusters change, from the highest score down."""

    precision: Floats
    recall: Floats

    @property
    def max_f(self) -> float:
        """The greatest harmonic mean of precision and recall."""
        total = np.maximum(self.precision + self.recall, 1e-300)
        return float((2 * self.precision * self.recall / total).max(initial=0))

    def interpolated(self) -> Floats:
        """For each of `RECALL_LEVELS`, the best precision at that recall or more, or else 0."""
        reached = self.recall >= RECALL_LEVELS[:, None]
        return np.asarray((self.precision * reached).max(axis=1, initial=0))


def closure_curve(pairs: Pairs, scores: Numbers, entities: Ints | Strings) -> Curve:
    """Trace the curve for records whose true entities are `entities`.

    Pairs of equal score are accepted together, since no threshold could part them.

    >>> pairs = Pairs(np.array([0, 1]), np.array([1, 2]))
    >>> curve = closure_curve(pairs, np.array([0.9, 0.4]), np.array(["x", "x", "y"]))
    >>> curve.precision.round(2).tolist(), curve.recall.tolist()
    ([1.0, 0.33], [1.0, 1.0])
    """
    true = sum(size * (size - 1) // 2 for size in Counter(entities.tolist()).values())
    if not true:
        raise InputError("No two records are the same entity, so there is no recall to measure.")
    clusters = DisjointSet(range(len(entities)))
    members = [Counter([entity]) for entity in entities.tolist()]  # Kept at each cluster's root.
    found = correct = 0
    points: dict[float, tuple[float, float]] = {}
    order = np.argsort(-scores, kind="stable")
    for left, right, score in zip(
        *(column[order].tolist() for column in (pairs.left, pairs.right, scores)), strict=True
    ):
        ours, theirs = members[clusters[left]], members[clusters[right]]
        if clusters.merge(left, right):
            found += ours.total() * theirs.total()
            correct += sum(count * theirs[entity] for entity, count in ours.items())
            members[clusters[left]] = ours + theirs
            points[score] = correct / found, correct / true
    return Curve(*np.array(list(points.values())).reshape(-1, 2).T)
