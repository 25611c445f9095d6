"""Time the review page over HTTP, with the truth giving the answers.

Run as `python benchmarks/review.py FOLDER`, for a folder that holds records.csv, or left.csv and
right.csv, beside truth.csv. The first question is timed from starting the command, and each later
one from sending the answer before it. `dedupe` or `link` on the same files is timed for scale.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

from samewise.tables import read_table

COMMAND = [sys.executable, "-m", "samewise"]


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def interview(address, started, entity, count):
    with httpx.Client(base_url=address, timeout=600, trust_env=False) as client:
        client.headers["X-Subject"] = client.get("about").json()["subject"]

        def call(name, **body):
            return client.post(f"api/{name}", json=body).raise_for_status().json()

        shown = call("question")
        print(f"First question: {time.perf_counter() - started:.1f} s")
        doubt, waits = shown["progress"]["in_doubt"], []
        while len(waits) < count and (pair := shown["pair"]):
            match = "yes" if len({entity[id] for id in pair["ids"]}) == 1 else "no"
            start = time.perf_counter()
            shown = call("answer", rows=pair["rows"], match=match)
            waits.append(1000 * (time.perf_counter() - start))
        print(
            f"Next {len(waits)} questions: median {statistics.median(waits):.0f} ms, "
            f"longest {max(waits):.0f} ms"
        )
        print(f"Clusters in doubt: {doubt:,}, then {shown['progress']['in_doubt']:,}")
        print(f"Clusters that obey new answers: {timed(lambda: call('clusters'))[1]:.2f} s")
        print(f"A search: {timed(lambda: call('clusters', search='an'))[1]:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--answers", type=int, default=100)
    options = parser.parse_args()
    *tables, truth = (
        path
        for stem in ("records", "left", "right", "truth")
        for path in options.folder.glob(f"{stem}.csv*")
    )
    entity = dict(read_table(truth).select("id", "entity").rows())
    with tempfile.TemporaryDirectory() as scratch:
        verb = "dedupe" if len(tables) == 1 else "link"
        whole = [*COMMAND, verb, *tables, "-o", Path(scratch, "out.csv")]
        _, seconds = timed(lambda: subprocess.run(whole, check=True, capture_output=True))
        print(f"samewise {verb}: {seconds:.1f} s")
        review = [*COMMAND, "review", *tables, "--labels", Path(scratch, "labels.csv")]
        started = time.perf_counter()
        with subprocess.Popen(review, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = re.search(r"http://\S+", server.stdout.readline())[0]
                interview(address, started, entity, options.answers)
            finally:
                server.kill()


if __name__ == "__main__":
    main()
