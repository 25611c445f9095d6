"""Count each record's found and true partners in the output of dedupe or link."""

from collections.abc import Sequence

import polars as pl

from samewise.core.errors import InputError
from samewise.evaluation.accuracy import Accuracy, accuracy_of
from samewise.evaluation.truth import SIDES, look_up, read_truth
from samewise.tables import added_column, as_text, plain_headers, row_ids


def evaluate_result(
    result: pl.DataFrame,
    truth: pl.DataFrame,
    *,
    id: str | None = None,
    left_ids: pl.Series | None = None,
    right_ids: pl.Series | None = None,
) -> Accuracy:
    """Score the output of dedupe or link against `truth`, which has the columns id and entity.

    Ids are compared as text. Dedupe output is scored on its own rows, whose ids are in the column
    `id` or are found as dedupe finds them; a row with no cluster stands alone.

    Link output leaves out unmatched records, so the two tables' ids come from `left_ids` and
    `right_ids` or from a `side` column in the truth, and only left-right pairs are true. With
    neither, every pair within an entity is. For B-cubed, a linked record's cluster is itself and
    the records it is paired with.

    Examples
    --------
    >>> result = pl.DataFrame({"id": [1, 2, 3], "cluster_id": [1, 1, 1]})
    >>> truth = pl.DataFrame({"id": [1, 2, 3], "entity": ["x", "x", "y"]})
    >>> evaluate_result(result, truth).f1  # Three pairs found, one of them true.
    0.5
    """
    truth = plain_headers(truth)
    if cluster := added_column(result, "cluster_id"):
        return _score_clusters(result, cluster, truth, id)
    ends = [result[name] for side in SIDES if (name := added_column(result, f"{side}_id"))]
    if len(ends) < 2:
        raise InputError(
            "The result has neither a cluster_id column nor left_id and right_id. "
            "Pass the output of dedupe or link."
        )
    records = read_truth(truth, sided="side" in truth.columns)
    if left_ids is not None and right_ids is not None:
        records = _keep_sides(records, left_ids, right_ids)
    elif left_ids is not None or right_ids is not None:
        raise InputError("The ids of only one side were given. Give both, or neither.")
    linked = as_text(ends[0]).fill_null("").ne("") & as_text(ends[1]).fill_null("").ne("")
    return _score_links([own.filter(linked) for own in ends], records)


def entities_of_sides(ids: Sequence[pl.Series], truth: pl.DataFrame) -> pl.Series:
    """The true entity of each of a link's left and then right `ids`."""
    truth = plain_headers(truth)
    records = read_truth(truth, sided="side" in truth.columns)
    return _keep_sides(records, *ids)["entity"]


def entities_of_rows(result: pl.DataFrame, truth: pl.DataFrame, id: str | None) -> pl.Series:
    """The true entity of each row of dedupe's output."""
    truth = plain_headers(truth)
    source, key = added_column(result, "source"), id or "id"
    qualifiable = key in result.columns and {"id", "source"} <= set(truth.columns)
    if source and qualifiable and truth["id"].is_duplicated().any():
        result, truth = _qualified(result, source, key), _qualified(truth, "source", "id")
    name, ids = row_ids(result, id)
    what = "result's row numbers (it has no unique id column)" if name is None else "result's ids"
    return look_up(ids, read_truth(truth, sided=False), what)["entity"]


def _score_clusters(
    result: pl.DataFrame, cluster: str, truth: pl.DataFrame, id: str | None
) -> Accuracy:
    rows = entities_of_rows(result, truth, id).to_frame()
    clustered = pl.col("cluster").is_not_null()
    partners = rows.with_columns(cluster=as_text(result[cluster]).replace("", None)).select(
        found=(pl.len().over("cluster") - 1) * clustered,
        true=pl.len().over("entity") - 1,
        correct=(pl.len().over("cluster", "entity") - 1) * clustered,
    )
    return accuracy_of(partners, "clusters")


def _qualified(table: pl.DataFrame, source: str, id: str) -> pl.DataFrame:
    """Put each id behind its source, since several files may use the same ids."""
    return table.with_columns((as_text(table[source]) + ":" + as_text(table[id])).alias(id))


def _on_side(records: pl.DataFrame, side: str) -> pl.DataFrame:
    return records.filter(pl.col("side") == side) if "side" in records.columns else records


def _keep_sides(records: pl.DataFrame, left_ids: pl.Series, right_ids: pl.Series) -> pl.DataFrame:
    """The records of the two tables, each with its side."""
    sided = pl.concat(
        look_up(ids, _on_side(records, side), f"{side} table's ids")
        .unique("record", maintain_order=True)
        .with_columns(side=pl.lit(side))
        for side, ids in zip(SIDES, (left_ids, right_ids), strict=True)
    )
    _refuse_shared(sided["id"].filter(sided["record"].is_duplicated()))
    return sided


def _refuse_shared(ids: pl.Series) -> None:
    if len(ids):
        raise InputError(
            f"The id {ids[0]!r} is on both sides. "
            "Give the truth a 'side' column (left or right) to tell the two records apart."
        )


def _score_links(ids: list[pl.Series], records: pl.DataFrame) -> Accuracy:
    left, right = (
        look_up(own, _on_side(records, side), f"result's {side} ids")
        for side, own in zip(SIDES, ids, strict=True)
    )
    _refuse_shared(left["id"].filter(left["record"].is_in(right["record"].implode())))
    pairs = pl.DataFrame(
        {"left": left["record"], "right": right["record"], "hit": left["entity"] == right["entity"]}
    ).unique()
    ends = pl.concat(pairs.select("hit", record=side) for side in SIDES)
    counts = ends.group_by("record").agg(found=pl.len(), correct=pl.col("hit").sum())
    sided = "side" in records.columns
    unpairable = pl.len().over("entity", "side") if sided else 1
    partners = records.join(counts, on="record", how="left", maintain_order="left").select(
        pl.col("found", "correct").fill_null(0), true=pl.len().over("entity") - unpairable
    )
    return accuracy_of(partners, "left-right" if sided else "sides-unknown")
