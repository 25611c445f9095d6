"""The options of the verbs that find which rows are the same."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import TYPE_CHECKING, Annotated

from samewise.api.options.shared import (
    Configured,
    Modelled,
    OnEngine,
    Reported,
    Taught,
    Threaded,
    Written,
    argument,
)
from samewise.core.locations import FilePath, Source, Sources
from samewise.core.options import Option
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
    save_config: Annotated[
        FilePath | None, Option("Write the settings and guesses, to correct and reuse.", "FILE")
    ] = None


class _Learning(Taught, KnownEntities, WholeTables, ChoiceOfMethod):
    pass


class Resolve(Written, Reported, Merging, _Learning, _SavingConfig, Modelled, OnEngine):
    merged: Annotated[
        FilePath | None, Option("Also write one record for each entity.", "FILE", "merging.md")
    ] = None
    review: Annotated[
        FilePath | None,
        Option(
            "Write the doubtful pairs, to label.", "FILE", "labels.md#review-the-doubtful-pairs"
        ),
    ] = None
    review_low: Annotated[float | None, Option("Review from here up. Default: 0.2.", "P")] = None
    review_high: Annotated[float | None, Option("Review up to here. Default: 0.8.", "P")] = None
    save_model: Annotated[FilePath | None, Option("Write the learned model.", "FILE")] = None


class Dedupe(Resolve, AcrossFiles, kw_only=False):
    """Write every row with a cluster_id that its duplicates share."""

    table: Annotated[Sources, argument("One table or several.", several=True)]


class Link(Resolve, TwoIds, Partners, kw_only=False):
    """Write a row for each match between two tables."""

    left: Annotated[Source, argument("The first table.", "LEFT")]
    right: Annotated[Source, argument("The second table.", "RIGHT")]


class _OneOrTwo(TwoIds, Configured, Threaded, kw_only=False):
    table: Annotated[Source, argument("The table, or the left one of two to link.")]
    right: Annotated[Source | None, argument("The right table, for a link.", "RIGHT")] = None


class Train(_Learning, _SavingConfig, _OneOrTwo):
    """Learn a model from labels."""

    output: Annotated[FilePath | None, Option("Where to write the model.", "FILE")] = None


class Score(Written, WholeTables, _OneOrTwo):
    """Write the probability that each of some pairs is a match."""

    pairs: Annotated[Source, Option("The pairs to score: left_id, right_id.", "FILE")]
    model: Annotated["Model | FilePath", Option("The model to score them by.", "FILE")]


class Explain(_Learning, AcrossFiles, Partners, Modelled, _OneOrTwo, kw_only=False):
    """Show why two rows matched or did not. Give the options that dedupe or link was given."""

    table: Annotated[  # type: ignore[assignment]
        "Sources | Result", argument("The job's tables; in Python, or its result.", several=True)
    ]
    _: KW_ONLY
    pair: Annotated[Sequence[object], Option("The two rows; in a link, the left first.", "ID ID")]
    output: Annotated[FilePath | None, Option("Also write the steps as a table.", "FILE")] = None


class Learn(Taught, _OneOrTwo, kw_only=False):
    table: Annotated[Sources, argument("One table or several.")]  # type: ignore[assignment]


class Review(_OneOrTwo):
    """Label the most useful pairs, correct clusters and approve variants, in a browser."""

    labels: Annotated[FilePath, Option("The answers, as CSV or TSV: made, or carried on.", "FILE")]
    mapping: Annotated[
        FilePath | None, Option("Where approved variants go. Default: beside the labels.", "FILE")
    ] = None
    port: Annotated[int | None, Option("Default: any free one.")] = None
    browser: Annotated[bool, Option("Open the page.")] = True


class Evaluate(TwoIds, Blocking, Configured, kw_only=False):
    """Print the precision, recall and F1 of a result, and the recall and cost of candidates."""

    result: Annotated["Result | Source", argument("The output of dedupe or link.", "RESULT")]
    truth: Annotated[Source, Option("The right answer: id, entity.", "FILE", "#evaluate")]
    _: KW_ONLY
    left: Annotated[Source | None, Option("A link's left table, to count cross pairs.", "FILE")] = (
        None
    )
    right: Annotated[Source | None, Option("A link's right table.", "FILE")] = None
