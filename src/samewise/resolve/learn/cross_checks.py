"""Check the first score against the data, one held-out field at a time.

Among true matches a field agrees at a steady, high rate; among other pairs, hardly ever. So the
rate at which one field agrees among the pairs that the *other* fields favour tells what share of
those pairs are matches, with no labels. Where people at one address seldom share a first name,
the address does not make a match. Each check is an ordinary regression on something observed, so
it cannot drift to another meaning of "match", as EM on all fields at once does.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints
from samewise.core.threads import parallel_map
from samewise.kinds.measurements import Level
from samewise.records import Records, which
from samewise.resolve.compare.comparison import Comparison
from samewise.resolve.compare.field_profile import FieldProfile
from samewise.resolve.learn.evidence import Evidence, name_alone, weigh
from samewise.resolve.learn.regression import fit_logistic, sigmoid
from samewise.resolve.learn.sample import Sample, thin

_MAX_CHECKS = 8
_MAX_WITNESSES = 16  # The fields whose weights a check refits.
_MAX_COUPLED = 6  # Those of them whose agreeing together may count for less.
_MIN_CLAIM = -5.0  # Weaker pairs are so many that they would bend the fit away from the rest.
_CASES = 8000
SURE = 4.0
_WHOLE = 0.99
_WAYS_WITH_SLIPS, _MIN_SPELLING = 4, 0.7
_OWN_DETAILS = 2  # Beside the name, such as a middle name and an age.
_PAST_CHANCE = 3.0  # Nats: about one row in twenty has such a namesake.
# The levels of true matches in a typical field.
_USUAL_M = np.array([0.55, 0.16, 0.08, 0.04, 0.03, 0.007, 0.03, 0.007, 0.02, 0.02, 0.056])


@dataclass(frozen=True)
class _Study:
    records: Records
    sample: Sample
    profile: FieldProfile
    evidence: Evidence
    favoured: Bools  # The candidates that the first score takes for matches.
    ranking: Ints  # Field numbers: the names, then the rest by what they gave those pairs.


def checked_log_odds(
    records: Records, sample: Sample, compared: Comparison, profile: FieldProfile
) -> Floats:
    """Give each sampled pair the log odds of its most sceptical check."""
    evidence = weigh(records, sample, compared, profile)
    first = evidence.log_odds()
    favoured = (first > 0) & (np.arange(len(first)) < sample.candidates)
    worth = (evidence.surprise * evidence.agrees)[:, favoured].sum(axis=1, dtype=np.float64)
    ranking = np.lexsort((-worth, ~profile.names))
    study = _Study(records, sample, profile, evidence, favoured, ranking)

    fields = records.fields
    u_probability = evidence.u_probability
    useful = (worth > 0.05 * worth.max()) | profile.names | which(fields, lambda kind: kind.locates)
    useful &= (
        (u_probability < 0.2)
        & which(fields, lambda kind: not kind.prose)
        & ~profile.overlapping.all(axis=1)
    )
    held_out = ranking[useful[ranking]][:_MAX_CHECKS].tolist()
    checks = dict(zip(held_out, parallel_map(lambda f: _check(study, f), held_out), strict=True))

    by_names = [check for field, check in checks.items() if profile.names[field]]
    context = ~profile.overlapping[profile.names].any(axis=0)
    if profile.names.any() and -np.log(u_probability[context]) @ profile.filled[context] < 1:
        alone = profile.overlapping[np.ix_(profile.names, profile.names)].all()
        by_names = [name_alone(records, compared, profile)] if alone else by_names
    log_odds = np.fmin.reduce([np.full(len(first), np.nan), *by_names])
    log_odds = np.where(np.isnan(log_odds), first, log_odds)

    # One name with one birth date or e-mail address is one person, wherever they now live.
    moved = evidence.agrees[which(fields, lambda kind: kind.lasting)].any(axis=0) & profile.people
    moved &= ~evidence.differs[profile.names].any(axis=0)
    for field, check in checks.items():
        if not profile.names[field]:
            objects = evidence.differs[field] & ~moved
            if fields[field].type.spatial:  # At one house, a position is more likely wrong.
                objects &= ~_same_house(study)
            log_odds = np.where(objects, np.fmin(log_odds, check + 1), log_odds)

    if records.geo.places and not profile.people:  # Many places share one building.
        reached = evidence.agrees[which(fields, lambda kind: kind.contact)].any(axis=0)
        unlike = evidence.levels[records.geo.places.name_field] == Level.DIFFERENT
        place = compared.of_place
        unlike = (unlike | (place["other_word"] > 0)) & ~reached
        log_odds = np.where(unlike | (place["part"] > 0), np.minimum(log_odds, -SURE), log_odds)
    if len(fields) == 1 and fields[0].type.identifying and not fields[0].type.wordy:
        # With nothing else to go by, a slip cannot be told from another number or mailbox.
        log_odds = np.where(compared.found_most[0] >= _WHOLE, log_odds, -SURE)
    return np.where(_plainly_same(study, compared.spelling), np.maximum(log_odds, SURE), log_odds)


def _same_house(study: _Study) -> Bools:
    places, pairs, evidence = study.records.geo.places, study.sample.pairs, study.evidence
    if places is None:
        return np.zeros(len(pairs), bool)
    addresses = [field.type.postal for field in study.records.fields]
    same = places.house[pairs.left] == places.house[pairs.right]
    return np.asarray(same & evidence.agrees[addresses].any(axis=0))


def _plainly_same(study: _Study, spelling: Floats) -> Bools:
    """The pairs that are one thing whatever the rates say."""
    records, sample, profile, evidence = study.records, study.sample, study.profile, study.evidence
    identical = (records.codes[sample.pairs.left] == records.codes[sample.pairs.right]).all(axis=1)
    identical &= evidence.surprise.sum(axis=0) >= records.max_idf - 1.2
    # However common, one name and two ways to reach it, with nothing against, are one thing.
    equal = evidence.levels == Level.EQUAL
    ways = which(records.fields, lambda kind: kind.defining and kind.shared_by != "many")
    reachable = equal[ways].sum(axis=0) >= 2
    decisive = profile.defining & which(records.fields, lambda kind: not kind.spatial)
    decisive |= which(records.fields, lambda kind: kind.exclusive and kind.shared_by == "one")
    against = (evidence.levels != Level.BLANK) & ~equal & decisive[:, None]
    plain = (
        reachable & equal[profile.names].all(axis=0) & ~against.any(axis=0) & profile.names.any()
    )
    # Or all of those and more, each but for a slip.
    near = equal | (spelling >= _MIN_SPELLING)
    slipped = (
        near[ways | (profile.defining & ~profile.names)].sum(axis=0) >= _WAYS_WITH_SLIPS
    ) & profile.names.any()
    plain |= slipped & near[profile.names].all(axis=0) & ~(against & ~near).any(axis=0)
    # A person's own details travel with them: enough of those are one person at any address.
    own = profile.names | which(records.fields, lambda kind: kind.personal)
    rare = (evidence.surprise * equal)[own].sum(axis=0) >= records.max_idf + _PAST_CHANCE
    rare &= equal[own & ~profile.names].sum(axis=0) >= _OWN_DETAILS
    plain |= rare & equal[profile.names].all(axis=0) & ~evidence.differs[own].any(axis=0)
    issued = equal[which(records.fields, lambda kind: kind.issued)].any(axis=0)
    issued &= ~evidence.differs[profile.names].all(axis=0) | ~profile.names.any()
    return np.asarray(identical | plain | issued)


def _check(study: _Study, field: int) -> Floats:
    """Log odds with the other fields' weights fitted to `field`; NaN where it has no say."""
    evidence, profile = study.evidence, study.profile
    others = study.ranking[~profile.overlapping[field][study.ranking]]
    claimed = evidence.log_odds(others)
    present, agrees = evidence.levels[field] != Level.BLANK, evidence.agrees[field]
    m_probability = _m_probability(study, field, claimed)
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
        rates=(0.8 * u_probability, m_probability),
    )
    # Where the others claim little, matches are too few to count, and the claim stands.
    upheld = np.maximum(coefficients.astype(np.float32) @ features, np.minimum(claimed, -2))
    upheld = np.minimum(upheld, np.maximum(claimed + 4, SURE))
    log_odds = upheld + _own_weight(study, field, sigmoid(upheld), m_probability, u_probability)
    spoken_for = profile.overlapping[field].sum() > 1
    return np.where(present | ~spoken_for, log_odds, np.nan)


def _m_probability(study: _Study, field: int, claimed: Floats) -> float | None:
    """How often `field` agrees in matches, or None if too seldom to judge by.

    It is read off the pairs that the other fields favour most, and leans low, since a dirty copy
    tends to be dirty in several fields. A table with no duplicates would give any rate, so the
    kinds of field that define a thing have a floor.
    """
    evidence, profile, kind = study.evidence, study.profile, study.records.fields[field].type
    agrees = evidence.agrees[field]
    present = np.flatnonzero(evidence.levels[field, : study.sample.candidates] != Level.BLANK)
    ranked = agrees[present[np.argsort(-claimed[present], kind="stable")]]
    favoured, usual = np.count_nonzero(agrees & study.favoured), 0.93 if kind.names else 0.8
    best = (ranked[: max(1, int(share * favoured))] for share in (0.3, 0.7))
    rate = max((top.sum() + 5 * usual) / (len(top) + 5) for top in best)
    floor = 0.0
    if kind.names:
        floor = 0.75 if profile.wordy[field] else 0.8
    elif (profile.defining[field] and kind.exclusive) or (kind.locates and not profile.people):
        floor = 0.85 if profile.filled[field] > 0.7 else 0.0
    return None if max(rate, floor) < 0.45 else max(floor, 0.98 - 1.3 * (1 - float(rate)))


def _witnesses(evidence: Evidence, fields: Ints, claimed: Floats) -> tuple[Floats, Floats]:
    """The features of a check, each of which can only raise the odds, and the ridge of each.

    The first two are a constant and the first score, which is all that a small table can fit.
    """
    damped = np.minimum(claimed, 0) + 3 * np.log1p(np.maximum(claimed, 0) / 3)
    levels, agrees, differs = (
        x[fields] for x in (evidence.levels, evidence.agrees, evidence.differs)
    )
    surprise = evidence.surprise[fields]
    couples = combinations(agrees[:_MAX_COUPLED], 2)
    raising = [(np.ones((1, len(claimed))), 0.2), (damped[None], 3.0)]
    raising += [(surprise * agrees, 10.0), (surprise * differs, 10.0)]
    lowering = [
        (differs, 0.5),
        (agrees & (levels != Level.EQUAL), 1.0),
        (levels == Level.DIFFERENT, 1.0),
        (evidence.number_clash[fields], 1.0),
        *(((a & b)[None], 0.5) for a, b in couples),
    ]
    features = np.vstack([rows for rows, _ in raising + lowering], dtype=np.float32)
    features[sum(len(rows) for rows, _ in raising) :] *= -1
    return features, np.concatenate([[ridge] * len(rows) for rows, ridge in raising + lowering])


def _cases(sample: Sample, present: Bools, agrees: Bools, claimed: Floats) -> tuple[Ints, Floats]:
    """A few thousand pairs that have the field, mostly the likely ones, and their weights."""
    dull = ~agrees & (np.arange(len(agrees)) < sample.candidates)
    interest = (
        np.where(claimed > -4, 1.0, np.where(dull, 0.09, 0.3)) * present * (claimed > _MIN_CLAIM)
    )
    cases, weights = thin(interest, _CASES)
    return cases, weights * sample.weights[cases] / sample.weights[0]


def _own_weight(
    study: _Study, field: int, prior: Floats, m_probability: float, u_probability: float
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

    matches = tally(matching) + 10 * _USUAL_M
    matches[agreeing] *= m_probability / matches[agreeing].sum()
    matches[~agreeing] *= (1 - m_probability) / matches[~agreeing].sum()
    # Partial likeness is judged against near misses, which have it far more than random pairs do.
    u_by_level = evidence.u_by_level[field]
    misses = tally((1 - matching) * np.minimum(prior, 0.1)) + u_by_level
    misses = np.maximum(
        misses / misses.sum(), u_by_level * (np.arange(Level.BLANK) < Level.DIFFERENT)
    )
    typical = np.append(np.log(matches / np.where(agreeing, u_by_level, misses)), 0)[levels]
    own = np.append(np.log(matches), 0)[levels] + evidence.surprise[field]
    inexact = np.where(agrees, np.minimum(typical + 2, own + 1), typical)
    return np.asarray(np.where(levels == Level.EQUAL, own, inexact))
