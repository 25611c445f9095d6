"""Settle which fields a job compares, from its tables, its config and any model."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from samewise.core.errors import InputError
from samewise.geo.axes import check_same_way_round
from samewise.geo.positions import read_positions
from samewise.records import Field
from samewise.records.choice import choose_columns
from samewise.records.guessing import complete_fields
from samewise.records.synonyms import read_synonyms
from samewise.resolve.config import Config
from samewise.resolve.model import Model
from samewise.tables import require_columns

MAX_FIELDS = 200


def settled(
    tables: Sequence[pl.DataFrame],
    config: Config,
    model: Model | None,
    set_aside: Sequence[Collection[str | None]],
    files: Sequence[Sequence[str]] = (),
) -> Config:
    """The config with the thing, and a field for every column in place of `on` and `ignore`."""
    if config.entity in config.on:
        raise InputError(f"{config.entity!r} holds the known entities, so it cannot be compared.")
    if model is None:
        choice = choose_columns(tables, config.on, config.ignore, set_aside)
        fields, thing = complete_fields(tables, config.fields, choice, config.thing, files)
    elif config.on or config.ignore or config.thing not in (None, model.thing):
        raise InputError(
            "A model fixes the columns and the thing. Leave out on, ignore and thing, "
            "or learn a new model."
        )
    else:
        thing = model.thing
        modelled = {(side, n) for f in model.fields for side in (0, 1) for n in f.side(side)}
        for field in config.fields:
            touches = any((side, name) in modelled for side in (0, 1) for name in field.side(side))
            if field not in model.fields and (touches or field.type.compared):
                raise InputError(
                    f"The config's field {field.label!r} is not the model's. "
                    "A model fixes the fields: leave them out of the config, or learn a new model."
                )
        try:
            fields = list(model.fields)
            for side, table in enumerate(tables):
                require_columns(table, [name for field in fields for name in field.side(side)])
        except InputError as error:
            raise InputError(f"The table lacks a column that the model needs. {error}") from None
    if config.synonyms is not None:
        sets = read_synonyms(config.synonyms).group_by("set", maintain_order=True).agg("value")
        synonyms = tuple(map(tuple, sets["value"].to_list()))
        if model and any(field.synonyms != synonyms for field in fields if field.type.wordy):
            raise InputError(
                "A model keeps its own synonyms. Leave these out, or learn a new model."
            )
        fields = [replace(f, synonyms=synonyms) if f.type.wordy else f for f in fields]
    if (compared := sum(field.type.compared for field in fields)) > MAX_FIELDS:
        raise InputError(
            f"There are {compared:,} columns to compare, and the limit is {MAX_FIELDS}. "
            "Keep the columns that tell one thing from another."
        )
    return replace(config, fields=tuple(fields), thing=thing, on=(), ignore=())


def mirrored(fields: Sequence[Field], right_columns: set[str]) -> tuple[Field, ...]:
    """Let a field with no right columns take those of the same names, if no other field does."""
    free = right_columns - {name for field in fields for name in field.right_columns}
    return tuple(
        field.on_both_sides() if not field.right_columns and set(field.columns) <= free else field
        for field in fields
    )


def require_pairing(fields: Sequence[Field]) -> None:
    """Refuse two tables that each have something to compare, but nothing in common."""
    sides = {(bool(f.columns), bool(f.right_columns)) for f in fields if f.type.compared}
    if sides == {(True, False), (False, True)}:
        raise InputError(
            "No column of the left table resembles one of the right. Pair them in a config: "
            'fields = [{columns = ["a"], right_columns = ["b"], kind = "name"}].'
        )


def check_positions(
    table: pl.DataFrame,
    inputs: Sequence[pl.DataFrame],
    sources: Sequence[str],
    fields: Sequence[Field],
) -> None:
    """Refuse stacked `inputs` of which one has latitude and longitude the wrong way round."""
    for field in fields:
        if field.type.spatial and len(inputs) > 1:
            ends = np.cumsum([frame.height for frame in inputs])[:-1]
            by_input = np.split(read_positions(table, field.columns), ends)
            check_same_way_round(by_input, [f"the table {name!r}" for name in sources])
