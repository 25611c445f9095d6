"""The seam between the user's labels and the learners."""

from dataclasses import dataclass

from samewise.candidates import Pairs
from samewise.matching.scorer import Scorer
from samewise.runtime.kernels import Array


@dataclass(frozen=True)
class Labelled:
    """Distinct pairs of records, sorted as `Pairs.distinct` gives them, and the answer for each."""

    pairs: Pairs
    match: Array  # bool

    def __len__(self) -> int:
        return len(self.pairs)


@dataclass(frozen=True, kw_only=True)
class Learned:
    scorer: Scorer
    # Each labelled pair's probability under a fit that did not see its label.
    held_out: Array | None = None
    threshold: float | None = None  # Where the labels are enough to choose one.
