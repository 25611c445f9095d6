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
class Scored:
    """The costly part of a job, on which its decisions can be made again or explained."""

    prepared: Prepared
    learned: Learned
    scorer: Scorer  # Ready for these records.
    log_odds: Array  # Of each candidate pair, before a link's rivals are counted.


@dataclass(frozen=True, kw_only=True)
class Outcome:
    config: Config  # With every guess filled in.
    model: Model
    scored: Scored
    probability: Array  # Of each candidate pair.

    @property
    def prepared(self) -> Prepared:
        return self.scored.prepared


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


def find_duplicates(job: Job, scored: Scored | None = None) -> tuple[Outcome, RowClusters]:
    """Given what an earlier job on these rows `scored`, only the clustering is done."""
    if job.answers:
        check_clusters(job.answers, job.rules, job.names)
    scored = scored or _score(job)
    outcome, records = _outcome(job, scored, sigmoid(scored.log_odds)), scored.prepared.records
    score = partial(scored.scorer.probability, records)
    with advancing("Clustering"):
        return outcome, find_clusters(
            records,
            ScoredPairs(scored.prepared.candidates, outcome.probability, score),
            outcome.model.threshold,
            job.rules,
            job.answers,
            job.id_ranks() if job.answers else None,
            transitive=job.preset.transitive,
        )


def find_links(job: Job, scored: Scored | None = None) -> tuple[Outcome, RowLinks]:
    """Given what an earlier job on these rows `scored`, only the linking is done."""
    stated, yes = job.config.free_of_duplicates, job.answers.links(job.side_of_row())
    check_links(yes, job.rules, stated or (False, False), job.names)
    scored = scored or _score(job)
    records, pairs, log_odds = scored.prepared.records, scored.prepared.candidates, scored.log_odds
    if job.answers:  # An answer settles a pair of records only if it covers all their rows.
        rows = pairs.through(records.first_row)
        whole = records.copies[pairs.left] * records.copies[pairs.right] == 1
        log_odds = np.where(whole & job.answers.deny(rows), -_CERTAIN, log_odds)
    probability, single = _weigh(job, scored, pairs, log_odds)
    outcome = _outcome(job, scored, probability)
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
    scored = _score(job)
    probability, _ = _weigh(job, scored, scored.prepared.candidates, scored.log_odds)
    return _outcome(job, scored, probability)


def score_rows(job: Job, outcome: Outcome, rows: Pairs) -> Array:
    """The probability of each pair of `rows`: for a candidate, the one in the `outcome`."""
    scored, prepared = outcome.scored, outcome.prepared
    records, candidates = prepared.records, prepared.candidates

    def score_others(others: Pairs) -> Array:
        log_odds = np.concatenate([scored.log_odds, scored.scorer.log_odds(records, others)])
        return _weigh(job, scored, Pairs.join([candidates, others]), log_odds)[0][len(candidates) :]

    known = ScoredPairs(candidates, outcome.probability, score_others)
    probability = known.ask(rows.through(records.of_row)) * job.rules.allow(rows)
    return np.where(rows.left == rows.right, 1.0, probability)


def _score(job: Job) -> Scored:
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
    log_odds = scorer.log_odds(records, pairs, stage="Scoring")
    return Scored(prepared=prepared, learned=learned, scorer=scorer, log_odds=log_odds)


def _weigh(
    job: Job, scored: Scored, pairs: Pairs, log_odds: Array
) -> tuple[Array, tuple[bool, bool]]:
    """Probabilities that count a link's rivals; and whether each side may have one partner only."""
    free, prepared = job.config.free_of_duplicates, scored.prepared
    if not job.link or scored.scorer.weighs_rivals or not job.preset.calibrated:
        return sigmoid(log_odds), (free[1], free[0]) if free else (False, False)
    count = len(prepared.candidates)
    left, right = find_rivalries(
        pairs[:count],
        log_odds[:count],
        variants=has_variants(prepared.records, people=prepared.people),
        free=free,
    )
    probability = compete(pairs, log_odds, (left, right), prepared.records.sizes)
    return probability, (left.single, right.single)


def _outcome(job: Job, scored: Scored, probability: Array) -> Outcome:
    config, model = conclude(job, scored.prepared, scored.learned, probability)
    return Outcome(config=config, model=model, scored=scored, probability=probability)


def conclude(
    job: Job, prepared: Prepared, learned: Learned, probability: Array
) -> tuple[Config, Model]:
    """Choose the threshold, and give the config with every guess filled in and the model."""
    fields, people = prepared.records.fields, prepared.people
    held_out = job.model.held_out if job.model else None
    if learned.held_out is not None and prepared.labelled:
        held_out = HeldOut.of(learned.held_out, prepared.labelled.match)
    threshold = _asked_threshold(job, held_out) or learned.threshold
    threshold = float(threshold or choose_threshold(probability))
    keys = tuple((fields[a].columns[0], fields[b].columns[0]) for a, b in prepared.keys)
    config = replace(job.config, threshold=threshold, min_precision=None, people=people, keys=keys)
    labelled = int(prepared.labelled.match.sum()) if prepared.labelled else 0
    matches = max(int(np.count_nonzero(probability >= min(threshold, 0.5))), labelled)
    return config, Model(
        fields=fields,
        people=people,
        threshold=threshold,
        matches=job.model.matches if job.model else matches,
        frequencies=job.model.frequencies if job.model else prepared.records.frequencies,
        scorer=learned.scorer,
        method=job.method,
        held_out=held_out,
        trees=job.listings.trees,
        yellow_pages=job.model.yellow_pages if job.model else job.config.yellow_pages,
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
