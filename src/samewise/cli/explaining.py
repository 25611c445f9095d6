"""The command that says why two rows matched or did not."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from samewise.cli.app import app
from samewise.cli.options import (
    Candidates,
    Categories,
    CityStructure,
    ConfigFile,
    Entity,
    Id,
    Labels,
    MethodName,
    MinPrecision,
    ModelFile,
    MustAgree,
    RightId,
    Side,
    Threads,
    Threshold,
    YellowPages,
    column_option,
    file_option,
    table_argument,
)
from samewise.cli.progress import showing_progress
from samewise.cli.verbs import call_verb


@app.command()
def explain(
    files: Annotated[list[Path], table_argument("One table, or the left and right of a link.")],
    pair: Annotated[
        tuple[str, str], Option(metavar="ID ID", help="The two rows; in a link, the left first.")
    ],
    output: Annotated[
        Path | None, file_option("Also write the steps as a table.", "--output", "-o")
    ] = None,
    dedupe: Annotated[
        bool, Option("--dedupe", help="Two files are those of one dedupe, not of a link.")
    ] = False,
    id: Id = None,
    right_id: RightId = None,
    labels: Labels = None,
    entity: Entity = None,
    threshold: Threshold = None,
    min_precision: MinPrecision = None,
    must_agree: MustAgree = None,
    must_differ: Annotated[list[str] | None, column_option("As in dedupe.")] = None,
    across_sources: Annotated[bool, Option("--across-sources", help="As in dedupe.")] = False,
    duplicate_free: Annotated[Side | None, Option(help="As in link.")] = None,
    method: MethodName = None,
    candidates: Candidates = None,
    categories: Categories = None,
    city_structure: CityStructure = None,
    yellow_pages: YellowPages = None,
    config: ConfigFile = None,
    model: ModelFile = None,
    threads: Threads = None,
) -> None:
    """Show why two rows matched or did not. Give the options that dedupe or link was given."""
    options = dict(locals())
    if not options.pop("dedupe") and len(files) == 2:
        options["files"], options["right"] = files
    if threads is not None:
        os.environ["POLARS_MAX_THREADS"] = str(threads)
    with showing_progress():
        explanation = call_verb("explain", options, "files")
    sys.stdout.buffer.write(f"{explanation}\n".encode())
    sys.stdout.buffer.flush()
