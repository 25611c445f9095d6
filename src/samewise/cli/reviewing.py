"""The command that serves the review page."""

import gc
from pathlib import Path
from typing import Annotated

from typer import Option

from samewise.cli.app import app, run
from samewise.cli.options import ConfigFile, Id, RightId, RightTable, Table, Threads, file_option
from samewise.cli.verbs import call_verb


@app.command()
def review(
    file: Table,
    labels: Annotated[Path, file_option("The CSV or TSV file of answers: made, or carried on.")],
    right: RightTable = None,
    mapping: Annotated[
        Path | None,
        file_option("Where approved variants go, for harden. Default: beside the labels."),
    ] = None,
    id: Id = None,
    right_id: RightId = None,
    config: ConfigFile = None,
    port: Annotated[int | None, Option(help="Default: any free one.")] = None,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
    threads: Threads = None,
) -> None:
    """Label the most useful pairs, correct clusters and approve variants, in a browser."""
    options = dict(locals())
    gc.enable()  # Unlike the other commands, this one runs for hours.
    run(lambda: call_verb("review", options, "file", "right"), labels, threads)
