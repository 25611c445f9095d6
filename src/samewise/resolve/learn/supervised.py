"""Improve the model that needed no labels with as much as the labels can support."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samewise.core.arrays import Floats, Ints, Pairs
from samewise.core.threads import parallel_map
from samewise.records import Records
from samewise.resolve.learn.forest import Forest, boost
from samewise.resolve.learn.held_out import MIN_OF_EACH_ANSWER, HeldOut
from samewise.resolve.learn.labelled import Labelled, Learned
from samewise.resolve.learn.linear import LinearScorer
from samewise.resolve.learn.regression import fit_logistic, sigmoid
from samewise.resolve.learn.runner_up import RunnersUp
from samewise.resolve.learn.steering import assignment_effect, cluster_effect, steer
from samewise.resolve.learn.threshold import choose_threshold
from samewise.resolve.learn.trees import TreeScorer, tree_features
from samewise.resolve.learn.word_weights import WordWeights, find_steps, weigh_steps

_FOLDS = 5
_MIN_FOR_TREES = 150  # Labels of the rarer answer.


def improve(
    prior: LinearScorer,
    records: Records,
    candidates: Pairs,
    labelled: Labelled,
    *,
    link: bool,
    people: bool,
) -> Learned:
    pairs, match = labelled.pairs, labelled.match
    features = prior.features(records, pairs)
    rarer = min(match.sum(), (~match).sum())
    offset: Floats = np.zeros(len(match))
    if link and rarer < _MIN_FOR_TREES:  # Trees see the runners-up for themselves.
        scored = candidates, prior.log_odds(records, candidates)
        rivalry = prior.rivalry(records.fields, people=people)
        offset = assignment_effect(records, *scored, pairs, prior.weigh(features), rivalry)
    elif rarer < _MIN_FOR_TREES:
        offset = cluster_effect(prior, records, candidates, pairs)
    linear = replace(prior, weights=steer(prior.weights, features, match, offset))
    if rarer < MIN_OF_EACH_ANSWER:
        return Learned(scorer=linear)

    fold = np.empty(len(match), int)
    fold[np.lexsort((np.random.default_rng(0).random(len(match)), match))] = (
        np.arange(len(match)) % _FOLDS
    )
    trained = [fold != number for number in range(_FOLDS)]
    by_fold = parallel_map(
        lambda t: steer(prior.weights, features[:, t], match[t], offset[t]) @ features, trained
    )
    if rarer < _MIN_FOR_TREES:
        unseen = sigmoid(np.choose(fold, by_fold) + offset)
        return Learned(scorer=linear, held_out=HeldOut.of(unseen, match))
    runners_up = RunnersUp.of(len(records), candidates, linear.rankings(records, candidates))
    scorer, log_odds = _grow(records, labelled, features, by_fold, fold, linear, runners_up, link)
    unseen = sigmoid(log_odds)
    held_out = HeldOut.of(unseen, match)
    return Learned(scorer=scorer, held_out=held_out, threshold=choose_threshold(unseen))


def _grow(
    records: Records,
    labelled: Labelled,
    features: Floats,
    by_fold: Sequence[Floats],
    fold: Ints,
    linear: LinearScorer,
    runners_up: RunnersUp,
    link: bool,
) -> tuple[TreeScorer, Floats]:
    """Average the trees of each fold, and give the log odds of each pair under the others' trees.

    The trees see linear odds and word weights that were fitted without the pair in question, as
    those of a new pair will be.
    """
    pairs, match, folds = labelled.pairs, labelled.match, range(_FOLDS)
    steps = find_steps(records, pairs.left, pairs.right)
    word_fits = [WordWeights.fit(records, steps, match, by_fold[k], fold != k) for k in folds]
    words = np.choose(fold, [weigh_steps(w.table(records), steps, len(match)) for w in word_fits])
    odds = np.choose(fold, by_fold)
    cases, start = tree_features(records, pairs, features, odds, words, runners_up, link=link)

    def grow(k: int) -> Forest:
        return boost(cases[fold != k], match[fold != k], start[fold != k], seed=k)

    forests = parallel_map(grow, folds)
    held_out = start + np.choose(fold, [forest.predict(cases) for forest in forests])
    shift, slope = fit_logistic(
        np.vstack([np.ones(len(match)), held_out], dtype=np.float32),
        match.astype(np.float64),
        weights=np.ones(len(match)),
        ridge=np.array([5.0, 50.0]),
        signs=np.array([0, 1]),
        centre=np.array([0.0, 1.0]),
    )
    scorer = TreeScorer(
        linear=linear,
        words=WordWeights.fit(records, steps, match, linear.weigh(features), fold >= 0),
        forest=Forest.join(forests, 1 / _FOLDS),
        link=link,
        slope=float(slope),
        shift=float(shift),
    )
    return scorer, slope * held_out + shift
