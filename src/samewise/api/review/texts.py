"""A job's rows as text, to show and to search."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
import polars as pl

from samewise.core.arrays import Bools
from samewise.records import Records
from samewise.resolve.explain.marking import TextRun, marked
from samewise.resolve.job import Job
from samewise.resolve.labels.names import id_of, side_of
from samewise.tables import as_text

Shown = dict[str, Any]  # Ready for JSON.

_LONGEST = 2000  # Characters of a cell that are shown.


@dataclass(frozen=True)
class Line:
    """What stands side by side: a column, or the columns that a link pairs."""

    label: str
    columns: tuple[tuple[str, ...], ...]  # Of each table.
    field: int | None  # Among those compared.


class RowTexts:
    def __init__(self, job: Job, records: Records) -> None:
        self._job, self._records, self.lines = job, records, _lines(job)
        self._texts = [
            {column.name: as_text(column.alias("cell")) for column in table} for table in job.tables
        ]

    def digest(self, salt: bytes) -> str:
        """The same for as long as each row's number names the same row."""
        hashes = (text.hash().to_numpy().tobytes() for own in self._texts for text in own.values())
        return blake2b(salt + b"".join(hashes), digest_size=12).hexdigest()

    def values(self, row: int) -> list[str]:
        """The row's text on each line."""
        side = side_of(self._job.names, row)
        texts, at = self._texts[side], row - self._job.names[side].first
        whole = (
            " ".join(filter(None, (texts[name][at] for name in line.columns[side])))
            for line in self.lines
        )
        return [text if len(text) <= _LONGEST else text[:_LONGEST] + "…" for text in whole]

    def row(self, row: int) -> Shown:
        return {
            "row": row,
            "side": side_of(self._job.names, row),
            "id": id_of(self._job.names, row),
            "values": self.values(row),
        }

    def compared(self, left: int, right: int) -> list[Shown]:
        """Each line that either of two rows fills, as runs of text that do or do not differ."""
        both = zip(self.lines, self.values(left), self.values(right), strict=True)
        return [
            {
                "label": line.label,
                "field": line.field,
                "sides": self._marked(line, (left, right), *texts),
            }
            for line, *texts in both
            if any(texts)
        ]

    def contrasted(self, rows: Sequence[int]) -> list[Shown]:
        """Rows whose values are runs, which differ or not from the commonest on their line."""
        shown = [self.row(row) for row in rows]
        for at, line in enumerate(self.lines):
            texts = [row["values"][at] for row in shown]
            counts, holder = Counter(texts), dict(zip(texts, rows, strict=True))
            usual = max(counts, key=lambda text: counts[text] * bool(text))
            runs = {
                text: self._marked(line, (row, holder[usual]), text, usual)[0]
                for text, row in holder.items()
            }
            for row in shown:
                row["values"][at] = runs[row["values"][at]]
        return shown

    def holding(self, search: str) -> Bools:
        """Whether each row holds every word of `search`, in any letter case."""
        found = np.ones(len(self._job.answers.entity), bool)
        for word in pl.Series([search]).str.to_lowercase()[0].split():
            found &= self._searched.str.contains(word, literal=True).to_numpy()
        return found

    def _marked(
        self, line: Line, rows: tuple[int, int], left: str, right: str
    ) -> tuple[list[TextRun], list[TextRun]]:
        """Nothing is marked in one date or number written two ways, or in a position's digits."""
        if line.field is not None and not (kind := self._job.fields[line.field].type).wordy:
            ours, theirs = self._records.codes[self._records.of_row[list(rows)], line.field]
            if kind.spatial or ours == theirs >= 0:
                return marked(left, None)[0], marked(right, None)[0]
        return marked(left, right)

    @cached_property
    def _searched(self) -> pl.Series:
        joined = pl.concat_str(pl.all(), separator=" ", ignore_nulls=True).str.to_lowercase()
        frames = (
            pl.DataFrame({str(at): text for at, text in enumerate([as_text(ids), *own.values()])})
            for ids, own in zip(self._job.ids, self._texts, strict=True)
        )
        return pl.concat([frame.select(joined) for frame in frames]).to_series()


def _lines(job: Job) -> list[Line]:
    """The compared fields first, and then the other columns, less the ids."""
    sides, lines = range(len(job.tables)), []
    for number, field in enumerate(job.fields):
        columns = [tuple(field.side(side)) for side in sides]
        parts = [tuple(columns)]
        if len(set(map(len, columns))) == 1 and not field.type.spatial:
            parts = [tuple((name,) for name in names) for names in zip(*columns, strict=True)]
        for part in parts:
            label = " / ".join(dict.fromkeys(", ".join(names) for names in part if names))
            lines.append(Line(label, part, number))
    rest = [
        [name for name in job.tables[side].columns if name not in shown]
        for side in sides
        for shown in [{job.id_names[side], *(n for line in lines for n in line.columns[side])}]
    ]
    for name in dict.fromkeys(name for names in rest for name in names):
        lines.append(Line(name, tuple((name,) if name in own else () for own in rest), None))
    return lines
