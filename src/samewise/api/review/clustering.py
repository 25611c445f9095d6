"""The clusters as the answers leave them, and which of them are still in doubt."""

import numpy as np

from samewise.api.active import Interview
from samewise.core.arrays import Bools, Pairs
from samewise.resolve.cluster.answers import Answers
from samewise.resolve.cluster.rows import RowClusters
from samewise.resolve.learn.linear import LinearScorer
from samewise.resolve.learn.regression import logit, sigmoid
from samewise.resolve.learn.threshold import DOUBTFUL
from samewise.resolve.run import Run

_WATCHED = 30_000  # The least certain pairs, whose probability follows each answer.
_SURE = 1e-3


class Clustering:
    """The scores of one `run`. `steered` is the interview's model at that run's answers."""

    def __init__(self, run: Run, interview: Interview, steered: LinearScorer) -> None:
        self.run, self._interview, self._steered = run, interview, steered
        pairs, probability = run.candidates, run.probability
        distance = np.where(pairs.left == pairs.right, 1, np.abs(probability - 0.5))
        kept = np.argsort(distance, kind="stable")[:_WATCHED]
        self.partly_watched = len(kept) < len(pairs) and distance[kept[-1]] < DOUBTFUL[1] - 0.5
        kept = np.sort(kept[distance[kept] < 0.5 - _SURE])
        self._pairs, chance = pairs[kept], probability[kept]
        self._log_odds = logit(chance)
        self._features = steered.features(interview.records, self._pairs)
        self._rows, self._watched = self._pairs.through(interview.row_of), kept
        self._adopt(run)

    def obey(self, answers: Answers) -> None:
        """Cluster again on the same scores, as `--model` would."""
        if not same_answers(answers, self._obeyed):
            self._adopt(self.run.obeying(answers))

    def doubts(self, answers: Answers, steered: LinearScorer) -> Pairs:
        """The open pairs of rows that could go either way and change a cluster, likeliest first.

        A pair within a cluster changes nothing if each of its rows has a sure match there. Nor does
        one between two clusters that an answer has settled, or whose other pairs outweigh it.
        """
        moved = (steered.weights - self._steered.weights).astype(np.float32) @ self._features
        probability = sigmoid(self._log_odds + moved)
        rows, groups = self._rows, answers.groups()
        weak = (self.confidence < DOUBTFUL[1]) & (np.bincount(groups)[groups] == 1)
        matters, inside = weak[rows.left] | weak[rows.right], self._gaps.left == self._gaps.right
        open_ = ~inside
        if not self.run.job.link:  # There, runners-up are in each pair's probability already.
            totals = self._rest + np.bincount(self._gap_of, probability, len(self._gaps))
            open_ &= totals > DOUBTFUL[0] * self._breadth
            answered = Pairs.join([answers.yes, answers.no]).through(self.cluster).distinct()
            open_ &= ~answered.holds(self._gaps)
        matters = matters & inside[self._gap_of] | open_[self._gap_of]
        found = np.flatnonzero(matters & (probability > DOUBTFUL[0]) & (probability < DOUBTFUL[1]))
        found = found[~self._interview.settled(answers, self._pairs[found])]
        return rows[found[np.argsort(-probability[found], kind="stable")]]

    def in_doubt(self, doubts: Pairs) -> Bools:
        """Whether each cluster number holds a row of `doubts`."""
        touched = np.zeros(len(self.sizes), bool)
        touched[self.cluster[doubts.left]] = touched[self.cluster[doubts.right]] = True
        return touched

    def _adopt(self, latest: Run) -> None:
        self._obeyed, self.cluster, decided = latest.job.answers, latest.entity, latest.decided
        if isinstance(decided, RowClusters):
            self.confidence = decided.confidence
        else:
            self.confidence = np.full(len(self.cluster), np.nan)
            for rows in (decided.pairs.left, decided.pairs.right):
                np.fmax.at(self.confidence, rows, decided.probability)
        self.sizes = np.bincount(self.cluster, minlength=1)
        # A gap is the two clusters of a watched pair. The rest of its candidates keep their scores.
        of_record = self.cluster[self._interview.row_of]
        between = self.run.candidates.through(of_record)
        keys, self._gap_of = np.unique(between[self._watched].keys(), return_inverse=True)
        self._gaps = gaps = Pairs.from_keys(keys)
        rest = gaps.holds(between)
        rest[self._watched] = False
        places = np.searchsorted(keys, between[rest].keys())
        self._rest = np.bincount(places, self.run.probability[rest], len(gaps))
        records = np.bincount(of_record, minlength=len(self.sizes))
        self._breadth = records[gaps.left] * records[gaps.right]


def same_answers(some: Answers, others: Answers) -> bool:
    """Whether both would teach and bind alike."""
    return np.array_equal(some.entity, others.entity) and all(
        np.array_equal(ours.keys(), theirs.keys())
        for ours, theirs in ((some.yes, others.yes), (some.no, others.no))
    )
