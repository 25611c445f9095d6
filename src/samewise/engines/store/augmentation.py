"""A table with no duplicates teaches that nothing matches, which is no use for the next record.

So the model for such a store is learned from the table together with damaged copies of its rows.
"""

from dataclasses import replace
from random import Random

import numpy as np
import polars as pl

from samewise.geo.positions import read_positions
from samewise.records import Field
from samewise.resolve.cluster.rows import RowClusters
from samewise.resolve.job import Job, dedupe_job
from samewise.resolve.model import Model
from samewise.resolve.run import Run, train_model
from samewise.synthetic import corruptions
from samewise.tables import as_text, stack

_ENOUGH, _ENOUGH_SHARE = 20, 0.02  # Duplicates to learn from.
_COPIED_SHARE, _COPIES = 0.25, (50, 50_000)  # With the least and the most.
_BLANK, _REPLACED, _SLIP, _SHORTENED = 0.12, 0.08, 0.18, 0.08  # The chances for a cell.
_JITTER_DEGREES = 0.0003


def needs_augmentation(job: Job, clusters: RowClusters) -> bool:
    rows = len(clusters.cluster)
    few = rows - clusters.cluster.max() < max(_ENOUGH, _ENOUGH_SHARE * rows)
    return bool(few) and job.model is None and len(job.answers.joins()) < _ENOUGH


def augmented_model(run: Run) -> Model:
    job, table, id, rng = run.job, run.job.tables[0], run.job.id_names[0], Random(0)
    assert id is not None
    distinct = run.records.first_row  # In an order that the rows' does not affect.
    count = int(np.clip(_COPIED_SHARE * len(distinct), *_COPIES))
    rows = table[np.random.default_rng(0).permutation(distinct)[:count]]
    copies: dict[str, pl.Series] = {}
    for field in job.fields:
        if field.type.spatial:
            copies |= _moved(rows, field)
            continue
        table = pl.DataFrame([as_text(c) if c.name in field.columns else c for c in table])
        for name in field.columns:
            cells = as_text(rows[name]).to_list()
            copies[name] = pl.Series(
                [damaged(rng, c, field, cells) for c in cells], dtype=pl.String
            )
    copies[id] = pl.Series([f"\0copy {at}" for at in range(rows.height)])
    answers = {"yes": job.answers.yes, "no": job.answers.no}
    labels = [job.labels_frame(own, [word] * len(own)) for word, own in answers.items() if len(own)]
    config = replace(job.config, id=id)
    larger = dedupe_job([stack([table, pl.DataFrame(copies)])], config, None, labels)
    larger = replace(
        larger, listings=replace(larger.listings, hierarchies=job.listings.hierarchies)
    )
    return train_model(larger).model


def damaged(rng: Random, cell: str | None, field: Field, others: list[str | None]) -> str | None:
    is_name = field.type.names
    if not (cell and cell.strip()) or rng.random() < _BLANK / (4 if is_name else 1):
        return None
    if rng.random() < _REPLACED / (
        4 if is_name or (field.type.exclusive and field.type.lasting) else 1
    ):
        return rng.choice(others)
    if rng.random() < _SHORTENED and field.type.wordy:
        return (corruptions.initial if field.names_people else corruptions.drop_word)(rng, cell)
    if rng.random() < _SLIP:
        return corruptions.typo(rng, cell)
    return cell


def _moved(rows: pl.DataFrame, field: Field) -> dict[str, pl.Series]:
    """Only latitudes and longitudes in columns of their own are moved."""
    if len(field.columns) != 2:
        return {name: rows[name] for name in field.columns}
    jitter = _JITTER_DEGREES * np.random.default_rng(0).laplace(size=(rows.height, 2))
    degrees = np.clip(read_positions(rows, field.columns) + jitter, (-90, -180), (90, 180))
    axes = zip(field.columns, degrees.T, strict=True)
    return {name: pl.Series(own, nan_to_null=True) for name, own in axes}
