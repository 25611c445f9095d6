"""Pairwise and B-cubed accuracy."""

from dataclasses import dataclass
from typing import Literal

import polars as pl

Scope = Literal["clusters", "left-right", "sides-unknown"]

_NOTES: dict[Scope, str] = {
    "clusters": "",
    "left-right": "\nOnly left-right pairs count.",
    "sides-unknown": (
        "\nThe sides are unknown, so every pair within an entity counts as true and recall may be "
        "too low. Give the truth a 'side' column (left or right) to count left-right pairs only."
    ),
}


@dataclass(frozen=True, kw_only=True)
class SourceScore:
    name: str
    recall: float  # The share of the true pairs of rows that are among its candidates.
    pairs: int  # To be scored, counting identical rows as one.
    seconds: float

    def __str__(self) -> str:
        return (
            f"Candidates  recall {self.recall:.4f}  {self.pairs:>11,} pairs  "
            f"{self.seconds:6.2f} s  {self.name}"
        )


@dataclass(frozen=True, kw_only=True)
class Accuracy:
    """How well the pairs found agree with the true ones. Every score runs from 0 to 1.

    `precision`, `recall` and `f1` count pairs. The B-cubed scores (Bagga and Baldwin, 1998) average
    over records, so large clusters do not dominate them. With no pairs found precision is 1, and
    with none to find recall is 1.
    """

    records: int
    found_pairs: int
    true_pairs: int
    correct_pairs: int
    bcubed_precision: float
    bcubed_recall: float
    scope: Scope
    sources: tuple[SourceScore, ...] = ()

    @property
    def precision(self) -> float:
        return self.correct_pairs / self.found_pairs if self.found_pairs else 1.0

    @property
    def recall(self) -> float:
        return self.correct_pairs / self.true_pairs if self.true_pairs else 1.0

    @property
    def f1(self) -> float:
        return _harmonic_mean(self.precision, self.recall)

    @property
    def bcubed_f1(self) -> float:
        return _harmonic_mean(self.bcubed_precision, self.bcubed_recall)

    def __str__(self) -> str:
        return (
            f"Pairwise  precision {self.precision:.4f}  recall {self.recall:.4f}  "
            f"F1 {self.f1:.4f}\n"
            f"B-cubed   precision {self.bcubed_precision:.4f}  recall {self.bcubed_recall:.4f}  "
            f"F1 {self.bcubed_f1:.4f}\n"
            f"{self.records:,} records; pairs: {self.found_pairs:,} found, "
            f"{self.true_pairs:,} true, {self.correct_pairs:,} in both.{_NOTES[self.scope]}"
        ) + "".join(f"\n{source}" for source in self.sources)


def accuracy_of(partners: pl.DataFrame, scope: Scope) -> Accuracy:
    """Score a row a record, with how many others are its `found`, `true` and `correct` partners."""
    counts = partners.select(pl.col("found", "true", "correct").cast(pl.Int64))
    found, true, correct = (total // 2 for total in counts.sum().row(0))
    precision, recall = counts.select(
        ((pl.col("correct") + 1) / (pl.col(name) + 1)).mean().fill_null(1.0).alias(name)
        for name in ("found", "true")
    ).row(0)
    return Accuracy(
        records=counts.height,
        found_pairs=found,
        true_pairs=true,
        correct_pairs=correct,
        bcubed_precision=precision,
        bcubed_recall=recall,
        scope=scope,
    )


def _harmonic_mean(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0
