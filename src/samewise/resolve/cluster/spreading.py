"""A yes between two clusters speaks for both of them, and not just for its own two rows."""

import numpy as np

from samewise.core.arrays import Bools, Ints, Pairs
from samewise.resolve.cluster.closure import closure, components
from samewise.resolve.cluster.constraints import Constraints
from samewise.resolve.cluster.entities import PROBES, ScoredPairs, find_entities, pairs_between

_SOLID = 0.25  # The mean probability between a record and its cluster, for it to stand for that.


def spread_joins(
    scored: ScoredPairs, joins: Pairs, start: Ints, threshold: float, constraints: Constraints
) -> Ints:
    """Widen the clusters of `start` to the whole of those that the `joins` connect.

    `scored` must not count the joins themselves as certain. An item that would break a rule is
    left out.
    """
    count, ends = len(start), np.append(joins.left, joins.right)
    likely = components(count, scored.pairs[scored.probability >= threshold])
    touched = np.isin(likely, likely[ends])
    near = touched[scored.pairs.left] & touched[scored.pairs.right]
    part = ScoredPairs(scored.pairs[near], scored.probability[near], scored.ask, scored.numbers)
    entities = find_entities(count, part, threshold, constraints)
    spreads = _typical(ends, entities, part).reshape(2, -1).all(axis=0)
    spreads &= entities[joins.left] != entities[joins.right]
    items, hub = np.arange(count, dtype=np.int32), np.full(count, -1, np.int32)
    hub[entities[ends[np.tile(spreads, 2)]]] = ends[np.tile(spreads, 2)]
    whole = Pairs(hub[entities], items)[hub[entities] >= 0]
    return closure(count, Pairs.join([Pairs(start, items), whole]), constraints)


def _typical(items: Ints, entities: Ints, scored: ScoredPairs) -> Bools:
    """Whether each item is enough like the rest of its cluster to stand for it."""
    sizes, own = np.bincount(entities, minlength=len(entities)), entities[items]
    mates, at = pairs_between(entities, sizes, Pairs(own, own), PROBES)
    others = mates.left != items[at]
    probes, at = Pairs(items[at], mates.left)[others], at[others]
    totals = np.bincount(at, scored.ask(probes), len(items))
    return np.asarray(totals >= _SOLID * np.bincount(at, minlength=len(items)))
