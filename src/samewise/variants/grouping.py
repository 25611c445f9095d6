"""From links between a field's values to their usual spellings, and the pairs that are similar."""

from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Ints, Pairs, offsets_of, runs_of
from samewise.resolve.cluster.closure import closure, components
from samewise.resolve.cluster.constraints import Constraints
from samewise.variants.links import REASONS, Links


@dataclass(frozen=True)
class Grouped:
    similar: Links
    usual: Ints


def group(rank: Ints, joins: Links, loose: Links, apart: Pairs) -> Grouped:
    """Choose usual spellings. A value of lower `rank` is preferred; no two have the same.

    `joins`, surest first, chain values into groups, and each names its variant on the right.
    `loose` links do not chain. No pair of `apart`, which is sorted, is similar or shares a usual
    spelling.
    """
    count = len(rank)
    of_rank = np.argsort(rank)
    ranked = Constraints(apart=apart.through(rank).distinct())
    head = of_rank[closure(count, joins.pairs.through(rank), ranked)[rank]]
    joins = joins[head[joins.pairs.left] == head[joins.pairs.right]]
    loose = loose[~apart.through(head).distinct().holds(loose.pairs.through(head))]

    by_rank = rank[head]
    lifted = Links(loose.pairs.through(by_rank), loose.degree, loose.reason).distinct()
    centre = _centres(count, lifted.pairs, apart.through(by_rank))
    usual = of_rank[centre[by_rank]]

    parts = [_to_heads(head, joins), joins, loose, _spread(lifted, head, of_rank)]
    return Grouped(Links.join(parts).distinct(), usual.astype(np.int32))


def _to_heads(head: Ints, joins: Links) -> Links:
    """Link each value to its group's head, for the least sure reason that it is a variant."""
    links = Links.of(np.arange(len(head)), head, 1.0, "forced")
    found = joins[joins.reason != REASONS.index("forced")]
    for side in (found.pairs.left, found.pairs.right):
        links.degree[side], links.reason[side] = found.degree, found.reason
    if len(found) < len(joins):
        unforced = components(len(head), found.pairs)
        forced = unforced != unforced[head]
        links.degree[forced], links.reason[forced] = 1.0, REASONS.index("forced")
    return links[links.pairs.left != head]


def _centres(count: int, pairs: Pairs, apart: Pairs) -> Ints:
    """Give each value its lowest neighbour that keeps its own spelling. `pairs` are sorted."""
    centre = np.arange(count)
    foes: dict[int, list[int]] = {}
    for a, b in zip(apart.left.tolist(), apart.right.tolist(), strict=True):
        foes.setdefault(max(a, b), []).append(min(a, b))
    starts = offsets_of(np.bincount(pairs.left, minlength=count))
    for value in np.unique(pairs.left).tolist():
        if centre[value] == value:
            free = pairs.right[starts[value] : starts[value + 1]]
            free = free[centre[free] == free]
            centre[free] = value
            for other in sorted(foes.keys() & free.tolist()) if foes else ():
                if value in centre[foes[other]]:
                    centre[other] = other
    return centre


def _spread(lifted: Links, head: Ints, of_rank: Ints) -> Links:
    """Link each of two linked heads to every member of the other's group."""
    members, sizes = np.argsort(head, kind="stable"), np.bincount(head, minlength=len(head))
    starts, heads = offsets_of(sizes), lifted.pairs.through(of_rank)
    grouped = sizes[heads.left] + sizes[heads.right] > 2
    lifted, heads, parts = lifted[grouped], heads[grouped], []
    for one, other in ((heads.left, heads.right), (heads.right, heads.left)):
        link, place = runs_of(sizes[other])
        pairs = Pairs(one[link], members[starts[other[link]] + place].astype(np.int32))
        parts.append(Links(pairs, lifted.degree[link], lifted.reason[link]))
    return Links.join(parts)
