"""A weighted sum of the pair features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from samewise.candidates import Pairs
from samewise.fields.field import Field
from samewise.fields.records import Records
from samewise.matching.comparison import compare
from samewise.matching.features import feature_signs, pair_features
from samewise.matching.scorer import Scorer
from samewise.runtime.kernels import Array
from samewise.similarity.pair_hmm import PairHmm


@dataclass(frozen=True, kw_only=True)
class LinearScorer(Scorer):
    name = "linear"

    spellings: tuple[PairHmm | None, ...]  # A field each.
    weights: Array  # A feature each.

    def batch_log_odds(self, records: Records, pairs: Pairs) -> Array:
        return self.weigh(self.features(records, pairs))

    def features(self, records: Records, pairs: Pairs) -> Array:
        return pair_features(records, pairs, compare(records, pairs), self.spellings)

    def weigh(self, features: Array) -> Array:
        return np.asarray(self.weights.astype(np.float32) @ features)

    def to_dict(self, fields: Sequence[Field]) -> dict[str, Any]:
        weights = zip(feature_signs(fields), self.weights.tolist(), strict=True)
        return {
            "weights": {name: weight for name, weight in weights if weight},
            "spellings": [hmm and hmm.to_dict() for hmm in self.spellings],
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any], fields: Sequence[Field]) -> Self:
        names = feature_signs(fields)
        weights = np.array([float(saved["weights"].get(name, 0)) for name in names])
        spellings = tuple(None if s is None else PairHmm.from_dict(s) for s in saved["spellings"])
        known = saved["weights"].keys() <= names.keys()
        if not (known and len(spellings) == len(fields) and np.all(np.abs(weights) < 1e6)):
            raise ValueError("the weights do not fit the fields")
        return cls(spellings=spellings, weights=weights)
