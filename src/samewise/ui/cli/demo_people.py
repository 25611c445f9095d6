"""The part of `samewise demo` that deduplicates and links people."""

import shlex
from pathlib import Path

import polars as pl

import samewise
from samewise.tables import write_table

REPORT = "report.html"
_TABLES = ("customers", "members", "orders", "truth", "labels", "deduped", "linked")
FILES = (*(f"{name}.csv" for name in _TABLES), REPORT)
_ROWS = 5000
_LABELS = 200
_HEADERS = {"first_name": "Given name", "last_name": "Surname", "phone": "Tel", "zip": "Postcode"}


def demo_people(folder: Path) -> None:
    """Write `FILES` in `folder`, which the caller has checked for them."""
    customers, members, orders, truth, labels, deduped, linked, report = (
        folder / name for name in FILES
    )
    table, entities = samewise.generate(rows=_ROWS)
    write_table(table, customers)
    write_table(table[::2], members)
    write_table(table[1::2].rename(_HEADERS), orders)
    write_table(entities, truth)
    write_table(_labels(table, entities), labels)

    command = ["samewise", "dedupe", customers, "-o", deduped, "--report", report]
    print("$", shlex.join(map(str, command)), flush=True)
    result = samewise.dedupe(customers, output=deduped, report=report)
    print(result.summary, samewise.evaluate(deduped, truth), sep="\n", end="\n\n")

    command = ["samewise", "link", members, orders, "-o", linked]
    print("$", shlex.join(map(str, command)), flush=True)
    result = samewise.link(members, orders, output=linked)
    accuracy = samewise.evaluate(linked, truth, left=members, right=orders)
    print(result.summary, accuracy, sep="\n", end="\n\n")


def _labels(table: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    """The true answers for some rows that are next to each other by name, to try labels with."""
    rows = table.join(entities, on="id").sort("last_name", "first_name", "id")
    same = pl.col("entity") == pl.col("entity").shift(-1)
    pairs = rows.select(
        left_id="id",
        right_id=pl.col("id").shift(-1),
        match=pl.when(same).then(pl.lit("yes")).otherwise(pl.lit("no")),
    )
    return pairs.drop_nulls().gather_every(_ROWS // _LABELS)
