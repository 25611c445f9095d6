"""The experiments of Zheng et al. (2010): balanced pairs, two baselines and subsets of features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from samewise.core.arrays import Bools, Floats, Ints, Numbers, Pairs
from samewise.core.errors import InputError
from samewise.records import Records, which
from samewise.resolve.job import Job
from samewise.resolve.learn.forest import bag
from samewise.resolve.methods.zheng.features import FEATURES, PlaceFeatures
from samewise.resolve.methods.zheng.scorer import THRESHOLD
from samewise.resolve.methods.zheng.terms import learn_lexicon, names_of
from samewise.resolve.run import prepare

_EDITS = np.arange(1, 21)
_METRES = np.array([10, 25, 50, 75, 100, 150, 200, 300, 400, 500, 750, 1000, 2000, np.inf])


class Scores(NamedTuple):
    """A row of the paper's Tables III and IV. With nothing claimed, precision is 1."""

    precision: float
    recall: float
    other_precision: float  # Of the non-duplicates.
    other_recall: float
    accuracy: float

    @classmethod
    def of(cls, said: Bools, match: Bools) -> Self:
        right = said == match
        groups = (said, match, ~said, ~match, np.ones_like(match))
        return cls(*(float(right[own].mean()) if own.any() else 1.0 for own in groups))


class Rule(NamedTuple):
    """The baseline: duplicates are fewer than `edits` and fewer than `metres` apart."""

    edits: int
    metres: float

    @classmethod
    def search(cls, edits: Ints, metres: Numbers, match: Bools) -> Self:
        """The most accurate rule of the grid, and of equals the strictest."""
        grid = [cls(int(most), float(limit)) for most in _EDITS for limit in _METRES]
        return max(grid, key=lambda rule: np.count_nonzero(rule.accepts(edits, metres) == match))

    def accepts(self, edits: Ints, metres: Numbers) -> Bools:
        return np.asarray((edits < self.edits) & (metres < self.metres))


@dataclass(frozen=True, kw_only=True)
class Study:
    """Every labelled duplicate of a job, and those of its non-duplicates that are candidates."""

    match: Bools
    candidate: Bools
    features: Floats
    identical: Bools  # In name and address.
    edits: Ints
    metres: Floats  # NaN for want of a position.

    @classmethod
    def of(cls, job: Job) -> Self:
        prepared = prepare(job)
        records, labelled = prepared.records, prepared.labelled
        if labelled is None or records.geo.neighbours is None:
            raise InputError("The study needs labels, and a table with positions.")
        candidate = prepared.candidates.holds(labelled.pairs)
        kept = (labelled.match | candidate) & (labelled.pairs.left != labelled.pairs.right)
        pairs = labelled.pairs[kept]
        names = names_of(records).str.replace_all(" ", "").to_numpy()
        features = PlaceFeatures.of(records, job.listings, learn_lexicon(records))
        return cls(
            match=labelled.match[kept],
            candidate=candidate[kept],
            features=features.compare(pairs.left, pairs.right),
            identical=_identical(records, pairs),
            edits=cpdist(names[pairs.left], names[pairs.right], scorer=Levenshtein.distance),
            metres=records.geo.neighbours.metres(pairs.left, pairs.right),
        )

    def deal(self, size: int, seed: int) -> tuple[Ints, Ints]:
        """Draw `size` pairs to train on and as many to test, half of them duplicates.

        If there are too few, both sets shrink alike.
        """
        rng = np.random.default_rng(seed)
        yes, no = (rng.permutation(np.flatnonzero(own)) for own in (self.match, ~self.match))
        half = min(size, len(yes), len(no)) // 2
        return np.append(yes[:half], no[:half]), np.append(yes[-half:], no[-half:])

    def exact_match(self, test: Ints) -> Scores:
        return Scores.of(self.identical[test], self.match[test])

    def rule_based(self, train: Ints, test: Ints) -> tuple[Scores, Rule]:
        rule = Rule.search(self.edits[train], self.metres[train], self.match[train])
        return Scores.of(rule.accepts(self.edits[test], self.metres[test]), self.match[test]), rule

    def bagged_trees(self, train: Ints, test: Ints, features: Sequence[str] = FEATURES) -> Scores:
        """A duplicate that is not a candidate counts as missed."""
        columns = np.array([FEATURES.index(name) for name in features])
        forest, _ = bag(self.features[np.ix_(train, columns)], self.match[train])
        said = forest.predict(self.features[np.ix_(test, columns)]) >= THRESHOLD
        return Scores.of(said & self.candidate[test], self.match[test])


def _identical(records: Records, pairs: Pairs) -> Bools:
    codes = records.codes[:, which(records.fields, lambda kind: kind.names or kind.postal)]
    return np.asarray((codes[pairs.left] == codes[pairs.right]).all(axis=1))
