"""A group of rows as a page shows it: marked cells, each field's evidence, and a map."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from samewise.core.arrays import Ints, Pairs
from samewise.kinds import FieldType
from samewise.pages.report.groups import MAX_ROWS, Group
from samewise.pages.report.limits import CELL, LABEL, cut_cells
from samewise.pages.report.plan import Plan
from samewise.resolve.cluster.rows import RowClusters
from samewise.resolve.explain.marking import marked
from samewise.resolve.run import Run


def cards(run: Run, groups: Sequence[Group], fields: Sequence[int]) -> Iterator[dict[str, Any]]:
    """`fields` are the numbers of those to show."""
    if not groups:
        return
    records = run.records
    rows = np.unique(np.concatenate([group.rows[:MAX_ROWS] for group in groups]))
    ids, texts = _ids(run, rows), [_texts(run, at, rows, CELL) for at in fields]
    ends = Pairs(*np.stack([group.rows[:2] for group in groups], axis=1))
    evidence = run.scorer.contributions(records, ends.through(records.of_row)).fields[list(fields)]
    plans = [Plan.of(records, group.rows) for group in groups]
    names = _names(run, [plan.neighbours for plan in plans if plan])
    for group, weights, plan in zip(groups, evidence.T, plans, strict=True):
        shown = group.rows[:MAX_ROWS]
        card = {
            "cluster": group.cluster,
            "size": len(group.rows),
            "score": round(group.score, 4),
            "ids": [ids[row] for row in shown],
            "cells": [
                _marked([text[row] for row in shown], records.fields[at].type)
                for at, text in zip(fields, texts, strict=True)
            ],
            "evidence": weights.astype(float).round(2).tolist(),
            "map": plan.as_data(names) if plan else None,
        }
        if group.cluster is None and isinstance(run.decided, RowClusters):
            card["clusters"] = run.decided.cluster[shown].tolist()
        yield card


def _marked(texts: list[str], kind: FieldType) -> list[Any]:
    """The second against the first, and every other against the second. Positions have a map."""
    if kind.spatial:
        return [[(text, False)] * bool(text) for text in texts]
    return [*marked(texts[0], texts[1]), *(marked(text, texts[1])[0] for text in texts[2:])]


def _by_table(run: Run, rows: Ints) -> Iterator[tuple[int, Ints]]:
    for side, table in enumerate(run.job.tables):
        first = run.job.names[side].first
        yield side, rows[(rows >= first) & (rows < first + table.height)]


def _ids(run: Run, rows: Ints) -> dict[int, str]:
    ids: dict[int, str] = {}
    for side, own in _by_table(run, rows):
        ids.update(zip(own.tolist(), cut_cells(run.job.names[side].of(own)), strict=True))
    return ids


def _texts(run: Run, at: int, rows: Ints, length: int) -> dict[int, str]:
    field = run.records.fields[at]
    texts: dict[int, str] = {}
    for side, own in _by_table(run, rows):
        names = run.job.names[side]
        cells = field.text(names.table[own - names.first], side)
        texts.update(zip(own.tolist(), cut_cells(cells, length), strict=True))
    return texts


def _names(run: Run, neighbours: Sequence[Ints]) -> dict[int, str]:
    named = [at for at, field in enumerate(run.records.fields) if field.type.names]
    rows = np.unique(np.concatenate([np.empty(0, int), *neighbours]))
    return _texts(run, named[0], rows, LABEL) if named else _ids(run, rows)
