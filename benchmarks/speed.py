"""Run every speed benchmark in turn, each beside its peer.

DATA holds the folders records, places and baskets. LARGE holds people_100k, people_1m and
people_10m. The interpreter that runs this needs pyfim and rusket, and --peer-python needs Splink.
"""

import argparse
import subprocess
import sys
from pathlib import Path


def commands(args):
    peers = ["--peers", args.peers, "--peer-python", args.peer_python]
    people = [args.large / f"people_{size}" for size in ("100k", "1m", "10m")]
    return {
        "small": ["run.py", args.data / "records", *peers, "--repeat", 3],
        "million": ["run.py", people[1], *peers],
        "scale": ["scale.py", *people],
        "kernel": ["kernel.py", "--threads", 2],
        "rules": ["rules.py", args.data / "baskets"],
        "similar": ["variants.py", args.data, "levenshtein"],
        "soft": ["rules_soft.py"],
        "lookup": ["store.py", "speed", people[1]],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("large", type=Path, metavar="LARGE")
    parser.add_argument("--peers", required=True, metavar="FOLDER", help="holds run_splink.py")
    parser.add_argument("--peer-python", default=sys.executable, metavar="EXE")
    parser.add_argument("--only", nargs="+", metavar="PART", help="such as small, million or rules")
    args = parser.parse_args()
    parts = commands(args)
    if unknown := set(args.only or ()) - parts.keys():
        parser.error(f"there is no part {unknown.pop()}; there are {', '.join(parts)}")
    failed = False
    for name in args.only or parts:
        script, *options = parts[name]
        print(f"\n## {name}\n", flush=True)
        command = [sys.executable, Path(__file__).with_name(script), *map(str, options)]
        failed |= subprocess.run(command).returncode != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
