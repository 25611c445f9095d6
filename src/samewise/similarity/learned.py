"""Edit distances whose costs are learned from pairs of strings known to match."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np

from samewise.core.arrays import Floats
from samewise.similarity.measure import Measure, TextPairs
from samewise.similarity.pair_hmm import PairHmm
from samewise.similarity.pair_hmm_edits import Edit, cheapest_edits, likeliest_alignment
from samewise.similarity.pair_hmm_memoryless import MemorylessHmm


@dataclass(frozen=True, kw_only=True)
class _Learned(Measure):
    """Similarity is the logistic function of `log_odds` a character, and 1 for equal strings."""

    _model: ClassVar[type[PairHmm]]

    hmm: PairHmm | None = field(default=None, repr=False)

    def log_odds(self, left: Iterable[str], right: Iterable[str]) -> Floats:
        """Return the natural log of how much likelier each pair is as a match than as unrelated."""
        return self._log_odds(TextPairs.of(left, right))

    def cheapest_edits(self, count: int = 10) -> list[Edit]:
        """Return the likeliest substitutions and deletions, cheapest first."""
        return cheapest_edits(self._fitted(), max(count, 0))

    def align(self, left: str, right: str) -> list[Edit]:
        """Return the likeliest way to turn one string into the other, a character a step."""
        return likeliest_alignment(self._fitted(), left, right)

    def learn(self, matches: TextPairs) -> Self:
        return replace(self, hmm=self._model.fit(*matches.packed(), matches.left, matches.right))

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | self._fitted().to_dict()

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        return cls(hmm=cls._model.from_dict(saved))

    def _compare_unequal(self, pairs: TextPairs) -> Floats:
        lengths = pairs.lengths()
        a_character = self._log_odds(pairs) / (lengths[pairs.left] + lengths[pairs.right])
        return np.asarray((1 + np.tanh(a_character / 2)) / 2)

    def _log_odds(self, pairs: TextPairs) -> Floats:
        return self._fitted().log_odds(*pairs.packed(), pairs.left, pairs.right).astype(np.float64)

    def _fitted(self) -> PairHmm:
        if self.hmm is None:
            raise self._unfitted()
        return self.hmm


class LearnedLevenshtein(_Learned):
    """Learns a cost for each substitution, insertion and deletion (Ristad and Yianilos, 1998)."""

    name = "learned_levenshtein"
    _model = MemorylessHmm


class LearnedAffineGaps(_Learned):
    """Also learns the costs of opening and extending a gap (Nahm, Bilenko and Mooney, 2002)."""

    name = "learned_affine_gaps"
    _model = PairHmm
