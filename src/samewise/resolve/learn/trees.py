"""The strongest classifier: trees that correct the linear model, given words and runners-up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, Numbers, Pairs
from samewise.records import Field, Records
from samewise.resolve.compare.features import OF_NAME, feature_signs, word_share
from samewise.resolve.learn.attribution import both_have, by_learned_word, layout_of, spread
from samewise.resolve.learn.forest import Forest
from samewise.resolve.learn.linear import LinearScorer
from samewise.resolve.learn.runner_up import RunnersUp
from samewise.resolve.learn.scorer import RUNNERS_UP, Scorer, Split
from samewise.resolve.learn.word_weights import WordWeights, find_steps, weigh_steps

HOPELESS = -12.0  # Linear log odds below which the trees are not asked.
CARRIED = 0.6  # The share of the linear and word log odds that the trees start from.


def tree_features(
    records: Records,
    pairs: Pairs,
    features: Floats,
    linear: Floats,
    words: Numbers,
    runners_up: RunnersUp,
    *,
    link: bool,
) -> tuple[Floats, Floats]:
    """Give float32 (pairs, features), and the log odds that the trees start from.

    `features` and `linear` are the linear model's input and output, `words` the word weights' sums.
    """
    codes = records.codes[np.stack([pairs.left, pairs.right])].transpose(0, 2, 1)
    by_odds, by_words = runners_up.by_odds.runners_up(pairs), runners_up.by_words.runners_up(pairs)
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


def feature_owners(of_linear: Numbers, fields: int) -> tuple[Numbers, Bools]:
    """For each of the `tree_features`, its field or -1, and whether it is about runners-up."""
    runner_up, each = -2, list(range(fields))
    owners = np.array(
        [*of_linear, *([runner_up] * 4 + each) * 2, runner_up, runner_up, *each, *[-1] * 5]
    )
    return np.maximum(owners, -1), owners == runner_up


def _read_forest(saved: dict[str, Any], names: list[str] | None, fields: Sequence[Field]) -> Forest:
    """Number the features afresh, by the `names` of the linear ones. Format 1 saved no names."""
    now = {name: at for at, name in enumerate(feature_signs(fields))}
    names = names or [name for name in now if name.rpartition(".")[2] not in OF_NAME]
    count = len(feature_owners(np.zeros(len(now)), len(fields))[0])
    numbers = np.array([*(now[name] for name in names), *range(len(now), count), -1])
    forest = Forest.from_dict(saved, len(numbers) - 1)
    return replace(forest, feature=numbers[np.maximum(forest.feature, -1)])


@dataclass(frozen=True, kw_only=True)
class TreeScorer(Scorer):
    name = "trees"
    sees_runners_up = True

    linear: LinearScorer
    words: WordWeights
    forest: Forest
    link: bool
    slope: float  # These two calibrate the sum.
    shift: float
    _table: tuple[RunnersUp, tuple[Ints, Floats]] | None = None

    def among(self, records: Records, candidates: Pairs) -> Self:
        rankings = self.rankings(records, candidates)
        return self.against(records, RunnersUp.of(len(records), candidates, rankings))

    def firm_fields(self, fields: Sequence[Field]) -> Bools:
        return self.linear.firm_fields(fields)

    def rankings(self, records: Records, pairs: Pairs) -> Floats:
        return self.linear.rankings(records, pairs)

    def narrowed(self, records: Records) -> Self:
        return replace(self, words=self.words.within(set(records.vocabulary.to_list())))

    def forgetting(self, tells: Callable[[str], bool]) -> Self:
        kept = tuple(entry for entry in self.words.entries if not any(map(tells, entry[1:3])))
        linear = self.linear.forgetting(tells)
        if kept == self.words.entries and linear is self.linear:
            return self
        return replace(self, linear=linear, words=WordWeights(kept))

    def against(self, records: Records, runners_up: RunnersUp) -> Self:
        return replace(self, _table=(runners_up, self.words.table(records)))

    def batch_log_odds(self, records: Records, pairs: Pairs) -> Floats:
        features = self.linear.features(records, pairs)
        log_odds = self.linear.weigh(features)
        open_ = np.flatnonzero(log_odds > HOPELESS)
        cases, start = self.cases(records, pairs[open_], features[:, open_], log_odds[open_])
        log_odds[open_] = self.correct(cases, start)
        return log_odds

    def split(self, records: Records, pairs: Pairs) -> Split:
        assert self._table is not None, "call `among` first"
        features, log_odds, parts = self.linear.weighed(records, pairs)
        runners_up, open_ = np.zeros(len(pairs)), np.flatnonzero(log_odds > HOPELESS)
        if not len(open_):
            return log_odds, parts, {RUNNERS_UP: runners_up}
        pairs = pairs[open_]
        cases, start = self.cases(records, pairs, features[:, open_], log_odds[open_])
        log_odds[open_] = self.correct(cases, start)

        own = CARRIED * (parts[:, open_] + by_learned_word(self._table[1], records, pairs))
        steps = self.forest.credit(cases)
        owner, of_runners_up = feature_owners(layout_of(records.fields).owner, len(records.fields))
        both = both_have(records, pairs)
        own += ((owner == np.arange(len(own))[:, None]) @ steps) * both
        # What the trees make of the whole record goes to the fields that lean the same way.
        whole = steps[(owner < 0) & ~of_runners_up].sum(axis=0)
        own += spread(whole, np.maximum(own * np.sign(whole), 0) * both)
        parts[:, open_], runners_up[open_] = (
            self.slope * own,
            self.slope * steps[of_runners_up].sum(axis=0),
        )
        return log_odds, parts, {RUNNERS_UP: runners_up}

    def cases(
        self, records: Records, pairs: Pairs, features: Floats, linear: Floats
    ) -> tuple[Floats, Floats]:
        """As `tree_features`, given the linear model's input and output."""
        assert self._table is not None, "call `among` first"
        runners_up, weights = self._table
        words = weigh_steps(weights, find_steps(records, pairs.left, pairs.right), len(pairs))
        return tree_features(records, pairs, features, linear, words, runners_up, link=self.link)

    def correct(self, cases: Floats, start: Floats) -> Floats:
        return np.asarray(self.slope * (start + self.forest.predict(cases)) + self.shift)

    def to_dict(self, fields: Sequence[Field]) -> dict[str, Any]:
        return {
            "linear": self.linear.to_dict(fields),
            "words": self.words.entries,
            "forest": self.forest.to_dict(),
            "features": list(feature_signs(fields)),
            "link": self.link,
            "slope": self.slope,
            "shift": self.shift,
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any], fields: Sequence[Field]) -> Self:
        return cls(
            linear=LinearScorer.from_dict(saved["linear"], fields),
            words=WordWeights(saved["words"]),
            forest=_read_forest(saved["forest"], saved["features"], fields),
            link=saved["link"],
            slope=saved["slope"],
            shift=saved["shift"],
        )
