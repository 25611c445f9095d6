"""The verbs that find which rows are the same: `dedupe` and `link`."""

from collections.abc import Sequence

import polars as pl

from samewise import pipeline
from samewise.api.engines import Engine, on_spark
from samewise.api.maps import Shapes
from samewise.api.merged import MergedRecords
from samewise.api.options import Outputs, Result, Sources, listed, read_job, settings
from samewise.api.pair_tables import Review, link_table
from samewise.clusters.rows import RowClusters
from samewise.config import Config, Side
from samewise.job import Job
from samewise.matching.model import Model
from samewise.matching.presets import Method
from samewise.merging import merger_of
from samewise.run import Run
from samewise.runtime.locations import FilePath
from samewise.runtime.threads import thread_limit
from samewise.summary import summarise_clusters, summarise_links
from samewise.tables import Source, free_name, to_kind_of, with_columns_like


def dedupe(
    table: Sources,
    *,
    output: FilePath | None = None,
    merged: FilePath | None = None,
    merge: str | Sequence[str] = (),
    report: FilePath | None = None,
    id: str | None = None,
    labels: Sources | None = None,
    entity: str | None = None,
    threshold: float | None = None,
    min_precision: float | None = None,
    review: FilePath | None = None,
    review_low: float | None = None,
    review_high: float | None = None,
    must_agree: str | Sequence[str] = (),
    must_differ: str | Sequence[str] = (),
    across_sources: bool = False,
    method: Method | None = None,
    candidates: str | Sequence[str] = (),
    categories: FilePath | None = None,
    city_structure: FilePath | None = None,
    yellow_pages: str | None = None,
    config: Config | FilePath | None = None,
    model: Model | FilePath | None = None,
    save_config: FilePath | None = None,
    save_model: FilePath | None = None,
    threads: int | None = None,
    engine: Engine | None = None,
    master: str | None = None,
) -> Result:
    """Find the rows of a table, or of a list of tables, that are the same thing.

    The result's table is every input row, in order and unchanged, with `cluster_id` and
    `confidence`, and with `source` if there are several tables. Rows that differ in a
    `must_agree` column, or that agree in a `must_differ` column, never share a cluster, nor with
    `across_sources` do two rows of one table. `labels` and the known ids in the column `entity`
    are obeyed and, unless a `model` is given, learned from. An option here overrides `config`.

    The result's `merged` has one record for each cluster, with the values that the rules in `merge`
    choose. The option `merged` names a file to write it to, and `report` a web page on the run.

    >>> shops = pl.DataFrame({"shop": ["Norvale Tools", "Norvale Bakery", "NORVALE TOOLS LTD"]})
    >>> dedupe(shops).table["cluster_id"].to_list()
    [1, 2, 1]
    """
    options = dict(locals())
    if on_spark(engine, master, *listed(table)):
        from samewise.api import spark

        return spark.dedupe(**options)
    sources, band = listed(table), Review(review, review_low, review_high)
    outputs = Outputs(
        table=output,
        merged=merged,
        review=review,
        config=save_config,
        model=save_model,
        report=report,
    )
    chosen = settings(
        config,
        id=id,
        entity=entity,
        threshold=threshold,
        min_precision=min_precision,
        must_agree=must_agree,
        must_differ=must_differ,
        across_sources=across_sources or None,
        method=method,
        candidates=candidates,
        categories=categories,
        city_structure=city_structure,
        yellow_pages=yellow_pages,
        merge=merge,
    )
    outputs.check(*sources, *listed(labels), config, model, *chosen.files.values(), placed=True)
    band.check()
    with thread_limit(threads):
        job = read_job(sources, None, chosen, model, labels)
        merger, shapes = merger_of(job), Shapes.of(job.tables, job.fields, [output, merged])
        outcome, clusters = pipeline.find_duplicates(job)

    rows, added = job.tables[0], _cluster_columns(job, clusters)
    whole, doubtful = rows.hstack(added), band.table(job, outcome)
    outputs.write(whole, outcome, doubtful, shapes.for_rows(whole))
    run = Run(job, outcome, clusters)
    records = MergedRecords(merger, run.entity, sources[0], threads)
    records.write(merged, shapes)
    summary = summarise_clusters(job, outcome, clusters).with_review(doubtful)
    outputs.write_report(summary, run, sources, threads)
    several = len(sources) > 1
    return Result(
        table=to_kind_of(whole, sources[0])
        if several
        else with_columns_like(sources[0], rows, added),
        model=outcome.model,
        config=outcome.config,
        summary=summary,
        merging=records.table,
        run=run,
    )


def link(
    left: Source,
    right: Source,
    *,
    output: FilePath | None = None,
    merged: FilePath | None = None,
    merge: str | Sequence[str] = (),
    report: FilePath | None = None,
    id: str | None = None,
    right_id: str | None = None,
    labels: Sources | None = None,
    entity: str | None = None,
    threshold: float | None = None,
    min_precision: float | None = None,
    review: FilePath | None = None,
    review_low: float | None = None,
    review_high: float | None = None,
    must_agree: str | Sequence[str] = (),
    duplicate_free: Side | None = None,
    method: Method | None = None,
    candidates: str | Sequence[str] = (),
    categories: FilePath | None = None,
    city_structure: FilePath | None = None,
    yellow_pages: str | None = None,
    config: Config | FilePath | None = None,
    model: Model | FilePath | None = None,
    save_config: FilePath | None = None,
    save_model: FilePath | None = None,
    threads: int | None = None,
    engine: Engine | None = None,
    master: str | None = None,
) -> Result:
    """Find the rows of `right` that are the same thing as a row of `left`.

    The result's table has a row for each match: `left_id`, `right_id`, `probability`, then both
    sides' columns behind `left_` and `right_`. `duplicate_free` names the tables that hold no
    thing twice, so "both" links one to one; by default the data decides. `id` serves both tables
    unless `right_id` is given. A pair labelled yes is always linked, and one labelled no never.

    The result's `merged` has one record for each group of matched rows and each unmatched row.

    >>> ours = pl.DataFrame({"shop": ["Norvale Tools", "Ashby Books"]})
    >>> theirs = pl.DataFrame({"name": ["Ashby Books Ltd", "Keel Marine"]})
    >>> link(ours, theirs).table.select("left_id", "right_id").rows()
    [(2, 1)]
    """
    options = dict(locals())
    if on_spark(engine, master, left, right):
        from samewise.api import spark

        return spark.link(**options)
    band = Review(review, review_low, review_high)
    outputs = Outputs(
        table=output,
        merged=merged,
        review=review,
        config=save_config,
        model=save_model,
        report=report,
    )
    chosen = settings(
        config,
        id=id,
        right_id=right_id,
        entity=entity,
        threshold=threshold,
        min_precision=min_precision,
        must_agree=must_agree,
        duplicate_free=duplicate_free,
        method=method,
        candidates=candidates,
        categories=categories,
        city_structure=city_structure,
        yellow_pages=yellow_pages,
        merge=merge,
    )
    outputs.check(left, right, *listed(labels), config, model, *chosen.files.values(), placed=True)
    band.check()
    with thread_limit(threads):
        job = read_job([left], right, chosen, model, labels)
        merger, shapes = merger_of(job), Shapes.of(job.tables, job.fields, [output, merged])
        outcome, links = pipeline.find_links(job)

    matches, doubtful = link_table(job, links), band.table(job, outcome)
    outputs.write(matches, outcome, doubtful, shapes.for_links(matches, links.pairs))
    run = Run(job, outcome, links)
    records = MergedRecords(merger, run.entity, left, threads)
    records.write(merged, shapes)
    summary = summarise_links(job, outcome, links).with_review(doubtful)
    outputs.write_report(summary, run, [left, right], threads)
    return Result(
        table=to_kind_of(matches, left),
        model=outcome.model,
        config=outcome.config,
        summary=summary,
        merging=records.table,
        run=run,
    )


def _cluster_columns(job: Job, clusters: RowClusters) -> pl.DataFrame:
    columns = {"cluster_id": clusters.cluster, "confidence": clusters.confidence.round(4)}
    added = pl.DataFrame(columns)
    if len(job.ids) > 1:
        added.insert_column(0, job.names[0].source_of_row())
    return added.rename(lambda name: free_name(name, job.tables[0].columns))
