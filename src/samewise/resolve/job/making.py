"""Make a job of tables, a config, a model and labels, refusing any that do not fit together."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from samewise.core.arrays import Ints
from samewise.core.errors import InputError
from samewise.core.locations import Source
from samewise.core.text.folding import fold
from samewise.geo.hierarchy import Hierarchies, Hierarchy
from samewise.records import Field, Listings
from samewise.records.listings import yellow_page_column, yellow_page_rows
from samewise.resolve.cluster.constraints import Constraints, constraint_codes
from samewise.resolve.config import Config
from samewise.resolve.job.fields import check_positions, mirrored, require_pairing, settled
from samewise.resolve.job.settled import Job
from samewise.resolve.labels.files import read_answers
from samewise.resolve.labels.names import RowNames
from samewise.resolve.model import Model
from samewise.tables import as_text, require_columns, row_ids, stack

_SIDES = ("left", "right")


def dedupe_job(
    inputs: Sequence[pl.DataFrame],
    config: Config,
    model: Model | None,
    labels: Sequence[Source] = (),
    sources: Sequence[str] = (),
) -> Job:
    """`sources` names the `inputs`, if there are several."""
    table = inputs[0] if len(inputs) == 1 else stack(inputs)
    id_names, ids = zip(*(row_ids(frame, config.id) for frame in inputs), strict=True)
    if any(field.right_columns for field in (*config.fields, *(model.fields if model else ()))):
        raise InputError("That config or model is for `link`: its fields have right_columns.")
    require_columns(table, config.must_differ)
    differ = [constraint_codes(table[name]) for name in config.must_differ]
    if config.across_sources:
        if len(inputs) < 2:
            raise InputError(
                "Matching across sources needs several files. "
                "If a column names the source, give it as must-differ."
            )
        differ.append(np.repeat(np.arange(len(inputs)), [frame.height for frame in inputs]))
    entity = _entities([table], config, model)
    aside = {*id_names, *config.must_differ, config.entity}
    aside.add(yellow_page_column(config.yellow_pages, sources))
    config = settled([table], config, model, [aside], [frame.columns for frame in inputs])
    fields = config.fields
    check_positions(table, inputs, sources, fields)
    names = RowNames(table=table, ids=ids, sources=sources, numbered=None in id_names)
    codes_of = partial(_codes, table)
    return Job(
        tables=(table,),
        ids=ids,
        id_names=id_names,
        config=config,
        constraints=Constraints(
            agree=tuple(map(codes_of, config.must_agree)), differ=tuple(differ)
        ),
        model=model,
        names=(names, names),
        answers=read_answers(labels, (names, names), entity),
        listings=_listings((table,), inputs, sources, fields, config, model),
        codes_of=codes_of,
    )


def link_job(
    left: pl.DataFrame,
    right: pl.DataFrame,
    config: Config,
    model: Model | None,
    labels: Sequence[Source] = (),
) -> Job:
    if config.must_differ or config.across_sources:
        raise InputError("must_differ and across_sources are settings of `dedupe`, not of `link`.")
    if model and not any(field.right_columns for field in model.fields):
        model = replace(model, fields=tuple(field.on_both_sides() for field in model.fields))
    left_id, left_ids = row_ids(left, config.id)
    right_id, right_ids = row_ids(right, config.right_id or config.id)
    config = replace(config, fields=mirrored(config.fields, set(right.columns) - {right_id}))
    entity = _entities([left, right], config, model)
    marker = yellow_page_column(config.yellow_pages, _SIDES)
    aside = [{left_id, config.entity, marker}, {right_id, config.entity, marker}]
    config = settled([left, right], config, model, aside)
    fields = config.fields
    require_pairing(fields)
    names = (
        RowNames(table=left, ids=[left_ids], numbered=left_id is None, called="the left table"),
        RowNames(
            table=right,
            ids=[right_ids],
            numbered=right_id is None,
            first=left.height,
            called="the right table",
        ),
    )
    codes_of = partial(_agreement, left, right, fields)
    return Job(
        tables=(left, right),
        ids=(left_ids, right_ids),
        id_names=(left_id, right_id),
        config=config,
        constraints=Constraints(agree=tuple(map(codes_of, config.must_agree))),
        model=model,
        names=names,
        answers=read_answers(labels, names, entity),
        listings=_listings((left, right), (left, right), _SIDES, fields, config, model),
        codes_of=codes_of,
    )


def _listings(
    tables: tuple[pl.DataFrame, ...],
    inputs: Sequence[pl.DataFrame],
    sources: Sequence[str],
    fields: tuple[Field, ...],
    config: Config,
    model: Model | None,
) -> Listings:
    """What the config says takes the place of what the model remembers."""
    yellow = yellow_page_rows(config.yellow_pages, inputs, sources)
    if yellow is None and model:
        with suppress(InputError):  # These inputs need not have the model's column or source.
            yellow = yellow_page_rows(model.yellow_pages, inputs, sources)
    kept = model.hierarchies if model else Hierarchies()
    read = {name: Hierarchy.read(file) for name, file in config.files.items() if name != "synonyms"}
    return Listings(
        tables=tables,
        fields=fields,
        source=np.repeat(np.arange(len(inputs), dtype=np.int32), [t.height for t in inputs]),
        yellow=yellow,
        hierarchies=Hierarchies(
            categories=read.get("categories", kept.categories),
            city=read.get("city_structure", kept.city),
        ),
    )


def _entities(tables: Sequence[pl.DataFrame], config: Config, model: Model | None) -> Ints:
    """Number each row's known entity, with -1 for a blank or a word such as N/A."""
    name = config.entity
    if name is None:
        return np.full(sum(table.height for table in tables), -1, np.int32)
    for table in tables:
        require_columns(table, [name])
    for field in (*config.fields, *(model.fields if model else ())):
        if field.type.compared and name in (*field.columns, *field.right_columns):
            raise InputError(
                f"The column {name!r} holds the known entities, so it cannot also be compared. "
                "Take it out of the config's fields, or learn a model without it."
            )
    cells = pl.concat([as_text(table[name]) for table in tables])
    return np.where(fold(cells).is_null().to_numpy(), -1, constraint_codes(cells, any_case=False))


def _codes(table: pl.DataFrame, name: str) -> Ints:
    require_columns(table, [name])
    return constraint_codes(table[name])


def _agreement(left: pl.DataFrame, right: pl.DataFrame, fields: Sequence[Field], name: str) -> Ints:
    """The rule codes of a left column and its namesake, or else its partner, on the right."""
    partners = [f.right_columns for f in fields if f.columns == (name,) and f.right_columns]
    paired = name not in right.columns and partners and len(partners[0]) == 1
    partner = partners[0][0] if paired else name
    require_columns(left, [name])
    require_columns(right, [partner])
    return constraint_codes(left[name], right[partner])
