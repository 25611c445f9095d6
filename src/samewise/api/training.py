"""The verbs that make a model from labels and apply it to given pairs: `train` and `score`."""

from dataclasses import replace

import numpy as np

from samewise.api.jobs import config_of, inputs_of, read_job
from samewise.api.options.rows import Score, Train
from samewise.api.results import Outputs, Result
from samewise.core.arrays import Pairs
from samewise.core.errors import InputError
from samewise.core.options import takes
from samewise.core.threads import thread_limit
from samewise.resolve.labels.files import read_pairs
from samewise.resolve.run import train_model
from samewise.resolve.summary import summarise_scores, summarise_training
from samewise.tables import to_kind_of


@takes(Train)
def train(call: Train) -> Result:
    """Learn a model for one table, or for linking it to `right`, and save it as `output`.

    `labels` is one or more tables of `left_id`, `right_id` and `match`; `entity` is a column of
    known entity ids. The result's table is the pairs labelled yes or no, once each.
    """
    config, outputs = config_of(call), Outputs(model=call.output, config=call.save_config)
    outputs.check(*inputs_of(call, config))
    with thread_limit(call.threads):
        job = read_job([call.table], call.right, config, labels=call.labels)
        if not job.answers:
            raise InputError(
                "There is nothing to train on. Give labels with a yes or a no, or a column of "
                "known entities; or let dedupe or link learn without labels and save the model."
            )
        run = train_model(job)

    yes, no = job.answers.yes, job.answers.no
    answered = job.labels_frame(Pairs.join([yes, no]), ["yes"] * len(yes) + ["no"] * len(no))
    outputs.write(answered, run)
    return Result(
        table=to_kind_of(answered, call.table),
        model=run.model,
        config=run.config,
        summary=summarise_training(run),
    )


@takes(Score)
def score(call: Score) -> Result:
    """Score the `pairs`, a table of `left_id` and `right_id` whose `match` is never read.

    The result's table has a row for each, in order: `left_id`, `right_id`, `probability` and
    `match`, which is 1 from the threshold up and otherwise 0.
    """
    config, outputs = config_of(call), Outputs(table=call.output)
    outputs.check(*inputs_of(call, config))
    with thread_limit(call.threads):
        job = read_job([call.table], call.right, replace(config, entity=None), call.model)
        rows = read_pairs(call.pairs, job.names)
        run = train_model(job)
        probability = run.score_rows(rows)

    match = probability >= run.model.threshold
    scores = job.pair_ids(rows).with_columns(
        probability=probability.astype(float).round(4), match=match.astype(np.int64)
    )
    outputs.write(scores, run)
    return Result(
        table=to_kind_of(scores, call.table),
        model=run.model,
        config=run.config,
        summary=summarise_scores(run, match),
    )
