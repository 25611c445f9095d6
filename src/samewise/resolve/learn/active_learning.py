"""Choose the pairs whose answers would teach the model most."""

from dataclasses import dataclass, replace

import numpy as np

from samewise.core.arrays import Bools, Floats, Pairs
from samewise.records import Records
from samewise.resolve.cluster.assignment import assign, find_multiplicities
from samewise.resolve.cluster.closure import components
from samewise.resolve.compare.field_profile import has_variants
from samewise.resolve.learn.labelled import Labelled
from samewise.resolve.learn.linear import LinearScorer
from samewise.resolve.learn.regression import sigmoid
from samewise.resolve.learn.sample import draw_sample
from samewise.resolve.learn.supervised import STEERING_RIDGE, assignment_effect, steer
from samewise.resolve.learn.threshold import count_doubtful

_POOL = 20_000  # The least certain pairs, which every answer rescores.
_SHORTLIST = 600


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
        self._prior, self._records, self._link, self._people = prior, records, link, people
        sample = draw_sample(records, candidates, link=link)
        pool = sample.pairs[: sample.candidates]
        self._pool = pool[pool.left != pool.right]
        self._features = self._prior.features(records, self._pool)
        log_odds = self._prior.weigh(self._features)
        # In a link the sure pairs stay too, since they compete with the doubtful ones.
        kept = np.sort(np.argsort(-log_odds if link else np.abs(log_odds), kind="stable")[:_POOL])
        self._pool, self._features = self._pool[kept], self._features[:, kept]

    def next(self, count: int, labelled: Labelled, skipped: Pairs) -> Questions:
        """Up to `count` pairs that are not among the sorted `skipped`, nor implied by `labelled`.

        Each is the one that would most reduce the uncertainty of the weights, given those before
        it, so they are unlike each other. Likely and unlikely pairs take turns.
        """
        known = self._prior.features(self._records, labelled.pairs)
        weights = self._prior.weights
        if labelled.match.any() and not labelled.match.all():
            weights = steer(weights, known, labelled.match, self._offset(labelled.pairs, known))
        pool, log_odds = self._pool, weights.astype(np.float32) @ self._features
        probability = self._settle(log_odds, labelled)
        open_ = ~(implied(len(self._records), pool, labelled) | skipped.holds(pool))
        doubt = np.where(open_, probability * (1 - probability), -1)
        shortlist = np.argsort(-doubt, kind="stable")[
            : min(max(_SHORTLIST, 3 * count), open_.sum())
        ]

        features, doubt = self._features[:, shortlist].astype(np.float64), doubt[shortlist]
        chance = sigmoid(weights @ known)
        information = known * (chance * (1 - chance)) @ known.T + STEERING_RIDGE * np.eye(
            len(known)
        )
        spread = np.linalg.solve(information, features)
        likely, free = probability[shortlist] > 0.5, np.ones(len(shortlist), bool)
        ends = np.stack([pool.left[shortlist], pool.right[shortlist]])
        surplus = 2 * int(labelled.match.sum()) - len(labelled)  # Of yeses over noes.
        chosen: list[int] = []
        both = np.concatenate([pool.left, pool.right])
        partners = 1 + np.bincount(
            both, np.tile(probability * (not self._link), 2), len(self._records)
        )
        reach = partners[ends].prod(axis=0) ** 0.5  # A pair of big clusters settles more.
        for _ in range(min(count, len(shortlist))):
            variance = np.einsum("fp,fp->p", features, spread)
            wanted = np.where(likely == (surplus <= 0), 1, 0.3)
            best = int(np.argmax(np.where(free, doubt * variance**0.25 * wanted * reach, -1)))
            chosen.append(best)
            free[best] = False
            reach[np.isin(ends, ends[:, best]).any(axis=0)] *= 0.01
            surplus += 1 if likely[best] else -1
            gain = doubt[best] / (1 + doubt[best] * variance[best])
            spread -= np.outer(spread[:, best] * gain, spread[:, best] @ features)
        return Questions(
            pool[shortlist[chosen]],
            probability[shortlist[chosen]],
            count_doubtful(probability[open_]),
            replace(self._prior, weights=weights),
        )

    def _offset(self, asked: Pairs, features: Floats) -> Floats | float:
        if not self._link:
            return 0
        pool, odds = self._prior.weigh(self._features), self._prior.weigh(features)
        return assignment_effect(self._records, self._pool, pool, asked, odds, self._people)

    def _settle(self, log_odds: Floats, labelled: Labelled) -> Floats:
        if not self._link:
            return sigmoid(log_odds.astype(np.float64))
        multiplicities = find_multiplicities(
            self._pool, log_odds, variants=has_variants(self._records.fields, people=self._people)
        )
        log_odds = labelled.imposed(self._pool, log_odds)
        return assign(self._pool, log_odds, multiplicities, self._records.sizes)


def implied(count: int, pairs: Pairs, labelled: Labelled) -> Bools:
    """Whether each pair lies within one chain of yeses, or between two that a no parts."""
    no, group = labelled.pairs[~labelled.match], components(count, labelled.pairs[labelled.match])
    between, parted = pairs.through(group), no.through(group).distinct()
    return np.asarray((between.left == between.right) | parted.holds(between))
