"""Choose, for each entity and each group of columns, the row whose values are kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
import polars as pl

from samewise.core.arrays import Bools, Ints, Numbers
from samewise.geo.positions import geometry_of, read_positions
from samewise.geo.survivorship import position_criteria
from samewise.kinds import FieldType
from samewise.records.guessing import ignored
from samewise.resolve.job import Job
from samewise.resolve.merge.layout import Group, groups_of, right_names
from samewise.resolve.merge.rules import Rule, parse_rule
from samewise.resolve.merge.survivorship import cell_criteria
from samewise.tables import as_text, free_name, is_geometry, stack

Criterion = pl.Series | Numbers | Bools
_BY_RULE = {"frequent": ("votes",), "complete": ("validity", "words", "length")}
_BY_DEFAULT = ("votes", "validity", "words", "familiar", "exact", "cased", "length")


@dataclass(frozen=True)
class Merged:
    table: pl.DataFrame
    rows: tuple[dict[str, Ints], ...]  # For each input's columns, the row that each record took.


@dataclass(frozen=True, kw_only=True)
class Merger:
    """All that merging needs of a job, so that it can be done later or never."""

    inputs: tuple[pl.DataFrame, ...]  # One table, or a link's two under the same headers.
    ids: tuple[pl.Series, ...]  # Of each of `inputs`.
    headers: tuple[dict[str, str], ...]  # From each input's own headers to those.
    fields: tuple[tuple[FieldType, tuple[str, ...]], ...]
    placed: tuple[tuple[str, ...], ...]  # The position's columns in each of `inputs`.
    rules: tuple[Rule, ...]
    yellow: Bools | None

    def merge(self, entity: Ints) -> Merged:
        """A record for each of the numbers 1, 2, ... in `entity`, which has one for each row."""
        table = stack(self.inputs)
        names = self._row_names()
        sizes = np.bincount(entity)[1:]
        any_row = np.empty(len(sizes), np.int64)
        any_row[entity - 1] = np.arange(len(entity))
        contested = np.flatnonzero(sizes[entity - 1] > 1)

        chosen: dict[str, Ints] = {}
        for columns, winners in self._winners(table, entity, contested, names):
            rows = any_row.copy()
            rows[entity[winners] - 1] = winners
            chosen |= dict.fromkeys(columns, rows)
        values = {c.name: c.alias("").gather(chosen[c.name]) for c in table}
        for name in dict.fromkeys(chain(*self.placed)):
            if is_geometry(values[name]) and values[name].has_nulls():
                # The row that gave the position may have come from a table with no shapes.
                shapes = pl.concat(map(geometry_of, self.inputs, self.placed))
                values[name] = shapes.gather(chosen[name]).ext.to(values[name].dtype)
        before = {"cluster_id": pl.int_range(1, len(sizes) + 1, eager=True)}
        before |= {"rows": pl.Series(sizes)} | self._members(entity, len(sizes))
        after = {
            f"{name}_from": names.gather(chosen[name]).set(cells.is_null(), None)
            for name, cells in values.items()
        }
        record = {free_name(name, values): cells for name, cells in before.items()} | values
        for name, cells in after.items():
            record[free_name(name, record)] = cells
        taken = ({own: chosen[name] for own, name in side.items()} for side in self.headers)
        return Merged(pl.DataFrame(record), tuple(taken))

    def _winners(
        self, table: pl.DataFrame, entity: Ints, contested: Ints, names: pl.Series
    ) -> list[tuple[tuple[str, ...], Ints]]:
        """Each group's columns, and its best row in each entity that has `contested`."""
        if not len(contested) or not table.width:
            return [(tuple(table.columns), contested[:0])]
        kinds = {name: ignored(name).type for name in table.columns}
        kinds |= {name: kind for kind, columns in self.fields for name in columns}
        cells = cell_criteria(table[contested], kinds, entity[contested])
        fullness = _total(list(cells.values()), "validity")
        # Ids may be row numbers, so they decide only between rows whose cells are all the same.
        texts = pl.DataFrame({str(at): own["text"] for at, own in enumerate(cells.values())})
        texts = texts.with_columns(id=names.gather(contested))
        precedence = -np.argsort(texts.with_row_index().sort(texts.columns)["index"].to_numpy())
        winners = []
        for group in groups_of(table, kinds, [columns for _, columns in self.fields]):
            criteria = [*self._criteria(group, cells, entity, contested), fullness, precedence]
            winners.append((group.columns, contested[_best(entity[contested], criteria)]))
        return winners

    def _criteria(
        self, group: Group, cells: dict[str, pl.DataFrame], entity: Ints, contested: Ints
    ) -> list[Criterion]:
        """What decides between the rows, the weightiest first."""
        own = [cells[name] for name in group.columns]
        validity = np.max([cells[name]["validity"].to_numpy() for name in group.lead], axis=0)
        criteria: list[Criterion] = [validity]
        if group.kind.spatial:
            degrees = np.concatenate(list(map(read_positions, self.inputs, self.placed)))
            criteria = [~np.isnan(degrees[contested, 0])]

        named = [rule for rule in self.rules if rule.column in group.columns]
        for rule in (*named, *(rule for rule in self.rules if rule.column is None)):
            if rule.criterion is not None:
                criteria.append(rule.criterion.gather(contested))
            else:
                judged = [cells[rule.column]] if rule.column else own
                criteria += [_total(judged, criterion) for criterion in _BY_RULE[rule.name]]

        if self.yellow is not None and (group.kind.names or group.kind.locates):
            criteria.append(self.yellow[contested] != group.kind.spatial)
        if group.kind.spatial:
            return [*criteria, *position_criteria(degrees, entity, contested), validity]
        if not group.kind.compared:  # Such as an id or a source: these follow the fullest row.
            return criteria
        return [*criteria, *(_total(own, criterion) for criterion in _BY_DEFAULT)]

    def _row_names(self) -> pl.Series:
        if len(self.ids) == 1:
            return self.ids[0]
        left, right = (as_text(ids).alias("") for ids in self.ids)
        return pl.concat(["left:" + left, "right:" + right])

    def _members(self, entity: Ints, count: int) -> dict[str, pl.Series]:
        """A link's result has no cluster_id to join on, so each record lists its rows."""
        if len(self.ids) == 1:
            return {}
        lists, every = {}, pl.DataFrame({"entity": np.arange(1, count + 1)})
        sides = np.split(entity.astype(np.int64), [len(self.ids[0])])
        for name, ids, own in zip(("left_ids", "right_ids"), self.ids, sides, strict=True):
            members = pl.DataFrame({"entity": own, "id": ids}).sort("id").group_by("entity").all()
            joined = every.join(members, on="entity", how="left", maintain_order="left")
            lists[name] = joined["id"].fill_null([])
        return lists


def merger_of(job: Job) -> Merger:
    """Raise `InputError` if the job's rules for merging are unsound."""
    inputs = list(job.tables)
    if job.link:
        inputs = [
            table.drop(pl.selectors.by_name([] if id is None else [id]))
            for table, id in zip(job.tables, job.id_names, strict=True)
        ]
    names = [{name: name for name in inputs[0].columns}]
    if job.link:
        names.append(right_names(inputs[0].columns, inputs[1].columns, job.config.fields))
        inputs[1] = inputs[1].rename(names[1])
    sides = {
        field: [tuple(own[n] for n in field.side(s) if n in own) for s, own in enumerate(names)]
        for field in job.config.fields
    }
    placed = next((own for f, own in sides.items() if f.type.spatial), [() for _ in names])
    rules: list[Rule] = []
    if job.config.merge:
        table, ends = stack(inputs), np.cumsum([0, *map(len, job.ids)]).tolist()
        files = job.tables if job.link else [table[a:b] for a, b in pairwise(ends)]
        sources = ("left", "right") if job.link else job.names[0].sources
        rules = [parse_rule(rule, table, files, sources) for rule in job.config.merge]
    return Merger(
        inputs=tuple(inputs),
        headers=tuple(names),
        ids=job.ids if job.link else (job.names[0].of(np.arange(inputs[0].height)),),
        fields=tuple((field.type, sum(own, ())) for field, own in sides.items()),
        placed=tuple(placed),
        rules=tuple(rules),
        yellow=job.listings.yellow,
    )


def _total(cells: Sequence[pl.DataFrame], criterion: str) -> Ints:
    return np.asarray(np.sum([own[criterion].to_numpy() for own in cells], axis=0, dtype=np.int64))


def _best(entity: Ints, criteria: Sequence[Criterion]) -> Ints:
    """Of each entity's rows, the one that is highest in the first criterion, then in the next."""
    rows = np.arange(len(entity))
    for criterion in criteria:
        own = np.nan_to_num(np.asarray(criterion)[rows].astype(float), nan=-np.inf)
        highest = np.full(entity.max() + 1, -np.inf)
        np.maximum.at(highest, entity[rows], own)
        rows = rows[own == highest[entity[rows]]]
    return rows
