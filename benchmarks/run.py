"""Print the accuracy, time and memory of samewise beside its peers, as a Markdown table.

A data set is a folder with truth.csv (id,entity) and either records.csv or left.csv and right.csv,
each perhaps gzipped. A peer is a script, `run_PEER.py DATASET OUT`, that writes id,cluster.
Every figure is of a whole process. Needs Linux or macOS.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path


@dataclass(frozen=True)
class DataSet:
    folder: Path
    tables: tuple[Path, ...]
    truth: Path


@dataclass(frozen=True)
class Measurement:
    precision: float
    recall: float
    f1: float
    wall_s: float
    peak_mib: float


def find_csv(folder: Path, stem: str) -> Path | None:
    paths = (folder / f"{stem}{ending}" for ending in (".csv", ".csv.gz"))
    return next((path for path in paths if path.is_file()), None)


def find_sets(roots: list[Path]) -> list[DataSet]:
    sets = []
    folders = {path.parent.resolve() for root in roots for path in root.rglob("truth.csv*")}
    for folder in sorted(folders):
        truth, records, left, right = (
            find_csv(folder, stem) for stem in ("truth", "records", "left", "right")
        )
        if truth and left and right:
            sets.append(DataSet(folder, (left, right), truth))
        elif truth and records:
            sets.append(DataSet(folder, (records,), truth))
    return sets


def run(command: list[str | Path]) -> tuple[float, float] | None:
    """Return the wall seconds and peak MiB of `command`, or say why it failed and return None."""
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            last_line = log.read().decode(errors="replace").strip().rpartition("\n")[2]
            shown = " ".join(map(str, command))
            print(f"{shown}: exit {process.returncode}: {last_line}", file=sys.stderr)
            return None
    return wall_s, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def score(output: Path, data: DataSet, is_peer: bool) -> tuple[float, float, float]:
    """Return pairwise precision, recall and F1; for two tables, of left-right pairs."""
    from samewise.evaluation import evaluate_result
    from samewise.tables import read_table, require_columns, row_ids

    result, truth = read_table(output), read_table(data.truth)
    ids = [row_ids(read_table(table), None)[1].cast(str).alias("id") for table in data.tables]
    if is_peer:
        require_columns(result, ["id", "cluster"])
        # A record that the peer left out stands alone.
        sides = [side.to_frame().join(result, on="id", how="left") for side in ids]
        if len(sides) == 1:
            result = sides[0].rename({"cluster": "cluster_id"})
        else:
            pairs = sides[0].join(sides[1], on="cluster")
            result = pairs.select(left_id="id", right_id="id_right")
    if len(ids) == 1:
        accuracy = evaluate_result(result, truth)
    else:
        accuracy = evaluate_result(result, truth, left_ids=ids[0], right_ids=ids[1])
    return accuracy.precision, accuracy.recall, accuracy.f1


def command_for(peer: list[str | Path] | None, data: DataSet, output: Path) -> list[str | Path]:
    if peer:
        return [*peer, data.folder, output]
    verb = "dedupe" if len(data.tables) == 1 else "link"
    return [sys.executable, "-m", "samewise", verb, *data.tables, "-o", output]


def measure(
    peer: list[str | Path] | None, data: DataSet, repeat: int, *, warm_up: bool
) -> Measurement | None:
    """Run a peer, or samewise for None: the median time, the highest peak, the last accuracy."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "out.csv")
        costs = []
        for _ in range(warm_up + repeat):
            if (cost := run(command_for(peer, data, output))) is None:
                return None
            costs.append(cost)
        # A child's peak memory starts from its parent's, so no table is loaded in this process.
        with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as scorer:
            try:
                accuracy = scorer.submit(score, output, data, peer is not None).result()
            except ValueError as error:
                print(f"{data.folder.name}: {error}", file=sys.stderr)
                return None
    times, peaks = zip(*costs[warm_up:], strict=True)
    return Measurement(*accuracy, statistics.median(times), max(peaks))


def cells(measured: Measurement | None) -> list[str]:
    if measured is None:
        return ["-"] * 5
    shares = (measured.precision, measured.recall, measured.f1)
    return [*(f"{x:.3f}" for x in shares), f"{measured.wall_s:.1f}", f"{measured.peak_mib:,.0f}"]


def print_row(row: list[str]) -> None:
    print(f"| {' | '.join(row)} |", flush=True)


def parse_arguments() -> tuple[list[DataSet], dict[str, list[str | Path]], int]:
    """Return the data sets, each peer's command, and the number of timed runs."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--peers", type=Path, metavar="FOLDER", help="where the peers' scripts are")
    parser.add_argument("--peer", action="append", help="may repeat (default: splink)")
    parser.add_argument("--peer-python", metavar="EXE", help="runs the peers (default: uv run)")
    parser.add_argument("--only", nargs="+", action="extend", metavar="NAME", help="sets to run")
    parser.add_argument("--repeat", type=int, default=1, metavar="N", help="timed runs of each")
    args = parser.parse_args()

    if args.repeat < 1:
        parser.error("--repeat must be at least 1")
    for folder in args.folders:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    if not (sets := find_sets(args.folders)):
        parser.error("no folder holds truth.csv beside records.csv, or left.csv and right.csv")
    if args.only:
        known = [data.folder.name for data in sets]
        if unknown := sorted(set(args.only) - set(known)):
            parser.error(f"no set is named {unknown[0]}; there are {', '.join(known)}")
        sets = [data for data in sets if data.folder.name in args.only]

    peers: dict[str, list[str | Path]] = {}
    if args.peers:
        launcher = [args.peer_python] if args.peer_python else ["uv", "run"]
        if not shutil.which(launcher[0]):
            parser.error(f"cannot run {launcher[0]}; name an interpreter with --peer-python")
        for name in args.peer or ["splink"]:
            if not (script := args.peers / f"run_{name}.py").is_file():
                parser.error(f"there is no {script}")
            peers[name] = [*launcher, script]
    elif args.peer or args.peer_python:
        parser.error("--peer and --peer-python need --peers FOLDER")
    return sets, peers, args.repeat


def main() -> int:
    sets, peers, repeat = parse_arguments()
    for peer in peers.values():
        run([*peer, "--help"])  # Installs and imports the peer, off the clock.
    figures = ["precision", "recall", "F1", "s", "MiB"]
    header = ["Data set", *(f"samewise {figure}" for figure in figures)]
    header += [f"{name} {figure}" for name in peers for figure in (*figures, "s / samewise s")]
    print_row(header)
    print_row(["---", *["---:"] * (len(header) - 1)])
    failed = False
    for data in sets:
        # Which kernels get compiled depends on the data, so each set warms its own.
        ours = measure(None, data, repeat, warm_up=True)
        failed |= ours is None
        row = [data.folder.name, *cells(ours)]
        for peer in peers.values():
            theirs = measure(peer, data, repeat, warm_up=False)
            ratio = f"{theirs.wall_s / ours.wall_s:.1f}x" if ours and theirs else "-"
            row += [*cells(theirs), ratio]
        print_row(row)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
