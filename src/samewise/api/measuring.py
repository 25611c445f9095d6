"""The verb that measures a result against a truth: `evaluate`."""


from samewise.api.options import Result
from samewise.evaluation import Accuracy, evaluate_result
from samewise.tables import Source, read_table, row_ids


def evaluate(
    result: Result | Source,
    truth: Source,
    *,
    id: str | None = None,
    right_id: str | None = None,
    left: Source | None = None,
    right: Source | None = None,
) -> Accuracy:
    """Score the result of `dedupe` or `link` against a truth with the columns `id` and `entity`.

    For a link, pass the `left` and `right` tables, or give the truth a `side` column, so that only
    pairs across the two tables count as missed.

    >>> found = pl.DataFrame({"id": ["a", "b", "c"], "cluster_id": [1, 1, 1]})
    >>> evaluate(found, pl.DataFrame({"id": ["a", "b", "c"], "entity": ["x", "x", "y"]})).f1
    0.5
    """
    left_ids = None if left is None else row_ids(read_table(left), id)[1]
    right_ids = None if right is None else row_ids(read_table(right), right_id or id)[1]
    table = read_table(result.table if isinstance(result, Result) else result)
    return evaluate_result(table, read_table(truth), id=id, left_ids=left_ids, right_ids=right_ids)
