"""Print each verb's time and peak memory at a usual size and at ten times that, as Markdown.

The data is generated. Every figure is of one whole process, with the kernels already compiled.
Labels, and the rows that are looked up, added and removed, grow with the table.
"""

import argparse
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from multiprocessing import get_context

from run import run

WARM_UP_ROWS = 2000
# In order, since some read what an earlier one wrote.
VERBS = {
    "generate": "generate --rows {rows} -o out.csv",
    "dedupe": "dedupe people.csv -o deduped.csv",
    "dedupe, with a report": "dedupe people.csv -o out.csv --report report.html",
    "dedupe, places": "dedupe places.csv -o out.csv",
    "link": "link left.csv right.csv -o out.csv",
    "evaluate": "evaluate deduped.csv --truth truth.csv",
    "train": "train people.csv --labels labels.csv -o model.json",
    "score": "score people.csv --pairs labels.csv --model model.json -o out.csv",
    "explain": "explain people.csv --pair 1 2",
    "harden": "harden skills.csv --field skills -o out.csv",
    "rules": "rules skills.csv -o out.csv",
    "itemsets": "itemsets skills.csv -o out.csv",
    "predict": "predict skills.csv -o out.csv",
    "index": "index kept.csv -o people.store",
    "lookup, 1% of the rows": "lookup people.store new.csv -o out.csv",
    "add, 1% of the rows": "add people.store new.csv",
    "remove, 0.1% of the rows": "remove people.store {ids}",
    "refit": "refit people.store",
    "export": "export people.store -o out.csv",
}


def write_inputs(rows: int) -> None:
    import polars as pl

    import samewise
    from samewise.synthetic.baskets import dirty_baskets

    people, truth = samewise.generate(rows=rows)
    ordered = truth.sort("entity", "id").head(rows // 50)
    entity = pl.col("entity")
    labels = ordered.select(
        left_id="id", right_id=pl.col("id").shift(), match=entity == entity.shift()
    )
    tables = {
        "people": people,
        "truth": truth,
        "labels": labels.drop_nulls(),
        "left": people.head(rows // 2),
        "right": people.tail(-(rows // 2)),
        "kept": people.head(-(rows // 100)),
        "new": people.tail(rows // 100),
        "places": samewise.generate("places", rows=rows)[0],
        "skills": pl.DataFrame({"skills": [", ".join(items) for items in dirty_baskets(rows)]}),
    }
    for name, table in tables.items():
        table.write_csv(f"{name}.csv")


def measure(rows: int) -> dict[str, tuple[float, float] | None]:
    ids = " ".join(map(str, range(1, rows // 1000 + 1)))
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        # A child's peak memory starts from its parent's, so this process stays small.
        with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
            pool.submit(write_inputs, rows).result()
        return {
            verb: run([sys.executable, "-m", "samewise", *words.format(rows=rows, ids=ids).split()])
            for verb, words in VERBS.items()
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000, help="the usual size")
    rows = parser.parse_args().rows
    if rows < WARM_UP_ROWS:
        parser.error(f"--rows must be at least {WARM_UP_ROWS}")
    _, usual, tenfold = map(measure, (WARM_UP_ROWS, rows, 10 * rows))
    print(f"| Verb | {rows:,} rows | {10 * rows:,} rows | Growth in time | Growth in memory |")
    print("|---|---:|---:|---:|---:|")
    for verb in VERBS:
        costs = usual[verb], tenfold[verb]
        cells = [f"{cost[0]:.1f} s, {cost[1]:,.0f} MiB" if cost else "failed" for cost in costs]
        growth = [f"{b / a:.1f}x" for a, b in zip(*costs, strict=True)] if all(costs) else ["", ""]
        print("|", " | ".join([verb, *cells, *growth]), "|")
    sys.exit(not all([*usual.values(), *tenfold.values()]))


if __name__ == "__main__":
    main()
