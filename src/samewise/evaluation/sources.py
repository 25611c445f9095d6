"""What each source of candidate pairs finds of the truth, and at what cost."""

from functools import partial
from timeit import timeit

import polars as pl

from samewise.core.arrays import Pairs
from samewise.evaluation.accuracy import SourceScore
from samewise.resolve.blocking.sources import find_candidates
from samewise.resolve.job import Job
from samewise.resolve.run import make_records


def score_sources(job: Job, entity: pl.Series) -> tuple[SourceScore, ...]:
    """Try each of the job's sources and, if several, all together. `entity` is each row's."""
    records, keys = make_records(job)
    rows = pl.DataFrame({"record": records.of_row, "entity": entity, "side": job.side_of_row()})
    held = rows.group_by("record", "entity").agg(rows=pl.len().cast(pl.Int64))
    sizes = rows.group_by("entity").agg(all=pl.len().cast(pl.Int64), right=pl.col("side").sum())
    every, right = sizes["all"], sizes["right"]
    true = ((every - right) * right if job.link else every * (every - 1) // 2).sum()

    def score(name: str, pairs: Pairs, seconds: float) -> SourceScore:
        recall = _true_pairs(pairs, held) / float(true) if true else 1.0
        return SourceScore(name=name, recall=recall, pairs=len(pairs), seconds=seconds)

    scores, found = [], []
    for name, search in job.searches.items():
        run = partial(find_candidates, records, keys, link=job.link, sources=[search])
        found.append(run())  # The first run also loads kernels, so a second one is timed.
        scores.append(score(name, found[-1], timeit(run, number=1)))
    if len(scores) > 1:
        seconds = sum(own.seconds for own in scores)
        scores.append(score("together", Pairs.join(found).distinct(), seconds))
    return tuple(scores)


def _true_pairs(pairs: Pairs, held: pl.DataFrame) -> int:
    """Count the pairs of rows, given how many `rows` of each `entity` a `record` has `held`."""
    both = pl.DataFrame({"record": pairs.left, "other": pairs.right}).join(held, on="record")
    both = both.join(held.rename({"record": "other", "rows": "others"}), on=["other", "entity"])
    rows, others, itself = pl.col("rows"), pl.col("others"), pl.col("record") == pl.col("other")
    counts = pl.when(itself).then(rows * (rows - 1) // 2).otherwise(rows * others)
    return int(both.select(counts.sum()).item())
