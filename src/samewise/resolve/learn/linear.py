"""A weighted sum of the pair features."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from samewise.core.arrays import Bools, Floats, Pairs
from samewise.core.threads import batches, parallel_map
from samewise.records import Field, Records
from samewise.resolve.cluster.assignment import Rivalry
from samewise.resolve.compare.comparison import BATCH, can_conflict, compare
from samewise.resolve.compare.features import feature_signs, pair_features, word_share
from samewise.resolve.learn.attribution import by_field
from samewise.resolve.learn.conflicts import FIRM
from samewise.resolve.learn.crowds import Crowding
from samewise.resolve.learn.priors import PRIORS
from samewise.resolve.learn.scorer import Scorer, Split
from samewise.similarity.pair_hmm import PairHmm


@dataclass(frozen=True, kw_only=True)
class LinearScorer(Scorer):
    name = "linear"

    spellings: tuple[PairHmm | None, ...]  # A field each.
    weights: Floats  # A feature each.
    crowding: Crowding = field(default_factory=Crowding)
    by_name: bool = False  # Whether the names alone decided, with no field to check them.

    def batch_log_odds(self, records: Records, pairs: Pairs) -> Floats:
        records = self.crowding.counted(records)
        weighed = any(self._conflict_weights(records.fields))
        compared = compare(records, pairs, conflicts=weighed)
        return self.weigh(pair_features(records, pairs, compared, self.spellings))

    def features(self, records: Records, pairs: Pairs) -> Floats:
        records = self.crowding.counted(records)
        return pair_features(records, pairs, compare(records, pairs), self.spellings)

    def weigh(self, features: Floats) -> Floats:
        return np.asarray(self.weights.astype(np.float32) @ features)

    def split(self, records: Records, pairs: Pairs) -> Split:
        return *self.weighed(records, pairs)[1:], {}

    def weighed(self, records: Records, pairs: Pairs) -> tuple[Floats, Floats, Floats]:
        """The features, the log odds and the fields' parts."""
        records = self.crowding.counted(records)
        compared = compare(records, pairs)
        features = pair_features(records, pairs, compared, self.spellings)
        parts = by_field(records, pairs, compared, features, self.weights)
        return features, self.weigh(features), parts

    def rivalry(self, fields: Sequence[Field], *, people: bool) -> Rivalry:
        if self.by_name:  # Any list of names has look-alikes.
            return Rivalry(
                variants=True,
                least_share=PRIORS.repeats_among_names,
                second_partner=PRIORS.second_partner,
            )
        return super().rivalry(fields, people=people)

    def firm_fields(self, fields: Sequence[Field]) -> Bools:
        return self._conflict_weights(fields) < FIRM / 2

    def _conflict_weights(self, fields: Sequence[Field]) -> Floats:
        """Those features are the last."""
        able, weights = can_conflict(fields), np.zeros(len(fields))
        weights[able] = self.weights[len(self.weights) - able.sum() :]
        return weights

    def forgetting(self, tells: Callable[[str], bool]) -> Self:
        crowding = self.crowding.forgetting(tells)
        return self if crowding is self.crowding else replace(self, crowding=crowding)

    def rankings(self, records: Records, pairs: Pairs) -> Floats:
        def score(part: slice) -> Floats:
            features = self.features(records, pairs[part])
            return np.stack([self.weigh(features), word_share(features)])

        parts = batches(len(pairs), BATCH) if len(pairs) else []
        return np.hstack([np.empty((2, 0)), *parallel_map(score, parts)])

    def to_dict(self, fields: Sequence[Field]) -> dict[str, Any]:
        weights = zip(feature_signs(fields), self.weights.tolist(), strict=True)
        return {
            "weights": {name: weight for name, weight in weights if weight},
            "spellings": [hmm and hmm.to_dict() for hmm in self.spellings],
            "crowding": self.crowding.to_dict(),
            "by_name": self.by_name,
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any], fields: Sequence[Field]) -> Self:
        names = feature_signs(fields)
        weights = np.array([saved["weights"].get(name, 0.0) for name in names])
        spellings = tuple(None if s is None else PairHmm.from_dict(s) for s in saved["spellings"])
        crowding = Crowding(**saved["crowding"])
        sizes = {len(spellings), len(crowding.values) or len(fields)}
        if saved["weights"].keys() - names.keys() or sizes != {len(fields)}:
            raise ValueError("the weights do not fit the fields")
        return cls(
            spellings=spellings, weights=weights, crowding=crowding, by_name=saved["by_name"]
        )
