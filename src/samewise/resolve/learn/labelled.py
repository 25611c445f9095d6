"""The seam between the user's labels and the learners."""

from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Bools, Floats, Pairs
from samewise.resolve.learn.scorer import Scorer

CERTAIN = 12.0  # Log odds.


@dataclass(frozen=True)
class Labelled:
    """Distinct pairs of records, sorted as `Pairs.distinct` gives them, and the answer for each."""

    pairs: Pairs
    match: Bools  # bool

    @classmethod
    def none(cls) -> "Labelled":
        return cls(Pairs.join([]), np.empty(0, bool))

    def __len__(self) -> int:
        return len(self.pairs)

    def imposed(self, pairs: Pairs, log_odds: Floats) -> Floats:
        """The `log_odds` of `pairs`, made all but certain for those that have a label."""
        yes, no = (self.pairs[answer].holds(pairs) for answer in (self.match, ~self.match))
        return np.where(yes, CERTAIN, np.where(no, -CERTAIN, log_odds))


@dataclass(frozen=True, kw_only=True)
class Learned:
    scorer: Scorer
    # Each labelled pair's probability under a fit that did not see its label.
    held_out: Floats | None = None
    threshold: float | None = None  # Where the labels are enough to choose one.
