"""The report of `harden`: each variant beside its usual spelling."""

import polars as pl
from rapidfuzz.distance import Indel

from samewise.pages.report.limits import CUT, LABEL, cut_cells, within
from samewise.pages.report.page import Page
from samewise.resolve.explain.marking import TextRun, marked
from samewise.resolve.summary import Summary

_MAX_VARIANTS = 10_000
_BYTES = 3_500_000


def mapping_page(summary: Summary, mapping: pl.DataFrame) -> Page:
    """Where not all of `mapping` fits, each field and reason keeps those in the most rows."""
    turn = pl.col("count").rank("ordinal", descending=True).over("field", "why")
    part = mapping.with_row_index("place").sort(turn, "place").head(_MAX_VARIANTS)
    texts = cut_cells(part["field"], LABEL), cut_cells(part["value"]), cut_cells(part["usual"])
    rest = part.select("place", "count", "usual_count", "why", "similarity").iter_rows()
    rows = within(
        _BYTES,
        (
            (place, field, *_changed(value, usual), *others)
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


def _changed(value: str, usual: str) -> tuple[list[TextRun], list[TextRun]]:
    """Where the words are the same, the case, spacing and punctuation are what changed.

    >>> _changed("St. Ives", "St Ives")
    ([('St', False), ('.', True), (' Ives', False)], [('St', False), (' Ives', False)])
    """
    left, right = marked(value, usual)
    if any(differs for _, differs in left + right):
        return left, right
    steps = Indel.opcodes(value, usual).as_list()
    return (
        [(value[a:b], tag != "equal") for tag, a, b, _, _ in steps if a < b],
        [(usual[a:b], tag != "equal") for tag, _, _, a, b in steps if a < b],
    )
