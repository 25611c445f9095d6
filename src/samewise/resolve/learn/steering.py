"""Move a linear model as far as some labels demand, allowing for what later stages explain."""

import numpy as np

from samewise.core.arrays import Bools, Floats, Pairs, offsets_of, runs_of
from samewise.records import Records
from samewise.resolve.cluster.assignment import Rivalry, assign
from samewise.resolve.learn.regression import fit_logistic, logit, sigmoid
from samewise.resolve.learn.scorer import Scorer

RIDGE = 0.5
_CAUTION = 110  # Labels at which the ridge is doubled; the fewer there are, the stiffer it is.
_MAX_LOG_ODDS = 8.0  # An asked pair is taken as no surer than this, either way.
_MATES = 10  # The likely matches of a record that stand for its cluster.


def steer(weights: Floats, features: Floats, match: Bools, offset: Floats | float = 0) -> Floats:
    """Move `weights` only as far as the labels demand, so that a few can do little harm.

    `offset` is what later stages will add to each pair's log odds, which needs no explaining.
    """
    return fit_logistic(
        features,
        match.astype(np.float64),
        weights=np.ones(len(match)),
        ridge=np.full(len(weights), RIDGE * (1 + (_CAUTION / max(len(match), 1)) ** 2)),
        signs=np.zeros(len(weights)),
        centre=weights,
        offset=offset,
    )


def assignment_effect(
    records: Records, pairs: Pairs, log_odds: Floats, asked: Pairs, own: Floats, rivalry: Rivalry
) -> Floats:
    """What competing with a link's scored `pairs` adds to the `own` log odds of `asked` pairs."""
    multiplicities = rivalry.multiplicities(pairs, log_odds, records.sizes)
    others, own = ~asked.holds(pairs), own.clip(-_MAX_LOG_ODDS, _MAX_LOG_ODDS)
    every = Pairs.join([asked, pairs[others]])
    chance = assign(every, np.append(own, log_odds[others]), multiplicities, records.sizes)
    return np.asarray(logit(chance[: len(asked)].clip(1e-9, 1 - 1e-9)) - own)


def cluster_effect(scorer: Scorer, records: Records, candidates: Pairs, asked: Pairs) -> Floats:
    """What clustering adds to the log odds of each `asked` pair.

    It goes by the mean probability between each of the two and the likely matches of the other.
    """
    ends, others = np.append(asked.left, asked.right), np.append(asked.right, asked.left)
    near = candidates[np.isin(candidates.left, ends) | np.isin(candidates.right, ends)]
    near = near[(near.left != near.right) & (scorer.log_odds(records, near) > 0)]
    owners, mates = np.append(near.left, near.right), np.append(near.right, near.left)
    counts = np.bincount(owners, minlength=len(records))
    end, step = runs_of(np.minimum(counts[ends], _MATES))
    mate = mates[np.argsort(owners, kind="stable")[offsets_of(counts)[ends[end]] + step]]
    third = mate != others[end]
    pairs = Pairs.join([asked, Pairs(mate[third], others[end[third]])])
    of_asked = np.append(np.arange(len(asked)), end[third] % len(asked))
    log_odds = scorer.log_odds(records, pairs).clip(-_MAX_LOG_ODDS, _MAX_LOG_ODDS)
    mean = np.bincount(of_asked, sigmoid(log_odds)) / np.bincount(of_asked)
    return np.asarray(logit(mean) - log_odds[: len(asked)])
