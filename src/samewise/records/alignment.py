"""Pair up the columns of two tables, by their headers and by the values they hold."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from math import sqrt

from samewise.core.text.folding import header_words
from samewise.kinds import Column
from samewise.records.choice import Choice
from samewise.records.field import Field

Group = tuple[list[Column], list[Column]]  # The left and the right columns of one field.

_MIN_AFFINITY = 0.35


def align_fields(sides: Sequence[list[Column]], choice: Choice | None = None) -> list[Field]:
    """Give the fields that those of two tables' columns make which can link them."""
    wanted, names = bool(choice and choice.explicit), [[c.name for c in own] for own in sides]
    groups = _as_told(sides, choice.pairs if choice else ())
    told = [{c.name for group in groups for c in group[side]} for side in (0, 1)]
    useful = [
        [c for c in sides[s] if c.name not in told[s] and (wanted or _can_link(c, sides[1 - s]))]
        for s in (0, 1)
    ]
    groups += _pair_up(*useful)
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


def _pair_up(left: list[Column], right: list[Column]) -> list[Group]:
    """Pair columns one to one, the most alike first."""
    partner: dict[int, int] = {}
    couples = product(range(len(left)), range(len(right)))
    scored = sorted((-_affinity(left[a], right[b]), a, b) for a, b in couples)
    for negated, a, b in scored:
        if -negated >= _MIN_AFFINITY and a not in partner and b not in partner.values():
            partner[a] = b
    return [([left[a]], [right[b]]) for a, b in sorted(partner.items())]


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
