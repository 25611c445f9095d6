"""A finished dedupe or link: all that was worked out on the way to its result."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from samewise.candidates import Pairs
from samewise.clusters.answers import Answers
from samewise.clusters.closure import components
from samewise.clusters.rows import RowClusters, RowLinks
from samewise.fields.records import Records
from samewise.job import Job
from samewise.matching.scorer import Scorer
from samewise.pipeline import Outcome, Scored, find_duplicates, find_links
from samewise.runtime.kernels import Array


@dataclass(frozen=True)
class Run:
    job: Job
    outcome: Outcome
    decided: RowClusters | RowLinks

    @property
    def records(self) -> Records:
        return self.outcome.prepared.records

    @property
    def candidates(self) -> Pairs:
        return self.outcome.prepared.candidates

    @property
    def scorer(self) -> Scorer:
        return self.outcome.scored.scorer

    @cached_property
    def entity(self) -> Array:
        """Number from 1 each row's cluster or, in a link, the group that its matches join it to."""
        if isinstance(self.decided, RowClusters):
            return self.decided.cluster
        lowest = components(len(self.records.of_row), self.decided.pairs)
        return np.unique(lowest, return_inverse=True)[1] + 1

    @cached_property
    def matched(self) -> Array:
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
        threshold = self.outcome.model.threshold
        config = replace(self.job.config, threshold=threshold, min_precision=None)
        return resolve(replace(self.job, answers=answers, config=config), self.outcome.scored)


def resolve(job: Job, scored: Scored | None = None) -> Run:
    return Run(job, *(find_links if job.link else find_duplicates)(job, scored))
