"""Time each stage of `dedupe`, with its peak memory, on folders of records.csv and truth.csv."""

import argparse
import resource
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path

from run import print_row

import samewise
from samewise.core.progress import watching

STAGES = (
    "Reading",
    "Cleaning",
    "Finding candidates",
    "Learning",
    "Scoring",
    "Clustering",
    "Writing",
)


def measure(folder):
    seconds = Counter()

    @contextmanager
    def timing(stage, total):
        started = time.perf_counter()
        yield lambda done: None
        seconds[stage] += time.perf_counter() - started

    with tempfile.TemporaryDirectory() as scratch:
        output, started = Path(scratch, "out.csv"), time.perf_counter()
        with watching(timing):
            samewise.dedupe(folder / "records.csv", output=output)
        whole = time.perf_counter() - started
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        f1 = samewise.evaluate(output, folder / "truth.csv").f1
    mib = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return [
        *(f"{seconds[stage]:.1f}" for stage in STAGES),
        f"{whole:.1f}",
        f"{mib:,.0f}",
        f"{f1:.3f}",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    folders = parser.parse_args().folders
    print_row(["Set", *STAGES, "Seconds", "MiB", "F1"])
    print("| --- |" + " ---: |" * (len(STAGES) + 3))
    for folder in folders:
        with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as fresh:
            print_row([folder.name, *fresh.submit(measure, folder).result()])


if __name__ == "__main__":
    main()
