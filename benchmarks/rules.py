"""Exact rules from a list of lists to a rule table, beside pyfim and rusket, in one process.

Run as `python benchmarks/rules.py DATA [--peers pyfim rusket]`, where DATA holds
retail, mushroom, chess and t10i4d100k, each a folder with a `transactions.txt[.gz]`.
"""

import argparse
import gzip
import math
import statistics
import time
from fractions import Fraction
from pathlib import Path

from samewise import itemsets, rules

WORKLOADS = [
    ("retail", "0.001"),
    ("retail", "0.0002"),
    ("mushroom", "0.2"),
    ("chess", "0.7"),
    ("t10i4d100k", "0.001"),
]
CONFIDENCE = 0.5
DENSE = ("mushroom", "chess")  # rusket makes every consequent, which takes it minutes on these.


def ours(baskets: list[list[str]], count: int) -> int:
    return len(rules(baskets, min_count=count, min_confidence=CONFIDENCE, exact=True).table)


def pyfim(baskets: list[list[str]], count: int) -> int:
    import fim

    options = {"conf": 100 * CONFIDENCE, "zmin": 2, "report": "acl", "mode": "o"}
    return len(fim.eclat(baskets, target="r", supp=-count, **options))


def rusket(baskets: list[list[str]], count: int) -> int:
    import rusket

    frame = rusket.from_transactions(baskets)
    matrix, share = frame.sparse.to_coo().tocsr(), (count - 1e-6) / len(baskets)
    found = rusket.fpgrowth(matrix, share, column_names=list(frame.columns))
    table = rusket.association_rules(found, len(baskets), min_threshold=CONFIDENCE)
    return sum(len(items) == 1 for items in table["consequents"])


PEERS = {"pyfim": pyfim, "rusket": rusket}


def read(folder: Path) -> list[list[str]]:
    path = next(folder.glob("transactions.txt*"))
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        return [line.split() for line in file]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--workload", nargs=2, action="append", metavar=("NAME", "SUPPORT"))
    options = parser.parse_args()
    ours([["a", "b"]], 1)  # Loads the kernels.
    ratios = []
    for name, support in options.workload or WORKLOADS:
        baskets = read(options.data / name)
        count = math.ceil(Fraction(support) * len(baskets))
        peers = [peer for peer in options.peers if peer != "rusket" or name not in DENSE]
        miners = {"samewise": ours} | {peer: PEERS[peer] for peer in peers}
        seconds: dict[str, list[float]] = {miner: [] for miner in miners}
        found = set()
        for _ in range(options.rounds):  # Taking turns spreads any disturbance over all.
            for miner, mine in miners.items():
                start = time.perf_counter()
                found.add(mine(baskets, count))
                seconds[miner].append(time.perf_counter() - start)
        medians = {miner: statistics.median(times) for miner, times in seconds.items()}
        ratios.append(min(medians[peer] for peer in peers) / medians["samewise"])
        sets = len(itemsets(baskets, min_count=count, exact=True))
        print(
            f"{name} {support}: {sets:,} itemsets, {' or '.join(f'{n:,}' for n in found)} rules;",
            *(f"{miner} {median:.3f} s," for miner, median in medians.items()),
            f"{ratios[-1]:.2f}x",
        )
    print(f"Geometric mean: {statistics.geometric_mean(ratios):.2f}x")


if __name__ == "__main__":
    main()
