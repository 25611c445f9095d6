"""The commands that resolve records and measure the result, and those that make test data."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import samewise
from samewise.cli.app import app
from samewise.cli.engines import EngineName, Master, engine_for
from samewise.cli.options import (
    Candidates,
    Categories,
    CityStructure,
    ConfigFile,
    Entity,
    Id,
    Labels,
    Merge,
    Merged,
    MethodName,
    MinPrecision,
    ModelFile,
    MustAgree,
    Output,
    Report,
    ReviewFile,
    ReviewHigh,
    ReviewLow,
    RightId,
    RightTable,
    SaveConfig,
    SaveModel,
    Side,
    Table,
    Threads,
    Threshold,
    YellowPages,
    column_option,
    file_option,
    table_argument,
)
from samewise.cli.verbs import call_verb, run_verb


@app.command()
def dedupe(
    files: Annotated[list[Path], table_argument("CSV, TSV, Parquet, JSON Lines or xlsx.")],
    output: Output = None,
    merged: Merged = None,
    merge: Merge = None,
    report: Report = None,
    id: Id = None,
    labels: Labels = None,
    entity: Entity = None,
    threshold: Threshold = None,
    min_precision: MinPrecision = None,
    review: ReviewFile = None,
    review_low: ReviewLow = None,
    review_high: ReviewHigh = None,
    must_agree: MustAgree = None,
    must_differ: Annotated[
        list[str] | None,
        column_option("Never merge rows that agree here, as on a source. Repeatable."),
    ] = None,
    across_sources: Annotated[
        bool, Option("--across-sources", help="Never merge two rows of the same file.")
    ] = False,
    method: MethodName = None,
    candidates: Candidates = None,
    categories: Categories = None,
    city_structure: CityStructure = None,
    yellow_pages: YellowPages = None,
    config: ConfigFile = None,
    model: ModelFile = None,
    save_config: SaveConfig = None,
    save_model: SaveModel = None,
    threads: Threads = None,
    engine: EngineName = None,
    master: Master = None,
) -> None:
    """Write every row with a cluster_id that its duplicates share."""
    run_verb("dedupe", locals() | {"engine": engine_for(engine, output)}, "files")


@app.command()
def link(
    left: Annotated[Path, table_argument("The first table.")],
    right: Annotated[Path, table_argument("The second table.")],
    output: Output = None,
    merged: Merged = None,
    merge: Merge = None,
    report: Report = None,
    id: Id = None,
    right_id: RightId = None,
    labels: Labels = None,
    entity: Entity = None,
    threshold: Threshold = None,
    min_precision: MinPrecision = None,
    review: ReviewFile = None,
    review_low: ReviewLow = None,
    review_high: ReviewHigh = None,
    must_agree: MustAgree = None,
    duplicate_free: Annotated[
        Side | None,
        Option(
            help="The tables with no duplicates; both is one to one. Default: the data decides."
        ),
    ] = None,
    method: MethodName = None,
    candidates: Candidates = None,
    categories: Categories = None,
    city_structure: CityStructure = None,
    yellow_pages: YellowPages = None,
    config: ConfigFile = None,
    model: ModelFile = None,
    save_config: SaveConfig = None,
    save_model: SaveModel = None,
    threads: Threads = None,
    engine: EngineName = None,
    master: Master = None,
) -> None:
    """Write a row for each match between two tables."""
    run_verb("link", locals() | {"engine": engine_for(engine, output)}, "left", "right")


@app.command()
def train(
    file: Table,
    output: Annotated[Path, file_option("Where to write the model.", "--output", "-o")],
    right: RightTable = None,
    labels: Labels = None,
    entity: Entity = None,
    id: Id = None,
    right_id: RightId = None,
    threshold: Threshold = None,
    min_precision: MinPrecision = None,
    method: MethodName = None,
    candidates: Candidates = None,
    categories: Categories = None,
    city_structure: CityStructure = None,
    yellow_pages: YellowPages = None,
    config: ConfigFile = None,
    save_config: SaveConfig = None,
    threads: Threads = None,
) -> None:
    """Learn a model from labels."""
    run_verb("train", locals(), "file", "right")


@app.command()
def score(
    file: Table,
    pairs: Annotated[Path, file_option("The pairs to score: left_id, right_id.")],
    model: Annotated[Path, file_option("A saved model.")],
    right: RightTable = None,
    output: Output = None,
    id: Id = None,
    right_id: RightId = None,
    threshold: Threshold = None,
    min_precision: MinPrecision = None,
    candidates: Candidates = None,
    categories: Categories = None,
    city_structure: CityStructure = None,
    yellow_pages: YellowPages = None,
    config: ConfigFile = None,
    threads: Threads = None,
) -> None:
    """Write the probability that each of some pairs is a match."""
    run_verb("score", locals(), "file", "right")


@app.command()
def evaluate(
    result: Annotated[Path, table_argument("The output of dedupe or link.")],
    truth: Annotated[Path, file_option("The right answer, with the columns id and entity.")],
    id: Id = None,
    right_id: RightId = None,
    left: Annotated[
        Path | None, file_option("A link's left table, to count cross pairs only.")
    ] = None,
    right: Annotated[Path | None, file_option("A link's right table.")] = None,
    candidates: Candidates = None,
    config: ConfigFile = None,
) -> None:
    """Print the precision, recall and F1 of a result, and the recall and cost of candidates."""
    print(call_verb("evaluate", locals()))


@app.command()
def generate(
    shape: Annotated[
        str, Argument(help="mailing, households, businesses, text, giant, misplaced or places.")
    ] = "mailing",
    output: Output = None,
    truth: Annotated[Path | None, file_option("Also write each row's entity.")] = None,
    rows: int = 1000,
    duplicates: Annotated[float | None, Option(help="The share of rows that are copies.")] = None,
    noise: Annotated[float, Option(help="How dirty the copies are; 0 is exact.")] = 1.0,
    seed: int = 0,
) -> None:
    """Write a dirty table whose duplicates are known."""
    from samewise.api.maps import Shapes
    from samewise.tables import check_output, write_table

    check_output(output, placed=shape == "places")
    check_output(truth, [output])
    table, entities = samewise.generate(
        shape, rows=rows, duplicates=duplicates, noise=noise, seed=seed
    )
    write_table(table, output, Shapes.of([table], [], [output]).for_rows(table))
    if truth is not None:
        write_table(entities, truth)


@app.command()
def demo(
    folder: Annotated[Path, Argument(help="A new or empty folder.")] = Path("samewise-demo"),
) -> None:
    """Generate dirty data, run the jobs on it, and say where the results are."""
    from samewise.cli.demo import run_demo

    run_demo(folder)
