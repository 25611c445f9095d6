"""The two experiments of Nahm, Bilenko and Mooney (2002, 2.4): on one field, and on records.

Every pair of a fold is scored, so they suit tables of up to a few thousand rows.
"""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from samewise.core.arrays import Floats, Ints, Pairs
from samewise.core.errors import InputError
from samewise.evaluation.folds import Fold, Trial, cross_validate
from samewise.records import Records
from samewise.records.guessing import all_together, infer_fields
from samewise.records.records import intern
from samewise.resolve.blocking.sorted_keys import choose_keys, information_of
from samewise.resolve.blocking.sources import find_candidates
from samewise.resolve.learn.labelled import Labelled
from samewise.resolve.methods.marlin import MarlinScorer
from samewise.similarity.measure import Measure

Item = TypeVar("Item", bound=np.generic)


def field_trial(
    values: pl.Series, entities: pl.Series, measure: Measure, *, folds: int = 10, seed: int = 0
) -> Trial:
    """Find duplicates by one measure of one column, as it is written. Null rows are left out."""
    _check(len(values), entities)
    texts = values.drop_nulls().to_numpy()

    def score(fold: Fold) -> Floats:
        train, test = texts[fold.train], texts[fold.test]
        matches = sorted(set(zip(*_sides(train, fold.duplicates), strict=True)))
        fitted = measure.fit(*zip(*matches, strict=True), corpus=train)
        return fitted.similarity(*_sides(test, fold.pairs))

    known = entities.filter(values.is_not_null()).to_numpy()
    return cross_validate(known, score, folds=folds, seed=seed)


def record_trial(
    table: pl.DataFrame,
    entities: pl.Series,
    measures: Sequence[Measure],
    *,
    classifier: type[MarlinScorer] = MarlinScorer,
    look_alikes: bool = False,
    whole_record: bool = False,
    folds: int = 10,
    seed: int = 0,
) -> Trial:
    """Find duplicates by all columns, cleaned and classified as `dedupe` would.

    The paper's only examples of different records are random pairs. With `look_alikes`, the
    training folds' candidate pairs that are not duplicates serve as well. `whole_record` adds
    a field that joins all the columns, in which a value in the wrong column still agrees.
    """
    _check(table.height, entities)
    fields = [f for f in infer_fields(table, table.columns) if f.type.compared]
    if whole_record:
        fields.append(all_together(fields))

    def as_records(rows: Ints, pairs: Pairs) -> tuple[Records, Pairs]:
        records = intern([table[rows]], fields, keep_apart=[rows])
        return records, Pairs(*_sides(records.of_row, pairs))

    def score(fold: Fold) -> Floats:
        train, duplicates = as_records(fold.train, fold.duplicates)
        pairs = duplicates = duplicates.distinct()
        if look_alikes:
            candidates = find_candidates(
                train, choose_keys(information_of(train), train.fields), link=False
            )
            pairs = Pairs.join([duplicates, candidates]).distinct()
        labelled = Labelled(pairs, duplicates.holds(pairs))
        scorer = classifier.fit(train, labelled, measures, link=False)
        return scorer.log_odds(*as_records(fold.test, fold.pairs))

    return cross_validate(entities.to_numpy(), score, folds=folds, seed=seed)


def _sides(items: NDArray[Item], pairs: Pairs) -> tuple[NDArray[Item], NDArray[Item]]:
    return items[pairs.left], items[pairs.right]


def _check(rows: int, entities: pl.Series) -> None:
    if rows != len(entities) or entities.has_nulls():
        raise InputError(
            f"There are {rows:,} rows and {entities.count():,} entities. Give one for each row."
        )
