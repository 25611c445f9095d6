"""`samewise demo`: each job, on generated data whose truth is known."""

import shlex
from pathlib import Path

import polars as pl

import samewise
from samewise.core.errors import InputError
from samewise.synthetic.baskets import dirty_baskets
from samewise.tables import write_table
from samewise.ui.cli.progress import showing_progress

_PEOPLE = ("customers", "members", "orders", "truth", "labels", "deduped", "linked")
_PLACES, _RULES = ("places", "places_truth", "places_deduped"), ("postings", "rules")
_ROWS = 5000
_LABELS = 200
_HEADERS = {"first_name": "Given name", "last_name": "Surname", "phone": "Tel", "zip": "Postcode"}


def run_demo(folder: Path) -> None:
    people, places, rules = (
        [folder / f"{n}.csv" for n in own] for own in (_PEOPLE, _PLACES, _RULES)
    )
    report = folder / "report.html"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    if taken := [path for path in (*people, report, *places, *rules) if path.exists()]:
        raise InputError(
            f"The demo would replace {taken[0]}. Name another folder: samewise demo DIR"
        )

    with showing_progress():
        _people(people, report)
        _places(*places)
        _rules(*rules)
    print(f"The data and the results are in {folder}.")
    print(f"For the report on the first job, open {report} in a browser.")


def _announce(*words: object) -> None:
    print("$ samewise", shlex.join(map(str, words)), flush=True)


def _people(files: list[Path], report: Path) -> None:
    customers, members, orders, truth, labels, deduped, linked = files
    table, entities = samewise.generate(rows=_ROWS)
    made = (table, table[::2], table[1::2].rename(_HEADERS), entities, _labels(table, entities))
    for frame, path in zip(made, (customers, members, orders, truth, labels), strict=True):
        write_table(frame, path)

    _announce("dedupe", customers, "-o", deduped, "--report", report)
    result = samewise.dedupe(customers, output=deduped, report=report)
    print(result.summary, samewise.evaluate(deduped, truth), sep="\n", end="\n\n")

    _announce("link", members, orders, "-o", linked)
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


def _places(places: Path, truth: Path, deduped: Path) -> None:
    for table, path in zip(samewise.generate("places", rows=_ROWS), (places, truth), strict=True):
        write_table(table, path)
    _announce("dedupe", places, "-o", deduped)
    result = samewise.dedupe(places, output=deduped)
    print(result.summary, samewise.evaluate(deduped, truth), sep="\n", end="\n\n")


def _rules(postings: Path, output: Path) -> None:
    skills = [", ".join(basket) for basket in dirty_baskets(_ROWS)]
    write_table(pl.DataFrame({"skills": skills}).with_row_index("id", 1), postings)
    _announce("rules", postings, "-o", output)
    found, exact = samewise.rules(postings, output=output), samewise.rules(postings, exact=True)
    print(found.summary)
    for rule in found.text.head(2).iter_rows(named=True):
        print(
            f"  {rule['antecedent']}\n    => {rule['consequent']}\n"
            f"    in {rule['count']:,} records, {rule['exact_count']:,} of them in these spellings"
        )
    print(f"Exact mining finds {len(exact):,} rules, and counts each spelling apart.", end="\n\n")
