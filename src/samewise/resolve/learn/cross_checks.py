"""Check the first score against the data, one held-out field at a time.

Among true matches a field agrees at a steady, high rate; among other pairs, hardly ever. So the
rate at which one field agrees among the pairs that the *other* fields favour tells what share of
those pairs are matches, with no labels. Where people at one address seldom share a first name,
the address does not make a match. Each check is an ordinary regression on something observed, so
it cannot drift to another meaning of "match", as EM on all fields at once does.
"""

from functools import partial
from itertools import combinations

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints
from samewise.core.threads import parallel_map
from samewise.kinds.measurements import Level
from samewise.records import which
from samewise.resolve.learn.evidence import Evidence
from samewise.resolve.learn.overrides import SURE, Study, moved, overridden
from samewise.resolve.learn.priors import PRIORS
from samewise.resolve.learn.regression import fit_logistic, sigmoid
from samewise.resolve.learn.sample import Sample, thin

_MAX_CHECKS = 8
_MAX_WITNESSES = 16  # The fields whose weights a check refits.
_MAX_COUPLED = 6  # Those of them whose agreeing together may count for less.
_MIN_CLAIM = -5.0  # Weaker pairs are so many that they would bend the fit away from the rest.
_CASES = 8000
_WORTH_CHECKING = 0.05  # Of what the most telling field gave the favoured pairs.
_MAX_U = 0.2  # A field that agrees more often by chance can check nothing.
_U_DISCOUNT = 0.8  # The measured u includes the matches.
_FAINT = -2.0  # Where the others claim less, matches are too few to count, and the claim stands.
_MAX_RAISE = 4.0  # What a check may add to a claim.
_SOFTNESS = 3.0  # The first score grows by its logarithm beyond about this.
# The m probability: the shares of the favoured pairs that it is read off, and what is presumed.
_SUREST = (0.3, 0.7)
_USUAL_RATE, _USUAL_NAME_RATE, _RATE_PAIRS, _MAX_M = 0.8, 0.93, 5, 0.98
_MIN_NAME_M, _MIN_TITLE_M, _MIN_DEFINING_M, _WELL_FILLED = 0.8, 0.75, 0.85, 0.7
_RIDGES = {"constant": 0.2, "first": 3.0, "surprise": 10.0, "differs": 0.5, "level": 1.0}
_UNLIKELY, _KEPT, _KEPT_IF_DULL = -4.0, 0.3, 0.09  # Only these shares of weaker claims are fitted.
_NEAR_MISS = 0.1  # Likelier pairs count as near misses no more than one of this probability.
_INEXACT_ABOVE_LEVEL, _INEXACT_ABOVE_OWN = 2.0, 1.0  # Nats.
_USUAL_M_PAIRS = 10
# The levels of true matches in a typical field.
_USUAL_M = np.array([0.55, 0.16, 0.08, 0.04, 0.03, 0.007, 0.03, 0.007, 0.02, 0.02, 0.056])


def checked_log_odds(study: Study) -> Floats:
    """Give each sampled pair the log odds of its most sceptical check."""
    fields, profile, evidence = study.records.fields, study.profile, study.evidence
    first = evidence.log_odds()
    favoured = (first > 0) & (np.arange(len(first)) < study.sample.candidates)
    worth = (evidence.surprise * evidence.agrees)[:, favoured].sum(axis=1, dtype=np.float64)
    ranking = np.lexsort((-worth, ~profile.names))  # The names, then the rest by their worth.

    useful = worth > _WORTH_CHECKING * worth.max()
    useful |= profile.names | which(fields, lambda kind: kind.locates)
    useful &= which(fields, lambda kind: not kind.prose) & ~profile.overlapping.all(axis=1)
    useful &= evidence.u_probability < _MAX_U
    held_out = ranking[useful[ranking]][:_MAX_CHECKS].tolist()
    results = parallel_map(partial(_check, study, favoured, ranking), held_out)
    checks = dict(zip(held_out, results, strict=True))

    def lowest(among: Bools) -> Floats:
        own = [check for field, check in checks.items() if among[field]]
        return np.asarray(np.fmin.reduce([np.full(len(first), np.nan), *own]))

    log_odds = np.where(np.isnan(by_names := lowest(profile.names)), first, by_names)
    log_odds = np.where(vague(study, useful), np.fmax(log_odds, lowest(profile.context)), log_odds)
    for field, check in checks.items():
        if not profile.names[field]:
            objects = (evidence.differs[field] | branches(study, field)) & ~moved(study)
            log_odds = np.where(objects, np.fmin(log_odds, check + PRIORS.objection), log_odds)
    return overridden(study, log_odds)


def branches(study: Study, field: int) -> Bools:
    """The pairs that lack the address `field` and differ in a phone or the like, as branches do."""
    profile, differs = study.profile, study.evidence.differs
    if profile.people or not study.records.fields[field].type.locates:
        return study.none
    agree = study.evidence.agrees[profile.context & profile.defining].any(axis=0)
    differ = differs[profile.context & profile.defining].any(axis=0)
    return np.asarray(~study.compared.both[field] & differ & ~agree)


def vague(study: Study, useful: Bools) -> Bools:
    """The pairs that share little but a name. Fuller pairs show what such a name is worth."""
    profile = study.profile
    shared = study.compared.both[profile.context & (profile.defining | useful)].any(axis=0)
    return np.asarray(~shared & profile.names.any())


def _check(study: Study, favoured: Bools, ranking: Ints, field: int) -> Floats:
    """Log odds with the other fields' weights fitted to `field`; NaN where it has no say."""
    evidence, profile = study.evidence, study.profile
    others = ranking[~profile.overlapping[field][ranking]]
    claimed = evidence.log_odds(others)
    present, agrees = evidence.levels[field] != Level.BLANK, evidence.agrees[field]
    m_probability = _m_probability(study, field, claimed, favoured)
    if m_probability is None:
        return np.full(len(claimed), np.nan)
    u_probability = float(evidence.u_probability[field])

    features, ridge = _witnesses(evidence, others[:_MAX_WITNESSES], claimed)
    cases, weights = _cases(study.sample, present, agrees, claimed)
    signs, centre = np.ones(len(features)), np.zeros(len(features))
    signs[0], centre[1] = 0, 1
    coefficients = fit_logistic(
        features[:, cases],
        agrees[cases].astype(np.float64),
        weights=weights,
        ridge=ridge,
        signs=signs,
        centre=centre,
        rates=(_U_DISCOUNT * u_probability, m_probability),
    )
    upheld = np.maximum(coefficients.astype(np.float32) @ features, np.minimum(claimed, _FAINT))
    upheld = np.minimum(upheld, np.maximum(claimed + _MAX_RAISE, SURE))
    log_odds = upheld + _own_weight(study, field, sigmoid(upheld), m_probability, u_probability)
    spoken_for = profile.overlapping[field].sum() > 1
    return np.where(present | ~spoken_for, log_odds, np.nan)


def _m_probability(study: Study, field: int, claimed: Floats, favoured: Bools) -> float | None:
    """How often `field` agrees in matches, or None if too seldom to judge by.

    It is read off the pairs that the other fields favour most, and leans low, since a dirty copy
    tends to be dirty in several fields. A table with no duplicates would give any rate, so the
    kinds of field that define a thing have a floor.
    """
    evidence, profile, kind = study.evidence, study.profile, study.records.fields[field].type
    agrees = evidence.agrees[field]
    present = np.flatnonzero(evidence.levels[field, : study.sample.candidates] != Level.BLANK)
    ranked = agrees[present[np.argsort(-claimed[present], kind="stable")]]
    count = np.count_nonzero(agrees & favoured)
    usual = _USUAL_NAME_RATE if kind.names else _USUAL_RATE
    best = (ranked[: max(1, int(share * count))] for share in _SUREST)
    rate = float(max((top.sum() + _RATE_PAIRS * usual) / (len(top) + _RATE_PAIRS) for top in best))
    floor = 0.0
    if kind.names:
        floor = _MIN_TITLE_M if profile.wordy[field] else _MIN_NAME_M
    elif (profile.defining[field] and kind.exclusive) or (kind.locates and not profile.people):
        floor = _MIN_DEFINING_M if profile.filled[field] > _WELL_FILLED else 0.0
    if max(rate, floor) < PRIORS.least_m:
        return None
    return max(floor, _MAX_M - PRIORS.dirty_together * (1 - rate))


def _witnesses(evidence: Evidence, fields: Ints, claimed: Floats) -> tuple[Floats, Floats]:
    """The features of a check, each of which can only raise the odds, and the ridge of each.

    The first two are a constant and the first score, which is all that a small table can fit.
    """
    damped = np.minimum(claimed, 0) + _SOFTNESS * np.log1p(np.maximum(claimed, 0) / _SOFTNESS)
    levels, agrees, differs = (
        x[fields] for x in (evidence.levels, evidence.agrees, evidence.differs)
    )
    surprise = evidence.surprise[fields]
    couples = combinations(agrees[:_MAX_COUPLED], 2)
    raising = [(np.ones((1, len(claimed))), "constant"), (damped[None], "first")]
    raising += [(surprise * agrees, "surprise"), (surprise * differs, "surprise")]
    lowering = [
        (differs, "differs"),
        (agrees & (levels != Level.EQUAL), "level"),
        (levels == Level.DIFFERENT, "level"),
        (evidence.number_clash[fields], "level"),
        *(((a & b)[None], "differs") for a, b in couples),
    ]
    features = np.vstack([rows for rows, _ in raising + lowering], dtype=np.float32)
    features[sum(len(rows) for rows, _ in raising) :] *= -1
    ridges = [[_RIDGES[name]] * len(rows) for rows, name in raising + lowering]
    return features, np.concatenate(ridges)


def _cases(sample: Sample, present: Bools, agrees: Bools, claimed: Floats) -> tuple[Ints, Floats]:
    """A few thousand pairs that have the field, mostly the likely ones, and their weights."""
    dull = ~agrees & (np.arange(len(agrees)) < sample.candidates)
    interest = np.where(claimed > _UNLIKELY, 1.0, np.where(dull, _KEPT_IF_DULL, _KEPT))
    interest *= present & (claimed > _MIN_CLAIM)
    cases, weights = thin(interest, _CASES)
    return cases, weights * sample.weights[cases] / sample.weights[0]


def _own_weight(
    study: Study, field: int, prior: Floats, m_probability: float, u_probability: float
) -> Floats:
    """The log odds that the held-out field itself adds, given the `prior` from the others."""
    evidence = study.evidence
    levels, agrees, agreeing = (
        evidence.levels[field],
        evidence.agrees[field],
        evidence.agreeing[field],
    )
    matching = prior * np.where(agrees, m_probability, 1 - m_probability)
    matching /= matching + (1 - prior) * np.where(agrees, u_probability, 1)

    def tally(shares: Floats) -> Floats:
        weights = study.sample.weights / study.sample.weights[0]
        return np.asarray(np.bincount(levels, shares * weights, len(Level))[: Level.BLANK])

    matches = tally(matching) + _USUAL_M_PAIRS * _USUAL_M
    matches[agreeing] *= m_probability / matches[agreeing].sum()
    matches[~agreeing] *= (1 - m_probability) / matches[~agreeing].sum()
    # Partial likeness is judged against near misses, which have it far more than random pairs do.
    u_by_level = evidence.u_by_level[field]
    misses = tally((1 - matching) * np.minimum(prior, _NEAR_MISS)) + u_by_level
    misses = np.maximum(
        misses / misses.sum(), u_by_level * (np.arange(Level.BLANK) < Level.DIFFERENT)
    )
    typical = np.append(np.log(matches / np.where(agreeing, u_by_level, misses)), 0)[levels]
    own = np.append(np.log(matches), 0)[levels] + evidence.surprise[field]
    inexact = np.minimum(typical + _INEXACT_ABOVE_LEVEL, own + _INEXACT_ABOVE_OWN)
    inexact = np.where(agrees, inexact, typical)
    return np.asarray(np.where(levels == Level.EQUAL, own, inexact))
