"""Each record's terms, or nodes of a tree, as a row of a sparse matrix."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from samewise.core.arrays import Floats, Ints, Numbers
from samewise.geo.hierarchy import Path

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def bags_of(holders: Ints, items: Ints, weights: Numbers, count: int) -> "csr_array":
    """Give (count, items), with an item's weight where it is held, however many times."""
    from scipy.sparse import csr_array

    shape = (count, len(weights) + 1)  # A matrix with no column has no maximum.
    bags = csr_array((np.ones(len(items), np.float32), (holders, items)), shape=shape)
    bags.data = weights[bags.indices].astype(np.float32)
    return bags


def nodes_of(paths: Sequence[Sequence[Path]]) -> "csr_array":
    """A row for each group of paths, in which each node on them weighs its level, from 1."""
    numbers: dict[Path, int] = {}
    held = [
        (row, numbers.setdefault(path[:level], len(numbers)))
        for row, own in enumerate(paths)
        for path in own
        for level in range(1, len(path) + 1)
    ]
    rows, nodes = np.array(held, np.int64).reshape(-1, 2).T
    return bags_of(rows, nodes, np.array([len(node) for node in numbers]), len(paths))


def shared_level(nodes: "csr_array", left: Ints, right: Ints) -> Floats:
    """The level of the lowest node that two rows share: 0 for the root, -1 if one has no node.

    >>> nodes = nodes_of([[("food", "cafe")], [("food", "bar")], [("shop",)], []])
    >>> shared_level(nodes, np.zeros(4, int), np.arange(4)).tolist()
    [2.0, 1.0, 0.0, -1.0]
    """
    ours, theirs = nodes[left], nodes[right]
    placed = (np.diff(ours.indptr) > 0) & (np.diff(theirs.indptr) > 0)
    return np.where(placed, ours.minimum(theirs).max(axis=1).toarray(), -1)
