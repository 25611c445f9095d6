"""A model for records that have only a few of the store's columns, such as a phone alone.

The store's own model would hold all the missing agreements against them. This one is learned from
the store itself: some of its rows are cut to those columns, damaged, and looked up.
"""

from collections.abc import Collection
from dataclasses import replace
from random import Random

import numpy as np
import polars as pl

from samewise.engines.store.augmentation import damaged
from samewise.engines.store.cells import table_of
from samewise.engines.store.comparing import beside
from samewise.engines.store.counts import filled_in
from samewise.engines.store.records import clean_table
from samewise.engines.store.rows import rows_with
from samewise.engines.store.setup import View
from samewise.resolve.compare.features import feature_signs
from samewise.resolve.learn.conflicts import FIRM
from samewise.resolve.learn.linear import LinearScorer
from samewise.resolve.learn.regression import fit_logistic
from samewise.tables import as_text

THRESHOLD = 0.5
_ENOUGH = 0.5  # Of the store's filled cells. Records with that and a name need no other model.
_ROWS = 1000  # That are looked up. A smaller store's are each damaged in several ways.
_DAMAGED = 0.8  # The share of cells that run the risk of damage.
_WITH_PARTNER = 0.5  # The share of lookups that is presumed to have one.
_RIDGE, _FREE = 0.3, 0.01  # The second is the constant's.


def lacks_much(view: View, lacking: Collection[int]) -> bool:
    """Whether records without these fields need a model of their own."""
    fields = view.setup.fields
    names = {at for at, field in enumerate(fields) if field.type.names}
    if not lacking or (names and names.issubset(lacking)):
        return bool(lacking)
    filled = filled_in(view)
    return bool(1 - filled[list(lacking)].sum() / max(filled.sum(), 1) < _ENOUGH)


def learn_without(view: View, lacking: Collection[int]) -> LinearScorer:
    setup, rng = view.setup, np.random.default_rng(0)
    (last,) = view.db.execute("SELECT coalesce(max(number), 0) FROM rows").fetchone()
    rows = rows_with(view, "number", (rng.permutation(last)[:_ROWS] + 1).tolist())
    rows *= _ROWS // max(len(rows), 1)
    signs = feature_signs(setup.fields)
    scorer = LinearScorer(spellings=(None,) * len(setup.fields), weights=np.zeros(len(signs)))
    asked = _cut(view, table_of(setup, [row.cells for row in rows]), lacking)
    found = beside(view, clean_table(setup, asked), lacking) if rows else None
    if found is None:
        return replace(scorer, weights=np.append(FIRM, scorer.weights[1:]))

    numbers = found.numbers[found.pairs.right].tolist()
    clusters = {(row.record, row.cluster) for row in rows_with(view, "record", set(numbers))}
    ends = zip(found.pairs.left.tolist(), numbers, strict=True)
    match = np.array([(number, rows[at].cluster) in clusters for at, number in ends])
    weights = fit_logistic(
        scorer.features(found.records, found.pairs),
        match.astype(np.float64),
        weights=np.where(match, _WITH_PARTNER, 1),
        ridge=np.append(_FREE, np.full(len(signs) - 1, _RIDGE)),
        signs=np.array(list(signs.values())),
    )
    return replace(scorer, weights=weights)


def _cut(view: View, table: pl.DataFrame, lacking: Collection[int]) -> pl.DataFrame:
    rng, changed = Random(0), {}
    for at, field in enumerate(view.setup.fields):
        for name in field.columns:
            cells = as_text(table[name]).to_list()
            if at in lacking:
                cells = [None] * len(cells)
            elif not field.type.spatial:
                new = [cell and cell[::-1] for cell in cells]  # Values that no other row has.
                cells = [
                    damaged(rng, c, field, new) if rng.random() < _DAMAGED else c for c in cells
                ]
            changed[name] = pl.Series(cells, dtype=pl.String)
    return pl.DataFrame({column.name: changed.get(column.name, column) for column in table})
