"""Each record's nearest neighbours by the rare terms that they share, in whatever column.

A term is a word, two adjacent words run together, or, where the table is small enough, four
letters. Terms are hashed; a collision only costs a needless comparison.
"""

import numpy as np

from samewise.candidates.pairs import Pairs
from samewise.fields.field import Kind
from samewise.fields.records import Records, Words
from samewise.fields.strings import offsets_of
from samewise.runtime.kernels import Array, kernel
from samewise.runtime.threads import batches, parallel_map

_MOST_WORDS = 40  # Of one value.
_MOST_LETTERS_FOR_GRAMS = 20_000_000
_POSTINGS_A_TABLE = 60_000_000
_POSTINGS_A_RECORD = (40, 4000)  # The least and the most.
_GRAM = 4
_ALWAYS = 3  # Further neighbours must have a fair share of the nearest one's cosine:
_FAIR_SHARE = 0.4


def rare_term_neighbours(
    records: Records, neighbours: int, least_rarity: float, link: bool
) -> Pairs:
    """Up to `neighbours` pairs a record, each sharing terms that add up to `least_rarity`."""
    count = len(records)
    letters = int(records.counts @ np.diff(records.packed.offsets))
    words = int(records.counts @ np.diff(records.words.starts))
    kinds = [field.kind for field in records.fields]
    with_grams = np.array([kind not in (Kind.LONG_TEXT, Kind.NUMBER, Kind.DATE) for kind in kinds])
    with_grams &= letters <= _MOST_LETTERS_FOR_GRAMS
    room = 2 * words + (letters if with_grams.any() else 0)
    buckets = 1 << max(room.bit_length(), 16)
    terms, starts = np.empty(room, np.int32), np.zeros(count + 1, np.int64)
    holders = np.zeros(buckets, np.int32)
    _list_terms(records.codes, records.words, with_grams, terms, starts, holders)
    terms = terms[: starts[-1]]

    owner = np.repeat(np.arange(count, dtype=np.int32), np.diff(starts))
    weight = np.log((count + 1) / np.arange(1, count + 2)).astype(np.float32) + np.float32(0.01)
    norms = np.sqrt(np.bincount(owner, weight[holders[terms]] ** 2, count)).astype(np.float32)
    shared = holders[terms] > 1
    terms, owner = terms[shared], owner[shared]
    by_term = terms.astype(np.int64) << 32 | owner
    by_term.sort()
    postings = (by_term & 0xFFFFFFFF).astype(np.int32)
    first = np.flatnonzero(np.diff(by_term >> 32, prepend=-1))
    stop = np.append(first[1:], len(postings))
    # Number the terms from the rarest up, so that sorting a record's terms puts the rarest first.
    rank = np.argsort(stop - first, kind="stable")
    holders[by_term[first[rank]] >> 32] = np.arange(len(rank))
    by_owner = owner.astype(np.int64) << 32 | holders[terms]
    by_owner.sort()
    own_terms = (by_owner & 0xFFFFFFFF).astype(np.int32)
    own_starts = offsets_of(np.bincount(owner, minlength=count))
    right_from = records.sizes[0] if link else 0
    middle = np.searchsorted(by_term, by_term[first] >> 32 << 32 | right_from)
    spans = np.stack([first, middle, stop], axis=1)[rank] if len(first) else np.empty((0, 3), int)
    budget = int(np.clip(_POSTINGS_A_TABLE // max(count, 1), *_POSTINGS_A_RECORD))

    # Most records of a far larger table have no partner, and the smaller one looks for the rest.
    is_right, larger_is_right = records.side == 1, 2 * right_from < count
    smaller = min(right_from, count - right_from)
    fewer = max(2, 2 * neighbours * smaller // max(count - smaller, 1)) if link else neighbours

    def search(part: slice) -> Pairs:
        best = np.full((part.stop - part.start, neighbours), -1, np.int32)
        _search(
            part.start, right_from, own_starts, own_terms, spans, postings, weight, norms,
            budget, least_rarity, best,
        )  # fmt: skip
        best[is_right[part] == larger_is_right, fewer:] = -1
        rows, places = np.nonzero(best >= 0)
        return Pairs((rows + part.start).astype(np.int32), best[rows, places])

    return Pairs.join(parallel_map(search, batches(count, max(500, count // 32))))


@kernel
def _list_terms(
    codes: Array, words: Words, with_grams: Array, terms: Array, starts: Array, holders: Array
) -> None:
    """Fill `terms` and `starts` with each record's distinct terms, and count their holders."""
    last_holder = np.zeros(len(holders), np.int32)
    mask = len(holders) - 1
    end = 0
    for record in range(len(codes)):
        start = end
        for field in range(codes.shape[1]):
            value = codes[record, field]
            if value < 0:
                continue
            previous = gram = seen = 0
            first = words.starts[value]
            for at in range(first, min(words.starts[value + 1], first + _MOST_WORDS)):
                word = words.ids[at]
                alone, joined = 0, previous
                for place in range(
                    words.shapes[word, 0], words.shapes[word, 0] + words.shapes[word, 1]
                ):
                    letter = int(words.chars[place])
                    alone = alone * 1000003 + letter
                    joined = joined * 1000003 + letter
                    gram = gram << 16 ^ letter  # Older letters fall off the top.
                    seen += 1
                    if with_grams[field] and seen >= _GRAM:
                        terms[end] = gram * 0x2545F4914F6CDD1D >> 32 & mask
                        end += 1
                terms[end] = alone * 0x5851F42D4C957F2D >> 32 & mask
                terms[end + 1] = joined * 0x5851F42D4C957F2D >> 32 & mask
                end += 2
                previous = alone
        listed, end = end, start
        for at in range(start, listed):
            term = terms[at]
            if last_holder[term] != record + 1:
                last_holder[term] = record + 1
                holders[term] += 1
                terms[end] = term
                end += 1
        starts[record + 1] = end


@kernel
def _search(
    first_record: int,
    right_from: int,
    starts: Array,
    terms: Array,
    spans: Array,
    postings: Array,
    weight: Array,
    norms: Array,
    budget: int,
    least_rarity: float,
    best: Array,
) -> None:
    """Fill each row of `best` with the records of highest cosine, within `budget` postings.

    A term's postings are `spans[term, 0]` to `spans[term, 2]`; the right table's start at column 1.
    """
    totals = np.zeros((len(norms), 2), np.float32)  # The dot product and the summed rarity.
    touched = np.empty(budget, np.int32)
    scores = np.empty(best.shape[1], np.float32)
    for row in range(len(best)):
        record = first_record + row
        met = read = 0
        for at in range(starts[record], starts[record + 1]):
            start, middle, stop = spans[terms[at], 0], spans[terms[at], 1], spans[terms[at], 2]
            rarity = weight[stop - start - 1]
            if right_from > 0:
                start, stop = (middle, stop) if record < right_from else (start, middle)
            read += stop - start
            if read > budget:
                break
            for place in range(start, stop):
                other = postings[place]
                if totals[other, 1] == 0:
                    touched[met] = other
                    met += 1
                totals[other, 0] += rarity * rarity
                totals[other, 1] += rarity
        scores[:] = 0
        for at in range(met):
            other = touched[at]
            if other != record and totals[other, 1] >= least_rarity:
                score = totals[other, 0] / norms[other]
                place = len(scores)
                while place > 0 and scores[place - 1] < score:
                    place -= 1
                    if place + 1 < len(scores):
                        scores[place + 1], best[row, place + 1] = scores[place], best[row, place]
                if place < len(scores):
                    scores[place], best[row, place] = score, other
            totals[other, 0] = totals[other, 1] = 0
        for place in range(_ALWAYS, len(scores)):
            if scores[place] < _FAIR_SHARE * scores[0]:
                best[row, place] = -1
