"""Time `dedupe` on Spark, and count its shuffle and its agreement with the local engine.

A data set is a folder with records.csv and truth.csv (id,entity). A peer is a command that takes
DATASET OUT, starts Spark with its default settings and writes id,cluster. Every figure is of a
whole run, with Spark's start. CPU time is that of every process of the run. Needs Linux.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import polars as pl
import pyspark

import samewise

SETTINGS = {
    "spark.master": "local-cluster[2,1,3072]",
    "spark.executor.memory": "3g",
    "spark.driver.memory": "2g",
    "spark.sql.shuffle.partitions": 8,
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.eventLog.enabled": "true",
    "spark.eventLog.compress": "false",
    "spark.eventLog.rolling.enabled": "false",
    "spark.eventLog.logBlockUpdates.enabled": "true",
}


def run(command: list[str | Path], folder: Path) -> dict[str, float]:
    """Give the seconds and bytes that `command` takes, with its Spark's files in `folder`."""
    (folder / "events").mkdir(parents=True)
    settings = SETTINGS | {"spark.eventLog.dir": folder / "events"}
    (folder / "spark-defaults.conf").write_text("".join(f"{k} {v}\n" for k, v in settings.items()))
    environment = os.environ | {
        "SPARK_CONF_DIR": str(folder),
        "SPARK_HOME": str(Path(pyspark.__file__).parent),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
    }
    start, ticks = time.perf_counter(), {}
    process = subprocess.Popen(command, cwd=folder, env=environment, start_new_session=True)
    while process.poll() is None:
        ticks |= ticks_in_session(process.pid)
        time.sleep(0.25)
    if process.returncode:
        sys.exit(f"{command[0]} failed.")
    wall_s, cpu_s = time.perf_counter() - start, sum(ticks.values()) / os.sysconf("SC_CLK_TCK")
    return {"wall_s": wall_s, "cpu_s": cpu_s} | bytes_moved(folder / "events")


def ticks_in_session(session: int) -> dict[int, int]:
    ticks = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            stat = path.read_text().rpartition(")")[2].split()
            if int(stat[3]) == session:
                ticks[int(path.parent.name)] = int(stat[11]) + int(stat[12])
    return ticks


def bytes_moved(events: Path) -> dict[str, float]:
    shuffled, stored = 0, {}
    for log in events.glob("[!.]*"):
        for line in log.read_text().splitlines():
            if line.startswith('{"Event":"SparkListenerTaskEnd"') and line.endswith("}"):
                writes = json.loads(line).get("Task Metrics", {}).get("Shuffle Write Metrics", {})
                shuffled += writes.get("Shuffle Bytes Written", 0)
            elif line.startswith('{"Event":"SparkListenerBlockUpdated"') and line.endswith("}"):
                block = json.loads(line)["Block Updated Info"]
                key = block["Block ID"], block["Block Manager ID"]["Executor ID"]
                stored[key] = max(stored.get(key, 0), block["Disk Size"])
    return {"shuffled": shuffled, "stored": sum(stored.values())}


def pairs(table: pl.DataFrame, *columns: str) -> int:
    """The pairs of rows that agree in all of `columns`."""
    sizes = table.group_by(columns).len()["len"].cast(pl.Int64)
    return int((sizes * (sizes - 1) // 2).sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--peer", help="the command of a peer to run on the same Spark")
    arguments = parser.parse_args()
    dataset = arguments.dataset.resolve()
    records, table = (
        pl.read_csv(dataset / f"{name}.csv", infer_schema=False) for name in ("records", "truth")
    )

    def report(name: str, figures: dict[str, float], clusters: pl.DataFrame) -> pl.DataFrame:
        both, rows = table.join(clusters.select("id", pl.nth(1).alias(name)), "id"), records.height
        f1 = 2 * pairs(both, name, "entity") / (pairs(both, name) + pairs(both, "entity"))
        print(
            f"| {name} | {f1:.4f} | {figures['wall_s']:.0f} | {1e3 * figures['cpu_s'] / rows:.3f} "
            f"| {figures['shuffled'] / rows:.0f} | {figures['stored'] / rows:.0f} |",
            flush=True,
        )
        return both

    print("| Run | F1 | Seconds | CPU ms a row | Shuffle bytes a row | Stored bytes a row |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        records.write_parquet(source := folder / "records.parquet")
        samewise.dedupe(records.head(5000))  # So that no run pays for compiling.
        for name, more in (
            ("Local", []),
            ("Spark", ["--engine", "spark", "--save-model", folder / "model.json"]),
        ):
            out = folder / f"{name}.parquet"
            command = [sys.executable, "-m", "samewise", "dedupe", source, "-o", out, *more]
            figures = run(command, folder / name)
            found = pl.read_parquet(out / "*.parquet" if out.is_dir() else out)
            table = report(name, figures, found.select("id", "cluster_id"))
        same = samewise.dedupe(records, model=folder / "model.json").table
        table = table.join(same.select("id", "cluster_id"), "id")
        shared = pairs(table, "Spark", "cluster_id")
        either = pairs(table, "Spark") + pairs(table, "cluster_id") - shared
        agreement = (
            f"With Spark's model, both engines match {shared:,} of the {either:,} pairs that "
            f"either matches: {shared / max(either, 1):.4%}."
        )
        print(agreement, file=sys.stderr)
        if arguments.peer:
            out = folder / "peer.csv"
            figures = run([*shlex.split(arguments.peer), dataset, out], folder / "peer")
            report("Peer", figures, pl.read_csv(out, infer_schema=False))


if __name__ == "__main__":
    main()
