"""A job that ran in this process, with all that was worked out on the way to its result."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, Pairs
from samewise.records import Records
from samewise.resolve import pipeline
from samewise.resolve.blocking.sorted_keys import Key
from samewise.resolve.cluster.answers import Answers
from samewise.resolve.cluster.assignment import assign
from samewise.resolve.cluster.closure import components
from samewise.resolve.cluster.entities import ScoredPairs
from samewise.resolve.cluster.rows import RowClusters, RowLinks
from samewise.resolve.job import Job
from samewise.resolve.learn.labelled import Learned
from samewise.resolve.learn.regression import sigmoid
from samewise.resolve.local import Local, Scored
from samewise.resolve.pipeline import Fitted, Prepared, Stages


@dataclass(frozen=True, kw_only=True)
class Trained(Scored, Fitted):
    job: Job

    def score_rows(self, rows: Pairs) -> Floats:
        """The probability of each pair of `rows`: for a candidate, the one that it has here."""

        def score_others(others: Pairs) -> Floats:
            log_odds = np.concatenate([self.log_odds, self.scorer.log_odds(self.records, others)])
            if self.multiplicities is None:
                return sigmoid(log_odds[len(self.candidates) :])
            every, sizes = Pairs.join([self.candidates, others]), self.records.sizes
            return assign(every, log_odds, self.multiplicities, sizes)[len(self.candidates) :]

        known = ScoredPairs(self.candidates, self.probability, score_others)
        probability = known.ask(rows.through(self.records.of_row)) * self.job.constraints.allow(
            rows
        )
        return np.where(rows.left == rows.right, 1.0, probability)


@dataclass(frozen=True, kw_only=True)
class Run(Trained):
    decided: RowClusters | RowLinks

    @property
    def clusters(self) -> RowClusters:
        assert isinstance(self.decided, RowClusters), "a link has no clusters"
        return self.decided

    @cached_property
    def entity(self) -> Ints:
        """Number from 1 each row's cluster or, in a link, the group that its matches join it to."""
        if isinstance(self.decided, RowClusters):
            return self.decided.cluster
        lowest = components(len(self.records.of_row), self.decided.pairs)
        return np.unique(lowest, return_inverse=True)[1] + 1

    @cached_property
    def matched(self) -> Bools:
        """Whether each candidate pair ended in one cluster, or linked."""
        records, pairs = self.records, self.candidates
        if isinstance(self.decided, RowLinks):
            return self.decided.pairs.through(records.of_row).distinct().holds(pairs)
        cluster = self.decided.cluster[records.first_row]
        together = cluster[pairs.left] == cluster[pairs.right]
        alone = np.bincount(self.decided.cluster)[cluster] == 1
        return np.asarray(together & ~alone[pairs.left])

    def obeying(self, answers: Answers) -> "Run":
        """Decide again under other answers, on the same scores and threshold."""
        job = replace(self.job, answers=answers)
        job.check_answers(answers)
        stages: Stages[Any, Any, Any, RowClusters | RowLinks] = Local.of(job)
        run = replace(self, job=job)
        run, found = pipeline.weigh(job, stages, run, self.scorer)
        run = replace(run, multiplicities=found)
        return replace(run, decided=pipeline.decide(job, stages, run, run))


def make_records(job: Job) -> tuple[Records, list[Key]]:
    return pipeline.clean(job, Local.of(job))


def prepare(job: Job) -> Prepared[Records, Pairs]:
    return pipeline.prepare(job, Local.of(job))


def train_model(job: Job) -> Trained:
    fitted, scored = pipeline.fit(job, Local.of(job, obeying=False))
    return Trained(job=job, **vars(fitted), **vars(scored))


def resolve(
    job: Job, prepared: Prepared[Records, Pairs] | None = None, learned: Learned | None = None
) -> Run:
    """Whatever is already `prepared` or `learned` is not done again."""
    job.check_answers(job.answers)
    stages: Stages[Records, Pairs, Scored, RowClusters | RowLinks] = Local.of(job)
    fitted, scored = pipeline.fit(job, stages, prepared, learned)
    decided = pipeline.decide(job, stages, fitted, scored)
    return Run(job=job, decided=decided, **vars(fitted), **vars(scored))
