"""The strongest classifier: trees that correct the linear model, given words and rivals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from samewise.candidates import Pairs
from samewise.fields.field import Field
from samewise.fields.records import Records
from samewise.matching.comparison import BATCH
from samewise.matching.features import feature_signs, word_share
from samewise.matching.forest import Forest
from samewise.matching.linear import LinearScorer
from samewise.matching.scorer import Scorer
from samewise.matching.standing import Standings
from samewise.runtime.kernels import Array
from samewise.runtime.threads import batches, parallel_map
from samewise.similarity.word_weights import WordWeights, find_steps, weigh_steps

HOPELESS = -12.0  # Linear log odds below which the trees are not asked.
CARRIED = 0.6  # The share of the linear and word log odds that the trees start from.


@dataclass(frozen=True)
class Rivals:
    """The standings of one table's records, by linear log odds and by share of words."""

    by_odds: Standings
    by_words: Standings

    @classmethod
    def among(cls, linear: LinearScorer, records: Records, candidates: Pairs) -> Self:
        return cls.of(len(records), candidates, cls.scores(linear, records, candidates))

    @staticmethod
    def scores(linear: LinearScorer, records: Records, candidates: Pairs) -> Array:
        """Give (2, pairs): the two measures."""

        def score(part: slice) -> Array:
            features = linear.features(records, candidates[part])
            return np.stack([linear.weigh(features), word_share(features)])

        parts = batches(len(candidates), BATCH) if len(candidates) else []
        return np.hstack([np.empty((2, 0)), *parallel_map(score, parts)])

    @classmethod
    def of(cls, count: int, candidates: Pairs, scores: Array) -> Self:
        odds, words = scores
        return cls(
            Standings.of(count, candidates, odds, -15), Standings.of(count, candidates, words, 0)
        )


def tree_features(
    records: Records,
    pairs: Pairs,
    features: Array,
    linear: Array,
    words: Array,
    rivals: Rivals,
    *,
    link: bool,
) -> tuple[Array, Array]:
    """Give float32 (pairs, features), and the log odds that the trees start from.

    `features` and `linear` are the linear model's input and output, `words` the word weights' sums.
    """
    codes = records.codes[np.stack([pairs.left, pairs.right])].transpose(0, 2, 1)
    by_odds, by_words = rivals.by_odds.rivals(pairs), rivals.by_words.rivals(pairs)
    margins = np.stack([linear - by_odds, word_share(features) - by_words], axis=1)
    lengths = np.where(codes < 0, 0, records.lengths[codes])
    sided = np.concatenate([by_odds[:, None], by_words[:, None], margins, lengths], axis=1)
    if not link:  # One table's pairs have no left and right.
        sided = np.sort(sided, axis=0)
    sizes = np.abs(np.where(codes < 0, np.nan, records.numbers[codes]))
    with np.errstate(invalid="ignore"):
        ratios = np.nan_to_num(sizes.min(axis=0) / sizes.max(axis=0), nan=-1)
    total = linear + words.sum(axis=0)
    rows = [features, *sided, margins.min(axis=0), ratios, words, linear, total]
    return np.ascontiguousarray(np.vstack(rows, dtype=np.float32).T), CARRIED * total


def feature_owners(of_linear: Array, fields: int) -> tuple[Array, Array]:
    """For each of the `tree_features`, its field or -1, and whether it is about rivals."""
    rival, each = -2, list(range(fields))
    owners = np.array([*of_linear, *([rival] * 4 + each) * 2, rival, rival, *each, *[-1] * 5])
    return np.maximum(owners, -1), owners == rival


def _feature_count(fields: Sequence[Field]) -> int:
    return len(feature_owners(np.zeros(len(feature_signs(fields))), len(fields))[0])


@dataclass(frozen=True, kw_only=True)
class TreeScorer(Scorer):
    name = "trees"
    weighs_rivals = True

    linear: LinearScorer
    words: WordWeights
    forest: Forest
    link: bool
    slope: float  # These two calibrate the sum.
    shift: float
    _table: tuple[Rivals, tuple[Array, Array]] | None = None

    def among(self, records: Records, candidates: Pairs) -> Self:
        return self.against(records, Rivals.among(self.linear, records, candidates))

    def against(self, records: Records, rivals: Rivals) -> Self:
        return replace(self, _table=(rivals, self.words.table(records)))

    def batch_log_odds(self, records: Records, pairs: Pairs) -> Array:
        features = self.linear.features(records, pairs)
        log_odds = self.linear.weigh(features)
        open_ = np.flatnonzero(log_odds > HOPELESS)
        cases, start = self.cases(records, pairs[open_], features[:, open_], log_odds[open_])
        log_odds[open_] = self.correct(cases, start)
        return log_odds

    @property
    def word_table(self) -> tuple[Array, Array]:
        assert self._table is not None, "call `among` first"
        return self._table[1]

    def cases(
        self, records: Records, pairs: Pairs, features: Array, linear: Array
    ) -> tuple[Array, Array]:
        """As `tree_features`, given the linear model's input and output."""
        assert self._table is not None, "call `among` first"
        rivals, weights = self._table
        words = weigh_steps(weights, find_steps(records, pairs.left, pairs.right), len(pairs))
        return tree_features(records, pairs, features, linear, words, rivals, link=self.link)

    def correct(self, cases: Array, start: Array) -> Array:
        return np.asarray(self.slope * (start + self.forest.predict(cases)) + self.shift)

    def to_dict(self, fields: Sequence[Field]) -> dict[str, Any]:
        return {
            "linear": self.linear.to_dict(fields),
            "words": self.words.entries,
            "forest": self.forest.to_dict(),
            "link": self.link,
            "slope": self.slope,
            "shift": self.shift,
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any], fields: Sequence[Field]) -> Self:
        slope, shift = float(saved["slope"]), float(saved["shift"])
        if not abs(slope) + abs(shift) < 1e6:
            raise ValueError("the calibration is out of range")
        return cls(
            linear=LinearScorer.from_dict(saved["linear"], fields),
            words=WordWeights.from_list(saved["words"]),
            forest=Forest.from_dict(saved["forest"], _feature_count(fields)),
            link=bool(saved["link"]),
            slope=slope,
            shift=shift,
        )
