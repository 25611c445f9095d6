"""What joins two rows of one cluster, and what keeps two clusters apart."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, Pairs
from samewise.resolve.cluster.entities import pairs_between
from samewise.resolve.run import Run

_MAX_PAIRS = 2500  # Scored between two clusters.
_STEP_COST = 0.05  # In nats, so that of two sure chains the shorter wins.
_UNSEEN_COST = 10.0  # Of a pair that was no candidate,
_WEAK_COST = 100.0  # and of one below the threshold.


@dataclass(frozen=True)
class Grouping:
    run: Run
    cluster: Ints  # Of each row.
    score: Callable[[Pairs], Floats]  # The model's probability for pairs of rows.

    def chain(self, first: int, last: int) -> tuple[Pairs, Floats, Bools]:
        """The likeliest steps from one row to another of its cluster, keeping to matches if it can.

        Also give each step's probability, and whether an answer made it.
        """
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        inside = self.cluster == self.cluster[first]
        members, joins = np.flatnonzero(inside), self.run.job.answers.joins().distinct()
        ends = (Pairs(np.full(len(members), end), members) for end in (first, last))
        edges = Pairs.join([*ends, *self._compared(members), joins[inside[joins.left]]]).distinct()
        edges = edges[edges.left != edges.right]
        answered = joins.holds(edges)
        probability = np.where(answered, 1, self.score(edges))
        weak = probability < self.run.model.threshold
        cost = _STEP_COST - np.log(probability, dtype=float) + _WEAK_COST * weak
        seen = answered | self.run.candidates.holds(edges.through(self.run.records.of_row))
        cost += _UNSEEN_COST * ~seen
        graph = csr_array((cost, (edges.left, edges.right)), (len(inside),) * 2)
        _, towards = dijkstra(graph, directed=False, indices=last, return_predecessors=True)
        path = [first]
        while path[-1] != last:
            path.append(int(towards[path[-1]]))
        steps = Pairs(np.array(path[:-1]), np.array(path[1:]))
        at = np.searchsorted(edges.keys(), steps.keys())
        return steps, probability[at], answered[at]

    def clash(self, left: int, right: int) -> Pairs:
        """Rows of the two rows' clusters that a rule or an answer keeps apart, if any."""
        constraints, answers = self.run.job.constraints, self.run.job.answers
        constraints = replace(
            constraints, agree=(*constraints.agree, answers.entity), apart=answers.no
        )
        joined = np.where(self.cluster == self.cluster[right], self.cluster[left], self.cluster)
        return constraints.clashes(joined)[:1]

    def mean_between(self, left: int, right: int) -> float:
        link = Pairs(self.cluster[[left]], self.cluster[[right]])
        pairs, _ = pairs_between(self.cluster, np.bincount(self.cluster), link, _MAX_PAIRS)
        return float(self.score(pairs).mean())

    def _compared(self, members: Ints) -> list[Pairs]:
        """The candidates among the `members`, through one row of each record, and its copies."""
        records, candidates = self.run.records, self.run.candidates
        row = np.full(len(records), -1)
        row[records.of_row[members]] = members
        pairs = candidates.through(row)
        copies = Pairs(members, row[records.of_row[members]])
        return [pairs[(pairs.left >= 0) & (pairs.right >= 0)], copies]
