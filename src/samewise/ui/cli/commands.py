"""Each command: the options of its verb, and what it prints."""

import gc
import sys
from collections.abc import Callable
from dataclasses import KW_ONLY
from functools import partial
from pathlib import Path
from typing import Any

from typer import BadParameter

import samewise
from samewise.api.options import items, rows, stores
from samewise.api.options.shared import Written
from samewise.core.errors import InputError
from samewise.core.locations import FilePath
from samewise.core.options import Options, flag, option, required
from samewise.synthetic.options import Generate
from samewise.ui.cli.app import app, command
from samewise.ui.cli.progress import showing_progress

__all__ = ["app"]

Given = dict[str, Any]


def _show(job: Callable[[], Any], table: str | None) -> None:
    """Print the summary of the result of `job`, and the `table` of it that is named."""
    from samewise.tables import write_table

    with showing_progress():
        result = job()
        printed = getattr(result, table) if table else None
    if printed is not None:
        write_table(printed, None)
    print(result.summary, file=sys.stderr)


def _verb(name: str, table: str | None, options: Given) -> None:
    """The `table` is printed unless there is an output."""
    if options.get("engine") == "spark" and options["output"] is None:
        raise InputError("Spark cannot write to standard output. Name one: -o result.parquet.")
    _show(lambda: getattr(samewise, name)(**options), None if options.get("output") else table)


class _Train(rows.Train):
    output: FilePath = required("Where to write the model.", "FILE")


for _name, _group, _table in (
    ("dedupe", rows.Dedupe, "table"),
    ("link", rows.Link, "table"),
    ("train", _Train, None),
    ("score", rows.Score, "table"),
    ("harden", items.Harden, "table"),
    ("rules", items.MineRules, "text"),
    ("itemsets", items.MineItemsets, "text"),
    ("predict", items.Predict, "text"),
    ("index", stores.MakeStore, None),
    ("add", stores.AddTo, None),
    ("remove", stores.RemoveFrom, None),
    ("refit", stores.RefitOf, None),
    ("export", stores.ExportFrom, "table"),
):
    command(_name, _group)(partial(_verb, _name, _table))


class _Explain(rows.Explain):
    right: None = None  # It is the second of the files.
    dedupe: bool = flag("Two files are those of one dedupe, not of a link.")


@command("explain", _Explain)
def _explain(options: Given) -> None:
    if not options.pop("dedupe") and len(options["table"]) == 2:
        options["table"], options["right"] = options["table"]
    with showing_progress():
        explanation = samewise.explain(**options)
    sys.stdout.buffer.write(f"{explanation}\n".encode())
    sys.stdout.buffer.flush()


@command("evaluate", rows.Evaluate)
def _evaluate(options: Given) -> None:
    print(samewise.evaluate(**options))


@command("review", rows.Review)
def _review(options: Given) -> None:
    gc.enable()  # Unlike most commands, this one and the next run for hours.
    _verb("review", None, options)


@command("serve", stores.Serve)
def _serve(options: Given) -> None:
    gc.enable()
    samewise.serve(**options)


class _LookUp(stores.LookUpIn, kw_only=False):
    records: Any = option("The records to look up.", "FILE", argument=True)
    _: KW_ONLY
    cluster_id: int | None = option(
        "In place of a file: write this entity's rows, or its successor's."
    )


@command("lookup", _LookUp)
def _lookup(options: Given) -> None:
    cluster_id, output = options.pop("cluster_id"), options["output"]
    if (options["records"] is None) == (cluster_id is None):
        raise BadParameter("Give either a file of records or --cluster-id.")
    if cluster_id is None:
        return _verb("lookup", "table", options)
    with samewise.Store(options["reference"]) as store:
        _show(lambda: store.entity(cluster_id, output=output), None if output else "table")


class _Generate(Generate, Written):
    """Write a dirty table whose duplicates are known."""

    truth: FilePath | None = option("Also write each row's entity.", "FILE")


@command("generate", _Generate)
def _generate(options: Given) -> None:
    from samewise.api.maps import Shapes
    from samewise.tables import check_output, write_table

    output, truth = options.pop("output"), options.pop("truth")
    check_output(output, placed=options["shape"] == "places")
    check_output(truth, [output])
    table, entities = samewise.generate(**options)
    write_table(table, output, Shapes.of([table], [], [output]).for_rows(table))
    if truth is not None:
        write_table(entities, truth)


class _Demo(Options):
    """Generate dirty data, run the jobs on it, and say where the results are."""

    folder: str = option("A new or empty folder.", "DIR", argument=True, default="samewise-demo")


@command("demo", _Demo)
def _demo(options: Given) -> None:
    from samewise.ui.cli.demo import run_demo

    run_demo(Path(options["folder"]))
