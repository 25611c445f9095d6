"""What a verb worked out on the way to its result."""

from dataclasses import dataclass

from samewise.clusters.rows import RowClusters, RowLinks
from samewise.job import Job
from samewise.pipeline import Outcome


@dataclass(frozen=True)
class Run:
    job: Job
    outcome: Outcome
    decided: RowClusters | RowLinks
