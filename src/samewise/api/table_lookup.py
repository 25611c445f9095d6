"""Look records up in a table, with all that `link` learns from the two."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from samewise.api.found import Found
from samewise.api.jobs import read_job
from samewise.core.arrays import Ints
from samewise.core.progress import advancing
from samewise.engines.store.matches import Match, reasons_in
from samewise.resolve.config import Config
from samewise.resolve.nearest import Nearest, nearest_rows
from samewise.resolve.run import Trained, train_model
from samewise.resolve.summary import Findings, Summary, details_of, doubts_of
from samewise.tables import as_table, free_name, read_table, row_ids
from samewise.tables.text import full_text


def look_up_in_table(
    reference: Any,
    records: Any,
    config: Config,
    limit: int = 1,
    least: float | None = None,
    entities: Ints | None = None,
) -> "FoundInTable":
    """Each row of the `reference` is an entity, unless their `entities` are given."""
    like = as_table(records)
    with advancing("Reading"):
        rows = read_table(like)
    numbered, id = rows, row_ids(rows, None)[0]
    if id is None:  # Else the reference's id column would be looked for here too.
        id = free_name("row", rows.columns)
        numbered = rows.with_row_index(id)
    config = replace(config, right_id=id, duplicate_free="left" if entities is None else None)
    run = train_model(read_job([as_table(reference)], numbered, config))
    least = run.model.threshold if least is None else least
    entities = np.arange(run.job.tables[0].height) + 1 if entities is None else entities
    best = nearest_rows(run, max(limit, 2), least, entities)
    return FoundInTable(run, best, entities, limit, rows, like)


@dataclass(repr=False, eq=False)
class FoundInTable(Found):
    _run: Trained
    _best: Nearest  # At least two where there are so many, whatever the limit.
    _entities: Ints
    _limit: int
    rows: pl.DataFrame
    like: Any

    @cached_property
    def _record(self) -> Ints:
        return np.asarray(self._best.pairs.right - self._run.job.tables[0].height)

    @cached_property
    def _rank(self) -> Ints:
        return np.asarray(np.arange(len(self._record)) - self._record.searchsorted(self._record))

    def _matching(self, rank: int) -> Ints:
        """The records whose match of this `rank`, from 0, reaches the threshold."""
        reaches = self._best.probability >= self._run.model.threshold
        return np.asarray(self._record[reaches & (self._rank == rank)])

    @cached_property
    def listed(self) -> tuple[Ints, Ints, Any]:
        """The record, the reference's row and the probability of each match within the limit."""
        kept = self._rank < self._limit
        return self._record[kept], self._best.pairs.left[kept], self._best.probability[kept]

    @cached_property
    def ambiguous(self) -> list[bool]:
        return list(np.isin(np.arange(self.rows.height), self._matching(1)).tolist())

    @cached_property
    def matches(self) -> list[list[Match]]:
        run, (records, rows, probability) = self._run, self.listed
        pairs = self._best.pairs[self._rank < self._limit].through(run.records.of_row)
        reasons = reasons_in(run.scorer.contributions(run.records, pairs), run.records.fields)
        cells = pl.DataFrame([full_text(own) for own in run.job.tables[0][rows]]).to_dicts()
        ids, found = (
            full_text(run.job.ids[0].gather(rows)).to_list(),
            [list[Match]() for _ in self.ambiguous],
        )
        clusters, chances = self._entities[rows].tolist(), probability.tolist()
        for at, (record, why) in enumerate(zip(records.tolist(), reasons, strict=True)):
            match = Match(
                cluster_id=clusters[at],
                probability=round(chances[at], 4),
                match=chances[at] >= run.model.threshold,
                id=ids[at],
                record=cells[at],
                reasons=why,
            )
            found[record].append(match)
        return found

    def _lines(self) -> tuple[Sequence[int], pl.DataFrame, pl.DataFrame]:
        job, (records, rows, probability) = self._run.job, self.listed
        about = {
            "match_id": job.ids[0].alias("id").gather(rows),
            "probability": probability.round(4),
        }
        own = [column for column in job.tables[0] if not column.name == job.id_names[0] == "id"]
        return records.tolist(), pl.DataFrame(about), pl.DataFrame(own)[rows]

    @cached_property
    def summary(self) -> Summary:
        job, found = self._run.job, Findings.of(self._run)
        doubts = doubts_of(job, found, "probability")
        return self._summary(len(self._matching(0)), "entry", details_of(job, found), *doubts)
