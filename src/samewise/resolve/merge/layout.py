"""Which columns a merged record has, and which of them must come from the same row."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from samewise.core.text.folding import header_words
from samewise.geo.coordinates import is_box
from samewise.geo.positions import position_choices
from samewise.kinds import FieldType
from samewise.records import Field
from samewise.tables import is_geometry

_ADDRESS_WORDS = (
    r"addr\w*|adres\w*|street\w*|strasse|road|house\w*|haus\w*|flat|apt|unit|suite|city|town|suburb"
    r"|locality|ort|stadt|ville|district|county|state|province|region|country|zip\w*|post\w*code"
    r"|postal|post|plz"
)
_FILLERS = r"\d+|line|code|name|number|no|nr|num"


@dataclass(frozen=True)
class Group:
    """Columns whose values are taken from one row."""

    kind: FieldType
    columns: tuple[str, ...]
    lead: tuple[str, ...]  # A row with none of these is the last to be taken.


def right_names(
    left: Sequence[str], right: Sequence[str], fields: Sequence[Field]
) -> dict[str, str]:
    """What each column of a link's right table is called once it stands under the left one."""
    names: dict[str, str] = {}
    for field in fields:
        widths = (len(field.columns), len(field.right_columns))
        # A position's header can say which way round it is, and a name's parts need not line up.
        if widths == ((2, 2) if field.type.spatial else (1, 1)):
            names |= dict(zip(field.right_columns, field.columns, strict=True))
    for name in right:
        if name not in names:
            own = name
            while own in names.values() or (own != name and own in (*left, *right)):
                own = f"right_{own}"
            names[name] = own
    return names


def groups_of(
    table: pl.DataFrame, kinds: Mapping[str, FieldType], fields: Sequence[Sequence[str]]
) -> list[Group]:
    """Put each column of `table` in one group, given each one's type and each field's columns."""
    placed = [c.name for c in table if is_geometry(c) or is_box(c) or kinds[c.name].spatial]
    bonds = [*fields, *position_choices(table, table.columns), placed]
    addresses: dict[tuple[str, ...], list[str]] = {}
    for name in table.columns:
        if (whose := _address_of(name, kinds[name])) is not None:
            addresses.setdefault(whose, []).append(name)

    together = {name: {name} for name in table.columns}
    for bond in (*bonds, *addresses.values()):
        joined = {other for name in bond for other in together.get(name, ())}
        together |= dict.fromkeys(joined, joined)
    groups = []
    for columns in dict.fromkeys(tuple(n for n in together if n in s) for s in together.values()):
        own = [kinds[name] for name in columns]
        kind = max(own, key=lambda kind: (kind.spatial, kind.postal))
        lead = tuple(name for name, its in zip(columns, own, strict=True) if its is kind)
        groups.append(Group(kind, columns, lead))
    return groups


def _address_of(header: str, kind: FieldType) -> tuple[str, ...] | None:
    """The words that say which address a column is part of, such as billing; None if of none."""
    words = header_words(header)
    named = any(re.fullmatch(_ADDRESS_WORDS, word) for word in words)
    if not named:
        return () if kind.postal else None
    return tuple(word for word in words if not re.fullmatch(f"{_ADDRESS_WORDS}|{_FILLERS}", word))
