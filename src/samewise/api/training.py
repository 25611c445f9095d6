"""The verbs that make a model from labels and apply it to given pairs: `train` and `score`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samewise import pipeline
from samewise.api.options import Outputs, Result, Sources, listed, read_job, settings
from samewise.candidates import Pairs
from samewise.config import Config
from samewise.labels.files import read_pairs
from samewise.matching.model import Model
from samewise.matching.presets import Method
from samewise.runtime.errors import InputError
from samewise.runtime.locations import FilePath
from samewise.runtime.threads import thread_limit
from samewise.summary import summarise_scores, summarise_training
from samewise.tables import Source, to_kind_of


def train(
    table: Source,
    right: Source | None = None,
    *,
    labels: Sources | None = None,
    entity: str | None = None,
    output: FilePath | None = None,
    id: str | None = None,
    right_id: str | None = None,
    threshold: float | None = None,
    min_precision: float | None = None,
    method: Method | None = None,
    candidates: str | Sequence[str] = (),
    categories: FilePath | None = None,
    city_structure: FilePath | None = None,
    yellow_pages: str | None = None,
    config: Config | FilePath | None = None,
    save_config: FilePath | None = None,
    threads: int | None = None,
) -> Result:
    """Learn a model for one table, or for linking it to `right`, and save it as `output`.

    `labels` is one or more tables of `left_id`, `right_id` and `match`; `entity` is a column of
    known entity ids. The result's table is the pairs labelled yes or no, once each.
    """
    outputs = Outputs(model=output, config=save_config)
    chosen = settings(
        config,
        id=id,
        right_id=right_id,
        entity=entity,
        threshold=threshold,
        min_precision=min_precision,
        method=method,
        candidates=candidates,
        categories=categories,
        city_structure=city_structure,
        yellow_pages=yellow_pages,
    )
    outputs.check(table, right, *listed(labels), config, *chosen.files.values())
    with thread_limit(threads):
        job = read_job([table], right, chosen, labels=labels)
        if not job.answers:
            raise InputError(
                "There is nothing to train on. Give labels with a yes or a no, or a column of "
                "known entities; or let dedupe or link learn without labels and save the model."
            )
        outcome = pipeline.train_model(job)

    yes, no = job.answers.yes, job.answers.no
    answered = job.labels_frame(Pairs.join([yes, no]), ["yes"] * len(yes) + ["no"] * len(no))
    outputs.write(answered, outcome)
    return Result(
        table=to_kind_of(answered, table),
        model=outcome.model,
        config=outcome.config,
        summary=summarise_training(job, outcome),
    )


def score(
    table: Source,
    right: Source | None = None,
    *,
    pairs: Source,
    model: Model | FilePath,
    output: FilePath | None = None,
    id: str | None = None,
    right_id: str | None = None,
    threshold: float | None = None,
    min_precision: float | None = None,
    candidates: str | Sequence[str] = (),
    categories: FilePath | None = None,
    city_structure: FilePath | None = None,
    yellow_pages: str | None = None,
    config: Config | FilePath | None = None,
    threads: int | None = None,
) -> Result:
    """Score the `pairs`, a table of `left_id` and `right_id` whose `match` is never read.

    The result's table has a row for each, in order: `left_id`, `right_id`, `probability` and
    `match`, which is 1 from the threshold up and otherwise 0.
    """
    outputs = Outputs(table=output)
    chosen = settings(
        config,
        id=id,
        right_id=right_id,
        threshold=threshold,
        min_precision=min_precision,
        candidates=candidates,
        categories=categories,
        city_structure=city_structure,
        yellow_pages=yellow_pages,
    )
    outputs.check(table, right, pairs, config, model, *chosen.files.values())
    with thread_limit(threads):
        job = read_job([table], right, replace(chosen, entity=None), model)
        rows = read_pairs(pairs, job.names)
        outcome = pipeline.train_model(job)
        probability = pipeline.score_rows(job, outcome, rows)

    match = probability >= outcome.model.threshold
    scores = job.pair_ids(rows).with_columns(
        probability=probability.astype(float).round(4), match=match.astype(np.int64)
    )
    outputs.write(scores, outcome)
    return Result(
        table=to_kind_of(scores, table),
        model=outcome.model,
        config=outcome.config,
        summary=summarise_scores(job, outcome, match),
    )
