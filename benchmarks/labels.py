"""Measure learning from labels on every set in a data folder.

pairs    train on pairs_train and pairs_valid, then score pairs_test: F1, time and calibration
answers  let the truth answer the active learner, then resolve the whole table: mean pairwise F1
"""

import argparse
import time
from pathlib import Path

import numpy as np
import polars as pl

import samewise

BINS = 10


def read(folder, stem):
    paths = list(folder.glob(f"{stem}.csv*"))
    return pl.read_csv(paths[0], infer_schema=False) if paths else None


def tables_of(folder):
    found = (read(folder, stem) for stem in ("records", "left", "right"))
    return [table for table in found if table is not None]


def labelled_pairs(folders):
    print("| Data set | Test F1 | Training s |\n| --- | ---: | ---: |")
    scored = []
    for folder in folders:
        if (test := read(folder, "pairs_test")) is None:
            continue
        tables, started = tables_of(folder), time.perf_counter()
        labels = [read(folder, "pairs_train"), read(folder, "pairs_valid")]
        model = samewise.train(*tables, labels=labels).model
        seconds = time.perf_counter() - started
        scores = samewise.score(*tables, pairs=test.drop("match"), model=model).table
        true, found = (test["match"] == "1").to_numpy(), scores["match"].to_numpy() == 1
        f1 = 2 * (true & found).sum() / (true.sum() + found.sum())
        print(f"| {folder.name} | {f1:.4f} | {seconds:.1f} |", flush=True)
        scored.append((scores["probability"].to_numpy(), true))
    probability, true = map(np.concatenate, zip(*scored, strict=True))
    middle = (probability > 0.05) & (probability < 0.95)
    bins = ((probability[middle] - 0.05) / 0.9 * BINS).astype(int)
    error = np.abs(np.bincount(bins, (probability - true)[middle])).sum() / middle.sum()
    print(f"\nExpected calibration error {error:.3f}, on {middle.sum()} pairs from 0.05 to 0.95.")


def resolved_f1(tables, truth, labels):
    if len(tables) == 1:
        return samewise.evaluate(samewise.dedupe(tables[0], labels=labels), truth).f1
    left, right = tables
    result = samewise.link(left, right, labels=labels)
    return samewise.evaluate(result, truth, left=left, right=right).f1


def answers(folders, counts, seeds):
    """The learner is deterministic, so a seed picks each question among its best three."""
    print("| Data set | No labels |", *(f"{count} answers |" for count in counts), "Question ms |")
    print("| --- |" + " ---: |" * (len(counts) + 2))
    for folder in folders:
        if (truth := read(folder, "truth")) is None:
            continue
        tables, entity = tables_of(folder), dict(truth.select("id", "entity").rows())
        learner, waits = samewise.ActiveLearner(*tables), []
        scores = {count: [] for count in counts}
        for seed in range(seeds):
            rng = np.random.default_rng(seed)
            for given in range(1, max(counts) + 1):
                started = time.perf_counter()
                best = learner.next_pairs(3).select("left_id", "right_id").rows()
                waits.append(time.perf_counter() - started)
                left, right = best[rng.integers(len(best))]
                learner.answer(left, right, entity[left] == entity[right])
                if given in scores:
                    scores[given].append(resolved_f1(tables, truth, learner.labels))
            for _ in range(max(counts)):
                learner.undo()
        row = [resolved_f1(tables, truth, None), *map(np.mean, scores.values())]
        cells = (f"{f1:.4f} |" for f1 in row)
        print(f"| {folder.name} |", *cells, f"{1000 * np.median(waits):.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("trial", choices=["pairs", "answers"])
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="sets to run")
    parser.add_argument("--answers", type=int, nargs="+", default=[10, 100], metavar="N")
    parser.add_argument("--seeds", type=int, default=5)
    args = parser.parse_args()
    folders = [f for f in sorted(args.folder.iterdir()) if not args.only or f.name in args.only]
    if args.trial == "pairs":
        labelled_pairs(folders)
    else:
        answers(folders, args.answers, args.seeds)


if __name__ == "__main__":
    main()
