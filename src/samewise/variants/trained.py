"""A model from `train` as the measure of a field: two values are two records with no other cell."""

import numpy as np
import polars as pl

from samewise.core.arrays import Floats, Ints, Pairs
from samewise.core.errors import InputError
from samewise.records import Listings
from samewise.records.records import intern
from samewise.resolve.blocking.sources import find_candidates
from samewise.resolve.model import Model
from samewise.variants.links import Links, Sieve
from samewise.variants.thresholds import all_pairs

_MAX_IN_FULL = 2000  # Values of which every pair is scored.


def trained_links(
    values: pl.Series, name: str, model: Model, threshold: float | None
) -> tuple[Links, str]:
    """The links among the text `values` of the column `name`, and a description of the measure."""
    if name not in columns_of(model):
        raise InputError("the model has no such column. Train one on a table that has it.")
    threshold = threshold or model.threshold
    described = f"the model's probability from {threshold:.2g}"
    if len(values) < 2:
        return Links.join([]), described
    blanks = {column: pl.lit(None, pl.String) for column in columns_of(model) - {name}}
    table = values.to_frame(name).with_columns(**blanks)
    listings = Listings.of(table, model.fields, model.hierarchies)
    records = intern(
        listings.expanded_tables(), model.fields, [np.arange(len(values))], model.frequencies
    )
    candidates = find_candidates(records, [], link=False)
    scorer = model.scorer.given(records, listings).among(records, candidates)

    def score(left: Ints, right: Ints) -> Floats:
        pairs = Pairs.from_keys(Pairs(left, right).through(records.of_row).keys())
        return scorer.probability(records, pairs)

    if len(values) <= _MAX_IN_FULL:
        return all_pairs(len(values), score, threshold), described
    near = candidates.through(records.first_row)
    links = Sieve(threshold).keep(near.left, near.right, score(near.left, near.right))
    return links, f"{described}, among likely pairs"


def columns_of(model: Model) -> set[str]:
    return {column for field in model.fields for column in field.columns}
