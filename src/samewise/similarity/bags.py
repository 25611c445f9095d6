"""Measures that take a string as a bag of words, which are whatever white space separates."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from samewise.core.arrays import Floats
from samewise.similarity.measure import Measure, TextPairs


@dataclass(frozen=True)
class Jaccard(Measure):
    """The share of the distinct words of either string that are in both.

    >>> Jaccard().similarity(["red hot chili"], ["chili red bean"]).tolist()
    [0.5]
    """

    name = "jaccard"

    def _compare_unequal(self, pairs: TextPairs) -> Floats:
        bags = [dict.fromkeys(text.split(), 1.0) for text in pairs.texts]
        sizes, shared = np.array([len(bag) for bag in bags]), _dot_products(bags, pairs)
        return np.asarray(shared / np.maximum(sizes[pairs.left] + sizes[pairs.right] - shared, 1))


@dataclass(frozen=True, kw_only=True)
class TfIdfCosine(Measure):
    """The cosine between word counts, each weighted by log(1 + strings / those with the word).

    `fit` counts the distinct strings that it is given. A word that it never met counts as met once.

    >>> cosine = TfIdfCosine().fit([], [], corpus=["elm st", "oak st", "ash st"])
    >>> cosine.similarity(["elm st", "elm st"], ["elm", "st"]).round(2).tolist()
    [0.89, 0.45]
    """

    name = "tf_idf_cosine"

    strings: int | None = None
    doc_freq: Mapping[str, int] = field(default_factory=dict, repr=False)  # Where more than one.

    def learn(self, matches: TextPairs) -> Self:
        counts = Counter(word for text in matches.texts for word in set(text.split()))
        doc_freq = {word: count for word, count in sorted(counts.items()) if count > 1}
        return replace(self, strings=max(len(matches.texts), 1), doc_freq=doc_freq)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"strings": self._strings(), "holders": dict(self.doc_freq)}

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        strings = int(saved["strings"])
        doc_freq = {word: int(count) for word, count in saved["holders"].items()}
        if not all(1 <= count <= strings < 2**53 for count in (1, *doc_freq.values())):
            raise ValueError("the counts of words do not fit together")
        return cls(strings=strings, doc_freq=doc_freq)

    def _compare_unequal(self, pairs: TextPairs) -> Floats:
        return _dot_products([self.unit_vector(text) for text in pairs.texts], pairs)

    def unit_vector(self, text: str) -> dict[str, float]:
        """Return the weight of each word of `text`; their squares sum to 1."""
        strings = self._strings()
        weights = {
            word: count * math.log1p(strings / self.doc_freq.get(word, 1))
            for word, count in Counter(text.split()).items()
        }
        length = math.hypot(*weights.values())
        return {word: weight / length for word, weight in weights.items()}

    def _strings(self) -> int:
        if self.strings is None:
            raise self._unfitted()
        return self.strings


def _dot_products(bags: list[dict[str, float]], pairs: TextPairs) -> Floats:
    """Sum exactly, since the order of a set of words differs from one process to the next."""
    sides = ([bags[at] for at in side.tolist()] for side in (pairs.left, pairs.right))
    return np.array([
        math.fsum(a[word] * b[word] for word in a.keys() & b.keys())
        for a, b in zip(*sides, strict=True)
    ])  # fmt: skip
