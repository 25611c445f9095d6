"""The measures that RapidFuzz computes."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from rapidfuzz import distance
from rapidfuzz.process import cpdist

from samewise.core.arrays import Floats
from samewise.similarity.measure import Measure, TextPairs


@dataclass(frozen=True)
class _Stock(Measure):
    _metric: ClassVar[Any]  # A module of `rapidfuzz.distance`.

    def _compare_unequal(self, pairs: TextPairs) -> Floats:
        left, right = pairs.texts[pairs.left], pairs.texts[pairs.right]
        return cpdist(left, right, scorer=self._metric.normalized_similarity, dtype=np.float64)


class Levenshtein(_Stock):
    """1 less the insertions, deletions and substitutions a character of the longer string.

    >>> Levenshtein().similarity(["salt", "salt"], ["silt", "salt"]).tolist()
    [0.75, 1.0]
    """

    name = "levenshtein"
    _metric: ClassVar[Any] = distance.Levenshtein


class CommonPrefix(_Stock):
    """The share of the longer string with which both start.

    >>> CommonPrefix().similarity(["salt"], ["silt"]).tolist()
    [0.25]
    """

    name = "common_prefix"
    _metric: ClassVar[Any] = distance.Prefix


class CommonSuffix(_Stock):
    """The share of the longer string with which both end.

    >>> CommonSuffix().similarity(["salt"], ["silt"]).tolist()
    [0.5]
    """

    name = "common_suffix"
    _metric: ClassVar[Any] = distance.Postfix
