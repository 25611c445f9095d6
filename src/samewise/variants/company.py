"""Whether one item is found among the same other items as another."""

import numpy as np

from samewise.baskets import Baskets
from samewise.fields.strings import offsets_of
from samewise.runtime.kernels import Array, kernel

_PSEUDO_COUNT = 0.5
_MOST_A_RECORD = 8e6  # A record's items go together, so they are not so many separate witnesses.
_IN_FULL = 100_000  # With more records, an item's are thinned in proportion,
_FEWEST_READ = 100  # but not below so many.


def company(baskets: Baskets, same: Array, variants: Array, sources: Array) -> tuple[Array, Array]:
    """Of each variant's records: the share that hold its source too; and the mean sum of the log
    lifts, with the source, of their other items.

    Item `i` counts as `same[i]`, and `variants` and `sources` are such numbers.
    """
    found = np.zeros((len(variants), 2))
    if len(variants) and np.diff(baskets.offsets).max() > 1:
        counts = np.bincount(same, baskets.counts, len(same)).astype(np.int64)
        pairs, read = np.stack([variants, sources], 1).astype(np.int64), np.zeros_like(counts)
        thinned = np.maximum(counts * _IN_FULL // len(baskets), _FEWEST_READ)
        read[pairs] = np.minimum(counts, thinned)[pairs]
        order = np.argsort(sources, kind="stable")
        items, starts = same[baskets.items], offsets_of(read)
        found[order] = _compare(baskets.offsets, items, counts, starts, pairs[order])
    return found[:, 0], found[:, 1]


@kernel
def _compare(offsets: Array, items: Array, counts: Array, starts: Array, pairs: Array) -> Array:
    """`pairs` is sorted by its second column. `starts` leaves room for the records to be read of
    each item. Sums are in whole millionths, so that the order of their terms cannot change them."""
    records = len(offsets) - 1
    holders, filled, due = np.empty(starts[-1], np.int32), starts.copy(), np.zeros_like(counts)
    for record in range(records):
        for at in range(offsets[record], offsets[record + 1]):
            item = items[at]
            due[item] += starts[item + 1] - starts[item]
            if due[item] >= counts[item]:
                due[item] -= counts[item]
                holders[filled[item]] = record
                filled[item] += 1
    beside, stamp = np.zeros(len(counts), np.int32), np.full(len(counts), -1, np.int32)
    found = np.zeros((len(pairs), 2))
    for pair in range(len(pairs)):
        variant, source = pairs[pair]
        if pair == 0 or source != pairs[pair - 1, 1]:
            for record in holders[starts[source] : starts[source + 1]]:
                for at in range(offsets[record], offsets[record + 1]):
                    item = items[at]
                    beside[item] = beside[item] + 1 if stamp[item] == source else 1
                    stamp[item] = source
        shared, total, share = 0, 0.0, (starts[source + 1] - starts[source]) / records
        for record in holders[starts[variant] : starts[variant + 1]]:
            own = 0.0
            for at in range(offsets[record], offsets[record + 1]):
                item = items[at]
                shared += item == source
                if item != source and item != variant:
                    met = (beside[item] if stamp[item] == source else 0) + _PSEUDO_COUNT
                    own += np.floor(
                        1e6 * np.log(met / (share * (counts[item] - 1) + _PSEUDO_COUNT))
                    )
            total += min(max(own, -_MOST_A_RECORD), _MOST_A_RECORD)
        read = max(starts[variant + 1] - starts[variant], 1)
        found[pair, 0], found[pair, 1] = shared / read, total / 1e6 / read
    return found
