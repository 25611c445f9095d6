"""Measure a store on folders that each hold a records.csv and a truth.csv.

accuracy  index nine tenths, add the rest in ten batches, and compare pairwise F1 with one `dedupe`
speed     index all but a thousand rows, then time opening, looking them up one by one, and adding
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import samewise

BATCHES = 10
HELD_BACK = 1000


def shuffled(folder):
    table = pl.read_csv(next(folder.glob("records.csv*")), infer_schema=False)
    return table[np.random.default_rng(0).permutation(table.height)]


def unrecorded(before, after, changes):
    """The rows whose id changed in a way that no chain of recorded merges and splits gives."""
    successors = {}
    for old, new in changes.select("cluster_id", "successor").iter_rows():
        for reached in successors.values():
            if old in reached:
                reached.add(new)
        successors.setdefault(old, {old}).add(new)
    moves = zip(before["cluster_id"], after["cluster_id"], strict=False)
    return sum(old != new and new not in successors.get(old, ()) for old, new in moves)


def accuracy(folder, path):
    table, truth = shuffled(folder), folder / "truth.csv"
    batch, cut = samewise.evaluate(samewise.dedupe(table), truth).f1, table.height * 9 // 10
    before = samewise.index(table[:cut], output=path).table
    with samewise.Store(path) as store:
        for rows in np.array_split(np.arange(cut, table.height), BATCHES):
            store.add(table[rows])
        after = store.export()
    kept = samewise.evaluate(after.table, truth).f1
    strays = unrecorded(before, after.table, after.changes)
    return {
        "One run": f"{batch:.4f}",
        "Store": f"{kept:.4f}",
        "Merges and splits": after.changes.height,
        "Unrecorded changes": strays,
    }


def timed(work):
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def speed(folder, path):
    table = shuffled(folder)
    new = table[:HELD_BACK]
    _, indexing = timed(lambda: samewise.index(table[HELD_BACK:], output=path))
    megabytes = path.stat().st_size / 1e6
    store, opening = timed(lambda: samewise.Store(path))
    with store:
        lookups = [timed(lambda row=row: store.lookup(row))[1] for row in new.to_dicts()]
        _, adding = timed(lambda: store.add(new))
        _, removing = timed(lambda: store.remove(new["id"][0]))
    return {
        "Index s": f"{indexing:.1f}",
        "MB": f"{megabytes:.0f}",
        "Open s": f"{opening:.3f}",
        "Lookup ms, median": f"{1000 * np.median(lookups):.1f}",
        "99th percentile": f"{1000 * np.quantile(lookups, 0.99):.1f}",
        "Add s": f"{adding:.2f}",
        "Of indexing": f"{adding / indexing:.3f}",
        "Remove s": f"{removing:.1f}",
    }


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=["accuracy", "speed"])
    parser.add_argument("folders", type=Path, nargs="+")
    arguments = parser.parse_args()
    for at, folder in enumerate(arguments.folders):
        with tempfile.TemporaryDirectory() as scratch:
            measure = accuracy if arguments.measure == "accuracy" else speed
            row = {"Data set": folder.name} | measure(folder, Path(scratch) / "store.db")
        if at == 0:
            print(f"| {' | '.join(row)} |\n| --- |{' ---: |' * (len(row) - 1)}")
        print(f"| {' | '.join(map(str, row.values()))} |", flush=True)


if __name__ == "__main__":
    main()
