"""The stages of a dedupe or a link, in order, for every engine.

`prepare` cleans and blocks, `fit` learns, scores and sets the threshold, and `decide` clusters or
links. An engine's `Stages` do the work, on data in the engine's own form.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from samewise.core.arrays import Floats
from samewise.core.errors import InputError
from samewise.core.progress import advancing
from samewise.records import Field
from samewise.records.frequencies import Frequencies
from samewise.resolve.blocking.sorted_keys import Key, choose_keys
from samewise.resolve.cluster.assignment import Multiplicities, Rivalry
from samewise.resolve.config import Config
from samewise.resolve.job import Job
from samewise.resolve.learn.held_out import HeldOut
from samewise.resolve.learn.labelled import Labelled, Learned
from samewise.resolve.learn.scorer import Scorer
from samewise.resolve.learn.threshold import choose_threshold, threshold_for
from samewise.resolve.methods.presets import Method
from samewise.resolve.model import Model

Table = TypeVar("Table")  # The distinct records.
Candidates = TypeVar("Candidates")
Scores = TypeVar("Scores")
Decision = TypeVar("Decision", covariant=True)


class Stages(Protocol[Table, Candidates, Scores, Decision]):
    def clean(self, fields: Sequence[Field], remembered: Frequencies | None) -> Table: ...

    def information(self, table: Table) -> Floats:
        """The summed IDF of each field's values."""

    def frequencies(self, table: Table) -> Frequencies: ...

    def block(self, table: Table, keys: list[Key]) -> Candidates: ...

    def training_pairs(self, table: Table, candidates: Candidates) -> Labelled | None: ...

    def learn(self, prepared: "Prepared[Table, Candidates]", method: Method) -> Learned: ...

    def score(self, table: Table, candidates: Candidates, scorer: Scorer) -> Scores: ...

    def assign(
        self, scores: Scores, rivalry: Rivalry | None
    ) -> tuple[Scores, Multiplicities | None]:
        """A link's probabilities, for which pairs compete if there is a `rivalry`."""

    def probabilities(self, scores: Scores) -> Floats:
        """All of them, or a fair sample."""

    def cluster(self, scores: Scores, threshold: float, *, transitive: bool) -> Decision: ...

    def link(
        self, scores: Scores, threshold: float, single: tuple[bool, bool], *, strict: bool
    ) -> Decision: ...


@dataclass(frozen=True)
class Prepared(Generic[Table, Candidates]):
    """All that a learner starts from."""

    records: Table
    keys: list[Key]
    people: bool
    candidates: Candidates
    labelled: Labelled | None


@dataclass(frozen=True)
class Fitted:
    config: Config  # With every guess filled in.
    model: Model
    keys: list[Key]
    labelled: Labelled | None
    multiplicities: Multiplicities | None  # If a link's pairs have competed.

    @property
    def single(self) -> tuple[bool, bool]:
        """Whether a left and a right record may have one partner only."""
        if self.multiplicities:
            return self.multiplicities[0].single, self.multiplicities[1].single
        left_is_free, right_is_free = self.config.free_of_duplicates or (False, False)
        return right_is_free, left_is_free


def clean(job: Job, stages: Stages[Table, Any, Any, Any]) -> tuple[Table, list[Key]]:
    keys = job.keys()
    with advancing("Cleaning"):
        records = stages.clean(job.fields, job.model.frequencies if job.model else None)
    return records, choose_keys(stages.information(records), job.fields) if keys is None else keys


def prepare(job: Job, stages: Stages[Table, Candidates, Any, Any]) -> Prepared[Table, Candidates]:
    records, keys = clean(job, stages)
    with advancing("Finding candidates"):
        candidates = stages.block(records, keys)
    labelled = None if job.model else stages.training_pairs(records, candidates)
    return Prepared(records, keys, job.people, candidates, labelled)


def fit(
    job: Job,
    stages: Stages[Table, Candidates, Scores, Any],
    prepared: Prepared[Table, Candidates] | None = None,
    learned: Learned | None = None,
) -> tuple[Fitted, Scores]:
    """Whatever is already `prepared` or `learned` is not done again."""
    given = job.model
    if job.config.min_precision and not job.preset.holds_out:
        raise InputError(
            f"The method {job.method} cannot estimate precision. "
            "Set a threshold instead, or use the default method."
        )
    prepared = prepared or prepare(job, stages)
    if given:
        learned = Learned(scorer=given.scorer, threshold=given.threshold)
    elif learned is None:
        with advancing("Learning"):
            learned = stages.learn(prepared, job.method)
    scores = stages.score(prepared.records, prepared.candidates, learned.scorer)
    scores, multiplicities = weigh(job, stages, scores, learned.scorer)

    if given:
        threshold = (
            _asked_threshold(job, given.held_out, lambda: stages.probabilities(scores))
            or given.threshold
        )
        hierarchies = job.listings.hierarchies
        model = replace(given, threshold=float(threshold), hierarchies=hierarchies)
    else:
        frequencies = stages.frequencies(prepared.records)
        model = _model(job, prepared, learned, frequencies, stages.probabilities(scores))
    fields = job.fields
    keys = tuple((fields[a].columns[0], fields[b].columns[0]) for a, b in prepared.keys)
    config = replace(job.config, threshold=model.threshold, min_precision=None, keys=keys)
    return Fitted(config, model, prepared.keys, prepared.labelled, multiplicities), scores


def weigh(
    job: Job, stages: Stages[Any, Any, Scores, Any], scores: Scores, scorer: Scorer
) -> tuple[Scores, Multiplicities | None]:
    if not job.link:
        return scores, None
    rivalry = scorer.rivalry(job.fields, people=job.people)
    competing = job.preset.calibrated and not scorer.sees_runners_up
    rivalry = replace(rivalry, free=job.config.free_of_duplicates)
    return stages.assign(scores, rivalry if competing else None)


def decide(
    job: Job, stages: Stages[Any, Any, Scores, Decision], fitted: Fitted, scores: Scores
) -> Decision:
    threshold, strict = fitted.model.threshold, bool(job.config.duplicate_free)
    with advancing("Linking" if job.link else "Clustering"):
        if job.link:
            return stages.link(scores, threshold, fitted.single, strict=strict)
        return stages.cluster(scores, threshold, transitive=job.preset.transitive)


def _model(
    job: Job,
    prepared: Prepared[Any, Any],
    learned: Learned,
    frequencies: Frequencies,
    probability: Floats,
) -> Model:
    match, held_out = (prepared.labelled or Labelled.none()).match, learned.held_out
    threshold = _asked_threshold(job, held_out, lambda: probability) or learned.threshold
    threshold = float(threshold or choose_threshold(probability))
    return Model(
        fields=tuple(job.fields),
        thing=job.thing,
        threshold=threshold,
        matches=int(max(np.count_nonzero(probability >= min(threshold, 0.5)), match.sum())),
        frequencies=frequencies,
        scorer=learned.scorer,
        method=job.method,
        held_out=held_out,
        hierarchies=job.listings.hierarchies,
        yellow_pages=job.config.yellow_pages,
    )


def _asked_threshold(
    job: Job, held_out: HeldOut | None, probability: Callable[[], Floats]
) -> float | None:
    least = job.config.min_precision
    if least is None:
        return job.config.threshold
    return held_out.threshold_for(least) if held_out else threshold_for(least, probability())
