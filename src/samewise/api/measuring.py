"""The verb that measures a result against a truth: `evaluate`."""

from dataclasses import replace

from samewise.api.jobs import config_of, read_job
from samewise.api.options.rows import Evaluate
from samewise.api.results import Result
from samewise.core.errors import InputError
from samewise.core.options import takes
from samewise.evaluation import Accuracy, evaluate_result
from samewise.evaluation.results import entities_of_rows, entities_of_sides
from samewise.evaluation.sources import score_sources
from samewise.tables import added_column, read_table, row_ids


@takes(Evaluate)
def evaluate(call: Evaluate) -> Accuracy:
    """Score the result of `dedupe` or `link` against a truth with the columns `id` and `entity`.

    For a link, pass the `left` and `right` tables, or give the truth a `side` column, so that only
    pairs across the two tables count as missed. Each source named in `candidates` is run on the
    result's rows, or on a link's two tables, and scored in `sources`; `config` is the job's.

    >>> import polars as pl
    >>> found = pl.DataFrame({"id": ["a", "b", "c"], "cluster_id": [1, 1, 1]})
    >>> evaluate(found, pl.DataFrame({"id": ["a", "b", "c"], "entity": ["x", "x", "y"]})).f1
    0.5
    """
    result = call.result
    if call.config is None and isinstance(result, Result):
        call = replace(call, config=result.config)
    config = config_of(call)
    id, right_id = config.id, config.right_id or config.id
    left, right = (None if side is None else read_table(side) for side in (call.left, call.right))
    left_ids = None if left is None else row_ids(left, id)[1]
    right_ids = None if right is None else row_ids(right, right_id)[1]
    table, truth = (
        read_table(result.table if isinstance(result, Result) else result),
        read_table(call.truth),
    )
    accuracy = evaluate_result(table, truth, id=id, left_ids=left_ids, right_ids=right_ids)
    if not call.candidates:
        return accuracy

    if accuracy.scope == "clusters":
        ours = {added_column(table, name) for name in ("cluster_id", "confidence")}
        # The result of several files is one table here, in which their ids may repeat.
        rows = table.drop(name for name in (*ours, id) if name)
        job = read_job(
            [rows], None, replace(config, id=None, yellow_pages=None, across_sources=False)
        )
        entity = entities_of_rows(table, truth, id)
    elif left is not None and right is not None:
        job = read_job([left], right, config)
        entity = entities_of_sides(job.ids, truth)
    else:
        raise InputError(
            "To score sources of candidates for a link, give its left and right table."
        )
    return replace(accuracy, sources=score_sources(job, entity))
