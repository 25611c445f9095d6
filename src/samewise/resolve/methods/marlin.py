"""MARLIN (Nahm, Bilenko and Mooney, 2002): learned measures on each field, joined by an SVM."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, Pairs
from samewise.core.errors import InputError
from samewise.records import Field, Records
from samewise.resolve.cluster.closure import components
from samewise.resolve.learn.labelled import Labelled, Learned
from samewise.resolve.learn.sample import random_pairs
from samewise.resolve.learn.scorer import Scorer, Split
from samewise.similarity.bags import Jaccard
from samewise.similarity.catalogue import from_dict
from samewise.similarity.learned import LearnedAffineGaps
from samewise.similarity.measure import Measure, TextPairs

_MAX_DUPLICATES = 20_000
LOG_ODDS_AT_MARGIN = 3.0
_MISSED = 0.1  # The share of the labelled duplicates that the threshold may leave to closure.
_PENALTY = 10.0  # High, since the few random pairs that look alike are the ones that teach.
_LONGEST = 300  # Characters compared of a value, since an edit distance costs their square.
_CORPUS = 20_000  # Values of a field that show what is common in it.

FieldMeasures = tuple[tuple[Measure, ...], ...]  # As many for each field.


@dataclass(frozen=True, kw_only=True)
class MarlinScorer(Scorer):
    """Log odds are in proportion to the distance from the hyperplane. They are not calibrated."""

    name = "marlin"

    measures: FieldMeasures
    weights: Floats  # Shaped as one pair's `field_similarities`.
    bias: float

    @classmethod
    def fit(
        cls, records: Records, labelled: Labelled, measures: Sequence[Measure], *, link: bool
    ) -> Self:
        """Learn from the duplicates, as many random other pairs, and any labelled as different."""
        duplicates = labelled.pairs[labelled.match]
        if not len(duplicates) or not records.fields:
            raise InputError(
                f"The method {cls.name!r} learns from duplicates, and no pair with a field to "
                "compare is labelled as one. Label some, or use the default method."
            )
        different = Pairs.join([
            labelled.pairs[~labelled.match],
            _random_others(records, duplicates, link=link),
        ])  # fmt: skip
        if not len(different):
            raise InputError(
                f"The method {cls.name!r} needs records that differ, and the labels make all of "
                "them the same. Add other records, or use the default method."
            )
        duplicates = duplicates[:: len(duplicates) // _MAX_DUPLICATES + 1]
        fitted = fit_measures(records, duplicates, measures)
        vectors = field_similarities(records, Pairs.join([duplicates, different]), fitted)
        weights, bias = cls._separate(vectors, np.arange(len(vectors)) < len(duplicates))
        return cls(measures=fitted, weights=weights, bias=bias)

    def batch_log_odds(self, records: Records, pairs: Pairs) -> Floats:
        return self.weigh(field_similarities(records, pairs, self.measures))

    def weigh(self, vectors: Floats) -> Floats:
        margins = (vectors * self.weights).sum(axis=(1, 2)) + self.bias
        return np.asarray(LOG_ODDS_AT_MARGIN * margins, np.float32)

    def split(self, records: Records, pairs: Pairs) -> Split:
        vectors = field_similarities(records, pairs, self.measures)
        above_half = (vectors - 0.5)[:, :, :-1] * vectors[:, :, -1:]
        parts = LOG_ODDS_AT_MARGIN * (above_half * self.weights[:, :-1]).sum(axis=2).T
        return self.weigh(vectors), parts, {}

    def to_dict(self, fields: Sequence[Field]) -> dict[str, Any]:
        return {
            "measures": [[measure.to_dict() for measure in own] for own in self.measures],
            "weights": self.weights.tolist(),
            "bias": self.bias,
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any], fields: Sequence[Field]) -> Self:
        measures = tuple(tuple(map(from_dict, own)) for own in saved["measures"])
        weights, bias = np.array(saved["weights"], np.float64), saved["bias"]
        shapes = {(len(measures), len(own) + 1) for own in measures}
        if len(measures) != len(fields) or shapes != {weights.shape}:
            raise ValueError("the weights do not fit the fields")
        return cls(measures=measures, weights=weights, bias=bias)

    @staticmethod
    def _separate(vectors: Floats, match: Bools) -> tuple[Floats, float]:
        weights, bias = _hyperplane(vectors.reshape(len(vectors), -1), match)
        return weights.reshape(vectors.shape[1:]), bias


class SumScorer(MarlinScorer):
    """The baseline: pairs rank by the plain sum of their similarities. Only the cut is learned."""

    name = "sum"

    @staticmethod
    def _separate(vectors: Floats, match: Bools) -> tuple[Floats, float]:
        weights = np.ones(vectors.shape[1:])
        weights[:, -1] = 0
        (scale,), bias = _hyperplane((vectors * weights).sum(axis=(1, 2))[:, None], match)
        return weights * max(scale, 1e-3), bias


def learn_marlin(records: Records, labelled: Labelled, *, link: bool) -> Learned:
    measures = (LearnedAffineGaps(), Jaccard())
    return _with_threshold(
        MarlinScorer.fit(records, labelled, measures, link=link), records, labelled
    )


def learn_sum(records: Records, labelled: Labelled, *, link: bool) -> Learned:
    return _with_threshold(
        SumScorer.fit(records, labelled, (LearnedAffineGaps(),), link=link), records, labelled
    )


def _with_threshold(scorer: MarlinScorer, records: Records, labelled: Labelled) -> Learned:
    """Random pairs are so unlike duplicates that the hyperplane lets through many near misses."""
    duplicates = labelled.pairs[labelled.match]
    known = scorer.probability(records, duplicates[:: len(duplicates) // _MAX_DUPLICATES + 1])
    return Learned(scorer=scorer, threshold=max(0.5, float(np.quantile(known, _MISSED))))


def _random_others(records: Records, duplicates: Pairs, *, link: bool) -> Pairs:
    """Draw as many pairs as there are duplicates, from those that no chain of duplicates joins."""
    count, wanted = len(records), min(len(duplicates), _MAX_DUPLICATES)
    entity = components(count, duplicates)
    drawn = random_pairs(records.sizes, 10 * wanted + 1000, np.random.default_rng(0), link=link)
    return drawn[entity[drawn.left] != entity[drawn.right]][:wanted]


def _hyperplane(vectors: Floats, match: Bools) -> tuple[Floats, float]:
    from sklearn.svm import LinearSVC

    centre = vectors.mean(axis=0)  # LinearSVC penalises the bias, which centring keeps small.
    svm = LinearSVC(C=_PENALTY, dual=False).fit(vectors - centre, match)
    return svm.coef_[0], float(svm.intercept_[0] - svm.coef_[0] @ centre)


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


def field_similarities(records: Records, pairs: Pairs, measures: FieldMeasures) -> Floats:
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


def _values(records: Records, pairs: Pairs, at: int) -> tuple[Bools, Pairs]:
    """Which pairs have field `at` in both records, and the numbers of their two values."""
    values = Pairs(records.codes[pairs.left, at], records.codes[pairs.right, at])
    both = (values.left >= 0) & (values.right >= 0)
    return both, values[both]


def _texts(records: Records, values: Ints) -> list[str]:
    return [text[:_LONGEST] for text in records.texts[values]]
