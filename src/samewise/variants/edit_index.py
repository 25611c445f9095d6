"""Every pair of strings within an edit similarity, by a length filter and a trigram index.

A string of length n, padded, has n + 2 trigrams. An edit spoils a bounded number of them for each
unit of its cost, so a similar string no longer than it keeps all but so many, near their places.
Where that bound leaves none, every string of a possible length is a candidate. No pair is lost.
"""

import numpy as np
import polars as pl

from samewise.fields.strings import Packed, offsets_of, pack, runs_of
from samewise.runtime.kernels import Array, kernel
from samewise.runtime.threads import batches, parallel_map
from samewise.similarity.affine_gaps import AffineGaps
from samewise.similarity.measure import TextPairs
from samewise.similarity.stock import Levenshtein
from samewise.variants.links import ROUNDING, Links, Tally

_UNIT_COSTS = AffineGaps(substitution=1, opening=1, extension=1)
_STRINGS_A_BATCH = 4096
_CANDIDATES_A_BATCH = 1 << 20
_SHARED = 4  # Only so many of the rarest trigrams are looked up that this many must be shared.


def edit_links(values: pl.Series, measure: AffineGaps | Levenshtein, threshold: float) -> Links:
    """Link the distinct `values` whose similarity reaches `threshold`.

    >>> edit_links(pl.Series(["salt", "sugar", "silt"]), Levenshtein(), 0.75).degree.tolist()
    [0.75]
    """
    order = np.argsort(values.str.len_chars().to_numpy(), kind="stable")
    values = values.gather(order)
    packed, texts, tally = pack(values), values.to_numpy(), Tally(threshold)
    costs = measure if isinstance(measure, AffineGaps) else _UNIT_COSTS
    limits = _limits(np.diff(packed.offsets), costs, threshold)
    index = _index(packed)

    def search(part: slice) -> Links:
        found, start = [], part.start
        left, right = np.empty((2, _CANDIDATES_A_BATCH + len(texts)), np.int32)
        while start < part.stop:
            tally.check()
            start, size = _candidates(start, part.stop, *index, limits, left, right)
            a, b = left[:size], right[:size]
            found.append(tally.keep(order[a], order[b], measure.compare(_among(texts, a, b))))
        return Links.join(found)

    return Links.join(parallel_map(search, batches(len(values), _STRINGS_A_BATCH)))


def _among(texts: Array, left: Array, right: Array) -> TextPairs:
    used = np.zeros(len(texts), bool)
    used[left] = used[right] = True
    place = np.cumsum(used, dtype=np.int32) - 1
    return TextPairs(texts[used], place[left], place[right])


def _limits(lengths: Array, costs: AffineGaps, threshold: float) -> Array:
    """For each string, by columns: the first of a possible length; the trigrams that may be
    spoiled; and the characters that may be inserted or deleted."""
    budget = (1 - threshold + 2 * ROUNDING) * max(costs.substitution, costs.opening) * lengths
    gap = np.maximum(np.floor((budget - costs.opening) / costs.extension + 1), 0)
    spoiled = budget * max(3 / costs.substitution, 3 / costs.opening, 1 / costs.extension)
    if costs == _UNIT_COSTS:
        spoiled = 3 * np.floor(budget)
    columns = np.searchsorted(lengths, lengths - gap), spoiled, gap
    return np.stack(columns, axis=1).astype(np.int64)


def _index(packed: Packed) -> tuple[Array, Array, Array, Array, Array]:
    """Where each string's trigrams start; each one's place in the postings and the start of its
    list there; and the postings' strings and positions, sorted by trigram and then by string."""
    sizes = np.diff(packed.offsets) + 2
    starts, (owner, position) = offsets_of(sizes), runs_of(sizes)
    padded = np.zeros(starts[-1] + 2, np.int64)
    padded[2:][position < sizes[owner] - 2] = packed.chars
    trigram = padded[:-2] << 42 | padded[1:-1] << 21 | padded[2:]
    order = pl.DataFrame({"trigram": trigram}).with_row_index().sort("trigram", maintain_order=True)
    order = order["index"].to_numpy()
    places = np.arange(len(order))
    place, first = np.empty((2, len(order)), np.int64)
    place[order] = places
    first[order] = np.maximum.accumulate(places * (np.diff(trigram[order], prepend=-1) != 0))
    return starts, place, first, owner[order].astype(np.int32), position[order].astype(np.int32)


@kernel
def _candidates(
    start: int,
    stop: int,
    starts: Array,
    place: Array,
    first: Array,
    owners: Array,
    positions: Array,
    limits: Array,
    left: Array,
    right: Array,
) -> tuple[int, int]:
    """Pair strings from `start` with earlier ones until `left` and `right` may be too short for
    another's pairs. Return the next string and the number of pairs."""
    found = 0
    shared = np.zeros(stop, np.int32)
    for string in range(start, stop):
        if found + string > len(left):
            return string, found
        shortest, spoiled, gap = limits[string]
        begin, size = starts[string], starts[string + 1] - starts[string]
        needed = min(_SHARED, size - spoiled)
        if needed > 0:
            lists = np.empty(size, np.int64)
            for at in range(size):
                low, high = first[begin + at], place[begin + at]
                lists[at] = high - low - np.searchsorted(owners[low:high], shortest)
            for at in np.argsort(lists)[: spoiled + needed]:
                for posting in range(place[begin + at] - lists[at], place[begin + at]):
                    shared[owners[posting]] += abs(positions[posting] - at) <= gap
        for other in range(shortest, string):
            if shared[other] >= needed:
                left[found], right[found] = other, string
                found += 1
        shared[shortest : string + 1] = 0
    return stop, found
