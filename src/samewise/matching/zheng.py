"""Zheng, Fen, Xie, Peng and Fu (2010): four features of two places, judged by bagged trees."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import numpy as np

from samewise.candidates import Pairs
from samewise.fields.field import Field
from samewise.fields.records import Records
from samewise.matching.forest import Forest, bag
from samewise.matching.labelled import CERTAIN, Labelled, Learned
from samewise.matching.regression import logit
from samewise.matching.scorer import Scorer
from samewise.places.features import FEATURES, PlaceFeatures
from samewise.places.listings import Listings
from samewise.places.terms import Lexicon, learn_lexicon
from samewise.runtime.errors import InputError
from samewise.runtime.kernels import Array

THRESHOLD = 0.5
_SUREST = 0.999


@dataclass(frozen=True, kw_only=True)
class ZhengScorer(Scorer):
    """The probability is the trees' mean vote, and next to none for a pair that is no candidate."""

    name = "zheng"

    forest: Forest
    lexicon: Lexicon
    features: PlaceFeatures | None = None
    candidates: Pairs | None = None

    def given(self, records: Records, listings: Listings) -> Self:
        return replace(self, features=PlaceFeatures.of(records, listings, self.lexicon))

    def among(self, records: Records, candidates: Pairs) -> Self:
        return replace(self, candidates=candidates)

    def batch_log_odds(self, records: Records, pairs: Pairs) -> Array:
        assert self.features is not None
        votes = self.forest.predict(self.features.compare(pairs.left, pairs.right))
        votes = np.clip(np.where(pairs.left == pairs.right, 1, votes), 1 - _SUREST, _SUREST)
        return np.asarray(logit(votes), np.float32)

    def log_odds(self, records: Records, pairs: Pairs, *, stage: str | None = None) -> Array:
        assert self.candidates is not None
        log_odds = super().log_odds(records, pairs, stage=stage)
        return np.where(self.candidates.holds(pairs), log_odds, -CERTAIN)

    def to_dict(self, fields: Sequence[Field]) -> dict[str, Any]:
        return {"forest": self.forest.to_dict(), "lexicon": asdict(self.lexicon)}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], fields: Sequence[Field]) -> Self:
        return cls(
            forest=Forest.from_dict(saved["forest"], len(FEATURES)),
            lexicon=Lexicon.from_dict(saved["lexicon"]),
        )


def learn_zheng(
    records: Records, candidates: Pairs, labelled: Labelled, listings: Listings
) -> Learned:
    if labelled.match.all() or not labelled.match.any():
        raise InputError(
            "The method 'zheng' learns from pairs labelled yes and pairs labelled no, and needs "
            "some of each. Label more pairs, or use the default method."
        )
    lexicon, pairs = learn_lexicon(records), labelled.pairs
    features = PlaceFeatures.of(records, listings, lexicon)
    forest, unseen = bag(features.compare(pairs.left, pairs.right), labelled.match)
    return Learned(
        scorer=ZhengScorer(forest=forest, lexicon=lexicon),
        held_out=unseen * candidates.holds(pairs),
        threshold=THRESHOLD,
    )
