"""The result of the verbs that resolve rows, and the files that they write."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from samewise.api.maps import Shapes
from samewise.core.arrays import Ints
from samewise.core.errors import InputError
from samewise.core.locations import FilePath, Source
from samewise.core.progress import advancing
from samewise.core.threads import thread_limit
from samewise.pages.report.notebook import Summarised, first_duplicates, notebook_html
from samewise.pages.report.page import check_report
from samewise.resolve.config import Config
from samewise.resolve.merge import Merged, Merger
from samewise.resolve.model import Model
from samewise.resolve.pipeline import Fitted
from samewise.resolve.run import Run
from samewise.resolve.summary import Findings, Summary
from samewise.tables import check_output, check_writable, write_table
from samewise.tables.frames import to_kind_of


@dataclass(frozen=True, kw_only=True, repr=False)
class Result(Summarised):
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

    def _repr_html_(self) -> str:
        if self.run and (rows := first_duplicates(self.run)) is not None:
            return notebook_html(self.summary, rows, "The first duplicates in .table, by cluster.")
        return super()._repr_html_()


@dataclass(frozen=True)
class MergedRecords:
    merger: Merger
    entity: Ints
    like: Source  # The caller's table, for its kind of frame.
    threads: int | None

    @cached_property
    def _merged(self) -> Merged:
        with thread_limit(self.threads), advancing("Merging"):
            return self.merger.merge(self.entity)

    def table(self) -> Any:
        return to_kind_of(self._merged.table, self.like)

    def write(self, path: FilePath | None, shapes: Shapes) -> None:
        if path is not None:
            write_table(self._merged.table, path, shapes.for_records(self._merged))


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
