"""Guess the fields of a whole job, where one column's type can depend on the others'."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain

import polars as pl

from samewise.core.errors import InputError
from samewise.core.text.folding import header_phrase, header_words
from samewise.core.things import Thing
from samewise.geo.positions import position_choices, position_columns
from samewise.kinds import Column, Kind
from samewise.kinds.column import SEVERAL_WORDS
from samewise.kinds.name import NAME_HEADER
from samewise.records.alignment import align_fields
from samewise.records.choice import Choice
from samewise.records.field import Field, position_of
from samewise.records.keys import shared_keys
from samewise.records.roles import about_the_row
from samewise.records.things import guess_thing, in_the_light_of
from samewise.tables import require_columns

_AREA = r"\b(city|town|state|county|country|region|suburb|locality|ort|stadt|ville|ciudad|citta)\b"


def infer_fields(table: pl.DataFrame, names: Sequence[str]) -> list[Field]:
    """Give one field for each of the named columns of a table that is to be deduplicated."""
    return [_field_of(Column.of(table, name)) for name in names]


def _field_of(column: Column, *, wanted: bool = False) -> Field:
    if column.is_row_key() and not wanted:
        return ignored(column.name)
    return Field(
        kind=(column.compared_type if wanted else column.type).name, columns=(column.name,)
    )


def ignored(column: str, side: int = 0) -> Field:
    return Field(kind=Kind.IGNORE, columns=(column,) * (1 - side), right_columns=(column,) * side)


def all_together(fields: Sequence[Field]) -> Field:
    """A field of every column, in which a value in the wrong one still agrees."""
    return Field(kind=Kind.TEXT, columns=tuple(name for field in fields for name in field.columns))


def complete_fields(
    tables: Sequence[pl.DataFrame],
    given: Sequence[Field],
    choice: Choice,
    thing: Thing | None = None,
    files: Sequence[Sequence[str]] = (),
) -> tuple[list[Field], Thing]:
    """The `given` fields, then guesses for every other column that is not set aside; and the thing.

    `files` lists the columns of each file, where one table was stacked from several.
    """
    given = [kept for field in given for kept in _chosen(field, choice)]
    names, unwanted = [], []
    for side, table in enumerate(tables):
        taken = [name for field in given for name in field.side(side)]
        require_columns(table, taken)
        if repeated := [name for name in taken if taken.count(name) > 1]:
            raise InputError(f"The column {repeated[0]!r} is named twice in the fields.")
        free = [name for name in table.columns if name not in {*taken, *choice.set_aside[side]}]
        names.append([name for name in free if name not in choice.left_out[side]])
        unwanted += [ignored(name, side) for name in free if name in choice.left_out[side]]
    placed = _position(tables, names, given)
    names = [
        [n for n in own if not any(n in f.side(s) for f in placed)] for s, own in enumerate(names)
    ]
    column = cache(lambda side, name: Column.of(tables[side], name))

    def sides(field: Field) -> list[Column]:
        return [
            column(side, own[0]) if len(own) == 1 else Column.joined(own, field.text(table, side))
            for side, table in enumerate(tables)
            if (own := field.side(side))
        ]

    columns = [[column(side, name) for name in own] for side, own in enumerate(names)]
    keys: list[Field] = []
    if len(tables) == 2:
        keys = shared_keys(tables, columns, choice)
        columns = [
            [c for c in own if not any(c.name in k.side(s) for k in keys)]
            for s, own in enumerate(columns)
        ]
        guessed = align_fields(columns, choice, tables)
        if keys:  # Then a row's own details would only hide that its key has many rows.
            guessed = [field for field in guessed if field.columns and field.right_columns]
        for side, own in enumerate(columns):
            used = {name for field in guessed for name in field.side(side)}
            guessed += [ignored(c.name, side) for c in own if c.name not in used]
    else:
        guessed = [_field_of(own, wanted=choice.explicit) for own in columns[0]]
        guessed = _join_files(partial(column, 0), guessed, files)
    if any(field.type.names and field.names_people for field in (*given, *guessed)):
        guessed = [replace(f, kind=Kind.TEXT) if _is_title(f) else f for f in guessed]
    guessed = _with_a_name(tables, [*given, *guessed, *placed], len(given))[len(given) :]
    thing = thing or guess_thing([*given, *guessed], sides, len(tables))
    guessed = in_the_light_of(thing, guessed, given, sides)
    if len(tables) == 1 and not choice.explicit:
        passing = about_the_row(tables[0], [*given, *guessed], thing)
        guessed = [replace(f, kind=Kind.IGNORE) if f in passing else f for f in guessed]
    return [*given, *keys, *guessed, *unwanted], thing


def _chosen(field: Field, choice: Choice) -> list[Field]:
    """A config's field gives way to a choice of columns that goes against it."""
    left_out = [
        name in own for side, own in enumerate(choice.left_out) for name in field.side(side)
    ]
    if field.type.compared:
        repaired = any((a in field.columns) != (b in field.right_columns) for a, b in choice.pairs)
        return [] if any(left_out) or repaired else [field]
    return [] if choice.explicit else [field]


def _position(
    tables: Sequence[pl.DataFrame], names: Sequence[Sequence[str]], given: Sequence[Field]
) -> list[Field]:
    """Guess one position, unless one is given. Any other, or one on one side alone, is ignored."""
    chosen: list[tuple[str, ...]] = []
    if position_of(given) is None:
        chosen = [position_columns(table, own) for table, own in zip(tables, names, strict=True)]
    fields = []
    if chosen and all(chosen):
        fields.append(Field(kind=Kind.POSITION, columns=chosen[0], right_columns=(*chosen, ())[1]))
    for side, (table, own) in enumerate(zip(tables, names, strict=True)):
        rest = [name for name in own if not (fields and name in chosen[side])]
        others = dict.fromkeys(chain(*position_choices(table, rest)))
        fields += [ignored(name, side) for name in others]
    return fields


def _is_title(field: Field) -> bool:
    """A title names a book, but beside a person's name it is a job or a form of address."""
    headers = (*field.columns, *field.right_columns)
    return field.type.names and all("title" in header_words(name) for name in headers)


def _with_a_name(tables: Sequence[pl.DataFrame], fields: list[Field], first: int) -> list[Field]:
    """Where no header announces a name, take the first guessed text varied enough to be one.

    People's names that come after it are another thing's, as a film's actors are. One word that
    many rows repeat is half a name, and the next text is the rest.
    """
    named = [at for at, field in enumerate(fields) if field.type.names]
    if any(at < first or re.search(NAME_HEADER, header_phrase(fields[at].label)) for at in named):
        return fields
    addressed = any(field.type.postal for field in fields)
    variety = {
        at: min(field.text(table, side).n_unique() for side, table in enumerate(tables))
        for at, field in enumerate(fields)
        if at >= first
        and field.kind in (Kind.TEXT, Kind.LONG_TEXT)
        and not (addressed and re.search(_AREA, header_phrase(field.label)))
    }
    least = max(max(variety.values(), default=0) / 3, min(table.height for table in tables) / 50)
    chosen = [at for at in variety if variety[at] >= least and at < min(named, default=len(fields))]
    if not chosen:
        return fields
    own = Column.joined(["name"], fields[chosen[0]].text(tables[0], 0))
    repeats = len(own.distinct) < len(own.cells) / 2
    if named and repeats:
        return fields
    half = repeats and len(own.sample) and own.words < SEVERAL_WORDS
    kinds = dict.fromkeys(named, Kind.TEXT) | dict.fromkeys(chosen[: 2 if half else 1], Kind.NAME)
    return [replace(f, kind=kinds[at]) if at in kinds else f for at, f in enumerate(fields)]


def _join_files(
    column: Callable[[str], Column], fields: list[Field], files: Sequence[Sequence[str]]
) -> list[Field]:
    """Make one field of the columns that different files head differently."""
    for number, own in enumerate(files[1:], 1):
        earlier = {name for file in files[:number] for name in file}
        unmet = {f.columns[0]: f for f in fields if not set(f.columns) & set(own)}
        old = [name for name in unmet if name in earlier]
        new = [f.columns[0] for f in fields if f.columns[0] in set(own) - earlier]
        for paired in align_fields([list(map(column, old)), list(map(column, new))]):
            if paired.columns and paired.right_columns:
                columns = [n for name in paired.columns for n in unmet[name].columns]
                joined = Field(kind=paired.kind, columns=(*columns, *paired.right_columns))
                fields = [f for f in fields if f.columns[0] not in joined.columns] + [joined]
    return fields
