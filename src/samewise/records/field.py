"""A field: one or more columns that are compared as one value of a known kind."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import Any, ClassVar

import numpy as np
import polars as pl

from samewise.core.arrays import Bools
from samewise.core.errors import InputError
from samewise.core.text.few_texts import texts_of
from samewise.core.text.texts import Forms, Texts
from samewise.geo.place_attributes import Roles
from samewise.kinds import FieldType, Kind, type_named
from samewise.kinds.person_name import heads_people
from samewise.tables import as_text

_BUILT_IN = {kind.value: kind for kind in Kind}


@dataclass(frozen=True, kw_only=True)
class Field:
    """`columns` are in the only or the left table, `right_columns` in the right table of a link.

    Several columns on one side are joined with spaces. A side with none has the field blank.
    """

    kind: str  # One of `Kind`, or the name of a registered `FieldType`.
    columns: tuple[str, ...] = ()
    right_columns: tuple[str, ...] = ()
    synonyms: tuple[tuple[str, ...], ...] = dataclasses.field(default=(), compare=False, repr=False)

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    def __post_init__(self) -> None:
        if not (self.columns or self.right_columns):
            raise InputError('A field needs columns, as in {columns = ["tel"], kind = "phone"}.')
        object.__setattr__(self, "kind", _BUILT_IN.get(self.type.name, self.kind))

    @cached_property
    def type(self) -> FieldType:
        return type_named(self.kind)

    @property
    def label(self) -> str:
        """The field as the summary names it.

        >>> Field(kind="text", columns=("first", "last"), right_columns=("name",)).label
        'first + last = name'
        """
        sides = (" + ".join(side) for side in (self.columns, self.right_columns) if side)
        return " = ".join(dict.fromkeys(sides))

    @property
    def _headers(self) -> str:
        return " ".join((*self.columns, *self.right_columns)).lower()

    @cached_property
    def defining(self) -> bool:
        """Whether the field says which thing a row is."""
        return self.type.defines(self._headers)

    @cached_property
    def names_people(self) -> bool:
        return (self.type.personal and self.type.names) or heads_people(self._headers)

    def to_dict(self) -> dict[str, object]:
        sides = {
            "columns": self.columns,
            "right_columns": self.right_columns,
            "synonyms": self.synonyms,
        }
        return {name: list(side) for name, side in sides.items() if side} | {"kind": str(self.kind)}

    def cleaned(
        self, cells: Texts, usual: bool | None = None, *, firm: bool = True, places: bool = False
    ) -> tuple[Texts, bool | None]:
        """As its type cleans them, with the first of each set of `synonyms` put for the others."""
        values, usual = self.type.cleaned(cells, usual, firm=firm, places=places)
        if self.synonyms:
            values = values.replace_words(_forms(self.type, self.synonyms, places))
        return values, usual

    def on_both_sides(self) -> "Field":
        """The same field, for a link whose right table has the left one's headers."""
        return replace(self, right_columns=self.columns)

    def side(self, side: int) -> tuple[str, ...]:
        """The columns of the left (0) or the right (1) table."""
        return self.right_columns if side else self.columns

    def text(self, table: pl.DataFrame, side: int) -> pl.Series:
        """The field's cells in `table`, which is the left (0) or the right (1) side."""
        columns = (table.get_column(name).alias("cell") for name in self.side(side))
        parts = [own if own.dtype == pl.String else as_text(own) for own in columns]
        if not parts:
            return pl.repeat(None, table.height, dtype=pl.String, eager=True)
        if len(parts) == 1:
            return parts[0]
        joined = pl.concat_str(map(pl.lit, parts), separator=" ", ignore_nulls=True)
        return pl.select(joined).to_series()


@lru_cache(maxsize=32)
def _forms(kind: FieldType, synonyms: tuple[tuple[str, ...], ...], places: bool) -> Forms:
    every = iter(kind.cleaned(texts_of(list(chain(*synonyms))), places=places)[0].to_list())
    forms: dict[str, str] = {}
    for own in synonyms:
        members = list(filter(None, islice(every, len(own))))
        for member in members:
            forms.setdefault(member, forms.get(members[0], members[0]))
    return Forms(forms)


def which(fields: Sequence[Field], behaves: Callable[[FieldType], bool]) -> Bools:
    return np.array([behaves(field.type) for field in fields], bool)


def position_of(fields: Sequence[Field]) -> Field | None:
    return next((field for field in fields if field.type.spatial), None)


def may_be_places(fields: Sequence[Field]) -> bool:
    """Whether the fields hold a name that is not a person's, and say where the thing is."""
    named = any(f.type.names for f in fields) and not any(f.names_people for f in fields)
    return named and any(field.type.locates for field in fields)


def place_roles(fields: Sequence[Field]) -> Roles:
    types = list(enumerate(field.type for field in fields))
    return Roles(
        places=may_be_places(fields),
        names=[at for at, kind in types if kind.names],
        addresses=[at for at, kind in types if kind.postal],
        positions=[at for at, kind in types if kind.spatial],
        categories=[at for at, kind in types if kind.classifies],
        contacts=[at for at, kind in types if kind.contact],
        phones=[at for at, kind in types if kind.contact and kind.shared_by == "site"],
    )
