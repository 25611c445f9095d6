"""What the user knows about the rows, which clusters and links obey."""

from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Bools, Ints, Pairs
from samewise.resolve.blocking.groups import pairs_within
from samewise.resolve.cluster.closure import components


@dataclass(frozen=True, kw_only=True)
class Answers:
    """Distinct, sorted pairs of rows, counted through a link's left table and then its right."""

    yes: Pairs
    no: Pairs
    unsure: Pairs
    entity: Ints  # Each row's known entity, or -1.

    @classmethod
    def none(cls, rows: int) -> "Answers":
        nothing = Pairs.join([])
        return cls(yes=nothing, no=nothing, unsure=nothing, entity=np.full(rows, -1, np.int32))

    def __bool__(self) -> bool:
        return bool(len(self.yes) or len(self.no) or np.any(self.entity >= 0))

    def rows(self) -> Bools:
        """Whether each row is bound by an answer."""
        bound = self.entity >= 0
        for pairs in (self.yes, self.no):
            bound[pairs.left] = bound[pairs.right] = True
        return np.asarray(bound)

    def joins(self) -> Pairs:
        """The yeses, and a pair from each row of a known entity to that entity's first."""
        known = np.flatnonzero(self.entity >= 0)
        _, first, of_known = np.unique(self.entity[known], return_index=True, return_inverse=True)
        spokes = Pairs(known[first][of_known], known)
        return Pairs.join([self.yes, spokes[spokes.left != spokes.right]])

    def groups(self) -> Ints:
        """For each row, the first row that the answers put in its cluster."""
        return components(len(self.entity), self.joins())

    def links(self, side: Ints) -> Pairs:
        """The yeses, and every pair of one known entity across the `side` of each row."""
        known = np.flatnonzero(self.entity >= 0)
        across = pairs_within(self.entity[known], known, side, "The known entities")
        return Pairs.join([self.yes, across]).distinct()

    def confirm(self, pairs: Pairs) -> Bools:
        a, b = self.entity[pairs.left], self.entity[pairs.right]
        return np.asarray(self.yes.holds(pairs) | (a == b) & (a >= 0))

    def deny(self, pairs: Pairs) -> Bools:
        a, b = self.entity[pairs.left], self.entity[pairs.right]
        return np.asarray(self.no.holds(pairs) | (a != b) & (a >= 0) & (b >= 0))
