"""The stages for tables on a cluster."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from samewise.core.arrays import Floats
from samewise.core.progress import advancing
from samewise.engines.spark.blocks import kept
from samewise.engines.spark.candidates import find_candidates
from samewise.engines.spark.cleaning import distinct_records
from samewise.engines.spark.clusters import cluster_rows, refine_block
from samewise.engines.spark.components import Groups, find_groups
from samewise.engines.spark.links import match_rows, weigh
from samewise.engines.spark.records import Spread
from samewise.engines.spark.runner_up import with_runners_up
from samewise.engines.spark.scoring import learn, score, some_probabilities
from samewise.engines.spark.tables import Table
from samewise.engines.spark.term_counts import count_terms, frequencies_of
from samewise.records import Field
from samewise.records.frequencies import Frequencies
from samewise.resolve import pipeline
from samewise.resolve.blocking.sorted_keys import Key
from samewise.resolve.cluster.assignment import MIN_LOG_ODDS, Multiplicities, Rivalry
from samewise.resolve.cluster.linkage import min_mean
from samewise.resolve.config import Config
from samewise.resolve.job import Job
from samewise.resolve.learn.labelled import Learned
from samewise.resolve.learn.scorer import Scorer
from samewise.resolve.learn.threshold import DOUBTFUL
from samewise.resolve.local import Local
from samewise.resolve.methods.presets import Method
from samewise.resolve.pipeline import Prepared
from samewise.resolve.run import train_model
from samewise.resolve.summary import Findings


@dataclass(frozen=True, kw_only=True)
class Decided:
    rows: DataFrame  # As `cluster_rows` or `match_rows` gives them.
    findings: Findings
    cut: float | None = None  # As in `Groups`.
    single: tuple[bool, bool] = (False, False)


class _Cleaned(NamedTuple):
    spread: Spread
    totals: DataFrame  # As `count_terms` gives them.


class _Scores(NamedTuple):
    spread: Spread
    scorer: Scorer
    candidates: int
    pairs: DataFrame
    groups: Groups | None = None  # In a link, once its pairs are in blocks.


def resolve_on_spark(tables: Sequence[Table], job: Job) -> Decided:
    """`job` is that of the tables' samples."""
    if not (job.fields and all(table.height for table in tables)):
        rows = tables[0].rows.selectExpr("row", "row + 1 as cluster_id", "1d as confidence")
        none = rows.selectExpr("row as left", "row as right", "0d as probability").limit(0)
        return Decided(rows=none if job.link else rows, findings=Findings.of(train_model(job)))
    stages = _OnSpark(tables, job.id_names, job.config, Local.of(job))
    fitted, scores = pipeline.fit(job, stages)
    rows, groups = pipeline.decide(job, stages, fitted, scores)
    probability = sql.col("probability")
    matches, doubtful = scores.pairs.agg(
        sql.count_if(probability >= fitted.model.threshold),
        sql.count_if((probability > DOUBTFUL[0]) & (probability < DOUBTFUL[1])),
    ).collect()[0]
    findings = Findings(fitted.config, fitted.model, scores.candidates, matches, doubtful)
    return Decided(rows=rows, findings=findings, cut=groups.cut, single=fitted.single)


@dataclass(frozen=True)
class _OnSpark:
    tables: Sequence[Table]
    ids: Sequence[str | None]
    config: Config
    samples: Local  # They show how dates and numbers are written.

    def clean(self, fields: Sequence[Field], remembered: Frequencies | None) -> _Cleaned:
        sample = self.samples.clean(fields, remembered)
        whole, records, rows = distinct_records(self.tables, self.ids, self.config, sample)
        whole, table, totals = count_terms(replace(whole, remembered=remembered), records)
        return _Cleaned(Spread(whole=whole, table=table, rows=rows), totals)

    def information(self, table: _Cleaned) -> Floats:
        columns = table.spread.whole.columns("idf")
        return np.array(table.spread.table.agg(*map(sql.sum, columns)).collect()[0])

    def frequencies(self, table: _Cleaned) -> Frequencies:
        return frequencies_of(table.spread.whole, table.totals)

    def block(self, table: _Cleaned, keys: list[Key]) -> DataFrame:
        return find_candidates(table.spread, keys)

    def training_pairs(self, table: _Cleaned, candidates: DataFrame) -> None:
        """Labels are refused before this."""

    def learn(self, prepared: Prepared[_Cleaned, DataFrame], method: Method) -> Learned:
        spread = prepared.records.spread
        return Learned(scorer=learn(spread, prepared.candidates, people=prepared.people))

    def score(self, table: _Cleaned, candidates: DataFrame, scorer: Scorer) -> _Scores:
        with advancing("Scoring"):
            spread = with_runners_up(table.spread, candidates, scorer)
            return _Scores(spread, scorer, candidates.count(), score(spread, candidates, scorer))

    def assign(
        self, scores: _Scores, rivalry: Rivalry | None
    ) -> tuple[_Scores, Multiplicities | None]:
        with advancing("Weighing"):
            groups = find_groups(scores.pairs, MIN_LOG_ODDS)
            pairs, found = kept(groups.within(scores.pairs)), None
            if rivalry:
                pairs, found = weigh(scores.spread, pairs, groups.blocks, rivalry)
        return scores._replace(pairs=pairs, groups=groups), found

    def probabilities(self, scores: _Scores) -> Floats:
        return some_probabilities(scores.pairs)

    def cluster(
        self, scores: _Scores, threshold: float, *, transitive: bool
    ) -> tuple[DataFrame, Groups]:
        least = float(min_mean(threshold))
        groups = find_groups(scores.pairs, float(np.log(least / max(1 - least, 1e-12))) - 1e-6)
        refine = partial(refine_block, scores.spread.whole, scores.scorer, threshold, transitive)
        return cluster_rows(scores.spread, scores.pairs, groups, refine), groups

    def link(
        self, scores: _Scores, threshold: float, single: tuple[bool, bool], *, strict: bool
    ) -> tuple[DataFrame, Groups]:
        assert scores.groups
        matched = scores.pairs.where(sql.col("probability") >= threshold)
        rows = match_rows(scores.spread, matched, scores.groups, single, strict=strict)
        return rows, scores.groups
