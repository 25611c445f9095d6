"""How interesting a rule is, from four counts."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samewise.core.arrays import Floats, Ints
from samewise.core.kernels import kernel


@dataclass(frozen=True)
class Counts:
    """Supports, in records, of each rule and of its two sides.

    With soft support, a record can hold each side and not the rule, by one item that stands for
    both. The sides' supports may then add up to more than a two-by-two table has room for, so
    `only_consequent` is at most the records that lack the antecedent, and no cell is negative.
    """

    both: Floats
    antecedent: Floats
    consequent: Floats
    records: int

    @cached_property
    def confidence(self) -> Floats:
        return np.asarray(self.both / self.antecedent)

    @cached_property
    def prior(self) -> Floats:
        return self.consequent / self.records

    @property
    def only_antecedent(self) -> Floats:
        return np.asarray(np.maximum(self.antecedent - self.both, 0))

    @property
    def only_consequent(self) -> Floats:
        return np.asarray(np.clip(self.consequent - self.both, 0, self.records - self.antecedent))

    @property
    def neither(self) -> Floats:
        return np.asarray(self.records - self.antecedent - self.only_consequent)

    @property
    def excess(self) -> Floats:
        """The determinant of the two-by-two table."""
        return np.asarray(self.both * self.neither - self.only_antecedent * self.only_consequent)


def _ratio(above: Floats, below: Floats, otherwise: float) -> Floats:
    ratios = np.full(len(above), otherwise, np.float64)
    return np.asarray(np.divide(above, below, out=ratios, where=below != 0))


def _phi(c: Counts) -> Floats:
    holds, lacks = c.both + c.only_consequent, c.only_antecedent + c.neither
    return _ratio(c.excess, np.sqrt(c.antecedent * (c.records - c.antecedent) * holds * lacks), 0)


def _zhang(c: Counts) -> Floats:
    scale = np.maximum(c.both * (c.records - c.antecedent), c.antecedent * c.only_consequent)
    return _ratio(c.excess, scale, 0)


def _p_value(c: Counts) -> Floats:
    cells = (c.both, c.only_antecedent, c.only_consequent, c.neither)
    return np.exp(_log_fisher(*(np.round(cell) for cell in cells)))


MEASURES: dict[str, Callable[[Counts], Floats]] = {
    "support": lambda c: c.both / c.records,
    "confidence": lambda c: c.confidence,
    "lift": lambda c: c.confidence / c.prior,
    "leverage": lambda c: (c.both - c.antecedent * c.prior) / c.records,
    "conviction": lambda c: _ratio(1 - c.prior, 1 - c.confidence, np.inf),
    "antecedent_support": lambda c: c.antecedent / c.records,
    "consequent_support": lambda c: c.prior,
    "jaccard": lambda c: c.both / (c.antecedent + c.only_consequent),
    "cosine": lambda c: c.both / np.sqrt(c.antecedent * c.consequent),
    "kulczynski": lambda c: (c.confidence + c.both / c.consequent) / 2,
    "certainty": lambda c: _ratio(c.confidence - c.prior, 1 - c.prior, 0),
    "zhangs_metric": _zhang,
    "odds_ratio": lambda c: _ratio(
        c.both * c.neither, c.only_antecedent * c.only_consequent, np.inf
    ),
    "phi": _phi,
    "chi_squared": lambda c: c.records * _phi(c) ** 2,
    "p_value": _p_value,
}
USUAL = tuple(MEASURES)[:7]


def adjusted(p_values: Floats, sizes: Ints, item_count: int, max_consequent: int) -> Floats:
    """Bonferroni's correction over every rule that could have been found among the frequent items.

    Counting only the rules that were found would let chance through, as they were chosen for
    looking good. Rules of 2 items get half of the risk, those of 3 a quarter, and so on.
    """
    factors = np.ones(sizes.max(initial=0) + 1)
    for size in range(2, len(factors)):
        splits = sum(math.comb(size, moved) for moved in range(1, min(max_consequent + 1, size)))
        factors[size] = math.comb(item_count, size) * splits * 2 ** (size - 1)
    return np.asarray(np.minimum(p_values * factors[sizes], 1))


@kernel
def _log_fisher(both: Floats, first: Floats, second: Floats, neither: Floats) -> Floats:
    """Fisher's exact test that `both` is high, summing whichever tail falls away from it."""
    logs = np.empty(len(both))
    for at in range(len(both)):
        a, b, c, d = both[at], first[at], second[at], neither[at]
        log = -math.lgamma(a + b + c + d + 1)
        for margin, cell in ((a + b, a), (c + d, b), (a + c, c), (b + d, d)):
            log += math.lgamma(margin + 1) - math.lgamma(cell + 1)
        upper = a * d > b * c
        if not upper:
            a, b, c, d = b, a, d, c
        term, further = 1.0, 0.0
        while term > 1e-17:
            a, d = a + 1, d + 1
            term *= b * c / (a * d)
            b, c = b - 1, c - 1
            further += term
        logs[at] = log + math.log1p(further) if upper else math.log1p(-math.exp(log) * further)
    return logs
