"""Learn to match with no labels: check a first score against the data, then teach a model by it.

The model sees far more features than the checks do. It is refitted a few times on what the
table's structure makes of its own scores: clusters vouch for their weak pairs, and runners-up
expose near misses.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from samewise.core.arrays import Floats, Ints, Pairs
from samewise.geo.comparison import PRESUMED
from samewise.records import Records
from samewise.resolve.cluster.assignment import Rivalry, assign
from samewise.resolve.cluster.entities import ScoredPairs, find_entities
from samewise.resolve.compare.comparison import can_conflict, compare
from samewise.resolve.compare.features import CONFLICTS, feature_signs, fit_spellings, pair_features
from samewise.resolve.compare.field_profile import profile_fields
from samewise.resolve.learn.conflicts import FIRM, firm_fields
from samewise.resolve.learn.crowds import crowding_of, find_crowds, thinned
from samewise.resolve.learn.evidence import weigh
from samewise.resolve.learn.labelled import CERTAIN, Labelled
from samewise.resolve.learn.linear import LinearScorer
from samewise.resolve.learn.overrides import SURE, Study
from samewise.resolve.learn.priors import PRIORS
from samewise.resolve.learn.readings import choose_reading
from samewise.resolve.learn.regression import fit_logistic, sigmoid
from samewise.resolve.learn.sample import Sample, draw_sample, thin

_ROUNDS = 3
_RIDGE, _PRESUMED_RIDGE, _FREE = 2.5, 10.0, 0.01  # The last is the constant's.
_LIKELY, _SETTLED = 2.0, 10.0  # Log odds.
_MAX_FEATURES = 300
# Fewer pairs, or links, are weighted up to these, or each round's ridge would flatten the model.
_MIN_CASES, _MIN_LINKS, _SPARE_LINKS = 5000, 500, 10
_MAX_CASES = 16_000
# What a firm conflict weighs while the rest is fitted. At its full weight such pairs would teach
# nothing about their near neighbours, and at none they would make the model doubt every vague pair.
_EXPLAINED = -2.0


def learn_unlabelled(
    records: Records, candidates: Pairs, known: Labelled | None, *, link: bool, people: bool
) -> LinearScorer:
    """Whatever answers are `known` replace the learner's own guesses for those pairs."""
    sample = draw_sample(records, candidates, link=link)
    return learn_from(records, sample, known, link=link, people=people)


def learn_from(
    records: Records, sample: Sample, known: Labelled | None, *, link: bool, people: bool
) -> LinearScorer:
    """The `records` may be just those of the `sample`, with the counts of their whole table."""
    named = feature_signs(records.fields)
    if not sample.candidates:
        weights = np.append(-CERTAIN, np.zeros(len(named) - 1))
        return LinearScorer(spellings=(None,) * len(records.fields), weights=weights)
    signs = np.array(list(named.values()))
    presumed = np.array([PRESUMED.get(name, 0.0) * (not people) for name in named])
    scorer = LinearScorer(spellings=(None,) * len(records.fields), weights=np.zeros(len(signs)))
    profile = profile_fields(records, people=people)
    crowds = find_crowds(records, sample, profile)
    crowding = crowding_of(records, sample, crowds)
    records, sample = crowding.counted(records), thinned(sample, crowds)
    compared = compare(records, sample.pairs)
    study = Study(records, sample, compared, profile, weigh(records, sample, compared, profile))
    checked, by_name = choose_reading(study, link=link)
    firm = firm_fields(records, sample.pairs, compared, checked > 0)
    conflicting = np.asarray(compared.conflicts[firm].any(axis=0))
    fixed = np.array([name.endswith(CONFLICTS) for name in named])
    presumed[fixed] = FIRM * firm[can_conflict(records.fields)]
    if by_name is not None:
        presumed = presumed * fixed + by_name
    scorer = replace(scorer, weights=presumed, crowding=crowding, by_name=by_name is not None)
    if scorer.by_name and not known:
        return scorer

    def impose(log_odds: Floats) -> Floats:
        log_odds = np.where(conflicting, np.minimum(log_odds, -SURE), log_odds)
        return (known or Labelled.none()).imposed(sample.pairs, log_odds)

    checked = impose(np.clip(checked, -CERTAIN, CERTAIN))
    spellings = fit_spellings(records, sample.pairs, compared, checked > _LIKELY)
    features = pair_features(records, sample.pairs, compared, spellings)
    used = _telling(features, sigmoid(checked))
    used = used[~fixed[used]]
    features = features[used]

    def refit(labels: Floats, log_odds: Floats) -> LinearScorer:
        margin = np.where(labels > 0.5, log_odds, -log_odds)  # Settled pairs teach little.
        cases, weights = thin(np.exp((SURE - np.clip(margin, SURE, _SETTLED)) / 2), _MAX_CASES)
        scarcity = _MIN_LINKS / (labels.sum() + _SPARE_LINKS)
        fitted = presumed.copy()
        fitted[used] = fit_logistic(
            features[:, cases],
            labels[cases],
            weights=weights * max(1.0, _MIN_CASES / len(labels), link * scarcity),
            ridge=np.where(used == 0, _FREE, np.where(presumed[used], _PRESUMED_RIDGE, _RIDGE)),
            signs=signs[used],
            centre=presumed[used],
            start=scorer.weights[used],
            offset=_EXPLAINED * conflicting[cases],
        )
        return replace(scorer, spellings=spellings, weights=fitted)

    rivalry = scorer.rivalry(records.fields, people=people)
    scorer = refit(sigmoid(checked), checked)
    for _ in range(0 if scorer.by_name else _ROUNDS):
        own = scorer.weights[used].astype(np.float32) @ features
        log_odds = impose((1 - PRIORS.anchor) * own + PRIORS.anchor * checked)
        if link:
            scorer = refit(_after_assignment(sample, log_odds, rivalry), own)
        else:
            scorer = refit(_after_clustering(records, sample, log_odds, scorer), own)
    return scorer


def _telling(features: Floats, labels: Floats) -> Ints:
    """The features that are ever set; in a wide table, those most correlated with the labels."""
    used = np.flatnonzero(features.any(axis=1))
    if len(used) <= _MAX_FEATURES:
        return used
    covariance = features @ (labels - labels.mean()).astype(np.float32)
    strength = np.abs(covariance) / (features.std(axis=1) + 1e-6)
    strength[0] = np.inf  # The constant.
    return np.sort(used[np.argsort(-strength[used], kind="stable")[:_MAX_FEATURES]])


def _after_assignment(sample: Sample, log_odds: Floats, rivalry: Rivalry) -> Floats:
    pairs, labels = sample.pairs[: sample.candidates], sigmoid(log_odds)
    log_odds = log_odds[: len(pairs)]
    multiplicities = rivalry.multiplicities(pairs, log_odds, sample.sizes)
    sizes = [int(np.count_nonzero(np.bincount(side))) for side in (pairs.left, pairs.right)]
    labels[: len(pairs)] = assign(pairs, log_odds, multiplicities, sizes)
    return labels


def _after_clustering(
    records: Records, sample: Sample, log_odds: Floats, scorer: LinearScorer
) -> Floats:
    """1 within a cluster and 0 between two; where clusters say nothing, the pair's own odds."""
    pairs, labels = sample.pairs[: sample.candidates], sigmoid(log_odds)
    scored = ScoredPairs(pairs, labels[: len(pairs)], partial(scorer.probability, records))
    entities = find_entities(len(records), scored, 0.5)
    distinct = np.flatnonzero(pairs.left != pairs.right)
    labels[distinct] = entities[pairs.left[distinct]] == entities[pairs.right[distinct]]
    return labels
