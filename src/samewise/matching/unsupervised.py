"""Learn to match with no labels: check a first score against the data, then teach a model by it.

The model sees far more features than the checks do. It is refitted a few times on what the
table's structure makes of its own scores: clusters vouch for their weak pairs, and rivals expose
near misses.
"""

import os
from functools import partial

import numpy as np

from samewise.candidates import Pairs
from samewise.clusters.entities import ScoredPairs, find_entities
from samewise.clusters.rivals import compete, find_rivalries
from samewise.fields.records import Records
from samewise.matching.comparison import compare
from samewise.matching.cross_checks import checked_log_odds
from samewise.matching.features import feature_signs, fit_spellings, pair_features
from samewise.matching.regression import fit_logistic, sigmoid
from samewise.matching.sample import draw_sample
from samewise.matching.scorer import Scorer
from samewise.matching.traits import find_traits
from samewise.runtime.kernels import Array

T = lambda k, v: eval(os.environ.get(k, repr(v)))
_ROUNDS = T("ROUNDS", 3)
_ANCHOR = T(
    "ANCHOR", 0.2
)  # The checks' share in each round's score, which keeps the rounds from drifting.
_LEAST_CASES = 2000  # Fewer pairs are weighted up to this, or the ridge would flatten the model.


def learn(records: Records, candidates: Pairs, *, link: bool, people: bool) -> Scorer:
    if not len(candidates):
        return _matching_nothing(records)
    traits = find_traits(records, people=people)
    sample = draw_sample(records, candidates, link=link)
    compared = compare(records, sample.pairs)
    checked = np.clip(checked_log_odds(records, sample, compared, traits), -12, 12)
    spellings = fit_spellings(records, sample.pairs, compared, checked > 2)
    features = pair_features(records, sample.pairs, compared, spellings)

    used = features.any(axis=1)
    used[0] = True
    features = features[used]
    signs = np.array(list(feature_signs(records.fields).values()))[used] * T("SIGNS", 1)
    ridge = np.where(np.arange(len(features)) == 0, 1e-2, T("RIDGE", 1.0))
    weights = np.full(len(checked), max(1.0, _LEAST_CASES / len(checked)))
    pairs, labels, fitted = sample.pairs[: sample.candidates], sigmoid(checked), None
    for remaining in range(_ROUNDS, -1, -1):
        fitted = fit_logistic(
            features, labels, weights=weights, ridge=ridge, signs=signs, start=fitted
        )
        scorer = Scorer(spellings=spellings, weights=np.zeros(len(used)))
        scorer.weights[used] = fitted
        if remaining:
            log_odds = (1 - _ANCHOR) * (fitted.astype(np.float32) @ features) + _ANCHOR * checked
            if link:
                labels = sigmoid(log_odds)
                labels[: len(pairs)] = _competed(pairs, log_odds[: len(pairs)], people)
            else:
                known = ScoredPairs(
                    pairs,
                    sigmoid(log_odds[: len(pairs)]),
                    partial(scorer.probability, records),
                )
                entities = find_entities(len(records), known, T("RT", 0.5))
                same = entities[sample.pairs.left] == entities[sample.pairs.right]
                labels = np.where(sample.pairs.left == sample.pairs.right, sigmoid(checked), same)
                labels[len(pairs) :] = np.maximum(labels, sigmoid(log_odds))[len(pairs) :]
    return scorer


def _competed(pairs: Pairs, log_odds: Array, people: bool) -> Array:
    sizes = [len(np.unique(side)) for side in (pairs.left, pairs.right)]
    return compete(pairs, log_odds, find_rivalries(pairs, log_odds, variants=not people), sizes)


def _matching_nothing(records: Records) -> Scorer:
    weights = np.zeros(len(feature_signs(records.fields)))
    weights[0] = -12
    return Scorer(spellings=(None,) * len(records.fields), weights=weights)
