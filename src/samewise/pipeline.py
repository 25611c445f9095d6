"""The stages, in order: records, candidates, a model, scores, then entities or links."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from samewise.candidates import Key, Pairs, choose_keys, find_candidates
from samewise.clusters.constrained import find_clusters
from samewise.clusters.entities import ScoredPairs
from samewise.clusters.rivals import compete, find_rivalries
from samewise.clusters.rows import RowClusters, RowLinks, link_rows
from samewise.config import Config
from samewise.fields.records import Records, intern
from samewise.job import Job
from samewise.labels.conflicts import check_clusters, check_links
from samewise.labels.lessons import labelled_records
from samewise.matching.held_out import LEAST_OF_EACH_ANSWER, HeldOut
from samewise.matching.labelled import Labelled, Learned
from samewise.matching.methods import learn_by
from samewise.matching.model import Model
from samewise.matching.regression import sigmoid
from samewise.matching.scorer import Scorer
from samewise.matching.threshold import choose_threshold
from samewise.matching.traits import are_people, has_variants
from samewise.runtime.errors import InputError
from samewise.runtime.kernels import Array
from samewise.runtime.progress import advancing

_CERTAIN = 30.0  # Log odds.


@dataclass(frozen=True, kw_only=True)
class Prepared:
    """All that a learner starts from."""

    records: Records
    keys: list[Key]
    candidates: Pairs
    people: bool
    labelled: Labelled | None


@dataclass(frozen=True, kw_only=True)
class Outcome:
    config: Config  # With every guess filled in.
    model: Model
    prepared: Prepared
    probability: Array  # Of each candidate pair.


def make_records(job: Job) -> tuple[Records, list[Key]]:
    keys, remembered = job.keys(), job.model.frequencies if job.model else None
    with advancing("Cleaning"):
        records = intern(job.listings.expanded_tables(), job.fields, job.keep_apart(), remembered)
    return records, choose_keys(records) if keys is None else keys


def prepare(job: Job) -> Prepared:
    records, keys = make_records(job)
    with advancing("Finding candidates"):
        pairs = find_candidates(records, keys, link=job.link, sources=job.searches.values())
        pairs = pairs[job.rules.merged(records.of_row, records.first_row).allow(pairs)]
    people = job.config.people
    if people is None:
        people = job.model.people if job.model else are_people(records)
    labelled = labelled_records(job.answers, records, pairs, link=job.link)
    return Prepared(records=records, keys=keys, candidates=pairs, people=people, labelled=labelled)


def find_duplicates(job: Job) -> tuple[Outcome, RowClusters]:
    if job.answers:
        check_clusters(job.answers, job.rules, job.names)
    prepared, learned, scorer, log_odds = _score(job)
    outcome = outcome_of(job, prepared, learned, sigmoid(log_odds))
    score = partial(scorer.probability, prepared.records)
    with advancing("Clustering"):
        return outcome, find_clusters(
            prepared.records,
            ScoredPairs(prepared.candidates, outcome.probability, score),
            outcome.model.threshold,
            job.rules,
            job.answers,
            job.id_ranks() if job.answers else None,
            transitive=job.preset.transitive,
        )


def find_links(job: Job) -> tuple[Outcome, RowLinks]:
    stated, yes = job.config.free_of_duplicates, job.answers.links(job.side_of_row())
    check_links(yes, job.rules, stated or (False, False), job.names)
    prepared, learned, scorer, log_odds = _score(job)
    records, pairs = prepared.records, prepared.candidates
    if job.answers:  # An answer settles a pair of records only if it covers all their rows.
        rows = pairs.through(records.first_row)
        whole = records.copies[pairs.left] * records.copies[pairs.right] == 1
        log_odds = np.where(whole & job.answers.deny(rows), -_CERTAIN, log_odds)
    probability, single = _weigh(job, prepared, scorer, pairs, log_odds)
    outcome = outcome_of(job, prepared, learned, probability)
    matched = probability >= outcome.model.threshold
    return outcome, link_rows(
        records.of_row,
        pairs[matched],
        probability[matched],
        single,
        job.id_ranks(),
        job.answers,
        yes,
        strict=bool(stated),
    )


def train_model(job: Job) -> Outcome:
    prepared, learned, scorer, log_odds = _score(job)
    probability, _ = _weigh(job, prepared, scorer, prepared.candidates, log_odds)
    return outcome_of(job, prepared, learned, probability)


def score_rows(job: Job, rows: Pairs) -> tuple[Outcome, Array]:
    """The probability of each pair of `rows`: for a candidate, the one that a whole job gives."""
    prepared, learned, scorer, log_odds = _score(job)
    records, candidates = prepared.records, prepared.candidates
    outcome = outcome_of(
        job, prepared, learned, _weigh(job, prepared, scorer, candidates, log_odds)[0]
    )

    def score_others(others: Pairs) -> Array:
        pairs = Pairs.join([candidates, others])
        all_odds = np.concatenate([log_odds, scorer.log_odds(records, others)])
        return _weigh(job, prepared, scorer, pairs, all_odds)[0][len(candidates) :]

    scored = ScoredPairs(candidates, outcome.probability, score_others)
    probability = scored.ask(rows.through(records.of_row)) * job.rules.allow(rows)
    return outcome, np.where(rows.left == rows.right, 1.0, probability)


def _score(job: Job) -> tuple[Prepared, Learned, Scorer, Array]:
    """Also the scorer, ready for this table, and the log odds of its candidates."""
    if job.model or not job.answers or not job.preset.holds_out:  # Nothing will be held out.
        _asked_threshold(job, job.model.held_out if job.model else None)
    prepared = prepare(job)
    records, pairs = prepared.records, prepared.candidates
    if job.model:
        learned = Learned(scorer=job.model.scorer, threshold=job.model.threshold)
    else:
        with advancing("Learning"):
            learned = learn_by(
                job.method,
                records,
                pairs,
                prepared.labelled,
                link=job.link,
                people=prepared.people,
                listings=job.listings,
            )
    scorer = learned.scorer.given(records, job.listings).among(records, pairs)
    return prepared, learned, scorer, scorer.log_odds(records, pairs, stage="Scoring")


def _weigh(
    job: Job, prepared: Prepared, scorer: Scorer, pairs: Pairs, log_odds: Array
) -> tuple[Array, tuple[bool, bool]]:
    """Probabilities that count a link's rivals; and whether each side may have one partner only."""
    free = job.config.free_of_duplicates
    if not job.link or scorer.weighs_rivals or not job.preset.calibrated:
        return sigmoid(log_odds), (free[1], free[0]) if free else (False, False)
    count = len(prepared.candidates)
    left, right = find_rivalries(
        pairs[:count],
        log_odds[:count],
        variants=has_variants(prepared.records, people=prepared.people),
        free=free,
    )
    return compete(pairs, log_odds, (left, right), prepared.records.sizes), (
        left.single,
        right.single,
    )


def outcome_of(job: Job, prepared: Prepared, learned: Learned, probability: Array) -> Outcome:
    fields, people = prepared.records.fields, prepared.people
    held_out = job.model.held_out if job.model else None
    if learned.held_out is not None and prepared.labelled:
        held_out = HeldOut.of(learned.held_out, prepared.labelled.match)
    threshold = _asked_threshold(job, held_out) or learned.threshold
    threshold = float(threshold or choose_threshold(probability))
    keys = tuple((fields[a].columns[0], fields[b].columns[0]) for a, b in prepared.keys)
    return Outcome(
        config=replace(
            job.config, threshold=threshold, min_precision=None, people=people, keys=keys
        ),
        model=Model(
            fields=fields,
            people=people,
            threshold=threshold,
            frequencies=job.model.frequencies if job.model else prepared.records.frequencies,
            scorer=learned.scorer,
            method=job.method,
            held_out=held_out,
            trees=job.listings.trees,
            yellow_pages=job.model.yellow_pages if job.model else job.config.yellow_pages,
        ),
        prepared=prepared,
        probability=probability,
    )


def _asked_threshold(job: Job, held_out: HeldOut | None) -> float | None:
    config = job.config
    if config.min_precision is None:
        return config.threshold
    if not job.preset.holds_out:
        raise InputError(
            f"The method {job.method} holds no labels out, so it cannot estimate precision. "
            "Set a threshold instead, or use the default method."
        )
    if held_out is None:
        raise InputError(
            "There are too few labels to estimate precision. It takes enough to hold some out, "
            f"with at least {LEAST_OF_EACH_ANSWER} matches and as many non-matches. "
            "Label more pairs, or set a threshold instead."
        )
    return held_out.threshold_for(config.min_precision)
