"""Choose the pairs whose answers would teach the model most."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, Pairs
from samewise.records import Records
from samewise.resolve.cluster.assignment import assign
from samewise.resolve.cluster.closure import components
from samewise.resolve.cluster.entities import ScoredPairs, find_entities
from samewise.resolve.learn.labelled import Labelled
from samewise.resolve.learn.linear import LinearScorer
from samewise.resolve.learn.regression import sigmoid
from samewise.resolve.learn.sample import draw_sample
from samewise.resolve.learn.steering import assignment_effect, cluster_effect, steer
from samewise.resolve.learn.threshold import count_doubtful

_POOL = 20_000  # The least certain pairs, which every answer rescores.
_SHORTLIST = 600
_MIN_DOUBT = 0.02  # A pair on which many others hang is worth asking about, however sure it seems,
_MANY = 4  # from this reach up.
_OUT_OF_TURN = 0.3  # The worth of a likely pair where yeses are ahead, and of the converse,
_SAME_CLUSTER = 0.01  # and of one about a cluster that the same batch already asks about.


@dataclass(frozen=True)
class Questions:
    pairs: Pairs
    probability: Floats
    in_doubt: int  # The open pairs that could still go either way.
    scorer: LinearScorer  # As the answers have steered it.


class QuestionSelector:
    """Each call steers the `prior`, the model that needed no labels, in milliseconds."""

    def __init__(
        self, prior: LinearScorer, records: Records, candidates: Pairs, *, link: bool, people: bool
    ) -> None:
        self._prior, self._records, self._link = prior, records, link
        self._rivalry = prior.rivalry(records.fields, people=people)
        sample = draw_sample(records, candidates, link=link)
        pool = sample.pairs[: sample.candidates]
        self._pool = pool[pool.left != pool.right]
        self._features = self._prior.features(records, self._pool)
        log_odds = self._prior.weigh(self._features)
        self._entities: Ints = np.arange(len(records), dtype=np.int32)
        if not link:
            scored = ScoredPairs(self._pool, sigmoid(log_odds), partial(prior.probability, records))
            self._entities = find_entities(len(records), scored, 0.5)
        # In a link the sure pairs stay too, since they compete with the doubtful ones.
        kept = np.sort(np.argsort(-log_odds if link else np.abs(log_odds), kind="stable")[:_POOL])
        self._pool, self._features = self._pool[kept], self._features[:, kept]

    def next(self, count: int, labelled: Labelled, skipped: Pairs) -> Questions:
        """Up to `count` pairs that are not among the sorted `skipped`, nor implied by `labelled`.

        Each is the one with the most doubt and the most rows at stake. Likely and unlikely pairs
        take turns.
        """
        known = self._prior.features(self._records, labelled.pairs)
        weights = self._prior.weights
        if len(labelled) and not labelled.one_sided:
            weights = steer(weights, known, labelled.match, self._offset(labelled.pairs, known))
        pool, log_odds = self._pool, weights.astype(np.float32) @ self._features
        probability = self._settle(log_odds, labelled)
        open_ = ~(implied(len(self._records), pool, labelled) | skipped.holds(pool))
        doubt = probability * (1 - probability)
        reach = self._reach(labelled)
        worth = np.where(open_, (doubt + _MIN_DOUBT * (reach > _MANY)) * reach, -1)
        shortlist = np.argsort(-worth, kind="stable")[: min(max(_SHORTLIST, count), open_.sum())]
        worth = worth[shortlist]

        likely, free = probability[shortlist] > 0.5, np.ones(len(shortlist), bool)
        ends = self._entities[np.stack([pool.left[shortlist], pool.right[shortlist]])]
        surplus = 2 * int(labelled.match.sum()) - len(labelled)  # Of yeses over noes.
        chosen: list[int] = []
        for _ in range(min(count, len(shortlist))):
            wanted = np.where(likely == (surplus <= 0), 1, _OUT_OF_TURN)
            best = int(np.argmax(np.where(free, worth * wanted, -1)))
            chosen.append(best)
            free[best] = False
            worth[np.isin(ends, ends[:, best]).any(axis=0)] *= _SAME_CLUSTER
            surplus += 1 if likely[best] else -1
        return Questions(
            pool[shortlist[chosen]],
            probability[shortlist[chosen]],
            count_doubtful(probability[open_]),
            replace(self._prior, weights=weights),
        )

    def _reach(self, labelled: Labelled) -> Floats:
        """The root of the number of pairs of rows that each answer would settle."""
        if self._link:
            return np.ones(len(self._pool))
        count, yes = len(self._records), labelled.pairs[labelled.match]
        entities = components(count, yes.through(self._entities))[self._entities]
        copies, between = self._records.copies, self._pool.through(entities)
        sizes = np.bincount(entities, copies, count)
        fewer = np.minimum(copies[self._pool.left], copies[self._pool.right])
        pairs = sizes[between.left] * np.where(
            between.left == between.right, fewer, sizes[between.right]
        )
        parted = labelled.pairs[~labelled.match].through(entities).distinct()
        return np.asarray(np.sqrt(np.where(parted.holds(between), 1, pairs)))

    def _offset(self, asked: Pairs, features: Floats) -> Floats:
        if not self._link:
            return cluster_effect(self._prior, self._records, self._pool, asked)
        pool, odds = self._prior.weigh(self._features), self._prior.weigh(features)
        return assignment_effect(self._records, self._pool, pool, asked, odds, self._rivalry)

    def _settle(self, log_odds: Floats, labelled: Labelled) -> Floats:
        if not self._link:
            return sigmoid(log_odds.astype(np.float64))
        multiplicities = self._rivalry.multiplicities(self._pool, log_odds, self._records.sizes)
        log_odds = labelled.imposed(self._pool, log_odds)
        return assign(self._pool, log_odds, multiplicities, self._records.sizes)


def implied(count: int, pairs: Pairs, labelled: Labelled) -> Bools:
    """Whether each pair lies within one chain of yeses, or between two that a no parts."""
    no, group = labelled.pairs[~labelled.match], components(count, labelled.pairs[labelled.match])
    between, parted = pairs.through(group), no.through(group).distinct()
    return np.asarray((between.left == between.right) | parted.holds(between))
