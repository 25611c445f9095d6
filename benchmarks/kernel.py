"""Pairs a second of the learned edit distance, beside RapidFuzz's weighted Levenshtein.

Run as `python benchmarks/kernel.py [--pairs N] [--threads N] [--cpu-time]`.
"""

import argparse
import time
import timeit
from collections.abc import Callable

import numpy as np
import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from samewise.core.threads import thread_limit
from samewise.similarity.pair_hmm import PairHmm
from samewise.synthetic.shapes import generate

FIELDS = {
    "surnames": pl.col("last_name"),
    "full names": pl.concat_str("first_name", "last_name", separator=" "),
    "addresses": pl.col("street"),
}
# Insertion, deletion, substitution. RapidFuzz has bit-parallel shortcuts for equal weights and for
# a substitution that costs as much as both gaps; learned costs could use neither.
WEIGHTS = (2, 2, 3)


def rates(table: pl.DataFrame, pairs: int, threads: int, clock: Callable[[], float]) -> list[float]:
    """Return our pairs a second and RapidFuzz's, on the same random pairs of `table["text"]`."""
    strings = table["text"].to_list()
    chars = np.frombuffer("".join(strings).encode("utf-32-le"), np.uint32)
    offsets = np.cumsum([0, *map(len, strings)])
    copies = np.flatnonzero(table["entity"][1:] == table["entity"][:-1])[:300]
    hmm = PairHmm.fit(chars, offsets, copies, copies + 1)
    left, right = np.random.default_rng(0).integers(len(strings), size=(2, pairs), dtype=np.int32)
    sides = [strings[k] for k in left], [strings[k] for k in right]

    def ours() -> None:
        with thread_limit(threads):
            hmm.log_odds(chars, offsets, left, right)

    def theirs() -> None:
        options = {"weights": WEIGHTS}
        process.cpdist(*sides, scorer=Levenshtein.distance, scorer_kwargs=options, workers=threads)

    # Taking turns spreads any disturbance over both; the best round leaves out compiling.
    rounds = [
        [timeit.timeit(run, timer=clock, number=1) for run in (ours, theirs)] for _ in range(7)
    ]
    return [pairs / min(seconds) for seconds in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=100_000)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine")
    options = parser.parse_args()
    clock = time.process_time if options.cpu_time else time.perf_counter
    records, truth = generate(rows=20_000)
    people = records.join(truth, on="id").sort("entity", "id")
    print(f"{'million pairs/s':16}{'samewise':>10}{'RapidFuzz':>11}{'ratio':>7}")
    for name, text in FIELDS.items():
        table = people.select("entity", text=text.str.to_lowercase()).drop_nulls()
        ours, theirs = rates(table, options.pairs, options.threads, clock)
        print(f"{name:16}{ours / 1e6:10.2f}{theirs / 1e6:11.2f}{ours / theirs:7.2f}")


if __name__ == "__main__":
    main()
