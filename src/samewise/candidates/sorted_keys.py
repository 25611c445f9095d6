"""Neighbours in the table sorted by each two of its most selective fields.

Sorting splits a big block by the next field rather than dropping it, and bounds the pairs a record.
"""

from itertools import combinations

import numpy as np

from samewise.candidates.pairs import Pairs
from samewise.fields.field import Kind
from samewise.fields.records import Records
from samewise.runtime.kernels import Array, kernel
from samewise.runtime.threads import parallel_map

WINDOW = 4
MOST_KEY_FIELDS = 7
_BESIDE_A_POSITION = 5
# Where no defining field is equal, the other values must be this many times as rare: a town, its
# postcode and its state are rare in sum, but they say one thing.
UNDEFINED = 1.5

Key = tuple[int, int]  # Two field numbers.


def choose_keys(records: Records) -> list[Key]:
    """Pair the fields that say most about which record one is looking at."""
    information = np.array([
        float(np.sum(records.counts[start:stop] * records.rarity[start:stop].astype(float)))
        for start, stop in zip(records.bounds[:-1], records.bounds[1:], strict=True)
    ])  # fmt: skip
    two_tables = any(field.right_columns for field in records.fields)
    usable = [
        at
        for at, f in enumerate(records.fields)
        if f.kind is not Kind.POSITION and (not two_tables or (f.columns and f.right_columns))
    ]
    most = MOST_KEY_FIELDS if records.surroundings is None else _BESIDE_A_POSITION
    best = sorted(usable, key=lambda at: -information[at])[:most]
    return list(combinations(best, 2)) or [(field, field) for field in best]


def sorted_neighbours(
    records: Records, keys: list[Key], least_rarity: float, link: bool, reach: int = WINDOW
) -> Pairs:
    """Pairs at most `reach` places apart whose equal values add up to `least_rarity`.

    Three equal defining fields are enough too, since a very large entity makes its values common.
    """
    defining = np.array([field.defining for field in records.fields])

    def one_pass(key: Key) -> Pairs:
        first, second = (records.codes[:, field] for field in key)
        order = np.flatnonzero(first >= 0).astype(np.int32)
        for column in (second, first):  # Plain sorts of packed keys beat a stable argsort.
            packed = column[order].astype(np.int64) << 32 | np.arange(len(order))
            packed.sort()
            order = order[packed & 0xFFFFFFFF]
        left, right = np.empty((2, len(order) * reach), np.int32)
        codes = np.take(records.codes, order, axis=0)
        side = records.side[order]
        found = _slide(
            codes, side, link, reach, records.rarity, least_rarity, defining, left, right
        )
        return Pairs(order[left[:found]], order[right[:found]])

    return Pairs.join(parallel_map(one_pass, keys))


@kernel
def _slide(
    codes: Array,
    side: Array,
    link: bool,
    reach: int,
    rarity: Array,
    least: float,
    defining: Array,
    left: Array,
    right: Array,
) -> int:
    found = 0
    for a in range(len(codes)):
        for b in range(a + 1, min(a + 1 + reach, len(codes))):
            if link and side[a] == side[b]:
                continue
            shared, defined = 0.0, 0
            for field in range(codes.shape[1]):
                if codes[a, field] == codes[b, field] and codes[a, field] >= 0:
                    shared += rarity[codes[a, field]]
                    defined += defining[field]
            if shared >= least * (1 if defined else UNDEFINED) or defined >= 3:
                left[found], right[found] = a, b
                found += 1
    return found
