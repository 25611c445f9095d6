"""A result in a notebook: its summary and a few rows, with no script."""

from typing import Any

import numpy as np
import polars as pl

from samewise.pages.report.limits import LABEL, cut, cut_cells
from samewise.pages.report.page import details_html, tagged
from samewise.resolve.cluster.rows import RowClusters
from samewise.resolve.run import Run
from samewise.resolve.summary import Summary
from samewise.tables import free_name
from samewise.tables.files import read_table

ROWS = 10
_COLUMNS = 20
# The notebook's own colours show through, so this suits a light theme and a dark one.
_STYLE = """<style>
.samewise { overflow-x: auto; }
.samewise p { margin: 0 0 0.6em; }
.samewise .headline { font-size: 1.1em; font-weight: 600; }
.samewise .note { padding: 0.3em 0.7em; border-radius: 4px; background: #e3b85233; }
.samewise dl { display: grid; grid-template-columns: max-content 1fr; gap: 0.1em 1em; }
.samewise dl > dt, .samewise dl > dd { float: none; width: auto; margin: 0; padding: 0; }
.samewise dl > dt, .samewise .caption { font-weight: normal; opacity: 0.7; }
.samewise table { width: max-content; margin: 0 0 0.4em; border-collapse: collapse; }
.samewise table tr > th, .samewise table tr > td {
  padding: 0.3em 0.7em; border-bottom: 1px solid #8884; text-align: left;
  max-width: 22em; overflow-wrap: anywhere; vertical-align: top;
}
.samewise table tr > .number { text-align: right; font-variant-numeric: tabular-nums; }
</style>"""


class Summarised:
    """A result, which prints as its summary. A notebook shows the first rows of its table too."""

    table: Any
    summary: Any

    def __repr__(self) -> str:
        return str(self.summary)

    def _repr_html_(self) -> str:
        return notebook_html(self.summary, read_table(self.table[:ROWS]))


def notebook_html(
    summary: Summary, rows: pl.DataFrame, caption: str = "The first rows of .table."
) -> str:
    columns = rows.head(ROWS).get_columns()
    if len(columns) > _COLUMNS:
        caption += f" {len(columns) - _COLUMNS:,} of the columns are not shown."
        columns = columns[:_COLUMNS]
    styles = ["number" if column.dtype.is_numeric() else "" for column in columns]
    lines = zip(*([cut(column.name, LABEL), *_texts(column)] for column in columns), strict=True)
    cells = [
        "".join(tagged("td" if at else "th", [t], s) for t, s in zip(line, styles, strict=True))
        for at, line in enumerate(lines)
    ]
    table = ""
    if len(cells) > 1:
        body = "".join(f"<tr>{line}</tr>" for line in cells[1:])
        table = f"<table><thead><tr>{cells[0]}</tr></thead><tbody>{body}</tbody></table>"
        table += tagged("p", [caption], "caption")
    # The other two classes stop a notebook from typesetting what lies between two dollar signs.
    return (
        f'<div class="samewise tex2jax_ignore mathjax_ignore">{_STYLE}'
        f"{tagged('p', [summary.headline], 'headline')}{tagged('p', summary.doubts, 'note')}"
        f"{details_html(summary)}{table}</div>"
    )


def first_duplicates(run: Run) -> pl.DataFrame | None:
    """The rows of the first clusters of several, if the run found any."""
    clusters, table = run.decided, run.job.tables[0]
    if not isinstance(clusters, RowClusters):
        return None
    first = np.flatnonzero(np.bincount(clusters.cluster) > 1)[:ROWS]
    rows = np.flatnonzero(np.isin(clusters.cluster, first))
    rows = rows[np.argsort(clusters.cluster[rows], kind="stable")][:ROWS]
    ours = pl.DataFrame(
        {
            free_name("cluster_id", table.columns): clusters.cluster[rows],
            free_name("confidence", table.columns): clusters.confidence[rows],
        }
    )
    return ours.hstack(table[rows]) if len(rows) else None


def _texts(column: pl.Series) -> list[str]:
    if column.dtype.is_float():
        return [_rounded(number) for number in column]
    return cut_cells(column, LABEL)


def _rounded(number: float | None) -> str:
    """
    >>> [_rounded(number) for number in (120.2610061, 2 / 3, 1.0, 3e-9, None)]
    ['120.261', '0.6667', '1', '3e-09', '']
    """
    if number is None:
        return ""
    return f"{number:.4g}" if abs(number) < 1 else f"{number:.4f}".rstrip("0").rstrip(".")
