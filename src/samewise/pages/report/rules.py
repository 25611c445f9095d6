"""The report of `rules`: as many rules as a page can hold, with their items and variants."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import polars as pl

from samewise.core.arrays import Ints
from samewise.core.ragged import take_rows
from samewise.mining.display import Display
from samewise.mining.measures import MEASURES
from samewise.mining.miner import Found
from samewise.mining.splits import ANTECEDENT, CONSEQUENT
from samewise.pages.report.choosing import highest, in_turn, sample
from samewise.pages.report.limits import CUT, LABEL, cut, cut_cells, within
from samewise.pages.report.page import Page
from samewise.resolve.summary import Summary

_MAX_RULES = 5000
_VARIANTS = 12  # Of an item.
_BYTES = 3_500_000


def rules_page(
    summary: Summary, found: Found, display: Display, measure: Callable[[Found], pl.DataFrame]
) -> Page:
    """`measure` gives the numeric columns of the result's table, for some of the rules."""
    counts = found.counts
    best = [
        highest(MEASURES[name](counts), _MAX_RULES) for name in ("support", "confidence", "lift")
    ]
    first = np.arange(min(len(found), _MAX_RULES))
    chosen = in_turn([first, *best, sample(len(found), _MAX_RULES)])[:_MAX_RULES]
    measures = measure(found[chosen])
    kept = within(_BYTES, _rules(found[chosen], chosen, display, measures))
    left_out = [f"An item's variants beyond the {_VARIANTS} most frequent.", CUT]
    if len(kept) < len(found):
        left_out.insert(
            0,
            f"{len(found) - len(kept):,} of the {len(found):,} rules. The page holds, in equal "
            "shares, the result's first rules, the highest by support, by confidence and by lift, "
            "and a random sample. Its filters, plot and graph see only those.",
        )
    data = {
        "total": len(found),
        "measures": measures.columns,
        "several": len(display.baskets.fields) > 1,
        "items": {rank: item for _, items in kept for rank, item in items.items()},
        "rules": [rule[1:] for rule in sorted(rule for rule, _ in kept)],
    }
    return Page(verb="rules", summary=summary, view="rules", data=data, left_out=left_out)


def _rules(
    rules: Found, places: Ints, display: Display, measures: pl.DataFrame
) -> Iterator[tuple[list[Any], dict[int, Any]]]:
    """Each rule, behind its place in the result; and those of its items that are new."""
    sides = [take_rows(rules.lattice.members, rules.rows[:, at]) for at in (ANTECEDENT, CONSEQUENT)]
    unseen = _items(display, np.union1d(sides[0].entries, sides[1].entries))
    for at, numbers in enumerate(measures.iter_rows()):
        left, right = (ranks[ends[at] : ends[at + 1]].tolist() for ends, ranks in sides)
        new = {rank: unseen.pop(rank) for rank in left + right if rank in unseen}
        yield [int(places[at]), left, right, *map(_short, numbers)], new


def _items(display: Display, ranks: Ints) -> dict[int, dict[str, Any]]:
    if not len(ranks):
        return {}
    entries = display.nested(ranks).list.first().struct.unnest()
    described = zip(
        ranks.tolist(),
        cut_cells(entries["field"], LABEL),
        cut_cells(entries["value"]),
        entries["variants"].list.head(_VARIANTS).to_list(),
        entries["variants"].list.len(),
        strict=True,
    )
    return {
        rank: {
            "field": field,
            "value": value,
            "variants": [cut(variant, LABEL) for variant in variants],
            "more": count - len(variants),
        }
        for rank, field, value, variants, count in described
    }


def _short(number: float) -> float | str:
    """JSON has no infinity, and JavaScript reads that word as one.

    >>> _short(2 / 3), _short(1234567), _short(math.inf)
    (0.666667, 1234567, 'Infinity')
    """
    if isinstance(number, int):
        return number
    return (
        float(f"{number:.6g}") if math.isfinite(number) else str(number).replace("inf", "Infinity")
    )
