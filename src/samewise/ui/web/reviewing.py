"""The verb that opens a page for a person to check and correct the matches: `review`."""

import sys
import time
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from samewise.api.jobs import config_of, read_job
from samewise.api.options.rows import Review
from samewise.api.review.session import Session
from samewise.api.review.spellings import Spellings
from samewise.core.errors import InputError
from samewise.core.locations import locate
from samewise.core.options import takes
from samewise.core.threads import thread_limit
from samewise.pages.report.notebook import Summarised
from samewise.resolve.summary import Summary
from samewise.tables import check_writable, to_kind_of
from samewise.ui.web.routes import review_app
from samewise.ui.web.serving import listen, serving


@dataclass(frozen=True, kw_only=True, repr=False)
class Reviewed(Summarised):
    table: Any  # The labels, in the caller's kind of frame; Polars for a path.
    summary: Summary


@takes(Review)
def review(call: Review) -> Reviewed:
    """Serve a page on which to label pairs, correct clusters and approve variants, until Ctrl-C.

    Each answer goes at once into the CSV or TSV file `labels`, which may exist already, and each
    approved variant into `mapping`, by default beside it. The page's address is printed and, from
    a terminal, opened in the `browser`.
    """
    with reviewing(**vars(call)) as (address, session), suppress(KeyboardInterrupt):
        print(f"Review at {address} and press Ctrl-C here when you are done.", flush=True)
        if call.browser and sys.stdout.isatty():
            webbrowser.open(address)
        while True:
            time.sleep(60)
    answers, verb = session.book.answers(), "dedupe" if call.right is None else "link"
    headline = (
        f"{str(call.labels)!r} holds {len(answers.yes):,} same, {len(answers.no):,} different and "
        f"{len(answers.unsure):,} unsure. Give it to {verb} as labels."
    )
    return Reviewed(table=to_kind_of(session.labels(), call.table), summary=Summary(headline))


@takes(Review)
@contextmanager
def reviewing(call: Review) -> Iterator[tuple[str, Session]]:
    """Serve the page during the block, at the address that is yielded."""
    table, right, labels, config = call.table, call.right, call.labels, config_of(call)
    if not isinstance(labels, str | PathLike):
        raise InputError("The labels of a review are a file to keep the answers in. Give a path.")
    mapping = call.mapping or Path(labels).parent / f"{Path(labels).stem}.mapping.csv"
    inputs = [table, right, *config.files.values()]
    check_writable(labels, inputs)
    check_writable(mapping, [*inputs, labels])
    sources = {"table": table} if right is None else {"left": table, "right": right}
    titles = [
        Path(str(locate(s))).name if isinstance(s, str | PathLike) else n
        for n, s in sources.items()
    ]
    with listen(call.port) as listener:
        with thread_limit(call.threads):
            job = read_job([table], right, config)
            spellings = Spellings(job.tables, mapping)
            session = Session(job, config, labels)
        with serving(review_app(session, spellings, titles, call.threads), listener) as address:
            yield address, session
