"""The seam between the user's labels and the learners."""

from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Bools, Floats, Pairs
from samewise.resolve.learn.held_out import HeldOut
from samewise.resolve.learn.scorer import Scorer

CERTAIN = 12.0  # Log odds.
_MANY = 20


@dataclass(frozen=True)
class Labelled:
    """Distinct pairs of records, sorted as `Pairs.distinct` gives them, and the answer for each."""

    pairs: Pairs
    match: Bools
    known: Bools | None = None  # The records whose entities are known, if any are.

    @classmethod
    def none(cls) -> "Labelled":
        return cls(Pairs.join([]), np.empty(0, bool))

    def __len__(self) -> int:
        return len(self.pairs)

    @property
    def one_sided(self) -> bool:
        """Whether all have one answer, and they are too many for that to be chance."""
        return len(self) >= _MANY and bool(self.match.all() or not self.match.any())

    def imposed(self, pairs: Pairs, log_odds: Floats) -> Floats:
        """The `log_odds` of `pairs`, made all but certain for those that have a label."""
        yes, no = (self.pairs[answer].holds(pairs) for answer in (self.match, ~self.match))
        return np.where(yes, CERTAIN, np.where(no, -CERTAIN, log_odds))


@dataclass(frozen=True, kw_only=True)
class Learned:
    scorer: Scorer
    held_out: HeldOut | None = None
    threshold: float | None = None  # Where the labels are enough to choose one.
