"""One pair of rows, as the steps that lead to its score."""

from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Pairs
from samewise.records import Records
from samewise.resolve.compare.comparison import compare
from samewise.resolve.explain.marking import TextRun, marked
from samewise.resolve.job import Job
from samewise.resolve.learn.scorer import Contributions
from samewise.tables import as_text

_SETTLED = 30.0  # The log odds of what a label or a rule decides.


@dataclass(frozen=True)
class Step:
    part: str  # start, field, model, label or rule.
    name: str
    contribution: float
    remark: str = ""
    left: tuple[TextRun, ...] = ()
    right: tuple[TextRun, ...] = ()

    @property
    def decides(self) -> bool:
        return self.part in ("label", "rule")


def field_steps(job: Job, records: Records, rows: Pairs, split: Contributions) -> list[Step]:
    """The start and the fields of the one pair in `rows`."""
    pair = rows.through(records.of_row)
    compared = compare(records, pair)
    steps = [Step("start", "start", float(split.base[0]))]
    for at, field in enumerate(records.fields):
        texts = [
            field.text(names.table.slice(int(row[0]) - names.first, 1), side * job.link).item()
            for side, (names, row) in enumerate(
                zip(job.names, (rows.left, rows.right), strict=True)
            )
        ]
        runs = [[(text, False)] if text else [] for text in texts]
        weight = float(split.fields[at, 0])
        if not compared.both[at, 0]:
            remark = "in another column" if weight else "blank"
        elif compared.conflicts[at, 0]:
            values = records.texts[records.codes[[pair.left[0], pair.right[0]], at]]
            remark, runs = field.type.comparator.conflict_remark(*values), list(marked(*texts))
        elif own := field.type.comparator.remark(records, pair):
            remark = own
        elif compared.equal[at, 0]:
            remark = "same"
        else:
            remark, runs = "differs", list(marked(*texts))
            if weight > 0 and compared.found_least[at, 0] > 0.75 and compared.spelling[at, 0] < 0.5:
                remark = "the words are in other places"
        steps.append(Step("field", field.label, weight, remark, *map(tuple, runs)))
    return steps


def deciding_step(job: Job, rows: Pairs, log_odds: float) -> Step | None:
    """The label or rule, if there is one, that settles the pair whatever its `log_odds`."""
    answers, (left, right) = job.answers, (int(rows.left[0]), int(rows.right[0]))
    up, down = max(_SETTLED - log_odds, 0), min(-_SETTLED - log_odds, 0)
    if answers.yes.holds(rows)[0]:
        return Step("label", "label", up, "labelled yes")
    if answers.no.holds(rows)[0]:
        return Step("label", "label", down, "labelled no")
    if min(answers.entity[[left, right]]) >= 0:
        same, name = answers.entity[left] == answers.entity[right], job.config.entity or ""
        remark = "one known entity" if same else "two known entities"
        return Step("label", name, up if same else down, remark, *_cells(job, rows, name))
    if not job.link and np.ptp(answers.groups()[[left, right]]) == 0:
        return Step("label", "label", up, "joined by other labels")
    if broken := broken_constraint(job, left, right):
        return Step("rule", broken[0], down, broken[1], *_cells(job, rows, broken[0]))
    return None


def broken_constraint(job: Job, left: int, right: int) -> tuple[str, str] | None:
    """The column and the kind of the first rule that keeps two rows apart."""
    for name, codes in zip(job.config.must_agree, job.constraints.agree, strict=True):
        if min(codes[left], codes[right]) >= 0 and codes[left] != codes[right]:
            return name, "must agree"
    for name, codes in zip((*job.config.must_differ, "file"), job.constraints.differ, strict=False):
        if codes[left] == codes[right] >= 0:
            return name, "must differ"
    return None


def _cells(job: Job, rows: Pairs, column: str) -> list[tuple[TextRun, ...]]:
    texts = [
        as_text(names.table[column].alias("").gather(row - names.first)).item()
        if column in names.table.columns
        else None
        for names, row in zip(job.names, (rows.left, rows.right), strict=True)
    ]
    return [((text, False),) if text else () for text in texts]
