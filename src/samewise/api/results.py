"""The result of the verbs that resolve rows, and the files that they write."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from samewise.core.errors import InputError
from samewise.core.locations import FilePath, Source
from samewise.core.progress import advancing
from samewise.core.threads import thread_limit
from samewise.pages.report.notebook import ROWS, first_duplicates, notebook_html
from samewise.pages.report.page import check_report
from samewise.resolve.config import Config
from samewise.resolve.model import Model
from samewise.resolve.pipeline import Fitted
from samewise.resolve.run import Run
from samewise.resolve.summary import Findings, Summary
from samewise.tables import check_output, check_writable, read_table, write_table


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
        table: pl.DataFrame | None,
        fitted: Fitted | Findings,
        review: pl.DataFrame | None = None,
        geometry: pl.Series | None = None,
    ) -> None:
        for frame, path in ((table, self.table), (review, self.review)):
            if frame is not None and path is not None:
                with advancing("Writing"):
                    write_table(frame, path, geometry if frame is table else None)
        if self.config is not None:
            fitted.config.save(self.config)
        if self.model is not None:
            fitted.model.save(self.model)

    def write_report(
        self, summary: Summary, run: Run, inputs: Sequence[Source], threads: int | None
    ) -> None:
        if self.report is not None:
            from samewise.pages.report.records import records_page

            with thread_limit(threads), advancing("Reporting"):
                records_page(summary, run).write(self.report, inputs)
