"""The public verbs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike, fspath
from typing import Any

import numpy as np
import polars as pl

from samewise import pipeline
from samewise.clusters.rows import RowClusters, RowLinks
from samewise.config import Config, Side
from samewise.evaluation import Accuracy, evaluate_result
from samewise.job import Job, dedupe_job, link_job
from samewise.matching.model import Model
from samewise.runtime.errors import InputError
from samewise.runtime.progress import advancing
from samewise.runtime.threads import thread_limit
from samewise.summary import Summary, summarise_clusters, summarise_links
from samewise.tables import (
    Source,
    check_output,
    check_writable,
    free_name,
    read_table,
    row_ids,
    to_kind_of,
    with_columns_like,
    write_table,
)

File = str | PathLike[str]


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    table: Any  # In the caller's kind of frame; Polars for a path.
    model: Model
    config: Config  # Every setting, with the guesses filled in.
    summary: Summary

    def __repr__(self) -> str:
        return str(self.summary)


def dedupe(
    table: Source | Sequence[Source],
    *,
    output: File | None = None,
    id: str | None = None,
    threshold: float | None = None,
    must_agree: str | Sequence[str] = (),
    must_differ: str | Sequence[str] = (),
    across_sources: bool = False,
    config: Config | File | None = None,
    model: Model | File | None = None,
    save_config: File | None = None,
    save_model: File | None = None,
    threads: int | None = None,
) -> Result:
    """Find the rows of a table, or of a list of tables, that are the same thing.

    The result's table is every input row, in order and unchanged, with `cluster_id` and
    `confidence`, and with `source` if there are several tables. Rows that differ in a
    `must_agree` column, or that agree in a `must_differ` column, never share a cluster, nor with
    `across_sources` do two rows of one table. An option given here overrides `config`.

    >>> shops = pl.DataFrame({"shop": ["Norvale Tools", "Norvale Bakery", "NORVALE TOOLS LTD"]})
    >>> dedupe(shops).table["cluster_id"].to_list()
    [1, 2, 1]
    """
    sources: list[Any] = list(table) if isinstance(table, list | tuple) else [table]
    if not sources:
        raise InputError("There is no table to deduplicate: the list is empty.")
    _check_files([*sources, config, model], output, save_config, save_model)
    settings = _settings(
        config,
        id=id,
        threshold=threshold,
        must_agree=_names(must_agree),
        must_differ=_names(must_differ),
        across_sources=across_sources or None,
    )
    with thread_limit(threads):
        with advancing("Reading"):
            frames = [read_table(source) for source in sources]
            job = dedupe_job(frames, settings, _model(model))
        outcome, clusters = pipeline.find_duplicates(job)

    rows = job.tables[0]
    added = _cluster_columns(clusters, sources, frames, taken=rows.columns)
    whole = rows.hstack(added)
    _write(whole, outcome, output, save_config, save_model)
    several = len(sources) > 1
    return Result(
        table=to_kind_of(whole, sources[0])
        if several
        else with_columns_like(sources[0], rows, added),
        model=outcome.model,
        config=outcome.config,
        summary=summarise_clusters(job, outcome, clusters),
    )


def link(
    left: Source,
    right: Source,
    *,
    output: File | None = None,
    id: str | None = None,
    right_id: str | None = None,
    threshold: float | None = None,
    must_agree: str | Sequence[str] = (),
    duplicate_free: Side | None = None,
    config: Config | File | None = None,
    model: Model | File | None = None,
    save_config: File | None = None,
    save_model: File | None = None,
    threads: int | None = None,
) -> Result:
    """Find the rows of `right` that are the same thing as a row of `left`.

    The result's table has a row for each match: `left_id`, `right_id`, `probability`, then both
    sides' columns behind `left_` and `right_`. `duplicate_free` names the tables that hold no
    thing twice, so "both" links one to one; by default the data decides. `id` serves both tables
    unless `right_id` is given.

    >>> ours = pl.DataFrame({"shop": ["Norvale Tools", "Ashby Books"]})
    >>> theirs = pl.DataFrame({"name": ["Ashby Books Ltd", "Keel Marine"]})
    >>> link(ours, theirs).table.select("left_id", "right_id").rows()
    [(2, 1)]
    """
    _check_files([left, right, config, model], output, save_config, save_model)
    settings = _settings(
        config,
        id=id,
        right_id=right_id,
        threshold=threshold,
        must_agree=_names(must_agree),
        duplicate_free=duplicate_free,
    )
    with thread_limit(threads):
        with advancing("Reading"):
            job = link_job(read_table(left), read_table(right), settings, _model(model))
        outcome, links = pipeline.find_links(job)

    matches = _link_table(job, links)
    _write(matches, outcome, output, save_config, save_model)
    return Result(
        table=to_kind_of(matches, left),
        model=outcome.model,
        config=outcome.config,
        summary=summarise_links(job, outcome, links),
    )


def evaluate(
    result: Result | Source,
    truth: Source,
    *,
    id: str | None = None,
    right_id: str | None = None,
    left: Source | None = None,
    right: Source | None = None,
) -> Accuracy:
    """Score the result of `dedupe` or `link` against a truth with the columns `id` and `entity`.

    For a link, pass the `left` and `right` tables, or give the truth a `side` column, so that only
    pairs across the two tables count as missed.

    >>> found = pl.DataFrame({"id": ["a", "b", "c"], "cluster_id": [1, 1, 1]})
    >>> evaluate(found, pl.DataFrame({"id": ["a", "b", "c"], "entity": ["x", "x", "y"]})).f1
    0.5
    """
    left_ids = None if left is None else row_ids(read_table(left), id)[1]
    right_ids = None if right is None else row_ids(read_table(right), right_id or id)[1]
    table = read_table(result.table if isinstance(result, Result) else result)
    return evaluate_result(table, read_table(truth), id=id, left_ids=left_ids, right_ids=right_ids)


def _cluster_columns(
    clusters: RowClusters, sources: list[object], frames: list[pl.DataFrame], taken: list[str]
) -> pl.DataFrame:
    columns = {"cluster_id": clusters.cluster, "confidence": clusters.confidence.round(4)}
    added = pl.DataFrame(columns)
    if len(sources) > 1:
        names = [
            fspath(source) if isinstance(source, str | PathLike) else str(number)
            for number, source in enumerate(sources, 1)
        ]
        of_row = np.repeat(np.arange(len(frames)), [frame.height for frame in frames])
        added.insert_column(0, pl.Series("source", names).gather(of_row))
    return added.rename(lambda name: free_name(name, taken))


def _link_table(job: Job, links: RowLinks) -> pl.DataFrame:
    rows = links.pairs.left, links.pairs.right - job.tables[0].height
    ours, theirs = {}, {}
    for at, side in enumerate(("left", "right")):
        ours[f"{side}_id"] = job.ids[at].alias(side).gather(rows[at])
        for column in job.tables[at]:
            if not column.name == job.id_names[at] == "id":  # That one is there already.
                theirs[f"{side}_{column.name}"] = column.alias(side).gather(rows[at])
    ours["probability"] = pl.Series(links.probability.round(4))
    return pl.DataFrame({free_name(name, theirs): ours[name] for name in ours} | theirs)


def _check_files(
    inputs: list[object], output: File | None, save_config: File | None, save_model: File | None
) -> None:
    """Fail before the work starts if a file cannot be written, or would replace another."""
    check_output(output, inputs)
    check_writable(save_config, [*inputs, output])
    check_writable(save_model, [*inputs, output, save_config])


def _write(
    table: pl.DataFrame,
    outcome: pipeline.Outcome,
    output: File | None,
    save_config: File | None,
    save_model: File | None,
) -> None:
    if output is not None:
        with advancing("Writing"):
            write_table(table, output)
    if save_config is not None:
        outcome.config.save(save_config)
    if save_model is not None:
        outcome.model.save(save_model)


def _settings(config: Config | File | None, **options: Any) -> Config:
    if not isinstance(config, Config):
        config = Config() if config is None else Config.load(config)
    return replace(config, **{name: value for name, value in options.items() if value is not None})


def _model(model: Model | File | None) -> Model | None:
    return model if model is None or isinstance(model, Model) else Model.load(model)


def _names(columns: str | Sequence[str]) -> tuple[str, ...] | None:
    return (columns,) if isinstance(columns, str) else tuple(columns) or None
