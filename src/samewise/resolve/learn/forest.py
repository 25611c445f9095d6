"""Boosted and bagged trees, grown with scikit-learn and kept as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints
from samewise.core.kernels import kernel
from samewise.resolve.learn.regression import sigmoid
from samewise.resolve.learn.sample import thin

_TREES = 200
_RATE = 0.05
_LEAVES = 12
_FEATURES_PER_SPLIT = 0.2
_CASES_PER_TREE = 3000
_RIDGE = 2.0
_BAGS = 100
_CASES_PER_BAG = 20_000
_CASES_PER_LEAF = 3
_LEAVES_PER_BAG = 128


@dataclass(frozen=True)
class Forest:
    """Nodes in one array. A case goes `above` if its feature exceeds `value`, else `below`.

    A leaf has the feature -1, and its `value` adds to the sum. Children follow their parent.
    """

    roots: Ints
    feature: Ints
    value: Floats
    below: Ints
    above: Ints

    def predict(self, features: Floats) -> Floats:
        """Sum the trees for float32 (cases, features)."""
        sums = np.zeros(len(features))
        _walk(features, self.roots, self.feature, self.value, self.below, self.above, sums)
        return sums

    def credit(self, features: Floats) -> Floats:
        """Give (features, cases): how far the splits on each feature moved each case's sum."""
        count, width = features.shape
        credit = np.zeros(width * count)
        case, node = np.tile(np.arange(count), len(self.roots)), np.repeat(self.roots, count)
        while (inner := self.feature[node] >= 0).any():
            case, node = case[inner], node[inner]
            feature = self.feature[node]
            above = features[case, feature] > self.value[node]
            child = np.where(above, self.above[node], self.below[node])
            np.add.at(credit, feature * count + case, self._worth[child] - self._worth[node])
            node = child
        return credit.reshape(width, count)

    @cached_property
    def _worth(self) -> Floats:
        """A leaf's value, and for a split the mean worth of its two sides."""
        inner = np.flatnonzero(self.feature >= 0)
        worth = np.where(self.feature < 0, self.value, 0)
        while True:
            mean = (worth[self.below[inner]] + worth[self.above[inner]]) / 2
            if np.array_equal(mean, worth[inner]):
                return worth
            worth[inner] = mean

    @classmethod
    def join(cls, forests: Sequence["Forest"], scale: float = 1.0) -> Self:
        starts = np.cumsum([0, *(len(forest.value) for forest in forests)])
        shifted = [
            (
                f.roots + at,
                f.feature,
                f.value * np.where(f.feature < 0, scale, 1),
                f.below + at,
                f.above + at,
            )
            for f, at in zip(forests, starts, strict=False)
        ]
        return cls(*map(np.concatenate, zip(*shifted, strict=True)))

    def to_dict(self) -> dict[str, Any]:
        return {part.name: getattr(self, part.name).tolist() for part in fields(self)}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], features: int) -> Self:
        """Check all that keeps a walk in bounds."""
        forest = cls(
            *(
                np.array(saved[p.name], float if p.name == "value" else np.int64)
                for p in fields(cls)
            )
        )
        count, inner = len(forest.value), np.flatnonzero(forest.feature >= 0)
        nodes = (forest.feature, forest.value, forest.below, forest.above)
        if not (
            all(part.shape == (count,) for part in nodes)
            and np.all((forest.roots >= 0) & (forest.roots < count))
            and np.all(forest.feature < features)
            and all(np.all((c[inner] > inner) & (c[inner] < count)) for c in nodes[2:])
        ):
            raise ValueError("the trees are damaged")
        return forest


def boost(features: Floats, match: Bools, offset: Floats, seed: int) -> Forest:
    """Grow trees on float32 (cases, features) that correct the log odds in `offset`."""
    from sklearn.tree import DecisionTreeRegressor

    rng, log_odds, trees = np.random.default_rng(seed), offset.astype(np.float64), []
    varying = np.flatnonzero(np.ptp(features, axis=0) > 0)
    for _ in range(_TREES):
        chance = sigmoid(log_odds)
        error, curvature = match - chance, np.maximum(chance * (1 - chance), 1e-4)
        cases, weights = thin(np.clip(10 * np.abs(error), 0.03, 0.7), _CASES_PER_TREE, rng)
        error, curvature = error[cases] * weights, curvature[cases] * weights
        grown = DecisionTreeRegressor(
            max_leaf_nodes=_LEAVES,
            min_samples_leaf=8,
            max_features=_FEATURES_PER_SPLIT,
            random_state=int(rng.integers(2**31)),
        )
        # A little extra curvature keeps a few confident mistakes from choosing every split.
        weight = curvature + 0.02 * weights
        seen = features[np.ix_(cases, varying)]
        nodes = grown.fit(seen, error / weight, sample_weight=weight).tree_
        leaf, count = grown.apply(seen), nodes.node_count
        step = np.bincount(leaf, error, count) / (np.bincount(leaf, curvature, count) + _RIDGE)
        tree = _tree(nodes, varying, _RATE * step)
        log_odds += tree.predict(features)
        trees.append(tree)
    return Forest.join(trees)


def bag(features: Floats, match: Bools) -> tuple[Forest, Floats]:
    """Grow trees on bootstrap samples (Breiman, 1996), which sum to their mean vote for a match.

    Also give each case's mean vote among the trees that did not draw it.
    """
    from sklearn.tree import DecisionTreeRegressor

    rng, count, trees = np.random.default_rng(0), len(match), []
    votes, voters = np.zeros((2, count))
    for _ in range(_BAGS):
        drawn = rng.integers(count, size=min(count, _CASES_PER_BAG))
        # On yes and no, squared error splits as Gini impurity does, and a leaf is its share of yes.
        grown = DecisionTreeRegressor(
            max_leaf_nodes=_LEAVES_PER_BAG,
            min_samples_leaf=_CASES_PER_LEAF,
            random_state=int(rng.integers(2**31)),
        )
        nodes = grown.fit(features[drawn], match[drawn]).tree_
        trees.append(_tree(nodes, np.arange(features.shape[1]), nodes.value[:, 0, 0]))
        unseen = np.bincount(drawn, minlength=count) == 0
        votes += unseen * trees[-1].predict(features)
        voters += unseen
    return Forest.join(trees, 1 / _BAGS), votes / np.maximum(voters, 1)


def _tree(nodes: Any, columns: Ints, leaves: Floats) -> Forest:
    """Copy scikit-learn's `nodes`, which were grown on these `columns` of the features."""
    inner = nodes.children_left >= 0
    return Forest(
        np.zeros(1, np.int64),
        np.where(inner, columns[np.maximum(nodes.feature, 0)], -1),
        np.where(inner, nodes.threshold, leaves.round(5)),
        nodes.children_left.astype(np.int64),
        nodes.children_right.astype(np.int64),
    )


@kernel
def _walk(
    cases: Floats, roots: Ints, feature: Ints, value: Floats, below: Ints, above: Ints, sums: Floats
) -> None:
    for root in roots:
        for case in range(len(cases)):
            node = root
            while feature[node] >= 0:
                node = above[node] if cases[case, feature[node]] > value[node] else below[node]
            sums[case] += value[node]
