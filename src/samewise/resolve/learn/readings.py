"""Choose what "match" means in a table: what its fields bear out, or what its names alone say."""

from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Floats
from samewise.resolve.compare.features import pair_features
from samewise.resolve.learn.by_name import name_weights, survey
from samewise.resolve.learn.cross_checks import checked_log_odds
from samewise.resolve.learn.crowds import names_repeat
from samewise.resolve.learn.overrides import Study
from samewise.resolve.learn.priors import PRIORS

LISTING_WORDS = 8
_NUMBERED = 0.5  # The share of listings that hold a digit.
_TELLING = 1.0  # Nats that the other fields give a match, from which they can check its name.
_RELEVANT = 0.5


class Reading(NamedTuple):
    log_odds: Floats  # Of the sampled pairs.
    by_name: Floats | None = None  # The model, if the names alone decide.


def choose_reading(study: Study, *, link: bool) -> Reading:
    records, sample, profile, evidence = study.records, study.sample, study.profile, study.evidence
    at, context = profile.name, profile.context
    if at is None:
        return Reading(checked_log_odds(study))
    listings = not link and are_listings(study, at)
    alone = listings or unchecked(study) or (not link and names_repeat(records, profile))
    if not alone and (link or not loosely_checked(study)):
        return Reading(checked_log_odds(study))

    features = pair_features(records, sample.pairs, study.compared, (None,) * len(records.fields))
    denied = evidence.differs[context & (evidence.relevance > _RELEVANT)].any(axis=0)
    prior = PRIORS.link if link else PRIORS.listing if listings else PRIORS.dedupe
    figures = survey(records, sample, features, at, np.asarray(~denied | alone))
    weights = name_weights(records.fields, at, prior, figures)
    by_name = weights.astype(np.float32) @ features
    if alone:
        return Reading(by_name, weights)
    around = evidence.log_odds(np.flatnonzero(context)) - evidence.base
    most, checked = by_name + PRIORS.context * around + PRIORS.beyond_name, checked_log_odds(study)
    return Reading(np.where(study.compared.both[at], np.minimum(checked, most), checked))


def unchecked(study: Study) -> bool:
    """Whether the other fields say too little to check the names."""
    evidence, profile = study.evidence, study.profile
    telling = -np.log(evidence.u_probability) * profile.filled * evidence.relevance
    telling *= study.compared.both.any(axis=1)  # A field that one table lacks checks nothing.
    return bool(telling[profile.context].sum() < _TELLING)


def loosely_checked(study: Study) -> bool:
    """Whether the other fields only describe a thing. Look-alikes then agree in them too."""
    return not study.profile.defining[study.profile.context].any()


def are_listings(study: Study, at: int) -> bool:
    """Whether field `at` holds sellers' long titles, beside which each shop's columns mislead."""
    profile = study.profile
    long = profile.words[at] >= LISTING_WORDS and profile.numbered[at] > _NUMBERED
    return bool(long and study.records.fields[at].type.advertises and loosely_checked(study))
