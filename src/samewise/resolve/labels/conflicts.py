"""Refuse labels that cannot all be obeyed, naming the rows."""

from collections import defaultdict, deque
from collections.abc import Sequence

import numpy as np

from samewise.core.arrays import Pairs
from samewise.core.errors import InputError
from samewise.core.wording import count_of
from samewise.resolve.cluster.answers import Answers
from samewise.resolve.cluster.constraints import Constraints
from samewise.resolve.labels.names import Names, id_of

_CURE = "Correct or remove one of them."


def check_pairs(answers: Answers, names: Names) -> None:
    """No pair may be both a match and not one."""
    no = answers.no
    denied = no[answers.confirm(no) | (no.left == no.right)]
    both = Pairs.join([answers.yes[answers.deny(answers.yes)], denied]).distinct()
    if len(both):
        shown = "; ".join(" and ".join(_quoted(pair, names)) for pair in each(both[:5]))
        raise InputError(
            f"The labels contradict each other: {count_of(len(both), 'pair is', 'pairs are')} "
            f"given as both the same and different: {shown}{'; ...' if len(both) > 5 else ''}. "
            "Keep one answer for each."
        )


def check_clusters(answers: Answers, constraints: Constraints, names: Names) -> None:
    """No chain of yeses may join two rows that a no, their known entities or a rule keep apart."""
    groups = answers.groups()
    reasons = {
        "are labelled as different": Constraints(apart=answers.no),
        "have different known entities": Constraints(agree=(answers.entity,)),
        "are kept apart by a hard rule": constraints,
    }
    for reason, own in reasons.items():
        if len(clashes := own.clashes(groups)):
            chain = _quoted(shortest_chain(answers.joins(), *each(clashes[:1])[0]), names)
            others = count_of(len(clashes) - 1, "more pair clashes", "more pairs clash")
            more = f" {others} so." if len(clashes) > 1 else ""
            raise InputError(
                f"The labels cannot all be obeyed: they say that {' = '.join(chain)}, "
                f"but {chain[0]} and {chain[-1]} {reason}. {_CURE}{more}"
            )


def check_links(
    yes: Pairs, constraints: Constraints, free: tuple[bool, bool], names: Names
) -> None:
    """No yes may break a rule, or give a row two partners in a table `free` of duplicates."""
    if len(barred := yes[~constraints.allow(yes)]):
        a, b = _quoted(each(barred[:1])[0], names)
        raise InputError(
            f"The labels cannot all be obeyed: they say that {a} = {b}, "
            f"but those are kept apart by a hard rule. {_CURE}"
        )
    sides = (("left", yes.right, yes.left), ("right", yes.left, yes.right))
    for (side, owners, partners), is_free in zip(sides, free, strict=True):
        if is_free and len(shared := np.flatnonzero(np.bincount(owners) > 1)):
            owner, a, b = _quoted([shared[0], *partners[owners == shared[0]][:2]], names)
            raise InputError(
                f"The labels cannot all be obeyed: they match {owner} with both {a} and {b}, "
                f"but the {side} table is stated to be free of duplicates. {_CURE}"
            )


def each(pairs: Pairs) -> list[tuple[int, int]]:
    return list(zip(pairs.left.tolist(), pairs.right.tolist(), strict=True))


def _quoted(rows: Sequence[int], names: Names) -> list[str]:
    return [repr(id_of(names, row)) for row in rows]


def shortest_chain(joins: Pairs, start: int, end: int) -> list[int]:
    """The fewest rows that lead from `start` to `end`."""
    neighbours = defaultdict(list)
    for a, b in each(joins):
        neighbours[a].append(b)
        neighbours[b].append(a)
    toward_end, waiting = {end: end}, deque([end])
    while start not in toward_end:
        row = waiting.popleft()
        for other in neighbours[row]:
            if other not in toward_end:
                toward_end[other] = row
                waiting.append(other)
    chain = [start]
    while chain[-1] != end:
        chain.append(toward_end[chain[-1]])
    return chain
