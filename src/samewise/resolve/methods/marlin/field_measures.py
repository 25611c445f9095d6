"""A pair of records as a vector: each of several measures, on each field."""

from collections.abc import Sequence

import numpy as np

from samewise.core.arrays import Array
from samewise.core.pairs import Pairs
from samewise.records.records import Records
from samewise.similarity.measure import Measure, TextPairs

FieldMeasures = tuple[tuple[Measure, ...], ...]  # As many for each field.

_LONGEST = 300  # Characters compared of a value, since an edit distance costs their square.
_CORPUS = 20_000  # Values of a field that show what is common in it.


def fit_measures(records: Records, duplicates: Pairs, measures: Sequence[Measure]) -> FieldMeasures:
    """Fit a copy of each measure to each field, on the values that the duplicates have in it."""
    fitted = []
    for at in range(len(records.fields)):
        start, stop = records.bounds[at : at + 2]
        corpus = _texts(records, np.arange(start, stop, (stop - start) // _CORPUS + 1))
        values = _values(records, duplicates, at)[1].distinct()
        left, right = _texts(records, values.left), _texts(records, values.right)
        fitted.append(tuple(measure.fit(left, right, corpus=corpus) for measure in measures))
    return tuple(fitted)


def field_similarities(records: Records, pairs: Pairs, measures: FieldMeasures) -> Array:
    """Give (pairs, fields, measures + 1): the similarities, then 1; all 0 if a value is blank."""
    vectors = np.zeros((len(pairs), len(measures), len(measures[0]) + 1))
    for at, own in enumerate(measures):
        both, values = _values(records, pairs, at)
        keys, of_pair = np.unique(values.keys(), return_inverse=True)
        distinct = Pairs.from_keys(keys)
        texts = TextPairs.of(_texts(records, distinct.left), _texts(records, distinct.right))
        for column, measure in enumerate(own):
            vectors[both, at, column] = measure.compare(texts)[of_pair]
        vectors[both, at, -1] = 1
    return vectors


def _values(records: Records, pairs: Pairs, at: int) -> tuple[Array, Pairs]:
    """Which pairs have field `at` in both records, and the numbers of their two values."""
    values = Pairs(records.codes[pairs.left, at], records.codes[pairs.right, at])
    both = (values.left >= 0) & (values.right >= 0)
    return both, values[both]


def _texts(records: Records, values: Array) -> list[str]:
    return [text[:_LONGEST] for text in records.texts[values]]
