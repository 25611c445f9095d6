"""Neighbours in the table sorted by each two of its most selective fields.

Sorting splits a big block by the next field rather than dropping it, and bounds the pairs a record.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, Pairs
from samewise.core.kernels import kernel
from samewise.core.threads import parallel_map
from samewise.records import Field, Records

WINDOW = 4
MAX_KEY_FIELDS = 7
_BESIDE_A_POSITION = 5
# Where no defining field is equal, the other values must be this many times as rare: a town, its
# postcode and its state are rare in sum, but they say one thing.
UNDEFINED = 1.5

Key = tuple[int, int]  # Two field numbers.


def information_of(records: Records) -> Floats:
    """The summed IDF of each field's values over the records."""
    return np.array([
        float(np.sum(records.counts[start:stop] * records.idf[start:stop].astype(float)))
        for start, stop in zip(records.bounds[:-1], records.bounds[1:], strict=True)
    ])  # fmt: skip


def choose_keys(information: Floats, fields: Sequence[Field]) -> list[Key]:
    """Pair the fields that say most about which record one is looking at."""
    two_tables = any(field.right_columns for field in fields)
    usable = [
        at
        for at, f in enumerate(fields)
        if not f.type.spatial and (not two_tables or (f.columns and f.right_columns))
    ]
    most = _BESIDE_A_POSITION if any(f.type.spatial for f in fields) else MAX_KEY_FIELDS
    best = sorted(usable, key=lambda at: -information[at])[:most]
    return list(combinations(best, 2)) or [(field, field) for field in best]


class Values(NamedTuple):
    """The part of `Records` that shows which values are equal."""

    fields: tuple[Field, ...]
    codes: Ints
    idf: Floats
    side: Ints


def sorted_neighbours(
    records: Records, keys: list[Key], min_idf: float, link: bool, reach: int = WINDOW
) -> Pairs:
    """The pairs that `near_in_order` finds in the order of each of `keys`."""

    def one_pass(key: Key) -> Pairs:
        order = key_order(records.codes, key, np.arange(len(records), dtype=np.int32))
        return near_in_order(records, order, min_idf, link, reach)

    return Pairs.join(parallel_map(one_pass, keys))


def key_order(codes: Ints, key: Key, among: Ints) -> Ints:
    """Those of the records `among` that have the key's first field, sorted by it, stably."""
    first, second = (codes[:, field] for field in key)
    order = among[first[among] >= 0]
    for column in (second, first):  # Plain sorts of packed keys beat a stable argsort.
        packed = column[order].astype(np.int64) << 32 | np.arange(len(order))
        packed.sort()
        order = order[packed & 0xFFFFFFFF]
    return np.asarray(order)


def near_in_order(
    records: Records | Values, order: Ints, min_idf: float, link: bool, reach: int = WINDOW
) -> Pairs:
    """Pairs at most `reach` places apart whose equal values add up to `min_idf`.

    Three equal defining fields, or all that there are, are enough too, however common.
    """
    defining = np.array([field.defining for field in records.fields])
    left, right = np.empty((2, len(order) * reach), np.int32)
    codes, side = np.take(records.codes, order, axis=0), records.side[order]
    found = _slide(codes, side, link, reach, records.idf, min_idf, defining, left, right)
    return Pairs(order[left[:found]], order[right[:found]])


@kernel
def _slide(
    codes: Ints,
    side: Ints,
    link: bool,
    reach: int,
    idf: Floats,
    least: float,
    defining: Bools,
    left: Ints,
    right: Ints,
) -> int:
    found, enough = 0, min(3, max(defining.sum(), 1))
    for a in range(len(codes)):
        for b in range(a + 1, min(a + 1 + reach, len(codes))):
            if link and side[a] == side[b]:
                continue
            shared, defined = 0.0, 0
            for field in range(codes.shape[1]):
                if codes[a, field] == codes[b, field] and codes[a, field] >= 0:
                    shared += idf[codes[a, field]]
                    defined += defining[field]
            if shared >= least * (1 if defined else UNDEFINED) or defined >= enough:
                left[found], right[found] = a, b
                found += 1
    return found
