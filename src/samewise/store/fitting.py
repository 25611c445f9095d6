"""Resolve a whole table as `dedupe` does, and write all that a store keeps of it."""

from dataclasses import replace

import numpy as np
import polars as pl

from samewise import pipeline
from samewise.candidates.rare_terms import gram_fields, text_size
from samewise.clusters.rows import RowClusters
from samewise.config import Config
from samewise.fields.field import Kind
from samewise.fields.frequencies import Frequencies
from samewise.fields.records import Records
from samewise.fields.spots import spots_of
from samewise.job import Job, dedupe_job
from samewise.matching.model import Model
from samewise.pipeline import Outcome
from samewise.runtime.errors import InputError
from samewise.runtime.kernels import Array
from samewise.runtime.progress import advancing
from samewise.runtime.threads import batches
from samewise.store import counts, identity, places, postings, schema
from samewise.store.cells import row_texts, table_of
from samewise.store.file import Connection
from samewise.store.records import insert, kept_records
from samewise.store.rehearsal import needs_rehearsal, rehearsed_model
from samewise.store.search import table_entries
from samewise.store.setup import Setup, View
from samewise.summary import Summary, summarise_clusters

_UNUSED = ("candidates", "across_sources", "city_structure", "yellow_pages")


def check_job(job: Job) -> None:
    """Refuse, before the long work, a job that a store could not carry on."""
    if job.id_names[0] is None:
        raise InputError(
            "A store needs real ids, and the table has no column `id` that is filled in and "
            "unique. Row numbers would name other rows as soon as a file is sorted or added "
            "to. Name the id column, or add one."
        )
    if not (job.tables[0].height and job.fields):
        raise InputError("There is nothing to compare in the table. Index one that has records.")
    if job.method != "default":
        raise InputError(f"A store uses the default method, not {job.method}. Leave that out.")
    for name in _UNUSED:
        if getattr(job.config, name):
            raise InputError(f"A store cannot use the setting {name}. Take it out of the config.")


def resolve(job: Job) -> tuple[Outcome, RowClusters, Summary]:
    """The outcome's model is the one for the records to come."""
    outcome, clusters = pipeline.find_duplicates(job)
    summary = summarise_clusters(job, outcome, clusters)
    if needs_rehearsal(job, clusters):
        outcome = replace(outcome, model=rehearsed_model(job, outcome))
        note = (
            "With so few duplicates, matching new records was learned from damaged copies of the "
            "rows. Run `refit` once real duplicates have been added."
        )
        summary = replace(summary, doubts=(*summary.doubts, note))
    return outcome, clusters, summary


def create(db: Connection, job: Job, outcome: Outcome, clusters: RowClusters) -> None:
    schema.start(db)
    _write(db, job, outcome, clusters, np.full(len(clusters.cluster), identity.NEW))


def read_rows(view: View) -> tuple[pl.DataFrame, Array, Array]:
    """The whole table in order of arrival, with each row's cluster and confidence."""
    found = view.db.execute("SELECT cells, cluster, confidence FROM rows ORDER BY number")
    kinds = {"cells": pl.String, "cluster": pl.Int64, "confidence": pl.Float64}
    parts = iter(lambda: found.fetchmany(100_000), [])
    rows = pl.concat(pl.DataFrame(part, kinds, orient="row") for part in ([], *parts))
    cells, cluster, confidence = rows.get_columns()
    return table_of(view.setup, cells), cluster.to_numpy(), confidence.to_numpy()


def refit(view: View, model: Model | None, threshold: float | None) -> Summary:
    """Resolve the store's table afresh, with its labels, and let its entities inherit the ids."""
    setup, config = view.setup, view.setup.config
    with advancing("Reading"):
        table, old, _ = read_rows(view)
        labels = view.db.execute(
            "SELECT a.id, b.id, same FROM labels"
            " JOIN rows AS a ON a.number = low JOIN rows AS b ON b.number = high"
        ).fetchall()
    if threshold is not None:
        config = replace(config, threshold=threshold, min_precision=None)
    if model is not None:
        config = _for_model(config, model)
    pairs = pl.DataFrame(labels, ["left_id", "right_id", "match"], orient="row")
    kept = model or (setup.model if setup.given_model else None)
    job = dedupe_job([table], config, kept, [pairs] if labels else [])
    job = replace(job, listings=replace(job.listings, trees=(model or setup.model).trees))
    check_job(job)
    outcome, clusters, summary = resolve(job)
    _write(view.db, job, outcome, clusters, old)
    return summary


def _for_model(config: Config, model: Model) -> Config:
    same = [field for field in config.fields if field.kind is not Kind.IGNORE] == [*model.fields]
    return config if same else replace(config, fields=(), keys=None)


def _write(db: Connection, job: Job, outcome: Outcome, clusters: RowClusters, old: Array) -> None:
    records, table, setup = outcome.prepared.records, job.tables[0], _setup(job, outcome)
    view = View(db, setup)
    with advancing("Storing"):
        schema.clear(db)
        setup.save(db)
        ids = identity.assign(db, old, clusters.cluster, np.ones(len(old)))
        facts = zip(
            records.of_row.tolist(), ids.tolist(), clusters.confidence.tolist(), strict=True
        )
        db.executemany(
            "INSERT INTO rows (id, known, cells, record, cluster, confidence)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            map(tuple.__add__, row_texts(setup, table), facts),
        )
        for same, pairs in ((True, job.answers.yes), (False, job.answers.no)):
            ends = zip((pairs.left + 1).tolist(), (pairs.right + 1).tolist(), strict=True)
            db.executemany("INSERT INTO labels VALUES (?, ?, ?)", ((*own, same) for own in ends))
        _write_records(view, records, table)
        counts.fill(view, records)
        postings.fill(db, table_entries(setup, records))
        schema.finish(db)


def _write_records(view: View, records: Records, table: pl.DataFrame) -> None:
    texts = np.append(records.texts, "")
    spots = spots_of(records) if records.surroundings else None
    for part in batches(len(records), 50_000):
        some = kept_records(
            view.setup,
            range(part.start, part.stop),
            texts[records.codes[part]].tolist(),
            None if spots is None else spots[part],
            table[records.first_row[part]],
        )
        insert(view, some)
    if spots is not None:
        places.fill(view, spots["degrees"])


def _like(column: pl.Series) -> pl.Series:
    """An empty column of the same type, unless the type lists values, which could not be erased."""
    listing = isinstance(column.dtype, pl.Enum | pl.Categorical)
    return pl.Series(dtype=pl.String) if listing else column.clear()


def _setup(job: Job, outcome: Outcome) -> Setup:
    records, model = outcome.prepared.records, outcome.model
    if job.model is None:
        model = replace(model, frequencies=Frequencies(values=({},) * len(model.fields)))
    return Setup(
        types=pl.DataFrame({column.name: _like(column) for column in job.tables[0]}),
        config=replace(job.config, id=job.id_names[0]),
        model=model,
        given_model=job.model is not None,
        conventions=records.conventions[0],
        keys=tuple(outcome.prepared.keys),
        grams=tuple(gram_fields(records.fields, text_size(records)[0]).tolist()),
        slack=records.surroundings.table_slack if records.surroundings else 0.0,
        fitted_records=len(records),
    )
