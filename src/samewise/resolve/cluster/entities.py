"""From scored pairs to entities, comparing more pairs wherever two clusters nearly join."""

from collections.abc import Callable

import numpy as np

from samewise.core.arrays import Floats, Ints, Pairs, offsets_of, runs_of
from samewise.resolve.cluster.closure import components
from samewise.resolve.cluster.constraints import Constraints
from samewise.resolve.cluster.linkage import average_linkage

_ROUNDS = 6
_SOLID, _UNANIMOUS = 4, 0.95  # Clusters this large, with so high a mean between them, may chain.
PROBES = 24  # The most pairs compared between two clusters in a round.


class ScoredPairs:
    """Every pair scored so far, sorted, which scores further pairs when asked for them."""

    def __init__(
        self,
        pairs: Pairs,
        probability: Floats,
        score: Callable[[Pairs], Floats],
        numbers: Ints | None = None,
    ) -> None:
        self.pairs, self.probability, self._score = pairs, probability, score
        self.numbers = numbers  # Of the records in their whole table, if they are a part of it.

    def ask(self, pairs: Pairs) -> Floats:
        known = self.pairs.keys()
        wanted = pairs.distinct().keys()
        places = np.searchsorted(known, wanted)
        new = np.append(known, -1)[places] != wanted
        if new.any():
            scored = self._score(Pairs.from_keys(wanted[new]))
            self.probability = np.insert(self.probability, places[new], scored)
            known = np.insert(known, places[new], wanted[new])
            self.pairs = Pairs.from_keys(known)
        return np.asarray(self.probability[np.searchsorted(known, pairs.keys())])


def find_entities(
    count: int,
    scored: ScoredPairs,
    threshold: float,
    constraints: Constraints | None = None,
    start: Ints | None = None,
) -> Ints:
    """Give each of `count` records the number of its cluster, growing those of `start` if given.

    The first round counts pairs that were never candidates as disagreeing. Later rounds replace
    that guess by a sample of the pairs between clusters that some likely match connects, so
    that an entity is found whole however far it outgrows the candidates of one record.
    """
    labels = start = np.arange(count, dtype=np.int32) if start is None else start
    links, totals = scored.pairs.through(labels), scored.probability
    for round_number in range(_ROUNDS):
        merged = average_linkage(start, links, totals, threshold, constraints, scored.numbers)
        if round_number > 0 and np.array_equal(merged, labels):
            break
        labels, sizes = merged, np.bincount(merged, minlength=count)
        likely = scored.pairs[scored.probability >= threshold]
        links = likely.through(labels)
        links = links[links.left != links.right].distinct()
        probes, link_of = pairs_between(labels, sizes, links, PROBES)
        means = np.bincount(link_of, scored.ask(probes), len(links)) / np.bincount(link_of)
        totals = means * sizes[links.left] * sizes[links.right]
        solid = np.minimum(sizes[links.left], sizes[links.right]) >= _SOLID
        joined = components(count, links[solid & (means >= max(threshold, _UNANIMOUS))])[labels]
        start = (
            np.where(constraints.broken(joined)[joined], labels, joined) if constraints else joined
        )
        links = links.through(start)
    return labels


def pairs_between(labels: Ints, sizes: Ints, links: Pairs, most: int) -> tuple[Pairs, Ints]:
    """All pairs between two linked clusters, or an even spread of `most`; and each one's link."""
    members, starts = np.argsort(labels, kind="stable").astype(np.int32), offsets_of(sizes)
    a, b = sizes[links.left], sizes[links.right]
    taken = np.minimum(a * b, most)
    link_of, step = runs_of(taken)
    a, b, taken = a[link_of], b[link_of], taken[link_of]
    spread = (step * 0.6180339887 % 1 * b).astype(np.int64)
    left = members[starts[links.left][link_of] + step * a // taken]
    right = members[starts[links.right][link_of] + np.where(taken == a * b, step % b, spread)]
    return Pairs(left, right), link_of
