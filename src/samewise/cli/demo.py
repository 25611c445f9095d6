"""`samewise demo`: each job, on generated data whose truth is known."""

import shlex
from pathlib import Path

import samewise
from samewise.cli import demo_places, demo_rules
from samewise.cli.progress import showing_progress
from samewise.runtime.errors import InputError
from samewise.tables import write_table

_ROWS = 5000


def run_demo(folder: Path) -> None:
    customers, members, orders, truth, deduped, linked = paths = [
        folder / f"{name}.csv"
        for name in ("customers", "members", "orders", "truth", "deduped", "linked")
    ]
    paths += [folder / name for name in (*demo_places.FILES, *demo_rules.FILES)]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    if taken := [path for path in paths if path.exists()]:
        raise InputError(
            f"The demo would replace {taken[0]}. Name another folder: samewise demo DIR"
        )

    table, entities = samewise.generate(rows=_ROWS)
    headers = {
        "first_name": "Given name",
        "last_name": "Surname",
        "phone": "Tel",
        "zip": "Postcode",
    }
    write_table(table, customers)
    write_table(table.head(_ROWS // 2), members)
    write_table(table.tail(_ROWS // 2).rename(headers), orders)
    write_table(entities, truth)

    print("$", shlex.join(["samewise", "dedupe", str(customers), "-o", str(deduped)]), flush=True)
    with showing_progress():
        result = samewise.dedupe(customers, output=deduped)
    print(result.summary, samewise.evaluate(deduped, truth), sep="\n", end="\n\n")

    print("$", shlex.join(["samewise", "link", str(members), str(orders), "-o", str(linked)]))
    with showing_progress():
        result = samewise.link(members, orders, output=linked)
    accuracy = samewise.evaluate(linked, truth, left=members, right=orders)
    print(result.summary, accuracy, sep="\n", end="\n\n")
    demo_places.demo_places(folder)
    demo_rules.demo_rules(folder)
    print(f"The data and the results are in {folder}.")
