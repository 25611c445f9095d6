"""Whether one item is found among the same other items as another."""

import numpy as np

from samewise.core.arrays import Floats, Ints, offsets_of
from samewise.core.kernels import kernel
from samewise.records.baskets import Baskets

_PSEUDO_COUNT = 0.5
_MAX_PER_RECORD = 8e6  # A record's items go together, so they are not so many separate witnesses.
_IN_FULL = 100_000  # With more records, an item's are thinned in proportion,
_FEWEST_READ = 100  # but not below so many.


def cooccurrence(
    baskets: Baskets, same: Ints, variants: Ints, sources: Ints
) -> tuple[Floats, Floats]:
    """Of each variant's records: the share that hold its source too; and the mean sum of the log
    lifts, with the source, of their other items.

    Item `i` counts as `same[i]`, and `variants` and `sources` are such numbers.
    """
    found = np.zeros((len(variants), 2))
    if len(variants) and baskets.longest > 1:
        counts = np.bincount(same, baskets.counts, len(same)).astype(np.int64)
        pairs, read = np.stack([variants, sources], 1).astype(np.int64), np.zeros_like(counts)
        thinned = np.maximum(counts * _IN_FULL // len(baskets), _FEWEST_READ)
        read[pairs] = np.minimum(counts, thinned)[pairs]
        order = np.argsort(sources, kind="stable")
        starts, (witnesses, postings) = offsets_of(read), baskets.postings(same, counts, read)
        single = np.bincount(baskets.field_of, counts) <= len(baskets)
        column = np.where(single[baskets.field_of], baskets.field_of + 1, 0)
        found[order] = _compare(
            *witnesses,
            len(baskets),
            counts,
            column,
            len(single) + 1,
            starts,
            postings,
            pairs[order],
        )
    return found[:, 0], found[:, 1]


@kernel
def _compare(
    offsets: Ints,
    items: Ints,
    records: int,
    counts: Ints,
    column: Ints,
    columns: int,
    starts: Ints,
    postings: Ints,
    pairs: Ints,
) -> Floats:
    """`pairs` is sorted by source. `column` numbers, from 1, an item's field if that holds one
    value a record. There, a value never met beside the source is as surprising as the source is
    constant (Good, 1953). Sums are of whole numbers, so that row order cannot change them."""
    found = np.zeros((len(pairs), 2))
    beside, stamp = np.zeros(len(counts), np.int32), np.full(len(counts), -1, np.int32)
    filled, once, covered = np.zeros(columns), np.zeros(columns), np.zeros(columns)
    for pair in range(len(pairs)):
        variant, source = pairs[pair]
        if pair == 0 or source != pairs[pair - 1, 1]:
            filled[:], once[:], covered[:] = 0, 0, 0
            for record in postings[starts[source] : starts[source + 1]]:
                for at in range(offsets[record], offsets[record + 1]):
                    item = items[at]
                    met = beside[item] + 1 if stamp[item] == source else 1
                    beside[item], stamp[item] = met, source
                    if column[item]:
                        filled[column[item]] += 1
                        once[column[item]] += (met == 1) - (met == 2)
                        covered[column[item]] += counts[item] * (met == 1)
        shared, total, share = 0, 0.0, (starts[source + 1] - starts[source]) / records
        for record in postings[starts[variant] : starts[variant + 1]]:
            own = 0.0
            for at in range(offsets[record], offsets[record + 1]):
                item, field = items[at], column[items[at]]
                shared += item == source
                if item in (source, variant):
                    continue
                met = beside[item] if stamp[item] == source else 0
                lift = (met + _PSEUDO_COUNT) / (share * (counts[item] - 1) + _PSEUDO_COUNT)
                if filled[field] and not met:
                    novelty = (once[field] + _PSEUDO_COUNT) / (filled[field] + _PSEUDO_COUNT)
                    lift = min(lift, novelty * records / max(records - covered[field], 1))
                own += np.floor(1e6 * np.log(lift))
            total += min(max(own, -_MAX_PER_RECORD), _MAX_PER_RECORD)
        read = max(starts[variant + 1] - starts[variant], 1)
        found[pair, 0], found[pair, 1] = shared / read, total / 1e6 / read
    return found
