"""Rebuild Tables 1 and 2 of Nahm, Bilenko and Mooney (2002), as Markdown.

The data folder holds restaurant/ and cora/, each with records.csv and truth.csv (id,entity).
MAILING is generated. Each seed deals the folds afresh and generates another MAILING.
"""

import argparse
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

import samewise
from samewise.core.threads import thread_limit
from samewise.evaluation.folds import Trial
from samewise.evaluation.plots import plot_trials
from samewise.evaluation.protocol import field_trial, record_trial
from samewise.measures import (
    AffineGaps,
    CommonPrefix,
    CommonSuffix,
    Jaccard,
    LearnedAffineGaps,
    LearnedLevenshtein,
    Levenshtein,
    TfIdfCosine,
)
from samewise.resolve.methods.marlin import SumScorer

FIRST_SEED = 10  # Lower ones were used to choose settings.
MAILING_NOISE = 1.05  # At which Levenshtein on names scores about the paper's 0.867.

Case = tuple[pl.DataFrame, pl.Series]  # Records, and the entity of each.


@dataclass(frozen=True)
class Row:
    name: str
    run: Callable[..., Trial]
    paper: tuple[float, ...] = ()  # For the first columns.
    fixed: str | None = None  # The row that has the same measures with fixed costs.


def fields(measure):
    return partial(field_trial, measure=measure)


def records(*measures, **options):
    return partial(record_trial, measures=measures, **options)


AFFINE, LEARNED, ENDS = AffineGaps(), LearnedAffineGaps(), (CommonPrefix(), CommonSuffix())
TABLE_1 = [
    Row("Levenshtein", fields(Levenshtein()), (0.870, 0.843, 0.950, 0.867, 0.878)),
    Row(
        "Learned Levenshtein",
        fields(LearnedLevenshtein()),
        (0.902, 0.886, 0.975, 0.899, 0.897),
        "Levenshtein",
    ),
    Row("Affine", fields(AFFINE), (0.917, 0.883, 0.870, 0.923, 0.886)),
    Row("Learned affine", fields(LEARNED), (0.971, 0.967, 0.929, 0.959, 0.892), "Affine"),
]
TABLE_2 = [
    Row("Sum, affine", records(AFFINE, classifier=SumScorer), (0.561, 0.847, 0.943)),
    Row(
        "Sum, learned affine",
        records(LEARNED, classifier=SumScorer),
        (0.564, 0.832, 0.991),
        "Sum, affine",
    ),
    Row("SVM, affine", records(AFFINE), (0.959, 0.861, 0.992)),
    Row("SVM, learned affine", records(LEARNED), (0.958, 0.971, 0.996), "SVM, affine"),
    Row("SVM, Jaccard", records(Jaccard()), (0.983, 0.971, 0.961)),
    Row("SVM, affine + Jaccard", records(AFFINE, Jaccard())),
    Row("SVM, learned affine + Jaccard", records(LEARNED, Jaccard()), (), "SVM, affine + Jaccard"),
    Row("SVM, affine + ends", records(AFFINE, *ENDS)),
    Row("SVM, learned affine + ends", records(LEARNED, *ENDS), (), "SVM, affine + ends"),
    Row("SVM, learned affine, look-alikes", records(LEARNED, look_alikes=True)),
    Row(
        "SVM, learned affine + TF-IDF, look-alikes, whole record",
        records(LEARNED, TfIdfCosine(), look_alikes=True, whole_record=True),
    ),
]


def read_case(folder: Path) -> Case:
    table, truth = (
        pl.read_csv(folder / name, infer_schema=False) for name in ("records.csv", "truth.csv")
    )
    table = table.join(truth, on="id", maintain_order="left")
    return table.drop("id", "entity"), table["entity"]


def record_cases(data: Path, seed: int) -> dict[str, Case]:
    mailing, truth = samewise.generate(rows=1200, duplicates=2 / 3, noise=MAILING_NOISE, seed=seed)
    restaurants, entities = read_case(data / "restaurant")
    return {
        "cora": read_case(data / "cora"),
        "restaurant": (restaurants, entities),
        "MAILING": (mailing.drop("id"), truth["entity"]),
        "restaurant, no phone": (restaurants.drop("phone"), entities),
    }


def field_cases(cases: Mapping[str, Case]) -> dict[str, tuple[pl.Series, pl.Series]]:
    full_name = pl.concat_str("first_name", "last_name", separator=" ", ignore_nulls=True)
    columns = [
        ("cora", "title", pl.col("title")),
        ("restaurant", "name", pl.col("name")),
        ("restaurant", "address", pl.col("addr")),
        ("MAILING", "name", full_name.replace("", None)),
        ("MAILING", "address", pl.col("street")),
    ]
    return {
        f"{case} {name}": (cases[case][0].select(column).to_series(), cases[case][1])
        for case, name, column in columns
    }


def run_table(rows: list[Row], cases: Mapping[int, Mapping]) -> dict[str, dict[str, Trial]]:
    """Print each row as it is done, and return the trials by column, then by row."""
    trials: dict[str, dict[str, Trial]] = {column: {} for column in cases[FIRST_SEED]}
    print(f"| | {' | '.join(trials)} |\n|{'---|' * (len(trials) + 1)}")
    for row in rows:
        cells = []
        for at, (column, done) in enumerate(trials.items()):
            runs = [row.run(*case[column], seed=seed) for seed, case in cases.items()]
            trial = done[row.name] = Trial(tuple(curve for run in runs for curve in run.curves))
            # Seeds reuse the same records, so only the folds of one are a fair sample.
            baseline = row.fixed and Trial(done[row.fixed].curves[: len(runs[0].curves)])
            bold = "**" if baseline and runs[0].p_value(better_than=baseline) < 0.05 else ""
            paper = f" ({row.paper[at]:.3f})" if at < len(row.paper) else ""
            cells.append(f"{bold}{trial.max_f:.4f}{bold}{paper}")
        print(f"| {row.name} | {' | '.join(cells)} |", flush=True)
    print()
    return trials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--seeds", type=int, default=3, help="runs to average (default: 3)")
    parser.add_argument("--plots", type=Path, metavar="FOLDER", help="draw a plot for each column")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    if options.seeds < 1:
        parser.error("--seeds must be at least 1")
    try:
        seeds = range(FIRST_SEED, FIRST_SEED + options.seeds)
        cases = {seed: record_cases(options.data, seed) for seed in seeds}
    except FileNotFoundError as error:
        parser.error(str(error))
    print("Maximum F-measure, with the paper's in brackets. Bold: learned beats fixed, p < 0.05.\n")
    with thread_limit(options.threads):
        trials = run_table(TABLE_1, {seed: field_cases(case) for seed, case in cases.items()})
        trials |= run_table(TABLE_2, cases)
    if options.plots:
        options.plots.mkdir(parents=True, exist_ok=True)
        for column, by_row in trials.items():
            stem = column.lower().replace(",", "").replace(" ", "_")
            plot_trials(by_row, options.plots / f"{stem}.png", title=column)


if __name__ == "__main__":
    main()
