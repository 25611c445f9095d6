"""Every pair of strings within an edit similarity, by a length filter and a trigram index.

A string of length n, padded, has n + 2 trigrams. An edit spoils a bounded number of them for each
unit of its cost, so a similar string no longer than it keeps all but so many, near their places.
Where that bound leaves none, every string of a possible length is a candidate. A last filter counts
the letters that one string has and the other lacks. No pair is lost.
"""

import numpy as np
import polars as pl

from samewise.core.arrays import Floats, Ints, Strings, Structs, offsets_of, runs_of
from samewise.core.bits import ones_in
from samewise.core.kernels import inlined, kernel
from samewise.core.text.packed import Packed, pack
from samewise.core.threads import batches, parallel_map
from samewise.similarity.affine_gaps import AffineGaps
from samewise.similarity.measure import TextPairs
from samewise.similarity.stock import Levenshtein
from samewise.variants.links import ROUNDING, Links, Sieve

_UNIT_COSTS = AffineGaps(substitution=1, opening=1, extension=1)
_STRINGS_PER_BATCH = 4096
_CANDIDATES_PER_BATCH = 1 << 20
_SHARED = 3  # Only so many of the rarest trigrams are looked up that this many must be shared.
_POSTING = np.dtype([("letters", np.uint64), ("string", np.int32), ("position", np.int32)])


def edit_links(values: pl.Series, measure: AffineGaps | Levenshtein, threshold: float) -> Links:
    """Link the distinct `values` whose similarity reaches `threshold`.

    >>> edit_links(pl.Series(["salt", "sugar", "silt"]), Levenshtein(), 0.75).degree.tolist()
    [0.75]
    """
    order = np.argsort(values.str.len_chars().to_numpy(), kind="stable")
    values = values.gather(order)
    packed, texts, sieve = pack(values), values.to_numpy(), Sieve(threshold)
    costs = measure if isinstance(measure, AffineGaps) else _UNIT_COSTS
    prices = float(costs.opening), float(costs.extension), float(_per_letter(costs))
    budgets, limits = _limits(np.diff(packed.offsets), costs, threshold)
    index = _index(packed)

    def search(part: slice) -> Links:
        found, start = [], part.start
        out = np.empty((2, _CANDIDATES_PER_BATCH + len(texts)), np.int32)
        while start < part.stop:
            sieve.check()
            start, size = _candidates(start, part.stop, *index, budgets, limits, prices, out)
            a, b = out[:, :size]
            found.append(sieve.keep(order[a], order[b], measure.compare(_among(texts, a, b))))
        return Links.join(found)

    return Links.join(parallel_map(search, batches(len(values), _STRINGS_PER_BATCH)))


def _among(texts: Strings, left: Ints, right: Ints) -> TextPairs:
    used = np.zeros(len(texts), bool)
    used[left] = used[right] = True
    place = np.cumsum(used, dtype=np.int32) - 1
    return TextPairs(texts[used], place[left], place[right])


def _per_letter(costs: AffineGaps) -> float:
    """The least cost of changing a letter: by substitution, or by an insertion and a deletion."""
    return min(costs.substitution, 2 * costs.extension)


def _limits(lengths: Ints, costs: AffineGaps, threshold: float) -> tuple[Floats, Ints]:
    """The most that each string's edit may cost; and by columns, the first string of a possible
    length, and how many trigrams may be spoiled, characters shifted and letters lost."""
    budget = (1 - threshold + 2 * ROUNDING) * max(costs.substitution, costs.opening) * lengths
    if costs == _UNIT_COSTS:
        budget = np.floor(budget)
    gap = np.maximum(np.floor((budget - costs.opening) / costs.extension + 1), 0)
    spoiled = budget * max(3 / costs.substitution, 3 / costs.opening, 1 / costs.extension)
    lost = budget / min(costs.substitution, costs.extension)
    shortest = np.searchsorted(lengths, np.arange(lengths.max() + 1))
    columns = shortest[np.maximum(lengths - gap, 0).astype(int)], spoiled, gap, lost
    return budget, np.stack(columns, axis=1).astype(np.int64)


def _index(packed: Packed) -> tuple[Ints, Ints, Ints, Ints, Structs]:
    """Each string's letters, and where its trigrams start; each trigram's place in the postings,
    and the start of its list there; and the postings, sorted by trigram and then by string."""
    sizes = np.diff(packed.offsets) + 2
    starts, (owner, position) = offsets_of(sizes), runs_of(sizes)
    padded = np.zeros(starts[-1] + 2, np.int64)
    padded[2:][position < sizes[owner] - 2] = packed.chars
    trigram = padded[:-2] << 42 | padded[1:-1] << 21 | padded[2:]
    numbered = pl.DataFrame({"trigram": trigram}).with_row_index()
    order = numbered.sort("trigram", maintain_order=True)["index"].to_numpy()
    places = np.arange(len(order), dtype=np.int32)
    place, first = np.empty((2, len(order)), np.int32)
    place[order] = places
    first[order] = np.maximum.accumulate(places * (np.diff(trigram[order], prepend=-1) != 0))
    letters, owner, postings = _letters(*packed), owner[order], np.empty(len(order), _POSTING)
    postings["letters"], postings["string"] = letters[owner], owner
    postings["position"] = position[order]
    return letters, starts, place, first, postings


@kernel
def _letters(chars: Ints, offsets: Ints) -> Ints:
    """A bit for each string's first a, another for its second a, and so on. Bits may be shared."""
    letters, met = np.zeros(len(offsets) - 1, np.uint64), np.zeros(64, np.int64)
    for string in range(len(letters)):
        met[:] = 0
        for char in chars[offsets[string] : offsets[string + 1]]:
            letters[string] |= np.uint64(1) << np.uint64((char + 27 * met[char & 63]) & 63)
            met[char & 63] += 1
    return letters


@inlined
def _ones(bits: np.uint64) -> np.int64:
    return np.int64(ones_in(bits))


@kernel
def _candidates(
    start: int,
    stop: int,
    letters: Ints,
    starts: Ints,
    place: Ints,
    first: Ints,
    postings: Structs,
    budgets: Floats,
    limits: Ints,
    prices: tuple[float, float, float],
    out: Ints,
) -> tuple[int, int]:
    """Pair strings from `start` with earlier ones until the rows of `out` may be too short for
    another's pairs. Return the next string and the number of pairs."""
    opening, extension, per_letter = prices
    found, shared, met = 0, np.zeros(stop, np.int32), np.empty(stop, np.int32)
    for string in range(start, stop):
        if found + string > out.shape[1]:
            return string, found
        shortest, spoiled, gap, lost = limits[string]
        begin, size, own = starts[string], starts[string + 1] - starts[string], letters[string]
        needed, count = min(_SHARED, size - spoiled), 0
        if needed <= 0:
            for other in range(shortest, string):
                met[count] = other
                count += 1
        else:
            lists = np.empty(size, np.int64)
            for at in range(size):
                low, high = first[begin + at], place[begin + at]
                while low < high:
                    if postings[(low + high) // 2].string < shortest:
                        low = (low + high) // 2 + 1
                    else:
                        high = (low + high) // 2
                key, slot = (place[begin + at] - low) * size + at, at
                while slot and lists[slot - 1] > key:  # np.sort takes seconds to compile.
                    lists[slot] = lists[slot - 1]
                    slot -= 1
                lists[slot] = key
            for key in lists[: spoiled + needed]:
                length, at = divmod(key, size)
                for posting in postings[place[begin + at] - length : place[begin + at]]:
                    if _ones(own & ~posting.letters) <= lost and abs(posting.position - at) <= gap:
                        if shared[posting.string] == 0 and posting.string != string:
                            met[count] = posting.string
                            count += 1
                        shared[posting.string] += 1
        for other in met[:count]:
            shorter = size - (starts[other + 1] - starts[other])
            changed = max(_ones(letters[other] & ~own), _ones(own & ~letters[other]) - shorter)
            least = (opening + (shorter - 1) * extension if shorter else 0) + changed * per_letter
            if shared[other] >= needed and least <= budgets[string]:
                out[0, found], out[1, found] = other, string
                found += 1
            shared[other] = 0
        shared[string] = 0
    return stop, found
