"""The application that every command joins, and how a command runs its verb."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from typer import Typer

from samewise.cli.progress import showing_progress

app = Typer(
    help="Find the rows that are the same thing, with no settings and no labels.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def run(job: Callable[[], Any], output: Path | None, threads: int | None) -> None:
    """Print the summary of the result of `job`, and its table if there is no `output`."""
    if threads is not None:
        os.environ["POLARS_MAX_THREADS"] = str(threads)  # Read once, when Polars is imported.
    from samewise.tables import write_table

    with showing_progress():
        result = job()
    if output is None:
        write_table(result.table, None)
    print(result.summary, file=sys.stderr)
