"""The command that replaces variants by their usual spellings."""

from pathlib import Path
from typing import Annotated

from typer import Option

import samewise
from samewise.cli.app import app, run
from samewise.cli.options import Output, Report, Threads, column_option, file_option, table_argument
from samewise.cli.variant_options import (
    Apart,
    Measures,
    Same,
    Synonyms,
    VariantMethodName,
    VariantModel,
)


@app.command()
def harden(
    file: Annotated[Path, table_argument("CSV, TSV, Parquet, JSON Lines or xlsx.")],
    field: Annotated[list[str], column_option("The column whose values vary. Repeatable.")],
    output: Output = None,
    separator: Annotated[
        str | None, Option(help="What divides a cell's values; '' for nothing. Default: guessed.")
    ] = None,
    save_mapping: Annotated[
        Path | None, file_option("Write each variant beside its usual spelling, to review.")
    ] = None,
    mapping: Annotated[
        Path | None, file_option("Make just these replacements: columns value and usual.")
    ] = None,
    report: Report = None,
    method: VariantMethodName = None,
    measure: Measures = None,
    synonyms: Synonyms = None,
    same: Same = None,
    apart: Apart = None,
    model: VariantModel = None,
    threads: Threads = None,
) -> None:
    """Write the table with each variant in a column replaced by its usual spelling."""
    run(
        lambda: samewise.harden(
            file,
            field,
            output=output,
            separator=separator,
            mapping=mapping,
            save_mapping=save_mapping,
            report=report,
            method=method.value if method else None,
            measure=measure,
            synonyms=synonyms,
            same=same,
            apart=apart,
            model=model,
            threads=threads,
        ),
        output,
        threads,
    )
