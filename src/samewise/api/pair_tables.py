"""Tables with a row for each pair: a link's matches, and the pairs for a person to review."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from samewise.core.arrays import Floats, Ints, Pairs
from samewise.core.errors import InputError
from samewise.core.locations import FilePath, locate
from samewise.resolve.cluster.rows import RowLinks
from samewise.resolve.job import Job
from samewise.resolve.labels.files import holds_answers
from samewise.resolve.learn.threshold import DOUBTFUL
from samewise.resolve.run import Run
from samewise.tables import free_name

_SIDES = ("left", "right")


@dataclass(frozen=True)
class ReviewBand:
    """Where to write the pairs whose probability is from `low` up to `high`."""

    path: FilePath | None
    low: float | None
    high: float | None

    def check(self) -> None:
        if self.path is None:
            if (self.low, self.high) != (None, None):
                raise InputError("A band to review needs a review file to write. Name one.")
            return
        low, high = self.low or 0, 1 if self.high is None else self.high
        if not 0 <= low < high <= 1:
            raise InputError(
                f"The band to review must rise within 0 to 1, not run from {low:g} to {high:g}."
            )
        path = locate(self.path)
        if Path(path).is_file() and Path(path).stat().st_size and holds_answers(path):
            raise InputError(
                f"The review file {str(path)!r} holds answers, which would be lost. "
                "Give it as labels, and name a new file to review."
            )

    def table(self, run: Run) -> pl.DataFrame | None:
        """The candidates in the band that no label speaks of, the likeliest first."""
        if self.path is None:
            return None
        job, threshold, probability = run.job, run.model.threshold, run.probability
        low, high = self.low, self.high
        if low is None:
            low = min(DOUBTFUL[0], threshold, (high or 1) / 2)
        if high is None:
            high = max(DOUBTFUL[1], threshold, (low + 1) / 2 if low >= DOUBTFUL[1] else 0)
        band = np.flatnonzero((probability >= low) & ((probability < high) | (high == 1)))
        band = band[np.argsort(-probability[band], kind="stable")]
        records, pairs, answers = run.records, run.candidates, job.answers
        rows = job.rows_of(records, pairs[band])
        asked = Pairs.join([answers.yes, answers.no, answers.unsure]).through(records.of_row)
        settled = asked.distinct().holds(pairs[band]) | answers.confirm(rows) | answers.deny(rows)
        if not job.link:
            groups = answers.groups()
            settled |= groups[rows.left] == groups[rows.right]
            settled |= answers.no.through(groups).distinct().holds(rows.through(groups))
        return question_table(job, rows[~settled], probability[band][~settled])


def question_table(job: Job, rows: Pairs, probability: Floats) -> pl.DataFrame:
    """Pairs for a person to judge: a labels table with `match` blank, and the rows' values."""
    ours = job.labels_frame(rows)
    ours.insert_column(3, pl.Series("probability", probability.round(4)))
    values = _values(job, rows.left, rows.right)
    # Each column stands beside its namesake, so that the eye need not travel.
    place = {name.partition("_")[2]: None for name in values}
    order = [f"{side}_{name}" for name in place for side in ("left", "right")]
    return _beside(ours, {name: values[name] for name in order if name in values})


def joined_rows(job: Job, links: RowLinks, unmatched: str | None) -> pl.DataFrame:
    """The `left` row, the `right` row and the `probability` of each line of a link's table.

    An `unmatched` left row stands in its place, and the right ones come last.
    """
    pairs, probability = links.pairs, links.probability.round(4)
    parts = [pl.DataFrame({"left": pairs.left, "right": pairs.right, "probability": probability})]
    for side, names in zip(_SIDES, job.names, strict=True):
        if unmatched in (side, "both"):
            rows = np.arange(names.table.height, dtype=np.int32) + names.first
            parts.append(pl.DataFrame({side: np.setdiff1d(rows, parts[0][side])}))
    return pl.concat(parts, how="diagonal_relaxed").sort(_SIDES, nulls_last=True)


def link_table(job: Job, rows: pl.DataFrame) -> pl.DataFrame:
    """From the `joined_rows`."""
    ids = {
        f"{side}_id": own.alias(side).gather(rows[side] - names.first)
        for side, own, names in zip(_SIDES, job.ids, job.names, strict=True)
    }
    ours = pl.DataFrame(ids).with_columns(rows["probability"])
    return _beside(ours, _values(job, rows["left"], rows["right"]))


def _values(job: Job, left: Ints | pl.Series, right: Ints | pl.Series) -> dict[str, pl.Series]:
    ends = zip(_SIDES, job.names, (left, right), (0, -1), strict=True)
    return {
        f"{side}_{column.name}": column.alias(side).gather(rows - names.first)
        for side, names, rows, at in ends
        for column in names.table
        if not column.name == job.id_names[at] == "id"  # That one is there already.
    }


def _beside(ours: pl.DataFrame, theirs: dict[str, pl.Series]) -> pl.DataFrame:
    return pl.DataFrame({free_name(column.name, theirs): column for column in ours} | theirs)
