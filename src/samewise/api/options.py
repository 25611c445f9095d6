"""What the verbs share: their options, their files and their result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from typing import Any

import polars as pl

from samewise.config import Config
from samewise.job import Job, dedupe_job, link_job
from samewise.matching.model import Model
from samewise.pipeline import Outcome
from samewise.report.notebook import ROWS, first_duplicates, notebook_html
from samewise.report.page import check_report
from samewise.run import Run
from samewise.runtime.errors import InputError
from samewise.runtime.locations import FilePath, locate
from samewise.runtime.progress import advancing
from samewise.runtime.threads import thread_limit
from samewise.summary import Summary
from samewise.tables import Source, check_output, check_writable, read_table, write_table

Sources = Source | Sequence[Source]


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    table: Any  # In the caller's kind of frame; Polars for a path.
    model: Model
    config: Config  # Every setting, with the guesses filled in.
    summary: Summary
    merging: Callable[[], Any] | None = None
    run: Run | None = None  # Of `dedupe` and `link`, for `explain` and the review page.

    @cached_property
    def merged(self) -> Any:
        """A record for each entity that `dedupe` or `link` found, made when first asked for."""
        if self.merging is None:
            raise InputError("Only the result of `dedupe` or `link` has merged records.")
        return self.merging()

    def __repr__(self) -> str:
        return str(self.summary)

    def _repr_html_(self) -> str:
        if self.run and (rows := first_duplicates(self.run)) is not None:
            return notebook_html(self.summary, rows, "The first duplicates in .table, by cluster.")
        return notebook_html(self.summary, read_table(self.table[:ROWS]))


@dataclass(frozen=True, kw_only=True)
class Outputs:
    table: FilePath | None = None
    merged: FilePath | None = None
    review: FilePath | None = None
    config: FilePath | None = None
    model: FilePath | None = None
    report: FilePath | None = None

    def check(self, *inputs: object, placed: bool = False) -> None:
        """Fail before the work starts if a file cannot be written, or would replace another.

        If the rows may be `placed`, the caller owes a check by `Shapes.of` once they are read.
        """
        check_output(self.table, inputs, placed=placed)
        check_output(self.merged, [*inputs, self.table], placed=placed)
        inputs = (*inputs, self.table, self.merged)
        check_output(self.review, inputs)
        check_writable(self.config, [*inputs, self.review])
        check_writable(self.model, [*inputs, self.review, self.config])
        check_report(self.report, [*inputs, self.review, self.config, self.model])

    def write(
        self,
        table: pl.DataFrame,
        outcome: Outcome,
        review: pl.DataFrame | None = None,
        geometry: pl.Series | None = None,
    ) -> None:
        for frame, path in ((table, self.table), (review, self.review)):
            if frame is not None and path is not None:
                with advancing("Writing"):
                    write_table(frame, path, geometry if frame is table else None)
        if self.config is not None:
            outcome.config.save(self.config)
        if self.model is not None:
            outcome.model.save(self.model)

    def write_report(
        self, summary: Summary, run: Run, inputs: Sequence[Source], threads: int | None
    ) -> None:
        if self.report is not None:
            from samewise.report.records import records_page

            with thread_limit(threads), advancing("Reporting"):
                records_page(summary, run).write(self.report, inputs)


def read_job(
    tables: Sequence[Source],
    right: Source | None,
    config: Config,
    model: Model | FilePath | None = None,
    labels: Sources | None = None,
) -> Job:
    """The job of linking the one of `tables` to `right`, or, with none, of deduplicating them."""
    if not tables:
        raise InputError("There is no table to deduplicate: the list is empty.")
    if right is not None and len(tables) > 1:
        raise InputError("A link has one left table. Give one, or no right table.")
    with advancing("Reading"):
        frames = [read_table(source) for source in tables]
        if model is not None and not isinstance(model, Model):
            model = Model.load(model)
        if right is not None:
            return link_job(frames[0], read_table(right), config, model, listed(labels))
        sources = [
            str(locate(source)) if isinstance(source, str | PathLike) else str(number)
            for number, source in enumerate(tables, 1)
        ]
        return dedupe_job(frames, config, model, listed(labels), sources)


def settings(config: Config | FilePath | None, **options: Any) -> Config:
    """The config, overridden by each of the `options` that was given."""
    if not isinstance(config, Config):
        config = Config() if config is None else Config.load(config)
    for name in options.keys() & {"must_agree", "must_differ", "candidates", "merge"}:
        options[name] = tuple(listed(options[name])) or None
    given = {name: value for name, value in options.items() if value is not None}
    if given.keys() & {"threshold", "min_precision"}:  # Either overrides both.
        given = {"threshold": None, "min_precision": None} | given
    return replace(config, **given)


def listed(one_or_more: Any) -> list[Any]:
    if one_or_more is None:
        return []
    return list(one_or_more) if isinstance(one_or_more, list | tuple) else [one_or_more]
