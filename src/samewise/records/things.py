"""Guess what a table's rows are, and read its fields in that light."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from samewise.core.errors import InputError
from samewise.core.text.folding import header_phrase
from samewise.core.things import Thing
from samewise.kinds import Column, Kind
from samewise.kinds.affiliation import names_units
from samewise.kinds.amount import holds_amounts
from samewise.kinds.birth_date import BIRTH_HEADER
from samewise.kinds.date import YEAR_HEADER
from samewise.kinds.identifier import SERIAL_HEADER
from samewise.kinds.organisation import names_organisations
from samewise.kinds.person_name import names_people
from samewise.kinds.registry import refinements_of
from samewise.kinds.time import has_times
from samewise.records.field import Field, may_be_places

Sides = Callable[[Field], list[Column]]  # A field's cells in each table that has it.

_OF_PRODUCTS = r"\b(product|item|sku|brand|price|manufacturer|model|artikel|produit|producto)"
_OF_WORKS = r"\b(authors?|journal|venue|doi|isbn|artist|album|director|writer|publisher|editors?)\b"
_OF_PLACES = r"\b(place|poi|venue|site|store|shop|branch|restaurant|school|hotel) ?name"
_OF_THE_NAMED = r"\b(last|first|since|sign|regist|join|added|start|expir|launch|year)"  # Its dates.
_OF_ITEMS = r"\b(seri|imei|vin|asset)"
_STAFF = (
    r"\b(contact|rep|agent|owner|ceo|director|officer|seller|designer|coach|head|principal|chef)\b"
)
_DOOR = r"^(house|haus|street|building|flat|apt|apartment|unit|suite|floor) ?(no|nr|num\w*)?( |$)"
_FAMILY = r"last|family|sur|nach|\bl[ _-]?name|apellido|姓"
_MIN_WORDS_OF_TITLES = 5
# For each thing, the headers of names that are not its own.
_OTHERS = {
    "person": r"\b(product|item|company|business|employer|organi[sz]ation|firm|vendor|supplier"
    r"|store|shop|school|course|plan|project|campaign|event|team|club|hospital|clinic|doctor"
    r"|physician|teacher|rep|agent|advis[eo]r|street|file|bank|title)\b",
    "work": r"\b(actor|actress|cast|starring|director|writer|composer|producer|editor|venue)",
    "organisation": rf"\b(product|item|first|last|project|campaign|street|file)\b|{_STAFF}",
    "place": _STAFF,
    "product": rf"\b(store|shop|vendor|supplier|company|file)\b|{_STAFF}",
}


def guess_thing(fields: Sequence[Field], sides: Sides, tables: int) -> Thing:
    """`fields` holds those that are ignored too, since a row's own number says what the row is."""
    columns = [column for field in fields for column in sides(field) if len(column.cells)]
    compared = [field for field in fields if field.type.compared]
    names = [column for field in compared if field.type.names for column in sides(field)]

    def headed(pattern: str) -> bool:
        return any(column.headed(pattern) for column in columns)

    described = headed(_OF_WORKS) or any(
        f.type.contact or (f.defining and not f.type.names) for f in compared
    )
    # Only what every table has says what is linked: payments may be linked to payees.
    common = [field for field in fields if len(sides(field)) == tables]
    if not described and (single := _single_things(common, names, sides)):
        return single
    if headed(_OF_WORKS) and any(column.headed(r"^(\w+ )?title$") for column in names):
        return "work"
    born = any(c.headed(BIRTH_HEADER) for f in compared if f.type.dates for c in sides(f))
    own = [column for at, column in enumerate(names) if at < tables or not column.headed(_STAFF)]
    if born or any(map(names_people, own)):
        return "person"
    if any(f.type.spatial for f in compared) or headed(_OF_PLACES):
        return "place"
    if any(map(names_organisations, names)) or any(map(names_units, names)):
        return "organisation"
    if may_be_places(compared) or (not names and any(f.type.postal for f in compared)):
        return "place"
    return "work" if headed(_OF_WORKS) else "product" if headed(_OF_PRODUCTS) else "other"


def is_family_name(header: str) -> bool:
    return re.search(_FAMILY, header.lower()) is not None


def _single_things(fields: Sequence[Field], names: list[Column], sides: Sides) -> Thing | None:
    """Whether a name stands beside dated amounts, times of day or the rows' own serial numbers."""
    filled = [(f.type, column) for f in fields for column in sides(f) if len(column.sample)]
    days = [
        c for kind, c in filled if kind.dates and not c.headed(f"{YEAR_HEADER}|{_OF_THE_NAMED}")
    ]
    numbers = [column for kind, column in filled if kind.compared and not kind.dates]
    titled = any(len(column.sample) and column.words >= _MIN_WORDS_OF_TITLES for column in names)
    if days and not titled and (any(map(holds_amounts, numbers)) or any(map(has_times, days))):
        return "event"
    if serials := [column for _, column in filled if column.headed(SERIAL_HEADER)]:
        return "event" if days and not any(c.headed(_OF_ITEMS) for c in serials) else "product"
    return None


def in_the_light_of(
    thing: Thing, fields: Sequence[Field], given: Sequence[Field], sides: Sides
) -> list[Field]:
    """Give each guessed field the most particular type that suits it in a table of `thing`."""
    if thing == "household":
        if not any(field.type.postal or field.kind == Kind.PREMISES for field in (*given, *fields)):
            raise InputError("Households are found by their address, and no column holds one.")
        fields = [
            replace(f, kind=Kind.IGNORE) if f.type.names or f.type.lasting else f for f in fields
        ]
    elif any(f.type.names and not _of_another(thing, f) for f in (*given, *fields)):
        fields = [replace(f, kind=Kind.TEXT) if _of_another(thing, f) else f for f in fields]
    named = any(field.type.names for field in (*given, *fields))
    if not named and thing in ("household", "place"):
        fields = _with_one_address(fields)

    def refined(field: Field) -> Field:
        for kind in refinements_of(field.kind, thing):
            second_name = named and kind.names and not field.type.names
            if not second_name and kind.refines_all(sides(field), thing):
                return replace(field, kind=kind.name)
        return field

    return list(map(refined, fields))


def _with_one_address(fields: Sequence[Field]) -> list[Field]:
    """Join the lines of an address, and any columns for the house number and the flat."""
    lines = [field for field in fields if field.type.postal]
    doors = [
        field
        for field in fields
        if field.type.compared
        and field not in lines
        and re.search(_DOOR, header_phrase(field.label))
    ]
    if not lines:
        return list(fields)
    left, right = (tuple(name for own in (*doors, *lines) for name in own.side(s)) for s in (0, 1))
    whole = replace(lines[0], columns=left, right_columns=right)
    return [whole, *(field for field in fields if field not in (*doors, *lines))]


def _of_another(thing: Thing, field: Field) -> bool:
    """Whether a name is that of something else, as a product's is beside a customer's."""
    headers = (header_phrase(name) for name in (*field.columns, *field.right_columns))
    others = _OTHERS.get(thing)
    return bool(field.type.names and others) and all(re.search(others or "", h) for h in headers)
