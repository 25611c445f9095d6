"""The stages, in order, as `samewise.pipeline` has them for one process."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from samewise import pipeline as local
from samewise.candidates import Pairs
from samewise.candidates.sorted_keys import keys_by
from samewise.clusters.linkage import least_mean
from samewise.clusters.rivals import LEAST_LOG_ODDS
from samewise.job import Job
from samewise.matching.labelled import Learned
from samewise.matching.threshold import DOUBTFUL
from samewise.matching.traits import are_people, has_variants
from samewise.runtime.kernels import Array
from samewise.runtime.progress import advancing
from samewise.spark.blocks import kept
from samewise.spark.candidates import find_candidates
from samewise.spark.census import frequencies_of, take_census
from samewise.spark.cleaning import distinct_records
from samewise.spark.clusters import cluster_rows
from samewise.spark.components import find_groups
from samewise.spark.links import match_rows, weigh
from samewise.spark.records import Spread
from samewise.spark.scoring import learn, score, some_probabilities
from samewise.spark.standings import with_standings
from samewise.spark.tables import Table
from samewise.summary import Findings


@dataclass(frozen=True, kw_only=True)
class Decided:
    rows: DataFrame  # As `cluster_rows` or `match_rows` gives them.
    findings: Findings
    cut: float | None = None  # As in `Groups`.
    single: tuple[bool, bool] = (False, False)


@dataclass(frozen=True, kw_only=True)
class _Scored:
    spread: Spread
    prepared: local.Prepared  # Of the sample, with the whole table's keys and frequencies.
    learned: Learned
    pairs: DataFrame
    candidates: int


def find_duplicates(table: Table, job: Job) -> Decided:
    """`job` is that of the table's sample."""
    if not (job.fields and table.height):
        alone = sql.expr("row + 1 as cluster_id"), sql.lit(1.0).alias("confidence")
        return Decided(rows=table.rows.select("row", *alone), findings=_nothing(job))
    scored = _score([table], job)
    findings = _findings(job, scored, scored.pairs)
    with advancing("Clustering"):
        groups = find_groups(scored.pairs, _log_odds(least_mean(findings.model.threshold)))
        rows = cluster_rows(scored.spread, scored.pairs, groups, findings.model)
    return Decided(rows=rows, findings=findings, cut=groups.cut)


def find_links(left: Table, right: Table, job: Job) -> Decided:
    """`job` is that of the tables' samples."""
    if not (job.fields and left.height and right.height):
        none = left.rows.selectExpr("row as left", "row as right", "0d as probability").limit(0)
        return Decided(rows=none, findings=_nothing(job))
    scored, free = _score([left, right], job), job.config.free_of_duplicates
    with advancing("Linking"):
        groups = find_groups(scored.pairs, LEAST_LOG_ODDS)
        pairs, single = groups.within(scored.pairs), (free[1], free[0]) if free else (False, False)
        pairs = kept(pairs)
        if job.preset.calibrated and not scored.learned.scorer.weighs_rivals:
            variants = has_variants(scored.prepared.records, people=scored.prepared.people)
            pairs, single = weigh(scored.spread, pairs, groups.blocks, variants=variants, free=free)
        findings = _findings(job, scored, pairs)
        matched = pairs.where(sql.col("probability") >= findings.model.threshold)
        rows = match_rows(scored.spread, matched, groups, single, strict=bool(free))
    return Decided(rows=rows, findings=findings, cut=groups.cut, single=single)


def _score(tables: Sequence[Table], job: Job) -> _Scored:
    sample, _ = local.make_records(job)
    with advancing("Cleaning"):
        whole, records, rows = distinct_records(tables, job, sample.conventions)
        whole, table, totals = take_census(whole, records)
        spread = Spread(whole=whole, table=table, rows=rows)
    with advancing("Finding candidates"):
        keys = job.keys()
        if keys is None:
            information = table.agg(*map(sql.sum, whole.columns("rarity"))).collect()[0]
            keys = keys_by(np.array(information), whole.fields)
        candidates = find_candidates(spread, keys)
        count = candidates.count()
    people = job.config.people
    if people is None:
        people = job.model.people if job.model else are_people(sample)
    if job.model:
        learned = Learned(scorer=job.model.scorer, threshold=job.model.threshold)
    else:
        with advancing("Learning"):
            learned = Learned(scorer=learn(spread, candidates, count, people=people))
            sample = replace(sample, frequencies=frequencies_of(whole, totals))
    with advancing("Scoring"):
        spread = with_standings(spread, candidates, learned.scorer)
        pairs = score(spread, candidates, learned.scorer)
    prepared = local.Prepared(
        records=sample, keys=keys, candidates=Pairs.join([]), people=people, labelled=None
    )
    return _Scored(spread=spread, prepared=prepared, learned=learned, pairs=pairs, candidates=count)


def _findings(job: Job, scored: _Scored, pairs: DataFrame) -> Findings:
    settled = job.model or job.config.threshold
    probabilities = np.empty(0) if settled else some_probabilities(pairs)
    config, model = local.conclude(job, scored.prepared, scored.learned, probabilities)
    probability = sql.col("probability")
    matches, doubtful = pairs.agg(
        sql.count_if(probability >= model.threshold),
        sql.count_if((probability > DOUBTFUL[0]) & (probability < DOUBTFUL[1])),
    ).collect()[0]
    return Findings(config, model, scored.candidates, matches, doubtful)


def _nothing(job: Job) -> Findings:
    """With no rows, or no column to compare, the sample says all that there is to say."""
    return Findings.of(local.train_model(job))


def _log_odds(probability: Array) -> float:
    return float(np.log(probability / max(1 - probability, 1e-12))) - 1e-6
