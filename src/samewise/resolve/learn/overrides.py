"""What the rates cannot show: pairs that are one thing, or two, whatever the cross-checks say.

Each rule gives a flag for every sampled pair.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samewise.core.arrays import Bools, Floats
from samewise.kinds.measurements import Level
from samewise.records import Records, which
from samewise.resolve.compare.comparison import Comparison
from samewise.resolve.compare.features import WHOLE
from samewise.resolve.compare.field_profile import FieldProfile
from samewise.resolve.learn.evidence import Evidence
from samewise.resolve.learn.sample import Sample

SURE = 4.0  # Log odds.
_SHORT_OF_UNIQUE = 1.2  # Nats: identical rows may be about three times as common as a unique one.
_MIN_SPELLING = 0.7  # With the same words, values less alike have them in another order.
_OWN_DETAILS = 2  # Beside the name, such as a middle name and an age.
_PAST_CHANCE = 3.0  # Nats: about one row in twenty has such a namesake.


@dataclass(frozen=True)
class Study:
    """A sample of pairs, with all that is known of them before anything is fitted."""

    records: Records
    sample: Sample
    compared: Comparison
    profile: FieldProfile
    evidence: Evidence

    @cached_property
    def equal(self) -> Bools:
        return np.asarray(self.evidence.levels == Level.EQUAL)

    @property
    def none(self) -> Bools:
        return np.zeros(len(self.sample.pairs), bool)


def overridden(study: Study, log_odds: Floats) -> Floats:
    apart = in_one_building(study) | another_identifier(study)
    same = identical(study) | own_details(study) | new_surname(study) | one_key(study)
    log_odds = np.where(apart, np.minimum(log_odds, -SURE), log_odds)
    return np.where(same, np.maximum(log_odds, SURE), log_odds)


def moved(study: Study) -> Bools:
    """One name with one birth date or e-mail address is one person, wherever they now live."""
    evidence, profile = study.evidence, study.profile
    lasting = evidence.agrees[which(study.records.fields, lambda kind: kind.lasting)].any(axis=0)
    return np.asarray(lasting & profile.people & ~evidence.differs[profile.names].any(axis=0))


def in_one_building(study: Study) -> Bools:
    """Places with unlike names are two, however close, and so is a part of a place."""
    places, evidence, place = study.records.geo.places, study.evidence, study.compared.of_place
    if places is None or study.profile.people:
        return study.none
    reached = evidence.agrees[which(study.records.fields, lambda kind: kind.contact)].any(axis=0)
    unlike = (evidence.levels[places.name_field] == Level.DIFFERENT) | (place["other_word"] > 0)
    return np.asarray(unlike & ~reached | (place["part"] > 0))


def another_identifier(study: Study) -> Bools:
    """With nothing else to go by, a slip cannot be told from another number or mailbox."""
    kind, *others = (field.type for field in study.records.fields)
    alone = not others and kind.identifying and not kind.wordy
    compared = study.compared
    reordered = (compared.found_least[0] >= WHOLE) & (compared.spelling[0] < _MIN_SPELLING)
    other = (compared.found_most[0] < WHOLE) | (reordered & kind.comparator.worded)
    return np.asarray(other & alone)


def identical(study: Study) -> Bools:
    """Identical rows are one thing, unless they say too little to pick it out."""
    records, pairs = study.records, study.sample.pairs
    rare = study.evidence.surprise.sum(axis=0) >= records.max_idf - _SHORT_OF_UNIQUE
    return np.asarray(rare & (records.codes[pairs.left] == records.codes[pairs.right]).all(axis=1))


def own_details(study: Study) -> Bools:
    """A person's own details travel with them: enough of those are one person at any address."""
    evidence, names, equal = study.evidence, study.profile.names, study.equal
    own = names | which(study.records.fields, lambda kind: kind.personal)
    rare = (evidence.surprise * equal)[own].sum(axis=0) >= study.records.max_idf + _PAST_CHANCE
    rare &= equal[own & ~names].sum(axis=0) >= _OWN_DETAILS
    return np.asarray(rare & equal[names].all(axis=0) & ~evidence.differs[own].any(axis=0))


def new_surname(study: Study) -> Bools:
    """One given name, born on one day and reached in one way, is one person under any surname."""
    parts = [
        which(study.records.fields, behaves)
        for behaves in (
            lambda kind: kind.personal and kind.names,
            lambda kind: kind.lasting and kind.dates,
            lambda kind: kind.defining and kind.contact,
        )
    ]
    return np.asarray(np.all([study.equal[own].any(axis=0) for own in parts], axis=0))


def one_key(study: Study) -> Bools:
    """An equal identifier is one thing, unless every name differs."""
    names = study.profile.names
    issued = study.equal[which(study.records.fields, lambda kind: kind.issued)].any(axis=0)
    return np.asarray(issued & (~study.evidence.differs[names].all(axis=0) | ~names.any()))
