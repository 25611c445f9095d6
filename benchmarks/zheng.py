"""Rebuild the experiments of Zheng, Fen, Xie, Peng and Fu (2010), as Markdown.

The data folder holds gerllm_hangzhou/ (left.csv, right.csv, truth.csv), gtminer_singapore/ and
gtminer_toronto/ (records.csv, pairs_*.csv), and yelp_categories/categories.csv.
"""

import argparse
from functools import cache
from pathlib import Path

import numpy as np

from samewise.evaluation.zheng import Scores, Study
from samewise.resolve.config import Config
from samewise.resolve.job import Job, dedupe_job, link_job
from samewise.resolve.methods.zheng.features import FEATURES
from samewise.tables import read_table

FIRST_SEED = 10  # Lower ones were used to choose settings.
SIZES = {"D1": 200, "D2": 400, "D3": 600, "D4": 800}
COMBINATIONS = [("S1", "S2"), ("S1", "S3"), ("S1", "S2", "S3"), ("S1", "S2", "S4"), FEATURES]
SCORES = ["Duplicate precision", "Recall", "Other precision", "Recall", "Accuracy"]


def jobs(data: Path, source: str) -> dict[str, Job]:
    settings = {"method": "zheng", "candidates": (source,)}
    folder = data / "gerllm_hangzhou"
    truth = read_table(folder / "truth.csv")
    left, right = (
        read_table(folder / f"{side}.csv").join(truth, on="id") for side in ("left", "right")
    )
    config = Config(entity="entity", yellow_pages="right", **settings)
    same = left.join(right, on="entity").select(left_id="id", right_id="id_right", match=1)
    found = {folder.name: link_job(left, right, config, None, [same])}
    config = Config(categories=data / "yelp_categories" / "categories.csv", **settings)
    for folder in (data / "gtminer_singapore", data / "gtminer_toronto"):
        labels = sorted(folder.glob("pairs_*.csv"))
        found[folder.name] = dedupe_job([read_table(folder / "records.csv")], config, None, labels)
    return found


def show(title: str, header: list[str], rows: dict[str, np.ndarray]) -> None:
    print(f"\n### {title}\n\n| | {' | '.join(header)} |\n|{'---|' * (len(header) + 1)}")
    for name, figures in rows.items():
        print(f"| {name} | {' | '.join(f'{figure:.3f}' for figure in figures)} |", flush=True)


def report(name: str, study: Study, seeds: range) -> None:
    @cache
    def trees(features: tuple[str, ...], size: int = SIZES["D4"]) -> Scores:
        runs = [study.bagged_trees(*study.deal(size, seed), features) for seed in seeds]
        return Scores(*np.mean(runs, axis=0))

    deals = [study.deal(SIZES["D4"], seed) for seed in seeds]
    by_rule, rules = zip(*(study.rule_based(*deal) for deal in deals), strict=True)
    print(
        f"\n## {name}\n\n{study.match.sum():,} duplicates, of which "
        f"{study.candidate[study.match].mean():.3f} are candidates, and {(~study.match).sum():,} "
        f"other candidates. D4 tests {len(deals[0][1])} pairs. The first seed's rule is under "
        f"{rules[0].edits} edits and under {rules[0].metres:g} m."
    )
    show("Table III", SCORES, {" + ".join(own): trees(own) for own in COMBINATIONS})
    methods = {
        "Exact match": np.mean([study.exact_match(test) for _, test in deals], axis=0),
        "Rule-based": np.mean(by_rule, axis=0),
        "zheng": trees(FEATURES),
    }
    show("Table IV", SCORES, methods)
    alone = {
        f"{feature} {score}": [getattr(trees((feature,), size), score) for size in SIZES.values()]
        for feature in FEATURES
        for score in ("precision", "recall")
    }
    show("Single features (Figures 9 and 10)", list(SIZES), alone)
    show("Growing sets (Figure 12)", SCORES, {d: trees(FEATURES, n) for d, n in SIZES.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--candidates", default="nearby")
    options = parser.parse_args()
    for name, job in jobs(options.data, options.candidates).items():
        report(name, Study.of(job), range(FIRST_SEED, FIRST_SEED + options.seeds))


if __name__ == "__main__":
    main()
