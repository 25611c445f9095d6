"""Train on each set's pairs_train and pairs_valid, then score pairs_test: F1, time, calibration."""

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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="sets to run")
    args = parser.parse_args()
    labelled_pairs(f for f in sorted(args.folder.iterdir()) if not args.only or f.name in args.only)


if __name__ == "__main__":
    main()
