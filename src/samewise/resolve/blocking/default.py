"""The search that needs no settings."""

from functools import partial
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Pairs
from samewise.geo.blocking import alike_neighbours, calls_for_sparing, promising
from samewise.records import Records
from samewise.resolve.blocking.rare_terms import rare_term_neighbours
from samewise.resolve.blocking.second_pass import neighbours_of_neighbours
from samewise.resolve.blocking.sorted_keys import Key, sorted_neighbours

_NEIGHBOURS_PER_TABLE = 200_000
_NEIGHBOURS_PER_RECORD = (4, 10)  # The least and the most.


class Demands(NamedTuple):
    """The most neighbours by rare terms, and the IDF that each search asks of a pair."""

    neighbours: int
    by_keys: float
    by_terms: float
    by_neighbours: float

    @classmethod
    def of(cls, records: int) -> "Demands":
        neighbours = int(np.clip(_NEIGHBOURS_PER_TABLE // records, *_NEIGHBOURS_PER_RECORD))
        chance = float(np.log(records))  # What is this rare is met about once a record by chance.
        return cls(neighbours, chance, chance - 1.5, chance + 1)


def default_search(records: Records, keys: list[Key], link: bool) -> Pairs:
    """A bounded number of pairs a record, by rare terms and by rare values near in sorted order."""
    demands = Demands.of(len(records))
    sparing = calls_for_sparing(records.geo)
    found = [sorted_neighbours(records, keys, demands.by_keys, link)]
    if not sparing:
        found.append(rare_term_neighbours(records, demands.neighbours, demands.by_terms, link))
    sift = partial(promising, records.geo) if sparing else lambda pairs: pairs
    near = alike_neighbours(
        records.geo, records.words, records.side if link else None, sparing=sparing
    )
    pairs = Pairs.join([sift(Pairs.join(found).distinct()), near])
    if link:
        return pairs
    pairs = pairs.distinct()
    return Pairs.join(
        [pairs, sift(neighbours_of_neighbours(records, pairs, demands.by_neighbours))]
    )
