"""The truth: which entity each record is."""

import polars as pl

from samewise.core.errors import InputError
from samewise.tables import as_text, require_columns

SIDES = ("left", "right")


def read_truth(truth: pl.DataFrame, *, sided: bool) -> pl.DataFrame:
    """Return `record` (the row's position) and, as text, id, entity and, if `sided`, side."""
    key = ["id", "side"] if sided else ["id"]
    try:
        require_columns(truth, [*key, "entity"])
    except InputError as error:
        raise InputError(f"The truth needs the columns id and entity. {error}") from error
    records = pl.DataFrame([as_text(truth[name]) for name in (*key, "entity")])
    for column in records:
        if len(blank := (column.fill_null("").str.strip_chars() == "").arg_true()):
            raise InputError(
                f"The truth's {column.name} is blank in row {blank[0] + 1:,}. Fill in every row; "
                "a record with no duplicate needs an entity of its own."
            )
    if sided:
        records = records.with_columns(pl.col("side").str.strip_chars().str.to_lowercase())
        if len(odd := records["side"].filter(~records["side"].is_in(SIDES))):
            raise InputError(f"The truth's side must be 'left' or 'right', not {odd[0]!r}.")
    if len(repeated := records["id"].filter(records.select(key).is_duplicated())):
        raise InputError(
            f"The truth lists the id {repeated[0]!r} more than once. List each record once; if two "
            "tables share ids, tell them apart with a column 'side' (left or right) for link, or "
            "'source' for dedupe."
        )
    return records.with_row_index("record")


def look_up(ids: pl.Series, records: pl.DataFrame, what: str) -> pl.DataFrame:
    """Return the row of `records` for each of `ids`, in order. Errors call the ids `what`."""
    wanted = as_text(ids).to_frame("id")
    rows = wanted.join(records, on="id", how="left", maintain_order="left")
    if len(missing := rows["id"].filter(rows["record"].is_null()).unique(maintain_order=True)):
        raise InputError(
            f"The truth lacks {len(missing):,} of the {what}, such as {missing[0]!r}. "
            "Add them to it, or check that both use the same ids."
        )
    return rows
