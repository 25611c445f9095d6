"""What was decided, beside the caller's own columns and in words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from samewise.engines.spark.stages import Decided
from samewise.engines.spark.tables import Table
from samewise.resolve.job import Job
from samewise.resolve.learn.regression import sigmoid
from samewise.resolve.summary import Summary, summary_of_clusters, summary_of_links
from samewise.tables import free_name


def clustered_table(table: Table, rows: DataFrame) -> DataFrame:
    added = ["cluster_id", "confidence"]
    joined = table.rows.join(rows, "row").orderBy("row")
    names = [*table.names, *(_free(name, table.names) for name in added)]
    return joined.select(*map(table.column, table.names), *added).toDF(*names)


def linked_table(tables: Sequence[Table], job: Job, links: DataFrame) -> DataFrame:
    theirs: dict[str, str] = {}  # Each name, and what the column is called meanwhile.
    for side, table, id in zip(("left", "right"), tables, job.id_names, strict=True):
        names = [name for name in table.names if not name == id == "id"]
        own = {f"{side}_{name}": f"{side}_{at}" for at, name in enumerate(names)}
        links = links.join(
            table.rows.select(
                sql.col("row").alias(side),
                (sql.col("row") + 1 if id is None else table.column(id)).alias(f"{side}_id"),
                *(table.column(n).alias(to) for n, to in zip(names, own.values(), strict=True)),
            ),
            side,
        )
        theirs |= own
    ours = ["left_id", "right_id", "probability"]
    links = links.orderBy("left", "right").select(*ours, *theirs.values())
    return links.toDF(*(_free(name, list(theirs)) for name in ours), *theirs)


def summarise_decided(tables: Sequence[Table], job: Job, decided: Decided) -> Summary:
    if job.link:
        counts = sql.count("*"), sql.count_distinct("left"), sql.count_distinct("right")
        links, *matched = decided.rows.agg(*counts).collect()[0]
        heights = [table.height for table in tables]
        summary = summary_of_links(job, decided.findings, decided.single, links, matched, heights)
    else:
        sizes = decided.rows.groupBy("cluster_id").agg(sql.count("*").alias("size"))
        clusters = dict(map(tuple, sizes.groupBy("size").count().collect()))
        summary = summary_of_clusters(job, decided.findings, clusters)
    if decided.cut is None:
        return summary
    note = (
        "Some chains of possible matches were too long for one task, and were cut at pairs "
        f"less likely than {sigmoid(np.array(decided.cut)):.4g}."
    )
    return replace(summary, doubts=(*summary.doubts, note))


def _free(name: str, taken: Sequence[str]) -> str:
    """Spark takes two names that differ only in letter case for one."""
    return free_name(name, [own.lower() for own in taken])
