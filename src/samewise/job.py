"""Settle what a job works on: its ids, fields and hard rules, all checked before the long work."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from samewise.candidates import Key
from samewise.clusters.rules import Rules, rule_codes
from samewise.config import Config
from samewise.fields.description import complete_fields
from samewise.fields.field import Field, Kind
from samewise.matching.model import Model
from samewise.runtime.errors import InputError
from samewise.runtime.kernels import Array
from samewise.tables import as_text, require_columns, row_ids, stack

MOST_FIELDS = 200


@dataclass(frozen=True, kw_only=True)
class Job:
    tables: tuple[pl.DataFrame, ...]  # One, or the two of a link.
    ids: tuple[pl.Series, ...]  # Of each input.
    id_names: tuple[str | None, ...]
    config: Config  # With a field for every column.
    rules: Rules  # By row.
    model: Model | None

    @property
    def link(self) -> bool:
        return len(self.tables) == 2

    @property
    def fields(self) -> list[Field]:
        """The fields that are compared."""
        return [field for field in self.config.fields if field.kind is not Kind.IGNORE]

    def id_ranks(self) -> Array:
        """Each row's place among the ids, which breaks ties between identical rows."""
        return pl.concat([as_text(ids).alias("id") for ids in self.ids]).rank("ordinal").to_numpy()

    def keep_apart(self) -> list[Array]:
        """What must be equal, beside the fields, for rows to count as one record."""
        each_alone = [self.id_ranks() * (codes >= 0) for codes in self.rules.differ]
        return [*self.rules.agree, *self.rules.differ, *each_alone]

    def keys(self) -> list[Key] | None:
        """The config's keys as field numbers, less those of columns that are ignored."""
        if self.config.keys is None:
            return None
        number = {name: at for at, field in enumerate(self.fields) for name in field.columns}
        require_columns(self.tables[0], (name for key in self.config.keys for name in key))
        return [(number[a], number[b]) for a, b in self.config.keys if {a, b} <= number.keys()]


def dedupe_job(inputs: Sequence[pl.DataFrame], config: Config, model: Model | None) -> Job:
    table = inputs[0] if len(inputs) == 1 else stack(inputs)
    id_names, ids = zip(*(row_ids(frame, config.id) for frame in inputs), strict=True)
    if any(field.right_columns for field in (*config.fields, *(model.fields if model else ()))):
        raise InputError("That config or model is for `link`: its fields have right_columns.")
    require_columns(table, (*config.must_agree, *config.must_differ))
    differ = [rule_codes(table[name]) for name in config.must_differ]
    if config.across_sources:
        if len(inputs) < 2:
            raise InputError(
                "Matching across sources needs several files. "
                "If a column names the source, give it as must-differ."
            )
        differ.append(np.repeat(np.arange(len(inputs)), [frame.height for frame in inputs]))
    aside = {*filter(None, id_names), *config.must_differ}
    fields = _fields([table], config, model, [aside], [frame.columns for frame in inputs])
    agree = tuple(rule_codes(table[name]) for name in config.must_agree)
    return Job(
        tables=(table,),
        ids=ids,
        id_names=id_names,
        config=replace(config, fields=fields),
        rules=Rules(agree=agree, differ=tuple(differ)),
        model=model,
    )


def link_job(left: pl.DataFrame, right: pl.DataFrame, config: Config, model: Model | None) -> Job:
    if config.must_differ or config.across_sources:
        raise InputError("must_differ and across_sources are settings of `dedupe`, not of `link`.")
    if model and not any(field.right_columns for field in model.fields):
        model = replace(
            model, fields=tuple(replace(f, right_columns=f.columns) for f in model.fields)
        )
    found = row_ids(left, config.id), row_ids(right, config.right_id or config.id)
    id_names, ids = tuple(name for name, _ in found), tuple(values for _, values in found)
    fields = _fields(
        [left, right], config, model, [set() if name is None else {name} for name in id_names]
    )
    if (
        left.height
        and right.height
        and not any(
            field.columns and field.right_columns and field.kind is not Kind.IGNORE
            for field in fields
        )
    ):
        raise InputError(
            "No column of the left table resembles one of the right. Pair them in a config: "
            'fields = [{columns = ["a"], right_columns = ["b"], kind = "name"}].'
        )
    partner = {
        f.columns[0]: f.right_columns[0]
        for f in fields
        if len(f.columns) == len(f.right_columns) == 1
    }
    require_columns(left, config.must_agree)
    require_columns(right, (partner.get(name, name) for name in config.must_agree))
    agree = tuple(rule_codes(left[n], right[partner.get(n, n)]) for n in config.must_agree)
    return Job(
        tables=(left, right),
        ids=ids,
        id_names=id_names,
        config=replace(config, fields=fields),
        rules=Rules(agree=agree),
        model=model,
    )


def _fields(
    tables: Sequence[pl.DataFrame],
    config: Config,
    model: Model | None,
    set_aside: Sequence[set[str]],
    files: Sequence[Sequence[str]] = (),
) -> tuple[Field, ...]:
    if model is None:
        fields = complete_fields(tables, config.fields, set_aside, files)
    else:
        for field in config.fields:
            if field.kind is not Kind.IGNORE and field not in model.fields:
                raise InputError(
                    f"The config's field {field.label!r} is not the model's. "
                    "A model fixes the fields: leave them out of the config, or learn a new model."
                )
        try:
            fields = complete_fields(tables, model.fields, [set(table.columns) for table in tables])
        except InputError as error:
            raise InputError(f"The table lacks a column that the model needs. {error}") from None
    if (compared := sum(field.kind is not Kind.IGNORE for field in fields)) > MOST_FIELDS:
        raise InputError(
            f"There are {compared:,} columns to compare, and the limit is {MOST_FIELDS}. "
            "Keep the columns that tell one thing from another."
        )
    return tuple(fields)
