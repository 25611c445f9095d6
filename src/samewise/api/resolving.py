"""The verbs that find which rows are the same: `dedupe` and `link`."""

from collections.abc import Sequence

import polars as pl

from samewise.api.jobs import config_of, inputs_of, on_spark, read_job
from samewise.api.maps import Shapes
from samewise.api.options.rows import Dedupe, Link, Resolve
from samewise.api.pair_tables import ReviewBand, joined_rows, link_table
from samewise.api.results import MergedRecords, Outputs, Result
from samewise.core.errors import InputError
from samewise.core.locations import Source
from samewise.core.options import listed, takes
from samewise.core.threads import thread_limit
from samewise.resolve.cluster.rows import RowClusters, RowLinks
from samewise.resolve.job import Job
from samewise.resolve.merge import merger_of
from samewise.resolve.run import resolve
from samewise.resolve.summary import summarise_run
from samewise.tables import as_table, free_name, to_kind_of, with_columns_like


@takes(Dedupe)
def dedupe(call: Dedupe) -> Result:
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
    return _resolve(call, listed(call.table), None)


@takes(Link)
def link(call: Link) -> Result:
    """Find the rows of `right` that are the same thing as a row of `left`.

    The result's table has a row for each match: `left_id`, `right_id`, `probability`, then both
    sides' columns behind `left_` and `right_`. `duplicate_free` names the tables that hold no
    thing twice, so "both" links one to one; by default the data decides. `id` serves both tables
    unless `right_id` is given. A pair labelled yes is always linked, and one labelled no never.
    `unmatched` adds the rows with no partner, as an outer join does.

    The result's `merged` has one record for each group of matched rows and each unmatched row.

    >>> ours = pl.DataFrame({"shop": ["Norvale Tools", "Ashby Books"]})
    >>> theirs = pl.DataFrame({"name": ["Ashby Books Ltd", "Keel Marine"]})
    >>> link(ours, theirs).table.select("left_id", "right_id").rows()
    [(2, 1)]
    """
    if call.right is None:
        raise InputError("A link needs two tables. Give the right one too.")
    if call.unmatched not in (None, "left", "right", "both"):
        raise InputError(f"unmatched must be left, right or both, not {call.unmatched!r}.")
    return _resolve(call, [as_table(call.left)], as_table(call.right), call.unmatched)


def _resolve(
    call: Resolve, sources: Sequence[Source], right: Source | None, unmatched: str | None = None
) -> Result:
    every, threads = [*sources, *listed(right)], call.threads
    if on_spark(call, *every):
        from samewise.api import spark

        return spark.resolve(call, sources, right)
    config, band = config_of(call), ReviewBand(call.review, call.review_low, call.review_high)
    outputs = Outputs(
        table=call.output,
        merged=call.merged,
        review=call.review,
        config=call.save_config,
        model=call.save_model,
        report=call.report,
    )
    outputs.check(*inputs_of(call, config), placed=True)
    band.check()
    with thread_limit(threads):
        job = read_job(sources, right, config, call.model, call.labels)
        merger = merger_of(job)
        shapes = Shapes.of(job.tables, job.fields, [call.output, call.merged])
        run = resolve(job)

    if isinstance(run.decided, RowLinks):
        rows = joined_rows(job, run.decided, unmatched)
        table, added = link_table(job, rows), None
        geometry = shapes.for_links(table, rows)
    else:
        table = job.tables[0].hstack(added := _cluster_columns(job, run.decided))
        geometry = shapes.for_rows(table)
    outputs.write(table, run, doubtful := band.table(run), geometry)
    records = MergedRecords(merger, run.entity, sources[0], threads)
    records.write(call.merged, shapes)
    summary = summarise_run(run).with_review(doubtful)
    outputs.write_report(summary, run, every, threads)
    return Result(
        table=to_kind_of(table, sources[0])
        if added is None or len(sources) > 1
        else with_columns_like(sources[0], job.tables[0], added),
        model=run.model,
        config=run.config,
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
