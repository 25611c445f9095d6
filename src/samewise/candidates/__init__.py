"""Which pairs of records are worth comparing."""

import numpy as np

from samewise.candidates.pairs import Pairs
from samewise.candidates.rare_terms import rare_term_neighbours
from samewise.candidates.second_pass import neighbours_of_neighbours
from samewise.candidates.sorted_keys import Key, choose_keys, sorted_neighbours
from samewise.fields.records import Records

__all__ = ["Key", "Pairs", "choose_keys", "find_candidates"]

_NEIGHBOURS_A_TABLE = 200_000
_NEIGHBOURS_A_RECORD = (4, 10)  # The least and the most.


def find_candidates(records: Records, keys: list[Key], *, link: bool) -> Pairs:
    """Give a bounded number of pairs a record; for a link, only pairs across the two tables."""
    count = len(records)
    if not records.counts.any() or (link and records.side[0] == records.side[-1]):
        return Pairs.join([])
    neighbours = int(np.clip(_NEIGHBOURS_A_TABLE // count, *_NEIGHBOURS_A_RECORD))
    # What shares a rarity of log(count) is met about once a record by chance.
    chance = float(np.log(count))
    repeated = np.flatnonzero((records.copies > 1) & (not link)).astype(np.int32)
    pairs = Pairs.join([
        rare_term_neighbours(records, neighbours, chance - 1.5, link),
        sorted_neighbours(records, keys, chance, link),
        Pairs(repeated, repeated),
    ]).distinct()  # fmt: skip
    if link:
        return pairs
    return Pairs.join([pairs, neighbours_of_neighbours(records, pairs, chance + 1)]).distinct()
