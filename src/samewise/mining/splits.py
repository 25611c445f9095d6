"""Rules: the ways to split a frequent itemset into an antecedent and a consequent."""

from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.core.kernels import kernel
from samewise.mining.lattice import SLACK, Lattice, child
from samewise.mining.similar import LONGEST, Similar, is_similar

WHOLE, ANTECEDENT, CONSEQUENT = range(3)  # The columns of an array of rules: itemset numbers.
_TRIES_PER_RULE = 50  # Of the limit, so that a search whose rules are all filtered out ends too.


class Sides(NamedTuple):
    """For each item, whether a side may hold it, and whether it is one that the side needs."""

    may_lead: Bools
    may_follow: Bools
    leads: Bools
    follows: Bools


def split(
    lattice: Lattice,
    wholes: Ints,
    similar: Similar,
    sides: Sides,
    min_confidence: float,
    lift_over_records: float,
    max_consequent: int,
    limit: int,
) -> Ints | None:
    """The rules within the itemsets `wholes`, a row each; `None` if there are more than `limit`."""
    roles = sum(mask[lattice.items].astype(np.int64) << bit for bit, mask in enumerate(sides))
    minable = np.zeros(len(sides.leads), np.bool_)
    minable[lattice.items] = True
    has_kin = np.diff(similar.towards(minable).offsets)[lattice.items] > 1
    sizes = lattice.sizes[wholes]
    most = sizes.sum() if max_consequent == 1 else (2.0**sizes).sum()
    rules = np.empty((int(min(most, limit + 1)), 3), np.int32)
    count = _split(
        lattice,
        wholes,
        similar,
        np.asarray(roles | has_kin.astype(np.int64) << 4),
        min_confidence * SLACK,
        lift_over_records * SLACK,
        max_consequent,
        limit,
        rules,
    )
    return rules[:count] if count <= limit else None


@kernel
def _split(
    lattice: Lattice,
    wholes: Ints,
    similar: Similar,
    roles: Ints,
    min_confidence: float,
    lift_over_records: float,
    max_consequent: int,
    limit: int,
    rules: Ints,
) -> int:
    """Move members to the consequent in their order, for as long as confidence allows."""
    (offsets, ranks), counts = lattice.members, lattice.counts
    # At each size of consequent: the two sides, the members moved, and the next one to move.
    left, right = np.empty(LONGEST, np.int64), np.empty(LONGEST, np.int64)
    moved, turn = np.zeros(LONGEST, np.int64), np.empty(LONGEST, np.int64)
    kin = np.zeros(LONGEST, np.int64)
    filled = tries = 0
    for whole in wholes:
        start, size = offsets[whole], offsets[whole + 1] - offsets[whole]
        may_lead = may_follow = leads = follows = with_kin = 0
        for k in range(size):
            role = roles[ranks[start + k]]
            may_lead |= (role & 1) << k
            may_follow |= (role >> 1 & 1) << k
            leads |= (role >> 2 & 1) << k
            follows |= (role >> 3 & 1) << k
            with_kin |= role >> 4
        for k in range(size if with_kin else 0):
            item, kin[k] = lattice.items[ranks[start + k]], 0
            for other in range(size):
                if is_similar(similar, item, lattice.items[ranks[start + other]]):
                    kin[k] |= 1 << other
        left[0], right[0], turn[0], depth = whole, -1, 0, 0
        while depth >= 0:
            k = turn[depth]
            if k == size:
                depth -= 1
                continue
            turn[depth] += 1
            antecedent = lattice.without[offsets[left[depth]] + k - depth]
            if not may_follow >> k & 1 or counts[whole] < min_confidence * counts[antecedent]:
                continue
            consequent = child(lattice.children, lattice.last, right[depth], ranks[start + k])
            after = moved[depth] | 1 << k
            before = (1 << size) - 1 - after
            allowed = before & leads != 0 and after & follows != 0 and before & ~may_lead == 0
            for other in range(size if with_kin else 0):  # The sides must be soft-disjoint.
                allowed = allowed and not (after >> other & 1 and kin[other] & before)
            chance = counts[antecedent] * counts[consequent]
            if allowed and counts[whole] >= lift_over_records * chance:
                rules[filled, WHOLE], rules[filled, ANTECEDENT] = whole, antecedent
                rules[filled, CONSEQUENT] = consequent
                filled += 1
            tries += 1
            if filled > limit or tries > _TRIES_PER_RULE * limit:
                return limit + 1
            if depth + 1 < min(max_consequent, size - 1):
                depth += 1
                left[depth], right[depth] = antecedent, consequent
                moved[depth], turn[depth] = after, k + 1
    return filled


@kernel
def redundant(lattice: Lattice, rules: Ints) -> Bools:
    """Whether a part of each rule's antecedent gives its consequent with as much confidence."""
    (offsets, ranks), counts = lattice.members, lattice.counts
    found = np.zeros(len(rules), np.bool_)
    pending = np.empty((LONGEST * LONGEST, 3), np.int64)  # Whole, antecedent, first to drop.
    for rule in range(len(rules)):
        whole, antecedent = rules[rule, WHOLE], rules[rule, ANTECEDENT]
        confidence = SLACK * counts[whole] / counts[antecedent]
        pending[0, 0], pending[0, 1], pending[0, 2], waiting = whole, antecedent, 0, 1
        while waiting and not found[rule]:
            waiting -= 1
            whole, antecedent, first = pending[waiting, 0], pending[waiting, 1], pending[waiting, 2]
            start, size = offsets[antecedent], offsets[antecedent + 1] - offsets[antecedent]
            at = offsets[whole]
            for k in range(first, size if size > 1 else 0):
                while ranks[at] != ranks[start + k]:
                    at += 1
                lesser, part = lattice.without[at], lattice.without[start + k]
                found[rule] |= counts[lesser] >= confidence * counts[part]
                pending[waiting, 0], pending[waiting, 1], pending[waiting, 2] = lesser, part, k
                waiting += 1
    return found
