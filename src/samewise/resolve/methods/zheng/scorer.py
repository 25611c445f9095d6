"""Zheng, Fen, Xie, Peng and Fu (2010): four features of two places, judged by bagged trees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from samewise.core.arrays import Floats, Pairs
from samewise.core.errors import InputError
from samewise.records import Field, Listings, Records, place_roles
from samewise.resolve.learn.attribution import both_have, spread
from samewise.resolve.learn.forest import Forest, bag
from samewise.resolve.learn.held_out import HeldOut
from samewise.resolve.learn.labelled import CERTAIN, Labelled, Learned
from samewise.resolve.learn.regression import logit, sigmoid
from samewise.resolve.learn.scorer import Scorer, Split
from samewise.resolve.methods.zheng.features import FEATURES, PlaceFeatures
from samewise.resolve.methods.zheng.terms import Lexicon, learn_lexicon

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

    def batch_log_odds(self, records: Records, pairs: Pairs) -> Floats:
        assert self.features is not None
        votes = self.forest.predict(self.features.compare(pairs.left, pairs.right))
        votes = np.clip(np.where(pairs.left == pairs.right, 1, votes), 1 - _SUREST, _SUREST)
        return np.asarray(logit(votes), np.float32)

    def log_odds(self, records: Records, pairs: Pairs, *, stage: str | None = None) -> Floats:
        assert self.candidates is not None
        log_odds = super().log_odds(records, pairs, stage=stage)
        return np.where(self.candidates.holds(pairs), log_odds, -CERTAIN)

    def split(self, records: Records, pairs: Pairs) -> Split:
        assert self.features is not None
        voted = self.batch_log_odds(records, pairs)
        steps = self.forest.credit(self.features.compare(pairs.left, pairs.right))
        # The steps are in votes. The slope between the first vote and the last makes them log odds.
        last = sigmoid(voted.astype(np.float64))
        first = np.clip(last - steps.sum(axis=0), 0.001, 0.999)
        rise, flat = voted - logit(first), np.abs(last - first) < 1e-4
        steps *= np.where(flat, 1 / (first * (1 - first)), rise / np.where(flat, 1, last - first))
        roles, both = place_roles(records.fields), both_have(records, pairs)
        read = (roles.names, roles.names, roles.addresses + roles.positions, roles.categories)
        parts = np.zeros(both.shape)
        for step, own in zip(steps, read, strict=True):
            parts[own] += spread(step, both[own])
        log_odds = self.log_odds(records, pairs)
        return log_odds, parts, {"not a candidate": log_odds - voted}

    def to_dict(self, fields: Sequence[Field]) -> dict[str, Any]:
        return {"forest": self.forest.to_dict(), "lexicon": self.lexicon.to_dict()}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], fields: Sequence[Field]) -> Self:
        return cls(
            forest=Forest.from_dict(saved["forest"], len(FEATURES)),
            lexicon=Lexicon(*(saved["lexicon"][part] for part in ("records", "joins", "holders"))),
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
        held_out=HeldOut.of(unseen * candidates.holds(pairs), labelled.match),
        threshold=THRESHOLD,
    )
