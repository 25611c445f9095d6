"""Table 3 of Nahm, Bilenko and Mooney: how well soft, hard and hardened rules predict items.

Run as `python benchmarks/rules_accuracy.py FILE [--field F]... [--method softapriori]`.
A cell is precision by rule / precision by predicted item / recall, in percent, as means over ten
folds. A star marks a difference from the hard rules by a two-tailed paired t-test, p < 0.05.
"""

import argparse
from itertools import product

import polars as pl

from samewise.evaluation.rule_accuracy import cross_validate_rules
from samewise.evaluation.significance import paired_p_value
from samewise.mining.baskets.reading import read_baskets
from samewise.mining.query import Query
from samewise.variants.settings import variant_settings

SHARES = ("precision", "item_precision", "recall")


def cell(arm: pl.DataFrame, hard: pl.DataFrame) -> str:
    parts = []
    for share in SHARES:
        p_value, mean = paired_p_value(arm[share], hard[share]), arm[share].mean()
        star = "\\*" if p_value is not None and p_value < 0.05 else ""
        parts.append("-" if mean is None else f"{100 * mean:.1f}{star}")
    return f"{' / '.join(parts)} ({arm['rules'].mean():,.0f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--field", action="append", default=[])
    parser.add_argument("--method", choices=["default", "softapriori"])
    parser.add_argument("--measure", action="append")
    parser.add_argument("--min-support", type=float, nargs="+", default=[0.05, 0.1, 0.15])
    parser.add_argument("--min-confidence", type=float, nargs="+", default=[0.5, 0.6, 0.7, 0.8])
    parser.add_argument("--max-length", type=int)
    options = parser.parse_args()
    grid = list(product(options.min_support, options.min_confidence))
    folds = cross_validate_rules(
        read_baskets(options.file, options.field),
        variant_settings(method=options.method, measure=options.measure),
        [Query(min_support=s, min_confidence=c, max_length=options.max_length) for s, c in grid],
    )
    print("| Support | Confidence | Soft (rules) | Hard | Hardened |\n|---:|---:|---|---|---|")
    for number, (support, confidence) in enumerate(grid):
        arms = [folds.filter(query=number, arm=arm) for arm in ("soft", "hard", "hardened")]
        cells = " | ".join(cell(arm, arms[1]) for arm in arms)
        print(f"| {100 * support:g}% | {100 * confidence:g}% | {cells} |")


if __name__ == "__main__":
    main()
