"""The answers that split and merge clusters, and the earlier ones that new answers overrule."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from samewise.core.arrays import Pairs
from samewise.core.errors import InputError
from samewise.resolve.cluster.answers import Answers
from samewise.resolve.labels.conflicts import each, shortest_chain

Pair = tuple[int, int]  # Of rows, the lower first.
Changes = dict[Pair, str | None]  # yes, no, unsure, BLANK, or None for no line at all.
Change = tuple[int, int, str | None, str | None]  # Two rows; their answer before and after.
BLANK = ""  # A withdrawn answer keeps its line, which may hold the user's notes.
MAX_AT_ONCE = 10_000


def pairs_of(pairs: Iterable[Pair]) -> Pairs:
    return Pairs(*np.array(list(pairs), np.int32).reshape(-1, 2).T)


def said(answers: Answers, pairs: Iterable[Pair]) -> list[str | None]:
    """The answer that each of `pairs` has."""
    asked = pairs_of(pairs)
    held = [own.holds(asked) for own in (answers.yes, answers.no, answers.unsure)]
    return [str(word) or None for word in np.select(held, ["yes", "no", "unsure"], "")]


def merging(answers: Answers, rows: Sequence[int], right_from: int | None) -> Changes:
    """Yeses that put all `rows` together. In a link, those from `right_from` are the right's."""
    if right_from is not None:
        return dict.fromkeys(_across(*_sides(rows, right_from)), "yes")
    groups = answers.groups()
    heads = sorted({groups[row]: row for row in sorted(rows, reverse=True)}.values())
    return dict.fromkeys(_across(heads[:1], heads[1:]), "yes")


def splitting(
    answers: Answers, rows: Sequence[int], rest: Sequence[int], right_from: int | None
) -> Changes:
    """Noes that part `rows` from the `rest`, and claim nothing new about either."""
    if right_from is not None:
        ours, theirs = _sides(rows, right_from), _sides(rest, right_from)
        return dict.fromkeys(_across(ours[0], theirs[1]) + _across(ours[1], theirs[0]), "no")
    changes: Changes = dict.fromkeys(_across(rows, rest), "no")
    # Rows that were confirmed as one through a row on the other side stay confirmed.
    groups = answers.groups()
    left = replace(answers, yes=answers.yes[~pairs_of(changes).distinct().holds(answers.yes)])
    for part in (rows, rest):
        confirmed: dict[int, list[int]] = {}
        for row in part:
            confirmed.setdefault(groups[row], []).append(row)
        for members in confirmed.values():
            if len(members) > 1:
                changes |= merging(left, members, None)
    return changes


def overruled(answers: Answers, changes: Changes, free: tuple[bool, bool] | None) -> Changes:
    """The earlier yeses and noes that must go if `changes` are to hold, with what each said.

    `free` is None unless in a link, where it says which tables are free of duplicates.
    """
    earlier = dict(zip(changes, said(answers, changes), strict=True))
    gone: Changes = {
        pair: word
        for pair, word in earlier.items()
        if word in ("yes", "no") and word != changes[pair]
    }
    new_yes, new_no = (
        pairs_of(pair for pair, word in changes.items() if word == meaning).distinct()
        for meaning in ("yes", "no")
    )
    asked = pairs_of(changes).distinct()
    yes, no = (old[~asked.holds(old)] for old in (answers.yes, answers.no))
    if free is not None:
        rivals = free[0] & np.isin(yes.right, new_yes.right) | free[1] & np.isin(
            yes.left, new_yes.left
        )
        return gone | dict.fromkeys(each(yes[rivals]), "yes")
    while True:
        trial = replace(answers, yes=Pairs.join([yes, new_yes]))
        groups = trial.groups()
        denied = each(new_no[groups[new_no.left] == groups[new_no.right]][:1])
        chain = shortest_chain(trial.joins(), *denied[0]) if denied else []
        steps = pairs_of(pairwise(chain))
        if not len(cut := steps[yes.holds(steps)][:1].distinct()):
            return gone | dict.fromkeys(each(no[groups[no.left] == groups[no.right]]), "no")
        gone[each(cut)[0]] = "yes"
        yes = yes[~cut.holds(yes)]


def _sides(rows: Sequence[int], right_from: int) -> tuple[list[int], list[int]]:
    return [row for row in rows if row < right_from], [row for row in rows if row >= right_from]


def _across(some: Sequence[int], others: Sequence[int]) -> list[Pair]:
    if (count := len(some) * len(others)) > MAX_AT_ONCE:
        raise InputError(
            f"That takes {count:,} answers, and the limit is {MAX_AT_ONCE:,} at once. "
            "Choose fewer rows, or keep them apart by a rule in a config."
        )
    return [(min(pair), max(pair)) for pair in product(sorted(some), sorted(others))]
