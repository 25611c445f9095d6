"""Cross-validation that keeps each entity's records in one fold."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Floats, Ints, Numbers, Pairs, Strings
from samewise.core.errors import InputError
from samewise.evaluation.curves import Curve, closure_curve
from samewise.evaluation.significance import p_of_gain


@dataclass(frozen=True)
class Fold:
    """All that a method is told. Pairs number the rows by their places in `train` or `test`."""

    train: Ints  # Row numbers.
    duplicates: Pairs  # Every true pair of the training rows.
    test: Ints
    pairs: Pairs  # Every pair of the test rows.


@dataclass(frozen=True)
class Trial:
    """One method's curve on each fold."""

    curves: tuple[Curve, ...]

    @property
    def max_f(self) -> float:
        """The mean of the folds' maximum F-measures."""
        return float(np.mean([curve.max_f for curve in self.curves]))

    def precision(self) -> Floats:
        """The mean of the folds' interpolated precisions, at each of `RECALL_LEVELS`."""
        return np.asarray(np.mean([curve.interpolated() for curve in self.curves], axis=0))

    def p_value(self, *, better_than: "Trial") -> float:
        """A one-tailed paired t-test on maximum F-measure, against a trial on the same folds."""
        folds = zip(self.curves, better_than.curves, strict=True)
        return p_of_gain(np.array([ours.max_f - theirs.max_f for ours, theirs in folds]))


def cross_validate(
    entities: Ints | Strings, score: Callable[[Fold], Numbers], *, folds: int = 10, seed: int = 0
) -> Trial:
    """Let `score` learn from all folds but one and score that one's `pairs`, for each in turn."""
    fold_of_row = split_by_entity(entities, folds, seed)
    curves = []
    for number in range(folds):
        train, test = np.flatnonzero(fold_of_row != number), np.flatnonzero(fold_of_row == number)
        fold = Fold(train, _true_pairs(entities[train]), test, _all_pairs(len(test)))
        curves.append(closure_curve(fold.pairs, score(fold), entities[test]))
    return Trial(tuple(curves))


def split_by_entity(entities: Ints | Strings, folds: int, seed: int) -> Ints:
    """Give each row its fold. Entities are dealt at random, those with duplicates first."""
    _, of_row, sizes = np.unique(entities, return_inverse=True, return_counts=True)
    if not 2 <= folds <= (repeated := np.count_nonzero(sizes > 1)):
        raise InputError(
            f"Cannot make {folds} folds of {repeated:,} entities with duplicates. "
            "There must be 2 folds or more, and such an entity for each."
        )
    order = np.lexsort((np.random.default_rng(seed).random(len(sizes)), sizes == 1))
    return np.asarray(np.argsort(order)[of_row] % folds)


def _all_pairs(count: int) -> Pairs:
    return Pairs(*(side.astype(np.int32) for side in np.triu_indices(count, 1)))


def _true_pairs(entities: Ints | Strings) -> Pairs:
    _, of_row = np.unique(entities, return_inverse=True)
    pairs = _all_pairs(len(entities))
    return pairs[of_row[pairs.left] == of_row[pairs.right]]
