"""The stages, in order: records, candidates, a model, scores, then entities or links."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from samewise.candidates import Key, Pairs, choose_keys, find_candidates
from samewise.clusters.entities import ScoredPairs, find_entities
from samewise.clusters.rivals import compete, find_rivalries
from samewise.clusters.rows import RowClusters, RowLinks, cluster_rows, link_rows
from samewise.config import DUPLICATE_FREE, Config
from samewise.fields.records import Records, intern
from samewise.job import Job
from samewise.matching.learning import learn
from samewise.matching.model import Model
from samewise.matching.regression import sigmoid
from samewise.matching.scorer import Scorer
from samewise.matching.threshold import choose_threshold
from samewise.matching.traits import are_people
from samewise.runtime.kernels import Array
from samewise.runtime.progress import advancing


@dataclass(frozen=True, kw_only=True)
class Outcome:
    config: Config  # With every guess filled in.
    model: Model
    probability: Array  # Of each candidate pair.


@dataclass(frozen=True)
class _Scores:
    records: Records
    keys: list[Key]
    people: bool
    scorer: Scorer
    pairs: Pairs
    log_odds: Array


def find_duplicates(job: Job) -> tuple[Outcome, RowClusters]:
    scores = _score(job)
    records, outcome = scores.records, _outcome(job, scores, sigmoid(scores.log_odds))
    with advancing("Clustering"):
        threshold, rules = outcome.model.threshold, job.rules[records.first_row]
        score = partial(scores.scorer.probability, records)
        scored = ScoredPairs(scores.pairs, outcome.probability, score)
        entities = find_entities(len(records), scored, threshold, rules)
        return outcome, cluster_rows(records.of_row, entities, scored, threshold)


def find_links(job: Job) -> tuple[Outcome, RowLinks]:
    scores = _score(job)
    records, pairs, stated = scores.records, scores.pairs, job.config.duplicate_free
    free = DUPLICATE_FREE[stated] if stated else None
    rivalries = find_rivalries(pairs, scores.log_odds, variants=not scores.people, free=free)
    probability = compete(pairs, scores.log_odds, rivalries, np.bincount(records.side, minlength=2))
    outcome = _outcome(job, scores, probability)
    matched = probability >= outcome.model.threshold
    return outcome, link_rows(
        records.of_row,
        pairs[matched],
        probability[matched],
        rivalries,
        job.id_ranks(),
        strict=bool(stated),
    )


def _score(job: Job) -> _Scores:
    model, keys, people = job.model, job.keys(), job.config.people
    with advancing("Cleaning"):
        records = intern(
            job.tables, job.fields, job.keep_apart(), model.frequencies if model else None
        )
    with advancing("Finding candidates"):
        keys = choose_keys(records) if keys is None else keys
        pairs = find_candidates(records, keys, link=job.link)
        pairs = pairs[job.rules[records.first_row].allow(pairs)]
    if people is None:
        people = model.people if model else are_people(records)
    with advancing("Learning"):
        scorer = (
            model.scorer
            if model
            else learn(records, pairs, None, link=job.link, people=people).scorer
        )
    scorer = scorer.among(records, pairs)
    log_odds = scorer.log_odds(records, pairs, stage="Scoring")
    return _Scores(records, keys, people, scorer, pairs, log_odds)


def _outcome(job: Job, scores: _Scores, probability: Array) -> Outcome:
    fields, people = scores.records.fields, scores.people
    threshold = job.config.threshold
    if threshold is None:
        threshold = job.model.threshold if job.model else choose_threshold(probability)
    keys = tuple((fields[a].columns[0], fields[b].columns[0]) for a, b in scores.keys)
    frequencies = job.model.frequencies if job.model else scores.records.frequencies
    return Outcome(
        config=replace(job.config, threshold=threshold, people=people, keys=keys),
        model=Model(
            fields=fields,
            people=people,
            threshold=threshold,
            frequencies=frequencies,
            scorer=scores.scorer,
        ),
        probability=probability,
    )
