"""Resolve a whole table as `dedupe` does, and write all that a store keeps of it."""

from dataclasses import replace

import numpy as np
import polars as pl

from samewise.core.arrays import Floats, Ints
from samewise.core.errors import InputError
from samewise.core.progress import advancing
from samewise.core.text.folding import fold
from samewise.core.threads import batches
from samewise.engines.store import counts, identity, postings, schema, spatial_index
from samewise.engines.store.augmentation import augmented_model, needs_augmentation
from samewise.engines.store.cells import row_texts, table_of
from samewise.engines.store.file import Connection, as_json
from samewise.engines.store.records import insert, kept_records
from samewise.engines.store.search import table_entries
from samewise.engines.store.setup import Setup, View
from samewise.records import Field, Records
from samewise.records.frequencies import Frequencies
from samewise.resolve.blocking.rare_terms import gram_fields, text_size
from samewise.resolve.config import Config
from samewise.resolve.job import Job, dedupe_job
from samewise.resolve.model import Model
from samewise.resolve.run import Run, resolve
from samewise.resolve.summary import Summary, summarise_run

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


def fit_store(job: Job) -> tuple[Run, Summary]:
    """The run's model is the one for the records to come."""
    run = resolve(job)
    summary = summarise_run(run)
    if needs_augmentation(job, run.clusters):
        run = replace(run, model=augmented_model(run))
        note = (
            "With so few duplicates, matching new records was learned from damaged copies of the "
            "rows. Run `refit` once real duplicates have been added."
        )
        summary = replace(summary, doubts=(*summary.doubts, note))
    return run, summary


def each_known(job: Job, known: pl.Series) -> Job:
    """The job, with each row whose `known` is not null an entity that no other such row is of."""
    if job.config.entity is not None:
        raise InputError("A table that is free of duplicates needs no column of known entities.")
    entity = np.where(known.is_null(), -1, np.arange(len(known))).astype(np.int32)
    return replace(job, answers=replace(job.answers, entity=entity))


def create(db: Connection, run: Run, told: Config) -> None:
    """`told` is the config as the user gave it."""
    schema.start(db)
    _write(db, run, told, np.full(len(run.clusters.cluster), identity.NEW))


def read_rows(view: View) -> tuple[pl.DataFrame, Ints, Floats]:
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
    job = replace(
        job, listings=replace(job.listings, hierarchies=(model or setup.model).hierarchies)
    )
    check_job(job)
    known = pl.Series([own for (own,) in view.db.execute("SELECT known FROM rows ORDER BY number")])
    if config.entity is None and known.count():
        job = each_known(job, known)
    run, summary = fit_store(job)
    _write(view.db, run, config, old)
    return summary


def _for_model(config: Config, model: Model) -> Config:
    same = [field for field in config.fields if field.type.compared] == [*model.fields]
    return replace(config if same else replace(config, fields=(), keys=None), thing=None)


def _write(db: Connection, run: Run, told: Config, old: Ints) -> None:
    job, records, clusters = run.job, run.records, run.clusters
    table, setup = job.tables[0], _setup(run, told)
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
        if job.config.entity is None:
            known = np.flatnonzero(job.answers.entity >= 0) + 1
            among = "number IN (SELECT value FROM json_each(?))"
            db.execute(f"UPDATE rows SET known = id WHERE {among}", as_json(known.tolist()))
        for same, pairs in ((True, job.answers.yes), (False, job.answers.no)):
            ends = zip((pairs.left + 1).tolist(), (pairs.right + 1).tolist(), strict=True)
            db.executemany("INSERT INTO labels VALUES (?, ?, ?)", ((*own, same) for own in ends))
        _write_records(view, records, table)
        counts.fill(view, records)
        postings.fill(db, table_entries(setup, records))
        schema.finish(db)


def _write_records(view: View, records: Records, table: pl.DataFrame) -> None:
    texts = np.append(records.texts, "")
    contexts = records.geo.contexts()
    for part in batches(len(records), 50_000):
        some = kept_records(
            view.setup,
            range(part.start, part.stop),
            texts[records.codes[part]].tolist(),
            None if contexts is None else contexts[part],
            table[records.first_row[part]],
        )
        insert(view, some)
    if contexts is not None:
        spatial_index.fill(view, contexts["degrees"])


def _like(column: pl.Series) -> pl.Series:
    """An empty column of the same type, unless the type lists values, which could not be erased."""
    listing = isinstance(column.dtype, pl.Enum | pl.Categorical)
    return pl.Series(dtype=pl.String) if listing else column.clear()


def _lasting_fields(job: Job, told: Config) -> tuple[Field, ...]:
    """All but the columns that were ignored only for being blank, which a refit guesses anew."""
    named = {*told.ignore, *(name for field in told.fields for name in field.columns)}
    return tuple(
        field
        for field in job.config.fields
        if field.type.compared
        or told.on
        or named.intersection(field.columns)
        or fold(field.text(job.tables[0], 0).unique()).count()
    )


def _setup(run: Run, told: Config) -> Setup:
    job, records, model = run.job, run.records, run.model
    if job.model is None:
        model = replace(model, frequencies=Frequencies(0, ({},) * len(model.fields), {}))
    return Setup(
        types=pl.DataFrame({column.name: _like(column) for column in job.tables[0]}),
        config=replace(job.config, id=job.id_names[0], fields=_lasting_fields(job, told)),
        model=model,
        given_model=job.model is not None,
        conventions=records.conventions[0],
        keys=tuple(run.keys),
        grams=tuple(gram_fields(records.fields, text_size(records)[0]).tolist()),
        uncertainty_m=records.geo.neighbours.table_uncertainty_m if records.geo.neighbours else 0.0,
        fitted_records=len(records),
        truly_alone=run.clusters.truly_alone,
    )
