"""Fields as config and model files hold them, and the fields of a whole job."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain

import polars as pl

from samewise.fields.alignment import align_fields
from samewise.fields.cleaning import header_words
from samewise.fields.field import Field, Kind
from samewise.fields.inference import infer_fields
from samewise.fields.positions import position_choices, position_columns
from samewise.runtime.errors import InputError
from samewise.tables import require_columns

_SIDES = ("columns", "right_columns")


def field_to_dict(field: Field) -> dict[str, object]:
    sides = {name: list(getattr(field, name)) for name in _SIDES}
    return {name: side for name, side in sides.items() if side} | {"kind": field.kind.value}


def field_from_dict(saved: object) -> Field:
    example = 'such as {columns = ["phone"], kind = "phone"}'
    if not isinstance(saved, dict) or not saved.keys() <= {*_SIDES, "kind"}:
        raise InputError(f"{saved!r} is not a field, {example}.")
    if saved.get("kind") not in list(Kind):
        raise InputError(f"{saved.get('kind')!r} is not a kind. The kinds are {', '.join(Kind)}.")
    left, right = (saved.get(name, []) for name in _SIDES)
    lists = isinstance(left, list) and isinstance(right, list)
    if not (lists and left + right and all(isinstance(name, str) for name in left + right)):
        raise InputError(f"A field needs a list of column names, {example}, not {saved!r}.")
    return Field(kind=Kind(saved["kind"]), columns=tuple(left), right_columns=tuple(right))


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
    else:
        guessed = _join_files(tables[0], infer_fields(tables[0], names[0]), files)
    if any(field.kind is Kind.NAME and field.names_people for field in (*given, *guessed)):
        guessed = [replace(f, kind=Kind.TEXT) if _is_title(f) else f for f in guessed]
    return _with_a_name(tables, [*given, *guessed, *placed], len(given))


def _position(
    tables: Sequence[pl.DataFrame], names: Sequence[Sequence[str]], given: Sequence[Field]
) -> list[Field]:
    """Guess one position, unless one is given. Any other, or one on one side alone, is ignored."""
    chosen: list[tuple[str, ...]] = []
    if all(field.kind is not Kind.POSITION for field in given):
        chosen = [position_columns(table, own) for table, own in zip(tables, names, strict=True)]
    fields = []
    if chosen and all(chosen):
        fields.append(Field(kind=Kind.POSITION, **dict(zip(_SIDES, chosen, strict=False))))
    for side, (table, own) in enumerate(zip(tables, names, strict=True)):
        rest = [name for name in own if not (fields and name in chosen[side])]
        others = dict.fromkeys(chain(*position_choices(table, rest)))
        fields += [Field(kind=Kind.IGNORE, **{_SIDES[side]: (name,)}) for name in others]
    return fields


def _is_title(field: Field) -> bool:
    """A title names a book, but beside a person's name it is a job or a form of address."""
    headers = (*field.columns, *field.right_columns)
    return field.kind is Kind.NAME and all("title" in header_words(name) for name in headers)


def _with_a_name(tables: Sequence[pl.DataFrame], fields: list[Field], first: int) -> list[Field]:
    """Where no header announces a name, take the first guessed text varied enough to be one."""
    if any(field.kind is Kind.NAME for field in fields):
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
