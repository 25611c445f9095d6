"""The search that needs no settings."""

from functools import partial
from typing import NamedTuple

import numpy as np

from samewise.candidates.pairs import Pairs
from samewise.candidates.places import alike_neighbours, promising
from samewise.candidates.rare_terms import rare_term_neighbours
from samewise.candidates.second_pass import neighbours_of_neighbours
from samewise.candidates.sorted_keys import Key, sorted_neighbours
from samewise.fields.records import Records

_NEIGHBOURS_A_TABLE = 200_000
_NEIGHBOURS_A_RECORD = (4, 10)  # The least and the most.
_MANY_PLACES = 100_000  # Beyond this, positions stand in for the search by rare terms.


class Demands(NamedTuple):
    """The most neighbours by rare terms, and the rarity that each search asks of a pair."""

    neighbours: int
    by_keys: float
    by_terms: float
    by_neighbours: float

    @classmethod
    def of(cls, records: int) -> "Demands":
        neighbours = int(np.clip(_NEIGHBOURS_A_TABLE // records, *_NEIGHBOURS_A_RECORD))
        chance = float(np.log(records))  # What is this rare is met about once a record by chance.
        return cls(neighbours, chance, chance - 1.5, chance + 1)


def default_search(records: Records, keys: list[Key], link: bool) -> Pairs:
    """A bounded number of pairs a record, by rare terms and by rare values near in sorted order."""
    demands = Demands.of(len(records))
    sparing = _mostly_placed(records) and len(records) > _MANY_PLACES
    found = [sorted_neighbours(records, keys, demands.by_keys, link)]
    if not sparing:
        found.append(rare_term_neighbours(records, demands.neighbours, demands.by_terms, link))
    sift = partial(promising, records) if sparing else lambda pairs: pairs
    pairs = Pairs.join([
        sift(Pairs.join(found).distinct()),
        alike_neighbours(records, link, sparing=sparing),
    ])  # fmt: skip
    if link:
        return pairs
    pairs = pairs.distinct()
    return Pairs.join(
        [pairs, sift(neighbours_of_neighbours(records, pairs, demands.by_neighbours))]
    )


def _mostly_placed(records: Records) -> bool:
    around = records.surroundings if records.sites else None
    return around is not None and len(around.order) >= 0.9 * len(records)
