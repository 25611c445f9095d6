"""The commands that make a store, use it and change it."""

import gc
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

import samewise
from samewise.cli.app import app, run
from samewise.cli.options import (
    Categories,
    ConfigFile,
    Entity,
    Labels,
    MinPrecision,
    ModelFile,
    MustAgree,
    Output,
    Threads,
    Threshold,
    column_option,
    file_option,
    table_argument,
)

StorePath = Annotated[Path, table_argument("The file that `index` made.")]
Records = Annotated[Path | None, table_argument("A table with the store's columns.")]


@app.command()
def index(
    file: Annotated[Path, table_argument("A table with an id for each row.")],
    output: Annotated[Path, file_option("The store to make.", "--output", "-o")],
    id: Annotated[str | None, column_option("The unique id. Default: a column `id`.")] = None,
    labels: Labels = None,
    entity: Entity = None,
    threshold: Threshold = None,
    min_precision: MinPrecision = None,
    must_agree: MustAgree = None,
    must_differ: Annotated[
        list[str] | None, column_option("Never merge rows that agree here. Repeatable.")
    ] = None,
    categories: Categories = None,
    config: ConfigFile = None,
    model: ModelFile = None,
    threads: Threads = None,
) -> None:
    """Resolve a table and keep it in a store, to look records up in and add to."""
    run(
        lambda: samewise.index(
            file,
            output=output,
            id=id,
            labels=labels,
            entity=entity,
            threshold=threshold,
            min_precision=min_precision,
            must_agree=must_agree or (),
            must_differ=must_differ or (),
            categories=categories,
            config=config,
            model=model,
            threads=threads,
        ),
        output,
        threads,
    )


@app.command()
def lookup(
    store: StorePath,
    file: Records = None,
    output: Output = None,
    limit: Annotated[int, Option(help="The most entities for each record, up to 10.")] = 1,
    threshold: Annotated[
        float | None, Option(help="The least probability to list. Default: the store's.")
    ] = None,
    cluster_id: Annotated[
        int | None, Option(help="In place of a file: write this entity's rows, or its successor's.")
    ] = None,
) -> None:
    """Find the entity of each record in a store, and change nothing."""
    if (file is None) == (cluster_id is None):
        raise BadParameter("Give either a file of records or --cluster-id.")

    def look() -> Any:
        with samewise.Store(store) as opened:
            if cluster_id is not None:
                return opened.entity(cluster_id, output=output)
            assert file is not None
            return opened.lookup(file, output=output, limit=limit, threshold=threshold)

    run(look, output, None)


@app.command()
def add(
    store: StorePath,
    file: Records = None,
    labels: Labels = None,
    output: Annotated[
        Path | None, file_option("Also write the rows with their cluster_id.", "--output", "-o")
    ] = None,
    threads: Threads = None,
) -> None:
    """Put new or changed rows, or labels, into a store."""
    run(
        lambda: samewise.add(store, file, labels=labels, output=output, threads=threads),
        store,
        threads,
    )


@app.command()
def remove(
    store: StorePath,
    ids: Annotated[list[str] | None, Argument(help="Values of the id column.")] = None,
    threads: Threads = None,
) -> None:
    """Erase rows from a store, with every trace of their values."""
    run(lambda: samewise.remove(store, ids or [], threads=threads), store, threads)


@app.command()
def refit(
    store: StorePath, model: ModelFile = None, threshold: Threshold = None, threads: Threads = None
) -> None:
    """Learn from a store's rows and labels as they now are. Entities keep their ids."""
    run(
        lambda: samewise.refit(store, model=model, threshold=threshold, threads=threads),
        store,
        threads,
    )


@app.command()
def export(
    store: StorePath,
    output: Output = None,
    changes: Annotated[
        Path | None, file_option("Also write every merge, split and removal of an entity.")
    ] = None,
) -> None:
    """Write every row of a store with its cluster_id."""
    run(lambda: samewise.export(store, output=output, changes=changes), output, None)


@app.command()
def serve(
    store: StorePath,
    host: Annotated[str, Option(help="Any but a loopback address needs a token.")] = "127.0.0.1",
    port: Annotated[int, Option(help="0 takes any free one.")] = 8000,
    token: Annotated[
        str | None,
        Option(
            envvar="SAMEWISE_TOKEN",
            help="A secret that each request must carry. Other users can see a command line, so "
            "prefer the variable.",
        ),
    ] = None,
) -> None:
    """Answer lookups, additions and OpenRefine over HTTP, until Ctrl-C."""
    gc.enable()  # Unlike most commands, this one runs for hours.
    samewise.serve(store, host=host, port=port, token=token)
