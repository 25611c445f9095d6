"""The verbs and their options."""

import os
import sys
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

import samewise
from samewise.cli.progress import showing_progress

app = Typer(
    help="Find the rows that are the same thing, with no settings and no labels.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


class Side(StrEnum):
    both = "both"
    left = "left"
    right = "right"
    neither = "neither"


def _file(help: str, *flags: str) -> Any:
    return Option(*flags, metavar="FILE", help=help, readable=False)


def _column(help: str) -> Any:
    return Option(metavar="COLUMN", help=help)


def _table(help: str) -> Any:
    return Argument(help=help, readable=False)


Output = Annotated[
    Path | None,
    _file("Where to write; the ending gives the format. Default: CSV on stdout.", "--output", "-o"),
]
Id = Annotated[str | None, _column("The unique id. Default: a column `id`, else the row number.")]
RightId = Annotated[str | None, _column("The right table's id, if not as in --id.")]
Threshold = Annotated[
    float | None, Option(help="The probability from which a pair matches. Default: chosen.")
]
MustAgree = Annotated[list[str] | None, _column("Never match rows that differ here. Repeatable.")]
ConfigFile = Annotated[Path | None, _file("Settings in TOML, as --save-config writes them.")]
ModelFile = Annotated[Path | None, _file("Use a saved model rather than learn one.")]
SaveConfig = Annotated[Path | None, _file("Write the settings and guesses, to correct and reuse.")]
SaveModel = Annotated[Path | None, _file("Write the learned model.")]
Threads = Annotated[int | None, Option(min=1, help="Default: one for each core.")]


@app.command()
def dedupe(
    files: Annotated[list[Path], _table("CSV, TSV, Parquet, JSON Lines or xlsx.")],
    output: Output = None,
    id: Id = None,
    threshold: Threshold = None,
    must_agree: MustAgree = None,
    must_differ: Annotated[
        list[str] | None, _column("Never merge rows that agree here, as on a source. Repeatable.")
    ] = None,
    across_sources: Annotated[
        bool, Option("--across-sources", help="Never merge two rows of the same file.")
    ] = False,
    config: ConfigFile = None,
    model: ModelFile = None,
    save_config: SaveConfig = None,
    save_model: SaveModel = None,
    threads: Threads = None,
) -> None:
    """Write every row with a cluster_id that its duplicates share."""
    _run(
        lambda: samewise.dedupe(
            files,
            output=output,
            id=id,
            threshold=threshold,
            must_agree=must_agree or (),
            must_differ=must_differ or (),
            across_sources=across_sources,
            config=config,
            model=model,
            save_config=save_config,
            save_model=save_model,
            threads=threads,
        ),
        output,
        threads,
    )


@app.command()
def link(
    left: Annotated[Path, _table("The first table.")],
    right: Annotated[Path, _table("The second table.")],
    output: Output = None,
    id: Id = None,
    right_id: RightId = None,
    threshold: Threshold = None,
    must_agree: MustAgree = None,
    duplicate_free: Annotated[
        Side | None,
        Option(
            help="The tables with no duplicates; both is one to one. Default: the data decides."
        ),
    ] = None,
    config: ConfigFile = None,
    model: ModelFile = None,
    save_config: SaveConfig = None,
    save_model: SaveModel = None,
    threads: Threads = None,
) -> None:
    """Write a row for each match between two tables."""
    _run(
        lambda: samewise.link(
            left,
            right,
            output=output,
            id=id,
            right_id=right_id,
            threshold=threshold,
            must_agree=must_agree or (),
            duplicate_free=duplicate_free.value if duplicate_free else None,
            config=config,
            model=model,
            save_config=save_config,
            save_model=save_model,
            threads=threads,
        ),
        output,
        threads,
    )


@app.command()
def evaluate(
    result: Annotated[Path, _table("The output of dedupe or link.")],
    truth: Annotated[Path, _file("The right answer, with the columns id and entity.")],
    id: Id = None,
    right_id: RightId = None,
    left: Annotated[Path | None, _file("A link's left table, to count cross pairs only.")] = None,
    right: Annotated[Path | None, _file("A link's right table.")] = None,
) -> None:
    """Print the precision, recall and F1 of a result."""
    print(samewise.evaluate(result, truth, id=id, right_id=right_id, left=left, right=right))


@app.command()
def generate(
    shape: Annotated[
        str, Argument(help="mailing, households, businesses, text, giant or misplaced.")
    ] = "mailing",
    output: Output = None,
    truth: Annotated[Path | None, _file("Also write each row's entity.")] = None,
    rows: int = 1000,
    duplicates: Annotated[float | None, Option(help="The share of rows that are copies.")] = None,
    noise: Annotated[float, Option(help="How dirty the copies are; 0 is exact.")] = 1.0,
    seed: int = 0,
) -> None:
    """Write a dirty table whose duplicates are known."""
    from samewise.tables import check_output, write_table

    check_output(output, [])
    check_output(truth, [output])
    table, entities = samewise.generate(
        shape, rows=rows, duplicates=duplicates, noise=noise, seed=seed
    )
    write_table(table, output)
    if truth is not None:
        write_table(entities, truth)


@app.command()
def demo(
    folder: Annotated[Path, Argument(help="A new or empty folder.")] = Path("samewise-demo"),
) -> None:
    """Generate dirty data, run the jobs on it, and say where the results are."""
    from samewise.cli.demo import run_demo

    run_demo(folder)


def _run(job: Callable[[], "samewise.Result"], output: Path | None, threads: int | None) -> None:
    if threads is not None:
        os.environ["POLARS_MAX_THREADS"] = str(threads)  # Read once, when Polars is imported.
    from samewise.tables import write_table

    with showing_progress():
        result = job()
    if output is None:
        write_table(result.table, None)
    print(result.summary, file=sys.stderr)
