"""The numbers that were fitted to other tables, and that every new table starts from.

They are in `priors.json`, which `benchmarks/refit.py` writes. A saved model needs none of them,
but for those that say how a link's pairs compete.
"""

import json
from dataclasses import dataclass
from pathlib import Path

FILE = Path(__file__).with_suffix(".json")

# Log odds for each feature of a name. A term such as `slip*slips` is multiplied by a figure of
# the whole table, which `by_name` measures.
NameWeights = dict[str, float]


@dataclass(kw_only=True)
class Priors:
    """Costs and margins are in log odds."""

    survey: NameWeights  # For a first look, from which those figures come.
    link: NameWeights
    dedupe: NameWeights
    listing: NameWeights  # For sellers' long titles, in one table.

    # The first score.
    matches_per_record: float
    decay: float  # Fields agree together, so each further agreement counts this much less.
    agreement: float  # The share of its surprise that an agreement is worth,
    likeness: float  # and that a likeness short of agreement is.
    inexact: float  # The cost of agreeing without being equal.
    misplaced: float  # The worth of a value that the other record holds in another column.
    name_differs: float
    field_differs: float
    overlap: float  # Where n fields repeat each other, each counts 1 / n ** overlap.
    spacing: float  # Positions agree within this share of the way to their furthest neighbour.

    # The cross-checks.
    least_m: float  # A field that agrees in fewer matches than this can check nothing.
    dirty_together: float  # All matches differ this many times as often as the surest ones.
    objection: float  # How far a pair may stay above the check of a field in which it differs.

    # Where no field but the name defines a thing.
    context: float  # What the other fields' first score is worth beside the name's odds.
    beyond_name: float  # How far the cross-checks may go above those two together.

    anchor: float  # The checks' share in each round of refitting, which keeps it from drifting.

    # How a link's pairs compete. See `Rivalry`.
    second_partner: float
    repeats_among_variants: float
    repeats_among_names: float


PRIORS = Priors(**json.loads(FILE.read_text(encoding="utf-8")))
