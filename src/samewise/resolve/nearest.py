"""For each row of a link's right table, the likeliest rows of the left."""

from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Floats, Ints, Pairs, offsets_of, runs_of
from samewise.resolve.blocking.rare_terms import nearest_on_the_left
from samewise.resolve.learn.regression import sigmoid
from samewise.resolve.run import Trained

_SPARE = 5  # Neighbours by their terms beyond those asked for, since the model orders them anew.


class Nearest(NamedTuple):
    pairs: Pairs  # Of rows, by the right row and then from the likeliest down.
    probability: Floats


def nearest_rows(run: Trained, count: int, least: float, entities: Ints) -> Nearest:
    """Up to `count` for each, of the probability `least` or more, and of different `entities`."""
    records, pairs, log_odds, probability = (
        run.records,
        run.candidates,
        run.log_odds,
        run.probability,
    )
    if least < run.model.threshold and all(records.sizes):  # Its search skipped the faint pairs.
        more = nearest_on_the_left(records, count + _SPARE).distinct()
        rules = run.job.constraints.merged(records.of_row, records.first_row)
        more = more[~pairs.holds(more) & rules.allow(more)]
        odds = run.scorer.log_odds(records, more, stage="Scoring")
        taken = np.bincount(pairs.right, probability, len(records))[more.right].clip(max=1)
        pairs, log_odds = Pairs.join([pairs, more]), np.append(log_odds, odds)
        probability = np.append(probability, sigmoid(odds) * (1 - taken))
    kept = np.flatnonzero(probability >= least)
    kept = kept[np.lexsort((-log_odds[kept], -probability[kept], pairs.right[kept]))]

    # Identical rows of the left table follow each other, and those of the right get the same.
    rows = np.argsort(records.of_row, kind="stable").astype(np.int32)
    at, copy = runs_of(np.minimum(records.copies[pairs.left[kept]], count))
    kept = kept[at]
    left = rows[offsets_of(records.copies)[pairs.left[kept]] + copy]
    keys = pairs.right[kept].astype(np.int64) << 32 | entities[left]
    first = np.sort(np.unique(keys, return_index=True)[1])
    kept, left = kept[first], left[first]
    found = np.bincount(pairs.right[kept], minlength=len(records))
    right = np.flatnonzero(records.side[records.of_row] == 1).astype(np.int32)
    row, rank = runs_of(np.minimum(found, count)[records.of_row[right]])
    line = offsets_of(found)[records.of_row[right[row]]] + rank
    return Nearest(Pairs(left[line], right[row]), probability[kept[line]])
