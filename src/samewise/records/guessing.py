"""Guess the fields of a whole job, where one column's type can depend on the others'."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain

import polars as pl

from samewise.core.errors import InputError
from samewise.core.text.folding import header_words
from samewise.geo.positions import position_choices, position_columns
from samewise.kinds import Column, Kind
from samewise.records.alignment import align_fields
from samewise.records.field import Field, position_of
from samewise.tables import require_columns

_SIDES = ("columns", "right_columns")


def infer_fields(table: pl.DataFrame, names: Sequence[str]) -> list[Field]:
    """Give one field for each of the named columns of a table that is to be deduplicated."""
    columns = (Column.of(table, name) for name in names)
    return [
        ignored(own.name) if own.is_row_key() else Field(kind=own.type.name, columns=(own.name,))
        for own in columns
    ]


def ignored(column: str, side: int = 0) -> Field:
    return Field(kind=Kind.IGNORE, **{_SIDES[side]: (column,)})


def all_together(fields: Sequence[Field]) -> Field:
    """A field of every column, in which a value in the wrong one still agrees."""
    return Field(kind=Kind.TEXT, columns=tuple(name for field in fields for name in field.columns))


def complete_fields(
    tables: Sequence[pl.DataFrame],
    given: Sequence[Field],
    set_aside: Sequence[Collection[str | None]],
    files: Sequence[Sequence[str]] = (),
) -> list[Field]:
    """The `given` fields, then guesses for every other column not `set_aside` in its table.

    `files` lists the columns of each file, where one table was stacked from several.
    """
    names = []
    for side, table in enumerate(tables):
        taken = [name for field in given for name in field.side(side)]
        require_columns(table, taken)
        if repeated := [name for name in taken if taken.count(name) > 1]:
            raise InputError(f"The column {repeated[0]!r} is named twice in the fields.")
        names.append([name for name in table.columns if name not in {*taken, *set_aside[side]}])
    placed = _position(tables, names, given)
    names = [
        [n for n in own if not any(n in f.side(s) for f in placed)] for s, own in enumerate(names)
    ]
    if len(tables) == 2:
        guessed = align_fields(tables, names)
        for side, own in enumerate(names):
            used = {name for field in guessed for name in field.side(side)}
            guessed += [ignored(name, side) for name in own if name not in used]
    else:
        guessed = _join_files(tables[0], infer_fields(tables[0], names[0]), files)
    if any(field.type.names and field.names_people for field in (*given, *guessed)):
        guessed = [replace(f, kind=Kind.TEXT) if _is_title(f) else f for f in guessed]
    return _with_a_name(tables, [*given, *guessed, *placed], len(given))


def _position(
    tables: Sequence[pl.DataFrame], names: Sequence[Sequence[str]], given: Sequence[Field]
) -> list[Field]:
    """Guess one position, unless one is given. Any other, or one on one side alone, is ignored."""
    chosen: list[tuple[str, ...]] = []
    if position_of(given) is None:
        chosen = [position_columns(table, own) for table, own in zip(tables, names, strict=True)]
    fields = []
    if chosen and all(chosen):
        fields.append(Field(kind=Kind.POSITION, **dict(zip(_SIDES, chosen, strict=False))))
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
    """Where no header announces a name, take the first guessed text varied enough to be one."""
    if any(field.type.names for field in fields):
        return fields
    variety = {
        at: min(field.text(table, side).n_unique() for side, table in enumerate(tables))
        for at, field in enumerate(fields)
        if at >= first and field.kind in (Kind.TEXT, Kind.LONG_TEXT)
    }
    least = max(max(variety.values(), default=0) / 3, min(table.height for table in tables) / 50)
    chosen = next((at for at in variety if variety[at] >= least), None)
    return [replace(f, kind=Kind.NAME) if at == chosen else f for at, f in enumerate(fields)]


def _join_files(
    table: pl.DataFrame, fields: list[Field], files: Sequence[Sequence[str]]
) -> list[Field]:
    """Make one field of the columns that different files head differently."""
    for number, own in enumerate(files[1:], 1):
        earlier = {name for file in files[:number] for name in file}
        unmet = {f.columns[0]: f for f in fields if not set(f.columns) & set(own)}
        old = [name for name in unmet if name in earlier]
        new = [f.columns[0] for f in fields if f.columns[0] in set(own) - earlier]
        for paired in align_fields([table, table], [old, new]):
            if paired.columns and paired.right_columns:
                columns = [n for name in paired.columns for n in unmet[name].columns]
                joined = Field(kind=paired.kind, columns=(*columns, *paired.right_columns))
                fields = [f for f in fields if f.columns[0] not in joined.columns] + [joined]
    return fields
