"""One table, or two to link, under review. Not for several threads at once."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from samewise.api.active import Interview
from samewise.api.resolving import dedupe, link
from samewise.api.results import Result
from samewise.api.review.clustering import Clustering, same_answers
from samewise.api.review.pages import ClusterPages
from samewise.api.review.texts import RowTexts, Shown
from samewise.core.arrays import Pairs
from samewise.core.errors import InputError
from samewise.core.locations import FilePath
from samewise.resolve.cluster.answers import Answers
from samewise.resolve.config import Config
from samewise.resolve.job import Job
from samewise.resolve.labels import revising
from samewise.resolve.labels.book import LabelBook
from samewise.resolve.labels.names import id_of, side_of
from samewise.resolve.labels.revising import BLANK, Change, Changes, Pair
from samewise.resolve.learn.active_learning import Questions
from samewise.resolve.learn.labelled import Learned
from samewise.resolve.run import prepare, resolve


class Contradiction(Exception):
    """Earlier answers stand in the way, and the person has not agreed to withdraw just those."""

    def __init__(self, earlier: list[Shown]) -> None:
        super().__init__()
        self.earlier = earlier


class Session:
    """A row goes by its number from 0, through a link's left table and then its right.

    The methods that answer take the pairs that the person agreed to `overrule`, and return their
    changes, for `undo`.
    """

    def __init__(self, job: Job, config: Config, labels: FilePath) -> None:
        """`job` was read with `config`, and with no labels."""
        self.job, self._config = job, config
        self.book = LabelBook(labels, job.names, job.answers.entity, job.check_answers)
        self._right_from = job.names[1].first if job.link else None
        # Questions steer the model that needs no labels, so the first run has none.
        nothing = replace(job.answers, entity=np.full_like(job.answers.entity, -1))
        plain = replace(job.config, method=None, min_precision=None)
        first = replace(job, answers=nothing, config=plain)
        prepared = prepare(first)
        self._interview = interview = Interview(job, prepared)
        self.texts = RowTexts(job, prepared.records)
        run = resolve(first, prepared, Learned(scorer=interview.prior))
        self._clustering = Clustering(run, interview, interview.prior)
        self._result: Result | None = None

    def question(self) -> Shown:
        """The most useful pair, or None when none is left; and the progress so far."""
        answers = self.book.answers()
        asked = self._interview.ask(answers, 1)
        doubts = self._clustering.doubts(answers, asked.scorer)
        pair = self._pair(asked) if len(asked.pairs) else None
        return {"pair": pair, "progress": self._progress(answers, doubts)}

    def answer(
        self, rows: Sequence[int], match: str, overrule: Sequence[Pair] = ()
    ) -> list[Change]:
        self._check_rows(rows)
        if len(rows) != 2 or rows[0] == rows[1] or not self._spans(rows):
            raise InputError("An answer is about two rows: in a link, one of each table.")
        return self._write(lambda _: {(min(rows), max(rows)): match}, overrule)

    def merge(self, rows: Sequence[int], overrule: Sequence[Pair] = ()) -> list[Change]:
        self._check_rows(rows)
        if not self._spans(rows):
            raise InputError("A link matches left rows with right rows. Choose some of each.")
        return self._write(lambda old: revising.merging(old, rows, self._right_from), overrule)

    def split(
        self, rows: Sequence[int], rest: Sequence[int], overrule: Sequence[Pair] = ()
    ) -> list[Change]:
        self._check_rows([*rows, *rest])
        if not rows or not rest or set(rows) & set(rest):
            raise InputError("Choose some of a cluster's rows, but not all, to split them off.")
        return self._write(
            lambda old: revising.splitting(old, rows, rest, self._right_from), overrule
        )

    def undo(self, changes: Sequence[Change]) -> None:
        self._check_rows([row for change in changes for row in change[:2]])
        earlier: Changes = {(min(a, b), max(a, b)): was for a, b, was, _ in changes}

        def decide(answers: Answers) -> Changes:
            if revising.said(answers, earlier) != [now or None for *_, now in changes]:
                raise InputError("That answer has been changed since, so it was not undone.")
            return earlier

        self.book.change(decide)

    def clusters(
        self, search: str = "", *, rows: Sequence[int] = (), doubtful: bool = False, start: int = 0
    ) -> Shown:
        self._check_rows(rows)
        answers, own = self.book.answers(), self._clustering
        own.obey(answers)
        doubts = own.doubts(answers, self._interview.ask(answers, 0).scorer)
        return ClusterPages(self.texts, own, answers, doubts).page(
            search, rows, doubtful, start
        ) | {
            "fitted": same_answers(answers, own.run.job.answers),
            "progress": self._progress(answers, doubts),
        }

    def result(self) -> Result:
        """What `dedupe` or `link` gives with the labels as they stand; the clusters follow it."""
        answers = self.book.answers()
        if self._result is None or not same_answers(answers, self._clustering.run.job.answers):
            verb: Callable[..., Result] = link if self.job.link else dedupe
            self._result = verb(*self.job.tables, labels=self.labels(), config=self._config)
            run = self._result.run
            assert run is not None
            steered = self._interview.ask(run.job.answers, 0).scorer
            self._clustering = Clustering(run, self._interview, steered)
        return self._result

    def labels(self) -> pl.DataFrame:
        return self.book.table()

    def _write(
        self, wanted: Callable[[Answers], Changes], overrule: Sequence[Pair]
    ) -> list[Change]:
        free = (self.job.config.free_of_duplicates or (False, False)) if self.job.link else None

        def decide(answers: Answers) -> Changes:
            changes = wanted(answers)
            gone = revising.overruled(answers, changes, free)
            if gone.keys() - set(overrule):
                raise Contradiction([
                    {"rows": [self.texts.row(row) for row in pair], "match": match}
                    for pair, match in gone.items()
                ])  # fmt: skip
            return dict.fromkeys(gone, BLANK) | changes

        return self.book.change(decide)

    def _pair(self, asked: Questions) -> Shown:
        rows = asked.pairs.through(self._interview.row_of)
        left, right = sorted((int(rows.left[0]), int(rows.right[0])))
        records = self._interview.records
        metres = records.geo.metres(asked.pairs)[0]
        return {
            "rows": [left, right],
            "ids": [id_of(self.job.names, left), id_of(self.job.names, right)],
            "probability": float(asked.probability[0]),
            "metres": float(metres) if np.isfinite(metres) else None,
            "lines": self.texts.compared(left, right),
            "contributions": asked.scorer.contributions(records, asked.pairs).fields[:, 0].tolist(),
        }

    def _progress(self, answers: Answers, doubts: Pairs) -> Shown:
        return {
            "yes": len(answers.yes),
            "no": len(answers.no),
            "unsure": len(answers.unsure),
            "in_doubt": int(self._clustering.in_doubt(doubts).sum()),
            "at_least": bool(self._clustering.partly_watched),
        }

    def _spans(self, rows: Sequence[int]) -> bool:
        """Whether `rows` are from every table."""
        return len({side_of(self.job.names, row) for row in rows}) == len(self.job.tables)

    def _check_rows(self, rows: Sequence[int]) -> None:
        if not all(0 <= row < len(self.job.answers.entity) for row in rows):
            raise InputError("There is no such row. Reload the page.")
