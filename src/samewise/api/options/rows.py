"""The options of the verbs that find which rows are the same."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import TYPE_CHECKING, Literal

from samewise.api.options.shared import (
    Configured,
    Modelled,
    OnEngine,
    Reported,
    Taught,
    Threaded,
    Written,
)
from samewise.core.locations import FilePath, Listed, Source, Sources
from samewise.core.options import Options, option, required
from samewise.resolve.settings import (
    AcrossFiles,
    Blocking,
    ChoiceOfMethod,
    KnownEntities,
    Merging,
    Partners,
    TwoIds,
    WholeTables,
)

if TYPE_CHECKING:
    from samewise.api.results import Result
    from samewise.resolve.model import Model


class _SavingConfig(Configured):
    save_config: FilePath | None = option(
        "Write the settings and guesses, to correct and reuse.", "FILE"
    )


class _Learning(Taught, KnownEntities, WholeTables, ChoiceOfMethod):
    pass


class _Outputs(Options):
    merged: FilePath | None = option("Also write one record for each entity.", "FILE")
    review: FilePath | None = option("Write the doubtful pairs, to label.", "FILE")
    review_low: float | None = option("Review from here up. Default: 0.2.", "P")
    review_high: float | None = option("Review up to here. Default: 0.8.", "P")
    save_model: FilePath | None = option("Write the learned model.", "FILE")


class Resolve(Written, Reported, _Outputs, Merging, _Learning, _SavingConfig, Modelled, OnEngine):
    pass


class Dedupe(Resolve, AcrossFiles, kw_only=False):
    """Write every row with a cluster_id that its duplicates share."""

    table: Sources = required("One table or several.", "FILE", repeatable=True, argument=True)


class Link(Resolve, TwoIds, Partners, kw_only=False):
    """Write a row for each match between two tables."""

    left: Listed = required("The first table.", "LEFT", argument=True)
    right: Listed = required("The second table.", "RIGHT", argument=True)
    _: KW_ONLY
    unmatched: Literal["left", "right", "both"] | None = option(
        "Also write these tables' rows that found no partner."
    )


class _OneOrTwo(TwoIds, Configured, Threaded, kw_only=False):
    table: Source = required("The table, or the left one of two to link.", "FILE", argument=True)
    right: Source | None = option("The right table, for a link.", "RIGHT", argument=True)


class Train(_Learning, _SavingConfig, _OneOrTwo):
    """Learn a model from labels."""

    output: FilePath | None = option("Where to write the model.", "FILE")


class Score(Written, WholeTables, _OneOrTwo):
    """Write the probability that each of some pairs is a match."""

    pairs: Source = required("The pairs to score: left_id, right_id.", "FILE")
    model: "Model | FilePath" = required("The model to score them by.", "FILE")


class Explain(_Learning, AcrossFiles, Partners, Modelled, _OneOrTwo, kw_only=False):
    """Show why two rows matched or did not. Give the options that dedupe or link was given."""

    table: "Sources | Result" = required(
        "The job's tables; in Python, or its result.", "FILE", repeatable=True, argument=True
    )  # type: ignore[assignment]
    _: KW_ONLY
    pair: Sequence[object] = required("The two rows; in a link, the left first.", "ID ID")
    output: FilePath | None = option("Also write the steps as a table.", "FILE")


class Learn(Taught, _OneOrTwo, kw_only=False):
    table: Sources = required("One table or several.", "FILE", argument=True)  # type: ignore[assignment]


class Review(_OneOrTwo):
    """Label the most useful pairs, correct clusters and approve variants, in a browser."""

    labels: FilePath = required("The answers, as CSV or TSV: made, or carried on.", "FILE")
    mapping: FilePath | None = option(
        "Where approved variants go. Default: beside the labels.", "FILE"
    )
    port: int | None = option("Default: any free one.")
    browser: bool = option("Whether to open the page; by default it is.", default=True)


class Evaluate(TwoIds, Blocking, Configured, kw_only=False):
    """Print the precision, recall and F1 of a result, and the recall and cost of candidates."""

    result: "Result | Source" = required("The output of dedupe or link.", "RESULT", argument=True)
    truth: Source = required("The right answer: id, entity.", "FILE")
    _: KW_ONLY
    left: Source | None = option("A link's left table, to count cross pairs.", "FILE")
    right: Source | None = option("A link's right table.", "FILE")
