"""Pair up the columns of two tables, by their headers and by the values they hold."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from math import sqrt

import polars as pl

from samewise.core.text.folding import header_words
from samewise.kinds import Column
from samewise.records.anchors import gains
from samewise.records.choice import Choice
from samewise.records.field import Field

Group = tuple[list[Column], list[Column]]  # The left and the right columns of one field.

_MIN_AFFINITY = 0.35
_MIN_ANCHORS = 20
_BORNE_OUT = 2.0  # What always agreeing in the shared rows adds. An equal header adds 1.


def align_fields(
    sides: Sequence[list[Column]], choice: Choice | None = None, tables: Sequence[pl.DataFrame] = ()
) -> list[Field]:
    """Give the fields that those of two tables' columns make which can link them.

    Given the `tables`, the pairing is checked against the rows that they plainly share.
    """
    wanted, names = bool(choice and choice.explicit), [[c.name for c in own] for own in sides]
    groups = _as_told(sides, choice.pairs if choice else ())
    told = [{c.name for group in groups for c in group[side]} for side in (0, 1)]
    useful = [
        [c for c in sides[s] if c.name not in told[s] and (wanted or _can_link(c, sides[1 - s]))]
        for s in (0, 1)
    ]
    groups += _pair_up(useful[0], useful[1], tables)
    paired = list(groups)
    for side, columns in enumerate(useful):
        placed = {column.name for group in paired for column in group[side]}
        for column in columns:
            if column.name in placed:
                continue
            if (home := _home(column, side, paired)) is not None:
                home[side].append(column)
            else:
                groups.append(([], [column]) if side else ([column], []))
    return [
        Field(
            kind=min(
                (c.compared_type for c in left + right), key=lambda kind: kind.precedence
            ).name,
            columns=tuple(sorted((column.name for column in left), key=names[0].index)),
            right_columns=tuple(sorted((column.name for column in right), key=names[1].index)),
        )
        for left, right in groups
    ]


def _as_told(sides: Sequence[list[Column]], pairs: Iterable[tuple[str, str]]) -> list[Group]:
    """Pairs that share a column make one group, as do `first=name` and `last=name`."""
    groups: list[tuple[set[str], set[str]]] = []
    for left, right in pairs:
        met = [group for group in groups if left in group[0] or right in group[1]]
        groups = [group for group in groups if group not in met]
        groups.append(({left}.union(*(g[0] for g in met)), {right}.union(*(g[1] for g in met))))
    found = [
        ([c for c in sides[0] if c.name in a], [c for c in sides[1] if c.name in b])
        for a, b in groups
    ]
    return [group for group in found if all(group)]


def _can_link(column: Column, others: list[Column]) -> bool:
    """A row key helps only if the other table holds some of its values."""
    if not column.type.compared:
        return False
    return not column.is_row_key() or any(
        other.distinct.is_in(column.distinct.implode()).any() for other in others
    )


def _pair_up(
    left: list[Column], right: list[Column], tables: Sequence[pl.DataFrame]
) -> list[Group]:
    couples = list(product(range(len(left)), range(len(right))))
    affinity = {(a, b): _affinity(left[a], right[b]) for a, b in couples}
    partner = _most_alike_first(affinity)
    # Columns of like values, such as two towns or two dates, may be paired crosswise.
    rivals = [
        (a, b)
        for a, b in couples
        if partner.get(a) != b and affinity[a, b] >= _MIN_AFFINITY and _like(left[a], right[b])
    ]
    if tables and rivals:
        doubted = {c for c in partner.items() if any(c[0] == a or c[1] == b for a, b in rivals)}
        names = {(a, b): (left[a].name, right[b].name) for a, b in sorted({*rivals, *doubted})}
        a, b = max(partner.items(), key=lambda own: _variety(left[own[0]], right[own[1]]))
        anchor = left[a].name, right[b].name
        found = gains(tables, anchor, names.values(), _MIN_ANCHORS)
        for couple, own in names.items():
            affinity[couple] += _BORNE_OUT * found.get(own, 0)
        partner = _most_alike_first(affinity)
    return [([left[a]], [right[b]]) for a, b in sorted(partner.items())]


def _most_alike_first(affinity: dict[tuple[int, int], float]) -> dict[int, int]:
    """Pair columns one to one."""
    partner: dict[int, int] = {}
    for negated, a, b in sorted((-own, *couple) for couple, own in affinity.items()):
        if -negated >= _MIN_AFFINITY and a not in partner and b not in partner.values():
            partner[a] = b
    return partner


def _like(left: Column, right: Column) -> bool:
    return left.type is right.type and _cosine(left.pieces, right.pieces) >= _MIN_AFFINITY


def _variety(left: Column, right: Column) -> int:
    """The number of values that two columns have in common."""
    return int(left.distinct.is_in(right.distinct.implode()).sum())


def _affinity(left: Column, right: Column) -> float:
    a, b = header_words(left.name), header_words(right.name)
    headers = 1.0 if "".join(a) == "".join(b) else 0.4 * _cosine(Counter(a), Counter(b))
    kinds = (0.35 if left.type.distinctive else 0.1) if left.type is right.type else 0.0
    return headers + kinds + _cosine(left.pieces, right.pieces)


def _home(column: Column, side: int, groups: list[Group]) -> Group | None:
    """The field that a leftover column completes, as a surname completes a first name."""
    best, best_gain = None, 0.05
    for group in groups:
        own, other = (sum((c.pieces for c in group[s]), Counter[str]()) for s in (side, 1 - side))
        gain = _cosine(own + column.pieces, other) - _cosine(own, other)
        longer = sum(c.words for c in group[1 - side]) > sum(c.words for c in group[side]) + 0.5
        if group[1 - side][0].type.wordy and longer:
            gain += 0.1 * (column.type.names and group[1 - side][0].type.names)
            if gain > best_gain:
                best, best_gain = group, gain
    return best


def _cosine(a: Counter[str], b: Counter[str]) -> float:
    """The Bhattacharyya coefficient, which a few very common pieces cannot dominate."""
    shared = sum(sqrt(a[piece] * b[piece]) for piece in sorted(a.keys() & b.keys()))
    return shared / sqrt(a.total() * b.total()) if shared else 0.0
