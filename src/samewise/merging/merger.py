"""Choose, for each entity and each group of columns, the row whose values are kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
import polars as pl

from samewise.fields.field import Kind
from samewise.fields.positions import geometry_of, read_positions
from samewise.job import Job
from samewise.merging.layout import Group, groups_of, right_names
from samewise.merging.merits import cell_merits, position_merits
from samewise.merging.rules import Rule, parse_rule
from samewise.runtime.kernels import Array
from samewise.tables import as_text, free_name, is_geometry, stack

Merit = pl.Series | Array
_BY_RULE = {"frequent": ("votes",), "complete": ("standing", "words", "length")}
_BY_DEFAULT = ("votes", "standing", "words", "familiar", "exact", "cased", "length")


@dataclass(frozen=True)
class Merged:
    table: pl.DataFrame
    rows: tuple[dict[str, Array], ...]  # For each input's columns, the row that each record took.


@dataclass(frozen=True, kw_only=True)
class Merger:
    """All that merging needs of a job, so that it can be done later or never."""

    inputs: tuple[pl.DataFrame, ...]  # One table, or a link's two under the same headers.
    ids: tuple[pl.Series, ...]  # Of each of `inputs`.
    headers: tuple[dict[str, str], ...]  # From each input's own headers to those.
    fields: tuple[tuple[Kind, tuple[str, ...]], ...]
    placed: tuple[tuple[str, ...], ...]  # The position's columns in each of `inputs`.
    rules: tuple[Rule, ...]
    yellow: Array | None

    def merge(self, entity: Array) -> Merged:
        """A record for each of the numbers 1, 2, ... in `entity`, which has one for each row."""
        table = stack(self.inputs)
        names = self._row_names()
        sizes = np.bincount(entity)[1:]
        any_row = np.empty(len(sizes), np.int64)
        any_row[entity - 1] = np.arange(len(entity))
        rivals = np.flatnonzero(sizes[entity - 1] > 1)

        chosen: dict[str, Array] = {}
        for columns, winners in self._winners(table, entity, rivals, names):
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
        self, table: pl.DataFrame, entity: Array, rivals: Array, names: pl.Series
    ) -> list[tuple[tuple[str, ...], Array]]:
        """Each group's columns, and its best row in each entity that has `rivals`."""
        if not len(rivals) or not table.width:
            return [(tuple(table.columns), rivals[:0])]
        kinds = {name: kind for kind, columns in self.fields for name in columns}
        cells = cell_merits(table[rivals], kinds, entity[rivals])
        fullness = _total(list(cells.values()), "standing")
        # Ids may be row numbers, so they decide only between rows whose cells are all the same.
        texts = pl.DataFrame({str(at): own["text"] for at, own in enumerate(cells.values())})
        texts = texts.with_columns(id=names.gather(rivals))
        precedence = -np.argsort(texts.with_row_index().sort(texts.columns)["index"].to_numpy())
        winners = []
        for group in groups_of(table, self.fields):
            merits = [*self._merits(group, cells, entity, rivals), fullness, precedence]
            winners.append((group.columns, rivals[_best(entity[rivals], merits)]))
        return winners

    def _merits(
        self, group: Group, cells: dict[str, pl.DataFrame], entity: Array, rivals: Array
    ) -> list[Merit]:
        """What decides between the rows, the weightiest first."""
        own = [cells[name] for name in group.columns]
        standing = np.max([cells[name]["standing"].to_numpy() for name in group.lead], axis=0)
        merits: list[Merit] = [standing]
        if group.kind is Kind.POSITION:
            degrees = np.concatenate(list(map(read_positions, self.inputs, self.placed)))
            merits = [~np.isnan(degrees[rivals, 0])]

        named = [rule for rule in self.rules if rule.column in group.columns]
        for rule in (*named, *(rule for rule in self.rules if rule.column is None)):
            if rule.merit is not None:
                merits.append(rule.merit.gather(rivals))
            else:
                judged = [cells[rule.column]] if rule.column else own
                merits += [_total(judged, merit) for merit in _BY_RULE[rule.name]]

        if self.yellow is not None and group.kind in (Kind.NAME, Kind.ADDRESS, Kind.POSITION):
            merits.append(self.yellow[rivals] != (group.kind is Kind.POSITION))
        if group.kind is Kind.POSITION:
            return [*merits, *position_merits(degrees, entity, rivals), standing]
        if group.kind is Kind.IGNORE:  # Such as an id or a source: these follow the fullest row.
            return merits
        return [*merits, *(_total(own, merit) for merit in _BY_DEFAULT)]

    def _row_names(self) -> pl.Series:
        if len(self.ids) == 1:
            return self.ids[0]
        left, right = (as_text(ids).alias("") for ids in self.ids)
        return pl.concat(["left:" + left, "right:" + right])

    def _members(self, entity: Array, count: int) -> dict[str, pl.Series]:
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
    placed = next((own for f, own in sides.items() if f.kind is Kind.POSITION), [() for _ in names])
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
        fields=tuple((field.kind, sum(own, ())) for field, own in sides.items()),
        placed=tuple(placed),
        rules=tuple(rules),
        yellow=job.yellow_pages(),
    )


def _total(cells: Sequence[pl.DataFrame], merit: str) -> Array:
    return np.asarray(np.sum([own[merit].to_numpy() for own in cells], axis=0, dtype=np.int64))


def _best(entity: Array, merits: Sequence[Merit]) -> Array:
    """Of each entity's rows, the one that is highest in the first merit, then in the next."""
    rows = np.arange(len(entity))
    for merit in merits:
        own = np.nan_to_num(np.asarray(merit)[rows].astype(float), nan=-np.inf)
        highest = np.full(entity.max() + 1, -np.inf)
        np.maximum.at(highest, entity[rows], own)
        rows = rows[own == highest[entity[rows]]]
    return rows
