"""Each kind of scorer's log odds, by field."""

from functools import singledispatch

import numpy as np

from samewise.candidates import Pairs
from samewise.explanation.linear import by_field, layout, pair_words
from samewise.explanation.parts import RIVALS, Contributions, spread
from samewise.fields.field import Kind
from samewise.fields.records import Records
from samewise.matching.comparison import BATCH, compare
from samewise.matching.features import pair_features
from samewise.matching.field_measures import field_similarities
from samewise.matching.linear import LinearScorer
from samewise.matching.marlin import LOG_ODDS_AT_MARGIN, MarlinScorer
from samewise.matching.regression import logit, sigmoid
from samewise.matching.scorer import Scorer
from samewise.matching.trees import CARRIED, HOPELESS, TreeScorer, feature_owners
from samewise.matching.zheng import ZhengScorer
from samewise.runtime.kernels import Array
from samewise.runtime.threads import batches, parallel_map
from samewise.similarity.word_weights import Steps, find_steps, weigh_steps

_Split = tuple[Array, Array, dict[str, Array]]  # The log odds, the fields' parts, further parts.


def contributions(scorer: Scorer, records: Records, pairs: Pairs) -> Contributions:
    """Split the log odds that `scorer`, made ready by `given` and `among`, gives `pairs`."""
    if not len(pairs):
        return Contributions(np.empty(0), np.empty((len(records.fields), 0)), {})
    splits = parallel_map(lambda at: _split(scorer, records, pairs[at]), batches(len(pairs), BATCH))
    totals, parts, rests = zip(*splits, strict=True)
    log_odds, fields = np.hstack(totals), np.hstack(parts)
    further = {name: np.hstack([rest[name] for rest in rests]) for name in rests[0]}
    return Contributions(log_odds - fields.sum(axis=0) - sum(further.values()), fields, further)


@singledispatch
def _split(scorer: Scorer, records: Records, pairs: Pairs) -> _Split:
    raise NotImplementedError(f"The scorer {scorer.name!r} cannot be explained.")


@_split.register
def _linear(scorer: LinearScorer, records: Records, pairs: Pairs) -> _Split:
    return *_weighed(scorer, records, pairs)[1:], {}


def _weighed(scorer: LinearScorer, records: Records, pairs: Pairs) -> tuple[Array, Array, Array]:
    """The features, the log odds and the fields' parts."""
    compared = compare(records, pairs)
    features = pair_features(records, pairs, compared, scorer.spellings)
    parts = by_field(records, pairs, compared, features, scorer.weights)
    return features, scorer.weigh(features), parts


@_split.register
def _trees(scorer: TreeScorer, records: Records, pairs: Pairs) -> _Split:
    features, log_odds, parts = _weighed(scorer.linear, records, pairs)
    rivals, open_ = np.zeros(len(pairs)), np.flatnonzero(log_odds > HOPELESS)
    if not len(open_):
        return log_odds, parts, {RIVALS: rivals}
    pairs = pairs[open_]
    cases, start = scorer.cases(records, pairs, features[:, open_], log_odds[open_])
    log_odds[open_] = scorer.correct(cases, start)

    own = CARRIED * (parts[:, open_] + _learned_words(scorer.word_table, records, pairs))
    steps = scorer.forest.credit(cases)
    owner, of_rivals = feature_owners(layout(records).owner, len(records.fields))
    both = _both(records, pairs)
    own += ((owner == np.arange(len(own))[:, None]) @ steps) * both
    # What the trees make of the whole record goes to the fields that lean the same way.
    whole = steps[(owner < 0) & ~of_rivals].sum(axis=0)
    own += spread(whole, np.maximum(own * np.sign(whole), 0) * both)
    parts[:, open_], rivals[open_] = scorer.slope * own, scorer.slope * steps[of_rivals].sum(axis=0)
    return log_odds, parts, {RIVALS: rivals}


def _learned_words(table: tuple[Array, Array], records: Records, pairs: Pairs) -> Array:
    """Give each step's weight to a field that holds its word, and that both records have."""
    count, both = len(pairs), _both(records, pairs)
    steps = find_steps(records, pairs.left, pairs.right)
    each = Steps(np.arange(len(steps.pair)), steps.kind, steps.words)
    weights = weigh_steps(table, each, len(steps.pair)).sum(axis=0)
    cell, word = pair_words(records, pairs)
    keys = cell % count << 32 | word
    wordy = np.array([field.kind is not Kind.LONG_TEXT for field in records.fields])
    order = np.lexsort((cell, ~both.ravel()[cell], ~wordy[cell // count], keys))
    found = order[np.searchsorted(keys[order], steps.pair << 32 | steps.words.max(axis=1))]
    return np.asarray(np.bincount(cell[found], weights, both.size).reshape(both.shape) * both)


@_split.register
def _marlin(scorer: MarlinScorer, records: Records, pairs: Pairs) -> _Split:
    vectors = field_similarities(records, pairs, scorer.measures)
    above_half = (vectors - 0.5)[:, :, :-1] * vectors[:, :, -1:]
    parts = LOG_ODDS_AT_MARGIN * (above_half * scorer.weights[:, :-1]).sum(axis=2).T
    return scorer.weigh(vectors), parts, {}


@_split.register
def _zheng(scorer: ZhengScorer, records: Records, pairs: Pairs) -> _Split:
    assert scorer.features is not None
    voted = scorer.batch_log_odds(records, pairs)
    steps = scorer.forest.credit(scorer.features.compare(pairs.left, pairs.right))
    # The steps are in votes. The slope between the first vote and the last makes them log odds.
    last = sigmoid(voted.astype(np.float64))
    first = np.clip(last - steps.sum(axis=0), 0.001, 0.999)
    rise, flat = voted - logit(first), np.abs(last - first) < 1e-4
    steps *= np.where(flat, 1 / (first * (1 - first)), rise / np.where(flat, 1, last - first))
    kinds = np.array([field.kind for field in records.fields])
    both, parts = _both(records, pairs), np.zeros((len(kinds), len(pairs)))
    read = ([Kind.NAME], [Kind.NAME], [Kind.ADDRESS, Kind.POSITION], [Kind.CATEGORY])
    for step, own in zip(steps, read, strict=True):
        parts += spread(step, both * np.isin(kinds, own)[:, None])
    log_odds = scorer.log_odds(records, pairs)
    return log_odds, parts, {"not a candidate": log_odds - voted}


def _both(records: Records, pairs: Pairs) -> Array:
    return np.asarray((records.codes[pairs.left] >= 0) & (records.codes[pairs.right] >= 0)).T
