"""The command that replaces variants by their usual spellings."""

from pathlib import Path
from typing import Annotated

from typer import Option

from samewise.cli.app import app
from samewise.cli.options import Output, Report, Threads, column_option, file_option, table_argument
from samewise.cli.variant_options import (
    Apart,
    Measures,
    Same,
    Synonyms,
    VariantMethodName,
    VariantModel,
)
from samewise.cli.verbs import run_verb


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
    run_verb("harden", locals(), "file")
