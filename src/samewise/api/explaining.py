"""The verb that says why two rows matched or did not: `explain`."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from samewise.api.jobs import config_of, inputs_of, read_job
from samewise.api.options.rows import Explain
from samewise.api.results import Result
from samewise.core.arrays import Pairs
from samewise.core.errors import InputError
from samewise.core.options import listed, takes
from samewise.core.threads import thread_limit
from samewise.core.wording import shown
from samewise.resolve.config import Config
from samewise.resolve.explain.explainer import Account, Explainer
from samewise.resolve.explain.marking import TextRun
from samewise.resolve.explain.waterfall import waterfall
from samewise.resolve.job import Job
from samewise.resolve.learn.regression import sigmoid
from samewise.resolve.run import Run, resolve
from samewise.resolve.summary import Summary
from samewise.tables import check_output, to_kind_of, write_table


@dataclass(frozen=True, kw_only=True, repr=False)
class Explanation:
    """Printed, it is a waterfall of the steps in `table`, with the reasons in `summary`."""

    table: Any  # A row for each step. The contributions add up to the log odds of `probability`.
    chain: Any  # The matches that lead from one row to the other, if they share a cluster.
    probability: float
    match: bool  # Whether the rows share a cluster, or are linked.
    compared: bool  # Whether the search picked the pair.
    summary: Summary
    _account: Account

    def __repr__(self) -> str:
        return waterfall(self._account, shutil.get_terminal_size((100, 0)).columns)


@takes(Explain)
def explain(call: Explain) -> Explanation:
    """Say why the two rows whose ids are in `pair` matched, or did not.

    Give the result of `dedupe` or `link`, or else the tables and options of that job, which is
    then run: a link if there is a `right` table. `output` names a file for the table of steps.

    >>> shops = pl.DataFrame({"shop": ["Norvale Tools", "Norvale Bakery", "NORVALE TOOLS LTD"]})
    >>> why = explain(shops, pair=(1, 3))
    >>> why.match, why.table["name"].to_list()
    (True, ['start', 'shop'])
    """
    chosen, table, right, output = config_of(call), call.table, call.right, call.output
    with thread_limit(call.threads):
        if isinstance(table, Result):
            if chosen != Config() or call.given().keys() & {"right", "labels", "model"}:
                raise InputError(
                    "A result is explained as it was made. Leave the other options out, or give "
                    "the tables in its place."
                )
            if output is not None:
                raise InputError("A result's explanation takes no output: write its `table`.")
            run, like = _run_of(table), table.table
            rows = _rows(run.job, call.pair)
        else:
            sources = listed(table)
            if right is None and (call.right_id or call.duplicate_free):
                raise InputError("right_id and duplicate_free are for a link. Give a right table.")
            check_output(output, inputs_of(call, chosen))
            job = read_job(sources, right, chosen, call.model, call.labels)
            rows, like = _rows(job, call.pair), sources[0]
            run = resolve(job)
        account = Explainer(run).explain(rows)

    steps = _table(account)
    if output is not None:
        write_table(steps, output)
    reasons = {topic: shown(reason) for topic, reason in account.reasons.items()}
    return Explanation(
        table=to_kind_of(steps, like),
        chain=to_kind_of(account.chain, like),
        probability=account.probability,
        match=account.match,
        compared=account.compared,
        summary=Summary(shown(account.headline), details=reasons),
        _account=account,
    )


def _run_of(result: Result) -> Run:
    if result.run is None:
        raise InputError(
            "Only the result of `dedupe` or `link` can be explained. Give the table in its place, "
            "with this result's model."
        )
    return result.run


def _rows(job: Job, pair: Sequence[object]) -> Pairs:
    if not isinstance(pair, list | tuple) or len(pair) != 2:
        raise InputError(f"The pair must be two ids, such as (3, 17), not {pair!r}.")
    left, right = (
        names.find(pl.Series([id]), None) for names, id in zip(job.names, pair, strict=True)
    )
    if left[0] == right[0]:
        raise InputError(f"Both ids of the pair name the row {pair[0]!r}. Name two rows.")
    return Pairs(left, right)


def _table(account: Account) -> pl.DataFrame:
    def text(runs: Sequence[TextRun]) -> str | None:
        return "".join(text for text, _ in runs) or None

    def marks(runs: Sequence[TextRun]) -> str | None:
        return "".join(" ^"[differs] * len(text) for text, differs in runs).rstrip() or None

    words = ("part", "name", "left", "right", "left_marks", "right_marks", "remark")
    rows = [
        (
            s.part,
            s.name,
            text(s.left),
            text(s.right),
            marks(s.left),
            marks(s.right),
            s.remark or None,
        )
        for s in account.steps
    ]
    amounts = np.array([step.contribution for step in account.steps], float)
    return pl.DataFrame(rows, dict.fromkeys(words, pl.String), orient="row").with_columns(
        contribution=amounts, log_odds=amounts.cumsum(), probability=sigmoid(amounts.cumsum())
    )
