"""The mapping that takes each value of a column to its match in a master list."""

from collections.abc import Mapping

import polars as pl

from samewise.api.table_lookup import look_up_in_table
from samewise.core.errors import InputError
from samewise.records.cells import Cells
from samewise.resolve.config import Config
from samewise.tables import as_text, row_ids
from samewise.variants.formatting import plain_forms


def snapped(cells: Mapping[str, Cells], reference: pl.DataFrame) -> pl.DataFrame:
    """It has the columns of any mapping. A value that is in the list already is not in it."""
    parts = (_snapped(name, own, _entries(reference, name)) for name, own in cells.items())
    return pl.concat(parts).sort("field", "probability", "value")


def _entries(reference: pl.DataFrame, field: str) -> pl.Series:
    names = [name for name in reference.columns if name != row_ids(reference, None)[0]]
    if field not in reference.columns and len(names) != 1:
        raise InputError(f"The reference needs a column {field!r}, or just one column.")
    entries = as_text(reference[field if field in reference.columns else names[0]]).alias("usual")
    return entries.filter(entries.str.strip_chars() != "").unique(maintain_order=True)


def _snapped(field: str, cells: Cells, entries: pl.Series) -> pl.DataFrame:
    values = pl.DataFrame({"row": cells.rows, "value": cells.items}).unique()["value"]
    held = values.value_counts().sort("value").cast({"count": pl.Int64})
    keys = entries.to_frame().with_columns(plain_forms(entries)["key"])
    found = held.with_columns(plain_forms(held["value"])["key"], probability=1.0)
    found = found.join(keys.filter(pl.col("key").is_unique()), "key", "left", maintain_order="left")
    listed = found["value"].is_in(entries.implode())
    if len(entries) and (open_ := found["usual"].is_null() & ~listed).any():
        # Those that are settled show the learner what a match looks like.
        ours, theirs = entries.alias(field), found["value"].alias(field)
        asked, rows, probability = look_up_in_table(ours, theirs, Config(on=(field,))).listed
        kept = open_.to_numpy()[asked]
        found = found.with_columns(
            found["usual"].clone().scatter(asked[kept], entries.gather(rows[kept])),
            found["probability"].clone().scatter(asked[kept], probability[kept].round(3)),
        )
    usual_count = pl.col("usual").replace_strict(*held, default=0, return_dtype=pl.Int64)
    return found.filter(~listed & found["usual"].is_not_null()).select(
        pl.lit(field).alias("field"),
        *("value", "usual", "count"),
        usual_count=usual_count,
        why=pl.lit("reference"),
        similarity=pl.lit(None, pl.Float64),
        probability="probability",
    )
