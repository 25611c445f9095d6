"""In a link, let the pairs that share a record compete for it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, Pairs

MIN_LOG_ODDS = -10.0  # Of a pair that is worth weighing.
SPARE = 10  # Records added to a table, so that a tiny one never looks wholly matched.
_NEVER = 1e-14
_SWEEPS = 12
_FAR_LARGER = 1.5
_LIKELY = 1.0  # Log odds.
_MUCH = 0.5  # Of a table's records.
_MIN_UNMATCHED = 0.1


@dataclass(frozen=True)
class Multiplicity:
    """How a record of one table takes partners in the other."""

    share: float  # The share of matched records that have a second partner,
    factor: float  # and what each further partner's odds are multiplied by.

    @property
    def single(self) -> bool:
        return self.share == 0


Multiplicities = tuple[
    Multiplicity, Multiplicity
]  # Of the left table's records and of the right's.
_SINGLE = Multiplicity(0.0, _NEVER)
_MANY = Multiplicity(0.5, 0.5)


@dataclass(frozen=True, kw_only=True)
class Rivalry:
    """What is known, before their scores are, of how a link's pairs compete."""

    variants: bool  # The things come in near copies, as products do. People and places do not.
    least_share: float  # Fewer records than this with two good partners show no duplicates.
    second_partner: float = 0  # The least factor for a record of a far larger table.
    free: tuple[bool, bool] | None = None  # Whether each table is free of duplicates.

    def multiplicities(
        self, pairs: Pairs, log_odds: Floats, sizes: Sequence[int]
    ) -> Multiplicities:
        ends = pairs.left, pairs.right
        found = [_find_multiplicity(own, log_odds, self) for own in ends]
        for at, own in enumerate(found):
            least = self.second_partner * (sizes[at] > _FAR_LARGER * (sizes[1 - at] + SPARE))
            crowded = _crowding_in(ends[at], ends[1 - at], log_odds, sizes[1 - at])
            found[at] = own = crowded if crowded.factor > own.factor else own
            if self.free:
                found[at] = _SINGLE if self.free[1 - at] else _MANY if own.single else own
            elif least > own.factor:
                found[at] = Multiplicity(max(own.share, least), least)
        return found[0], found[1]


def _crowding_in(owners: Ints, others: Ints, log_odds: Floats, size: int) -> Multiplicity:
    """Where much of a table has a likely partner, and they are far fewer, the table repeats itself.

    A long messy file does so against a short list, though only its exact copies match perfectly.
    """
    likely = log_odds > _LIKELY
    taken, takers = (len(np.unique(side[likely])) for side in (owners, others))
    if takers < max(_MUCH * (size + SPARE), _FAR_LARGER * taken):
        return _SINGLE
    return Multiplicity(1 - taken / takers, 1.0)


def _find_multiplicity(owners: Ints, log_odds: Floats, rivalry: Rivalry) -> Multiplicity:
    """Judge from the runners-up whether the other table holds duplicates.

    `owners` is one side of the scored pairs. If the other table is free of duplicates, a
    runner-up is seldom as good as a typical best match. Things that come in `variants` have good
    runners-up anyway, so they need more of them, and a second partner must be nearly that good.
    """
    likely = np.flatnonzero(log_odds > 0)
    if not len(likely):
        return _SINGLE
    order = likely[np.lexsort((-log_odds[likely], owners[likely]))]
    ranked, first = log_odds[order], np.diff(owners[order], prepend=-1) != 0
    typical = float(np.median(ranked[first]))
    seconds = ranked[1:][first[:-1] & ~first[1:]]
    # Half of the best matches beat the median, but both of two partners only a sixth as often.
    share = min(1.0, 3 * np.sum(seconds >= typical) / np.sum(ranked[first] >= typical))
    if share < rivalry.least_share:
        return _SINGLE
    # The log odds were learned with rivals counted, so the full share would count them twice.
    return Multiplicity(
        share, min(1, share * (np.exp(-typical * (1 - share) ** 2) if rivalry.variants else 1.5))
    )


def assign(
    pairs: Pairs, log_odds: Floats, multiplicities: Multiplicities, sizes: Iterable[float]
) -> Floats:
    """Give each pair's probability once its rivals are counted, by belief propagation.

    `multiplicities` and `sizes` are those of the left and the right table. The more of a table is
    matched, the fewer records are left to be a chance partner, and the higher all the odds.
    """
    live, sizes = np.flatnonzero(log_odds > MIN_LOG_ODDS), tuple(sizes)
    sides = [np.unique(side[live], return_inverse=True)[1] for side in (pairs.left, pairs.right)]
    odds = np.exp(np.minimum(log_odds[live].astype(np.float64), 30))
    messages, scarcity = [np.ones(len(live)), np.ones(len(live))], 1.0
    for _ in range(_SWEEPS):
        for at, (owners, multiplicity) in enumerate(zip(sides, multiplicities, strict=True)):
            each = np.log1p(multiplicity.factor * scarcity * odds * messages[1 - at])
            others = np.maximum(np.bincount(owners, each)[owners] - each, 0)
            messages[at] = 1 / (np.exp(-others) - np.expm1(-others) / multiplicity.factor)
        belief = scarcity * odds * messages[0] * messages[1]
        belief /= 1 + belief
        scarcity = 1.0
        for owners, multiplicity, size in zip(sides, multiplicities, sizes, strict=True):
            matched = np.minimum(np.bincount(owners, belief), 1).sum() / (size + SPARE)
            scarcity /= (
                max(1 - matched, _MIN_UNMATCHED) * (1 - multiplicity.share) + multiplicity.share
            )
    probability = np.zeros(len(pairs))
    probability[live] = belief
    return probability


def best_first(pairs: Pairs, single: tuple[bool, bool], settled: Pairs) -> Bools:
    """Keep each pair, in order, unless a `single` side's record is `settled` or already kept."""
    sides = list(compress((pairs.left, pairs.right), single))
    keep = np.ones(len(pairs), bool)
    contested = np.zeros(len(pairs), bool)
    for side, spoken_for in zip(
        sides, compress((settled.left, settled.right), single), strict=True
    ):
        keep &= ~np.isin(side, spoken_for)
        contested |= np.bincount(side)[side] > 1
    taken: set[int] = set()
    for at in np.flatnonzero(contested & keep):
        owners = [int(side[at]) for side in sides]
        keep[at] = taken.isdisjoint(owners)
        if keep[at]:
            taken.update(owners)
    return keep
