"""Soft rules beside exact rules on the same records, from a list of lists to a rule table.

Run as `python benchmarks/rules_soft.py [--records N] [--source FILE FIELD]`. The records are
generated, or drawn from a table's column of lists with a typo put in one item of a hundred.
"""

import argparse
import time
from random import Random

import samewise
from samewise.synthetic.baskets import dirty_baskets
from samewise.synthetic.corruptions import typo
from samewise.tables import read_table


def drawn(file: str, field: str, count: int) -> list[list[str]]:
    rng = Random(0)
    baskets = rng.choices(read_table(file)[field].drop_nulls().to_list(), k=count)
    return [[typo(rng, i) if rng.random() < 0.01 else i for i in basket] for basket in baskets]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--source", nargs=2, metavar=("FILE", "FIELD"))
    parser.add_argument("--min-support", type=float, nargs="+", default=[0.01, 0.001])
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    count = options.records
    baskets = drawn(*options.source, count) if options.source else dirty_baskets(count)
    print(len(samewise.rules(baskets[:3000]).table), "rules in a sample, to load the kernels")
    for support in options.min_support:
        seconds: dict[bool, list[float]] = {True: [], False: []}
        for _ in range(options.rounds):
            for exact, times in seconds.items():
                start = time.perf_counter()
                found = samewise.rules(baskets, min_support=support, exact=exact)
                found.table  # noqa: B018
                times.append(time.perf_counter() - start)
        exact_s, soft_s = map(min, seconds.values())
        print(
            f"Support {support}, {found.soft.baskets.item_count:,} values, {len(found):,} soft "
            f"rules: exact {exact_s:.2f} s, soft {soft_s:.2f} s, {soft_s / exact_s:.2f}x"
        )


if __name__ == "__main__":
    main()
