"""A field: one or more columns that are compared as one value of a known kind."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import polars as pl

from samewise.tables import as_text


class Kind(StrEnum):
    NAME = "name"  # What the thing is called: a person's names, a company, a title.
    TEXT = "text"
    LONG_TEXT = "long_text"
    DATE = "date"
    NUMBER = "number"
    PHONE = "phone"
    EMAIL = "email"
    URL = "url"
    CODE = "code"
    ADDRESS = "address"
    POSITION = "position"  # Latitude and longitude, in two columns or in one.
    CATEGORY = "category"
    IGNORE = "ignore"


WORDY = frozenset({Kind.NAME, Kind.TEXT, Kind.LONG_TEXT, Kind.ADDRESS, Kind.CATEGORY})
CONTACTS = (Kind.PHONE, Kind.EMAIL, Kind.URL)
_DEFINING = frozenset({Kind.NAME, Kind.ADDRESS, Kind.POSITION, Kind.PHONE, Kind.EMAIL})
_LASTING = r"birth|born|[dy]ob|geb|naiss|naci|nasc|生|year|jahr|publish|releas|found"
_PERSONAL = r"(first|last|given|family|sur|fore|vor|nach|\b[fl])[ _-]?name|pr[eé]nom|apellido|姓"


@dataclass(frozen=True, kw_only=True)
class Field:
    """`columns` are in the only or the left table, `right_columns` in the right table of a link.

    Several columns on one side are joined with spaces. A side with none has the field blank.
    """

    kind: Kind
    columns: tuple[str, ...] = ()
    right_columns: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        """The field as the summary names it.

        >>> Field(kind=Kind.NAME, columns=("first", "last"), right_columns=("name",)).label
        'first + last = name'
        """
        sides = (" + ".join(side) for side in (self.columns, self.right_columns) if side)
        return " = ".join(dict.fromkeys(sides))

    @property
    def defining(self) -> bool:
        """Whether the field says which thing a row is. Most dates say only when it was handled."""
        headers = " ".join((*self.columns, *self.right_columns)).lower()
        lasting = self.kind is Kind.DATE and re.search(_LASTING, headers) is not None
        return lasting or self.kind in _DEFINING

    @property
    def names_people(self) -> bool:
        """Whether a header says that the field is part of a person's name."""
        headers = " ".join((*self.columns, *self.right_columns)).lower()
        return re.search(_PERSONAL, headers) is not None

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


def may_be_places(fields: Sequence[Field]) -> bool:
    """Whether the fields hold a name that is not a person's, and say where the thing is."""
    kinds = {field.kind for field in fields}
    located = not kinds.isdisjoint({Kind.ADDRESS, Kind.POSITION})
    return located and Kind.NAME in kinds and not any(field.names_people for field in fields)
