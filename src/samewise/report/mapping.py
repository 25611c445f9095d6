"""The report of `harden`: each variant beside its usual spelling."""

import polars as pl

from samewise.explanation import marked
from samewise.report.limits import CUT, LABEL, cut_cells, within
from samewise.report.page import Page
from samewise.summary import Summary

_MOST_VARIANTS = 10_000
_BYTES = 3_500_000


def mapping_page(summary: Summary, mapping: pl.DataFrame) -> Page:
    """Where not all of `mapping` fits, each field and reason keeps those in the most rows."""
    turn = pl.col("count").rank("ordinal", descending=True).over("field", "why")
    part = mapping.with_row_index("place").sort(turn, "place").head(_MOST_VARIANTS)
    texts = cut_cells(part["field"], LABEL), cut_cells(part["value"]), cut_cells(part["usual"])
    rest = part.select("place", "count", "usual_count", "why", "similarity").iter_rows()
    rows = within(
        _BYTES,
        (
            (place, field, *marked(value, usual), *others)
            for field, value, usual, (place, *others) in zip(*texts, rest, strict=True)
        ),
    )
    left_out = ["The table itself, and the values that were left as they are.", CUT]
    if len(rows) < len(mapping):
        left_out.insert(
            0,
            f"{len(mapping) - len(rows):,} of the {len(mapping):,} variants: the rarest of each "
            "field and reason. --save-mapping writes them all.",
        )
    data = {"total": len(mapping), "rows": [row[1:] for row in sorted(rows)]}
    return Page(verb="harden", summary=summary, view="mapping", data=data, left_out=left_out)
