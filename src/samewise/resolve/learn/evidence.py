"""A first score for each pair, from how surprising its agreements would be by chance."""

from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints
from samewise.geo.spatial_neighbours import NEIGHBOURS, RANKS
from samewise.kinds.measurements import Level
from samewise.records import Records, which
from samewise.resolve.compare.comparison import Comparison, grade
from samewise.resolve.compare.field_profile import FieldProfile
from samewise.resolve.learn.priors import PRIORS
from samewise.resolve.learn.sample import Sample

# The levels of unrelated values in a typical field, worth `_PRIOR_PAIRS` pairs of the table's own.
_USUAL_U = np.array([0.001, 0.001, 0.002, 0.003, 0.003, 0.01, 0.01, 0.03, 0.03, 0.06, 0.85])
_PRIOR_PAIRS = 200
_PRIOR_VALUES = 30
_PRIOR_RIVALS = 25  # Pairs added for each record, so that a tiny table expects few to match.
_ABOVE_TYPICAL = 1.0  # Nats by which shared words may outdo the usual agreement of their level,
_OF_SHARED, _ABOVE_UNIQUE = 0.7, 2.0  # unless this share of their IDF is more, up to this limit.
_MISPLACED = 0.7  # The share of a value's words that must be found in other columns.
_LIKELIEST, _NEARLY = 0.995, 0.7  # A quantile of the support, and the share of it that will do.
_RELEVANT = 0.3  # How far from chance toward always a field must agree to count in full,
_SHOWN = 0.15  # and to count at all.
_GOOD_TURING = 0.9  # The most that is taken off the count of a value's other holders.


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """Arrays of shape (fields, pairs), unless noted."""

    levels: Ints
    u_by_level: Floats  # (fields, levels): how often each level occurs among all the table's pairs.
    agreeing: Bools  # (fields, levels): the levels that count as agreement.
    u_probability: Floats  # (fields,): how often one of those occurs.
    agrees: Bools
    differs: Bools  # A blank neither agrees nor differs.
    number_clash: Bools
    surprise: Floats  # Minus the log of the chance of being this alike.
    weight: Floats  # The field's share of the log odds.
    relevance: Floats  # (fields,): how far each describes the thing rather than the row.
    base: float  # The log odds of a pair of which nothing is known.

    def log_odds(self, fields: Ints | slice = slice(None)) -> Floats:
        """The first score, from the given fields alone."""
        weight = self.weight[fields]
        support = np.sort(np.maximum(weight.T, 0, order="C"), axis=1)
        decay = (PRIORS.decay ** np.arange(len(weight))[::-1]).astype(np.float32)
        return np.asarray(self.base + support @ decay + np.minimum(weight, 0).sum(axis=0))


def weigh(
    records: Records, sample: Sample, compared: Comparison, profile: FieldProfile
) -> Evidence:
    levels = grade(records, compared)
    if records.geo.neighbours:
        _at_their_scale(levels, records, sample, compared)
    counts = np.array([np.bincount(row, sample.weights, len(Level)) for row in levels])
    u_by_level = counts[:, : Level.BLANK] + _PRIOR_PAIRS * _USUAL_U
    u_by_level /= u_by_level.sum(axis=1, keepdims=True)

    fields = records.fields
    loose = profile.wordy | which(fields, lambda kind: kind.order == "number")
    last_agreeing = np.where(loose, Level.MOSTLY, Level.PART)[:, None]
    agrees, agreeing = levels <= last_agreeing, np.arange(Level.BLANK) <= last_agreeing
    differs = compared.both & ~agrees
    worded = which(fields, lambda kind: kind.comparator.worded)[:, None]

    as_alike = np.pad(-np.log(u_by_level.cumsum(axis=1)), ((0, 0), (0, 1))).astype(np.float32)
    typical = np.take_along_axis(as_alike, levels, axis=1)
    # An agreement on a common value is less surprising than the field's typical agreement.
    own = np.where(worded, np.minimum(compared.shared, typical + _ABOVE_TYPICAL), typical)
    own = np.where(compared.equal, _coincidence(records, compared), own)
    own = np.where(which(fields, lambda kind: kind.spatial)[:, None], compared.nearness, own)
    own = np.maximum(
        own, worded * np.minimum(_OF_SHARED * compared.shared, records.max_idf + _ABOVE_UNIQUE)
    )
    surprise = np.where(agrees, own, typical)
    # A tiny table's names are presumed rare, but its cities and the like only as rare as they look.
    presumed = np.float32(records.max_idf - np.log(records.table_size))
    descriptive = which(fields, lambda kind: not (kind.identifying or kind.defining))
    surprise = np.maximum(surprise - presumed * descriptive[:, None], 0)

    number_clash = worded & (compared.number_conflict > 0)
    weight = surprise * np.where(agrees, PRIORS.agreement, PRIORS.likeness).astype(np.float32)
    weight -= np.float32(PRIORS.inexact) * (agrees & (levels != Level.EQUAL)) + number_clash
    weight += PRIORS.misplaced * compared.elsewhere * (compared.elsewhere >= _MISPLACED)
    costs = np.where(profile.names, PRIORS.name_differs, PRIORS.field_differs)
    weight -= differs * costs.astype(np.float32)[:, None]
    weight /= (profile.overlapping.sum(axis=1, keepdims=True) ** PRIORS.overlap).astype(np.float32)
    u_probability = (u_by_level * agreeing).sum(axis=1)
    relevance = _relevance(weight[:, : sample.candidates], agrees, differs, u_probability, profile)
    weight *= relevance[:, None]
    pairs_a_record = sample.weights.sum() / records.table_size + _PRIOR_RIVALS
    return Evidence(
        levels=levels,
        u_by_level=u_by_level,
        agreeing=agreeing,
        u_probability=u_probability,
        agrees=agrees,
        differs=differs,
        number_clash=number_clash,
        surprise=surprise,
        weight=weight,
        relevance=relevance,
        base=float(np.log(PRIORS.matches_per_record / pairs_a_record)),
    )


def _at_their_scale(levels: Ints, records: Records, sample: Sample, compared: Comparison) -> None:
    """Where records lie far apart, as towns do, positions agree at greater distances."""
    around, pairs = records.geo.neighbours, sample.pairs
    assert around is not None
    at = int(which(records.fields, lambda kind: kind.spatial).argmax())
    reach = np.exp(around.reach[:, RANKS.index(NEIGHBOURS)])
    near = compared.edits[at] < PRIORS.spacing * np.minimum(reach[pairs.left], reach[pairs.right])
    levels[at] = np.where(near & compared.both[at], np.minimum(levels[at], Level.PART), levels[at])


def _relevance(
    weight: Floats, agrees: Bools, differs: Bools, u_probability: Floats, profile: FieldProfile
) -> Floats:
    """From 0 to 1, how far each field describes the thing rather than the row, as a status does.

    A field counts in full if it agrees well above chance among the pairs that the defining fields
    favour most, and wherever such pairs are too few to tell.
    """
    support = weight[profile.defining].sum(axis=0) if profile.defining.any() else weight.max(axis=0)
    best = np.flatnonzero(support > _NEARLY * np.quantile(support, _LIKELIEST))
    same, different = agrees[:, best].sum(axis=1), differs[:, best].sum(axis=1)

    def above_chance(presumed: float) -> Floats:
        rate = (same + presumed) / (same + different + presumed)
        return np.asarray((rate - u_probability) / (1 - u_probability))

    relevance = np.clip(above_chance(2) / _RELEVANT, 0, 1) * (above_chance(0.5) > _SHOWN)
    return np.where(profile.defining, 1, relevance).astype(np.float32)


def _coincidence(records: Records, compared: Comparison) -> Floats:
    """The surprise of an equal value, given that one of the two records has it.

    Where most values occur once, one seen twice is rarer than its count suggests (Good-Turing).
    """
    # Where the records are a sample, a value counts by the share of its holders that are in it.
    here = np.bincount(records.codes[records.codes >= 0], minlength=len(records.counts))
    share = np.where(records.counts > 0, here / np.maximum(records.counts, 1), 1)
    once, values = (
        np.diff(np.append(0, np.cumsum(part))[records.bounds])
        for part in (share * (records.counts == 1), share)
    )
    lone = (once / (values + _PRIOR_VALUES)).astype(np.float32)[:, None]
    others = np.exp(records.max_idf - compared.idf) - 1
    return np.asarray(records.max_idf - np.log(np.maximum(others, 1) - _GOOD_TURING * lone))
