"""The report of `dedupe` and `link`."""

from typing import Any

import numpy as np

from samewise.core.arrays import Ints
from samewise.pages.report.cards import cards
from samewise.pages.report.choosing import highest, sample
from samewise.pages.report.groups import MAX_ROWS, selections
from samewise.pages.report.limits import CUT, LABEL, cut, within
from samewise.pages.report.page import Page
from samewise.pages.report.plan import MAX_POINTS
from samewise.resolve.cluster.rows import RowLinks
from samewise.resolve.run import Run
from samewise.resolve.summary import Summary

_BINS = 50
_SAMPLE = 2000  # Pairs of each kind that the fields are weighed on.
_MAX_FIELDS = 20
_BYTES = 900_000  # For each selection of groups.
_SIZES = (1, 2, 3, 4, 5, 6, 11, 21, 51, 101, 1001)  # Where each bar starts.


def records_page(summary: Summary, run: Run) -> Page:
    fields = _fields(run)
    by_weight = sorted(range(len(fields)), key=lambda at: -fields[at]["weight"])
    shown = sorted(by_weight[:_MAX_FIELDS])
    lists = [
        {
            "name": chosen.name,
            "about": chosen.about,
            "groups": within(_BYTES, cards(run, chosen.groups, shown)),
        }
        for chosen in selections(run)
    ]
    data = {
        "link": run.job.link,
        "threshold": run.model.threshold,
        "fields": [fields[at] for at in shown],
        "scores": _scores(run),
        "sizes": _sizes(run),
        "selections": lists,
    }
    verb = "link" if run.job.link else "dedupe"
    left_out = _left_out(run, len(fields) - len(shown))
    return Page(verb=verb, summary=summary, view="records", data=data, left_out=left_out)


def _fields(run: Run) -> list[dict[str, Any]]:
    """Each field's mean evidence in matches, and in as many of the likeliest other pairs."""
    records, probability = run.records, run.probability
    matches, others = np.flatnonzero(run.matched), np.flatnonzero(~run.matched)
    others = others[highest(probability[others], max(len(matches), _SAMPLE // 10))]
    same, different = (_mean_evidence(run, places) for places in (matches, others))
    return [
        {
            "name": cut(field.label, LABEL),
            "kind": field.kind,
            "filled": float(records.copies[records.codes[:, at] >= 0].sum())
            / max(len(records.of_row), 1),
            "distinct": int(records.bounds[at + 1] - records.bounds[at]),
            "same": same[at],
            "different": different[at],
            "weight": (same[at] or 0) - (different[at] or 0),
        }
        for at, field in enumerate(records.fields)
    ]


def _mean_evidence(run: Run, places: Ints) -> list[float | None]:
    if not len(places):
        return [None] * len(run.records.fields)
    pairs = run.candidates[places[sample(len(places), _SAMPLE)]]
    parts = run.scorer.contributions(run.records, pairs).fields
    return [round(float(mean), 2) for mean in parts.mean(axis=1)]


def _scores(run: Run) -> dict[str, list[int]]:
    bins = np.minimum((run.probability * _BINS).astype(np.uint8), _BINS - 1)
    return {
        name: np.bincount(bins[which], minlength=_BINS).tolist()
        for name, which in (("matched", run.matched), ("apart", ~run.matched))
    }


def _sizes(run: Run) -> list[dict[str, Any]]:
    """How many clusters have each size, or how many rows of each table have so many matches."""
    if not isinstance(run.decided, RowLinks):
        return _bars(np.bincount(run.decided.cluster)[1:], _SIZES, "clusters")
    pairs, (left, right) = run.decided.pairs, (table.height for table in run.job.tables)
    matches = np.bincount(np.concatenate([pairs.left, pairs.right]), minlength=left + right)
    starts = (0, *_SIZES)
    return _bars(matches[:left], starts, "left rows") + _bars(matches[left:], starts, "right rows")


def _bars(sizes: Ints, starts: tuple[int, ...], of: str) -> list[dict[str, Any]]:
    """
    >>> [(bar["size"], bar["count"]) for bar in _bars(np.array([1, 1, 4, 30]), (1, 2, 9), "")]
    [('1', 2), ('2-8', 1), ('9+', 1)]
    """
    names = [
        f"{low}+" if high is None else str(low) if high == low + 1 else f"{low}-{high - 1}"
        for low, high in zip(starts, [*starts[1:], None], strict=True)
    ]
    counts = np.bincount(np.searchsorted(starts, sizes, "right") - 1).tolist()
    return [{"of": of, "size": name, "count": n} for name, n in zip(names, counts, strict=False)]


def _left_out(run: Run, fields: int) -> list[str]:
    kinds = "matches" if run.job.link else "clusters"
    lines = [
        f"All {kinds} but those in the lists above; the result's table has every one. "
        "The two distributions count everything.",
        f"The fields are weighed on at most {_SAMPLE:,} pairs of each kind.",
        "The values of the columns that were not compared.",
    ]
    if fields:
        lines.append(f"Of the compared fields, the {fields:,} that mattered least.")
    if not run.job.link:
        points = f", and on its map beyond {MAX_POINTS}" if run.records.geo.neighbours else ""
        lines.append(f"A cluster's rows beyond {MAX_ROWS}{points}.")
    return [*lines, CUT]
