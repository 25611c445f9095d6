"""Canopies (McCallum, Nigam and Ungar, 2000), by the Jaccard similarity of two records' words."""

import numpy as np

from samewise.core.arrays import Ints, Pairs, offsets_of, sorted_once
from samewise.core.kernels import kernel
from samewise.records import Records
from samewise.resolve.blocking.groups import MAX_PAIRS, check_size, pairs_within

_MAX_HOLDERS = 1000  # Commoner words are left out, which bounds the search from each centre.


def canopy_pairs(records: Records, loose: float, tight: float, link: bool) -> Pairs:
    """Pair the records within `loose` of a centre. Those within `tight` cannot become centres."""
    owner, word = _distinct_words(records)
    starts = offsets_of(np.bincount(owner, minlength=len(records)))
    postings = owner[np.argsort(word, kind="stable")]
    centres = np.random.default_rng(0).permutation(len(records))
    # Canopies with this many members hold too many pairs, since each has at least two.
    canopy, member = np.empty((2, min(len(records) ** 2, 2 * MAX_PAIRS) + len(records)), np.int32)
    found, pairs = _cover(
        centres, starts, word, offsets_of(np.bincount(word)), postings, records.side, link,
        loose, tight, MAX_PAIRS, canopy, member,
    )  # fmt: skip
    what = f"Canopies of similarity {loose:g}"
    check_size(pairs, what)
    return pairs_within(canopy[:found], member[:found], records.side if link else None, what)


def _distinct_words(records: Records) -> tuple[Ints, Ints]:
    """Each record, in order, beside each of its words that is not too common."""
    owner, field = np.nonzero(records.codes >= 0)
    at, word = records.words.of(records.codes[owner, field])
    held = Pairs.from_keys(sorted_once(owner[at] << 32 | word))
    held = held[np.bincount(held.right)[held.right] <= _MAX_HOLDERS]
    return held.left, held.right


@kernel
def _cover(
    centres: Ints,
    starts: Ints,
    words: Ints,
    posting_starts: Ints,
    postings: Ints,
    side: Ints,
    link: bool,
    loose: float,
    tight: float,
    max_pairs: int,
    canopy: Ints,
    member: Ints,
) -> tuple[int, int]:
    """List the canopies that hold a pair, until past `max_pairs`; count members and pairs."""
    shared, touched = np.zeros(len(centres), np.int32), np.empty(len(centres), np.int32)
    covered = np.zeros(len(centres), np.bool_)
    found = pairs = 0
    for centre in centres:
        if covered[centre]:
            continue
        met = size = right = 0
        for word in words[starts[centre] : starts[centre + 1]]:
            for other in postings[posting_starts[word] : posting_starts[word + 1]]:
                if shared[other] == 0:
                    touched[met] = other
                    met += 1
                shared[other] += 1
        for other in touched[:met]:
            both = starts[centre + 1] - starts[centre] + starts[other + 1] - starts[other]
            similarity = shared[other] / (both - shared[other])
            shared[other] = 0
            covered[other] |= similarity >= tight
            if similarity >= loose:
                canopy[found + size], member[found + size] = centre, other
                size += 1
                right += side[other]
        within = right * (size - right) if link else size * (size - 1) // 2
        pairs += within
        if pairs > max_pairs:
            break
        if within:
            found += size
    return found, pairs
