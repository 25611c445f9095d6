"""The command that says why two rows matched or did not."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

import samewise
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
    if threads is not None:
        os.environ["POLARS_MAX_THREADS"] = str(threads)

    link = len(files) == 2 and not dedupe
    with showing_progress():
        explanation = samewise.explain(
            files[0] if link else files,
            files[1] if link else None,
            pair=pair,
            output=output,
            id=id,
            right_id=right_id,
            labels=labels,
            entity=entity,
            threshold=threshold,
            min_precision=min_precision,
            must_agree=must_agree or (),
            must_differ=must_differ or (),
            across_sources=across_sources,
            duplicate_free=duplicate_free.value if duplicate_free else None,
            method=method.value if method else None,
            candidates=candidates or (),
            categories=categories,
            city_structure=city_structure,
            yellow_pages=yellow_pages,
            config=config,
            model=model,
            threads=threads,
        )
    sys.stdout.buffer.write(f"{explanation}\n".encode())
    sys.stdout.buffer.flush()
