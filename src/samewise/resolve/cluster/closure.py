"""Transitive closure by union-find (Monge and Elkan, 1997), short of breaking a rule."""

from dataclasses import dataclass, field

import numpy as np

from samewise.core.arrays import Ints, Pairs
from samewise.resolve.cluster.constraints import Constraints


def components(count: int, pairs: Pairs) -> Ints:
    """Give each of `count` items the lowest item that a chain of `pairs` joins it to.

    >>> components(4, Pairs(np.int32([3, 2]), np.int32([2, 0]))).tolist()
    [0, 1, 0, 0]
    """
    parent = np.arange(count, dtype=np.int32)
    while len(pairs):
        a, b = parent[pairs.left], parent[pairs.right]
        np.minimum.at(parent, np.maximum(a, b), np.minimum(a, b))
        pairs = pairs[a != b]
        while not np.array_equal(parent, above := parent[parent]):
            parent = above
    return parent


def closure(count: int, pairs: Pairs, constraints: Constraints) -> Ints:
    """As `components`, but skip each pair, in order, whose union would break a rule."""
    labels = components(count, pairs)
    contested = constraints.broken(labels)[labels]
    groups = {item: _Group([item]) for item in np.flatnonzero(contested).tolist()}
    for item, group in groups.items():
        group.agreed = {at: int(c[item]) for at, c in enumerate(constraints.agree) if c[item] >= 0}
        group.held = {(at, int(c[item])) for at, c in enumerate(constraints.differ) if c[item] >= 0}
    # Two items that are kept apart hold one code of a further rule that they must differ in.
    for side in (constraints.apart.left, constraints.apart.right):
        for at in np.flatnonzero(contested[side]).tolist():
            groups[side[at]].held.add((-1, at))
    pairs = pairs[contested[pairs.left]]
    for a, b in zip(pairs.left.tolist(), pairs.right.tolist(), strict=True):
        small, large = sorted((groups[a], groups[b]), key=lambda group: len(group.items))
        if small is not large and large.admits(small):
            large.items += small.items
            large.agreed |= small.agreed
            large.held |= small.held
            groups.update(dict.fromkeys(small.items, large))
    for item, group in groups.items():
        if item == group.items[0]:
            labels[group.items] = min(group.items)
    return labels


@dataclass
class _Group:
    items: list[int]
    agreed: dict[int, int] = field(default_factory=dict)  # Its code under each rule to agree.
    held: set[tuple[int, int]] = field(default_factory=set)  # Rules to differ, with its codes.

    def admits(self, other: "_Group") -> bool:
        return self.held.isdisjoint(other.held) and all(
            self.agreed.get(rule, code) == code for rule, code in other.agreed.items()
        )
