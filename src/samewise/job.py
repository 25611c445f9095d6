"""Settle what a job works on: its ids, fields, rules and labels, checked before the long work."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import polars as pl

from samewise.candidates import Key, Pairs, Search, source_named
from samewise.clusters.answers import Answers
from samewise.clusters.rules import Rules, rule_codes
from samewise.config import Config
from samewise.fields.axes import check_same_way_round
from samewise.fields.cleaning import fold
from samewise.fields.description import complete_fields
from samewise.fields.field import Field, Kind
from samewise.fields.positions import read_positions
from samewise.fields.records import Records
from samewise.fields.strings import offsets_of
from samewise.labels.conflicts import check_pairs
from samewise.labels.files import labels_frame, read_answers
from samewise.labels.names import Names, RowNames
from samewise.matching.model import Model
from samewise.matching.presets import PRESETS, Method, Preset
from samewise.places.hierarchy import Hierarchies, Hierarchy
from samewise.places.listings import Listings, yellow_page_column, yellow_page_rows
from samewise.runtime.errors import InputError
from samewise.runtime.kernels import Array
from samewise.tables import Source, as_text, require_columns, row_ids, stack

MOST_FIELDS = 200
_SIDES = ("left", "right")


@dataclass(frozen=True, kw_only=True)
class Job:
    tables: tuple[pl.DataFrame, ...]  # One, or the two of a link.
    ids: tuple[pl.Series, ...]  # Of each input.
    id_names: tuple[str | None, ...]
    config: Config  # With a field for every column.
    rules: Rules  # By row.
    model: Model | None
    names: Names
    answers: Answers
    listings: Listings
    codes_of: Callable[[str], Array]  # Numbers the rows' cells in a named column.

    def __post_init__(self) -> None:
        check_pairs(self.answers, self.names)
        if self.model and self.config.method not in (None, self.model.method):
            raise InputError(
                f"The model's method is {self.model.method}, not {self.config.method}. "
                "Leave the method out, or learn a new model."
            )
        by_name = any(n.startswith("nearby") for n in (*self.searches, self.preset.candidates))
        if by_name and all(field.kind is not Kind.NAME for field in self.fields):
            raise InputError(
                "The method zheng and the source nearby compare names, and no column was taken as "
                'one. Name it in a config: fields = [{columns = ["a"], kind = "name"}].'
            )

    @property
    def method(self) -> Method:
        return self.model.method if self.model else self.config.method or "default"

    @property
    def preset(self) -> Preset:
        return PRESETS[self.method]

    @cached_property
    def searches(self) -> dict[str, Search]:
        """The sources of candidates, by name."""
        names = self.config.candidates or (self.preset.candidates,)
        return {name: source_named(name, self.codes_of, self.listings) for name in names}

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

    def side_of_row(self) -> Array:
        return np.repeat(np.arange(len(self.tables)), [table.height for table in self.tables])

    def yellow_pages(self) -> Array | None:
        """Whether each row is from yellow pages, the left table's first; None if that is unsaid."""
        return self.listings.yellow

    def rows_of(self, records: Records, pairs: Pairs) -> Pairs:
        """Two rows for each pair of records: of identical rows, those with the first ids."""
        rows, starts = np.lexsort((self.id_ranks(), records.of_row)), offsets_of(records.copies)
        second = (pairs.left == pairs.right) & (records.copies[pairs.left] > 1)
        return Pairs(starts[pairs.left], starts[pairs.right] + second).through(rows)

    def labels_frame(self, rows: Pairs, match: Sequence[str | None] | None = None) -> pl.DataFrame:
        """Pairs of rows as a labels file holds them, each `match` yes, no, unsure or blank."""
        return labels_frame(self.names, rows, match)

    def pair_ids(self, rows: Pairs) -> pl.DataFrame:
        left, right = self.names
        return pl.DataFrame({"left_id": left.of(rows.left), "right_id": right.of(rows.right)})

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
    differ = [rule_codes(table[name]) for name in config.must_differ]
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
    fields = _fields([table], config, model, [aside], [frame.columns for frame in inputs])
    _check_positions(table, inputs, sources, fields)
    names = RowNames(table=table, ids=ids, sources=sources, numbered=None in id_names)
    codes_of = partial(_codes, table)
    return Job(
        tables=(table,),
        ids=ids,
        id_names=id_names,
        config=replace(config, fields=fields),
        rules=Rules(agree=tuple(map(codes_of, config.must_agree)), differ=tuple(differ)),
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
    config = replace(config, fields=_mirrored(config.fields, set(right.columns) - {right_id}))
    entity = _entities([left, right], config, model)
    marker = yellow_page_column(config.yellow_pages, _SIDES)
    aside = [{left_id, config.entity, marker}, {right_id, config.entity, marker}]
    fields = _fields([left, right], config, model, aside)
    _require_pairing(fields)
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
        config=replace(config, fields=fields),
        rules=Rules(agree=tuple(map(codes_of, config.must_agree))),
        model=model,
        names=names,
        answers=read_answers(labels, names, entity),
        listings=_listings((left, right), (left, right), _SIDES, fields, config, model),
        codes_of=codes_of,
    )


def _check_positions(
    table: pl.DataFrame,
    inputs: Sequence[pl.DataFrame],
    sources: Sequence[str],
    fields: Sequence[Field],
) -> None:
    """Refuse stacked `inputs` of which one has latitude and longitude the wrong way round."""
    for field in fields:
        if field.kind is Kind.POSITION and len(inputs) > 1:
            ends = np.cumsum([frame.height for frame in inputs])[:-1]
            by_input = np.split(read_positions(table, field.columns), ends)
            check_same_way_round(by_input, [f"the table {name!r}" for name in sources])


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
    kept = model.trees if model else Hierarchies()
    read = {name: Hierarchy.read(file) for name, file in config.files.items()}
    return Listings(
        tables=tables,
        fields=fields,
        source=np.repeat(np.arange(len(inputs), dtype=np.int32), [t.height for t in inputs]),
        yellow=yellow,
        trees=Hierarchies(
            categories=read.get("categories", kept.categories),
            city=read.get("city_structure", kept.city),
        ),
    )


def _entities(tables: Sequence[pl.DataFrame], config: Config, model: Model | None) -> Array:
    """Number each row's known entity, with -1 for a blank or a word such as N/A."""
    name = config.entity
    if name is None:
        return np.full(sum(table.height for table in tables), -1, np.int32)
    for table in tables:
        require_columns(table, [name])
    for field in (*config.fields, *(model.fields if model else ())):
        if field.kind is not Kind.IGNORE and name in (*field.columns, *field.right_columns):
            raise InputError(
                f"The column {name!r} holds the known entities, so it cannot also be compared. "
                "Take it out of the config's fields, or learn a model without it."
            )
    cells = pl.concat([as_text(table[name]) for table in tables])
    return np.where(fold(cells).is_null().to_numpy(), -1, rule_codes(cells, any_case=False))


def _mirrored(fields: Sequence[Field], right_columns: set[str]) -> tuple[Field, ...]:
    """Let a field with no right columns take those of the same names, if no other field does."""
    free = right_columns - {name for field in fields for name in field.right_columns}
    return tuple(
        field.on_both_sides() if not field.right_columns and set(field.columns) <= free else field
        for field in fields
    )


def _require_pairing(fields: Sequence[Field]) -> None:
    """Refuse two tables that each have something to compare, but nothing in common."""
    sides = {(bool(f.columns), bool(f.right_columns)) for f in fields if f.kind is not Kind.IGNORE}
    if sides == {(True, False), (False, True)}:
        raise InputError(
            "No column of the left table resembles one of the right. Pair them in a config: "
            'fields = [{columns = ["a"], right_columns = ["b"], kind = "name"}].'
        )


def _codes(table: pl.DataFrame, name: str) -> Array:
    require_columns(table, [name])
    return rule_codes(table[name])


def _agreement(
    left: pl.DataFrame, right: pl.DataFrame, fields: Sequence[Field], name: str
) -> Array:
    """The rule codes of a left column and its namesake, or else its partner, on the right."""
    partners = [f.right_columns for f in fields if f.columns == (name,) and f.right_columns]
    paired = name not in right.columns and partners and len(partners[0]) == 1
    partner = partners[0][0] if paired else name
    require_columns(left, [name])
    require_columns(right, [partner])
    return rule_codes(left[name], right[partner])


def _fields(
    tables: Sequence[pl.DataFrame],
    config: Config,
    model: Model | None,
    set_aside: Sequence[Collection[str | None]],
    files: Sequence[Sequence[str]] = (),
) -> tuple[Field, ...]:
    if model is None:
        fields = complete_fields(tables, config.fields, set_aside, files)
    else:
        modelled = {(side, n) for f in model.fields for side in (0, 1) for n in f.side(side)}
        for field in config.fields:
            touches = any((side, name) in modelled for side in (0, 1) for name in field.side(side))
            if field not in model.fields and (touches or field.kind is not Kind.IGNORE):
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
