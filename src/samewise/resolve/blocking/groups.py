"""Every pair within each group of records, unless there would be too many."""

import numpy as np

from samewise.core.arrays import Ints, Pairs, offsets_of, sorted_once
from samewise.core.errors import InputError

MAX_PAIRS = 30_000_000


def check_size(pairs: int, what: str) -> None:
    if pairs > MAX_PAIRS:
        raise InputError(
            f"{what} would give at least {pairs:,} pairs, and the limit is {MAX_PAIRS:,}. "
            "Choose something more selective."
        )


def pairs_within(groups: Ints, members: Ints, side: Ints | None, what: str) -> Pairs:
    """Pair the `members` that share a number in `groups`; an error calls the groups `what`.

    With the `side` of each possible member, where the left ones come first, pair only across it.

    >>> pairs_within(np.array([7, 7, 8, 7]), np.arange(4), None, "Keys").right.tolist()
    [1, 3, 3]
    """
    keys = sorted_once(groups.astype(np.int64) << 32 | members)
    group, member = keys >> 32, (keys & 0xFFFFFFFF).astype(np.int32)
    stop = np.searchsorted(group, group, side="right")
    start = np.arange(1, len(keys) + 1)
    if side is not None:
        first_right = np.searchsorted(keys, group << 32 | int(np.searchsorted(side, 1)))
        start = np.where(side[member] == 0, first_right, stop)
    sizes = stop - start
    check_size(int(sizes.sum()), what)
    partners = np.arange(sizes.sum()) + np.repeat(start - offsets_of(sizes)[:-1], sizes)
    return Pairs(np.repeat(member, sizes), member[partners])
