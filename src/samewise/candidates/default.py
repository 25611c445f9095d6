"""The search that needs no settings."""

import numpy as np

from samewise.candidates.neighbours import alike_neighbours
from samewise.candidates.pairs import Pairs
from samewise.candidates.rare_terms import rare_term_neighbours
from samewise.candidates.second_pass import neighbours_of_neighbours
from samewise.candidates.sorted_keys import Key, sorted_neighbours
from samewise.fields.records import Records

_NEIGHBOURS_A_TABLE = 200_000
_NEIGHBOURS_A_RECORD = (4, 10)  # The least and the most.


def default_search(records: Records, keys: list[Key], link: bool) -> Pairs:
    """A bounded number of pairs a record, by rare terms and by rare values near in sorted order."""
    count = len(records)
    neighbours = int(np.clip(_NEIGHBOURS_A_TABLE // count, *_NEIGHBOURS_A_RECORD))
    # What shares a rarity of log(count) is met about once a record by chance.
    chance = float(np.log(count))
    pairs = Pairs.join([
        rare_term_neighbours(records, neighbours, chance - 1.5, link),
        sorted_neighbours(records, keys, chance, link),
        alike_neighbours(records, link),
    ])  # fmt: skip
    if link:
        return pairs
    pairs = pairs.distinct()
    return Pairs.join([pairs, neighbours_of_neighbours(records, pairs, chance + 1)])
