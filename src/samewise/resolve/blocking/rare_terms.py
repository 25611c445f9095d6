"""Each record's nearest neighbours by the rare terms that they share, in whatever column.

A term is a word, two adjacent words run together, or, where the table is small enough, four
letters. Terms are hashed; a collision only costs a needless comparison.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, Pairs, offsets_of
from samewise.core.kernels import kernel
from samewise.core.threads import batches, parallel_map
from samewise.records import Field, Records, which
from samewise.similarity.word_overlap import SQUEEZED
from samewise.similarity.words import Words, hash_on, initials_hash

_MAX_WORDS = 40  # Of one value.
_MAX_LETTERS_FOR_GRAMS = 20_000_000
_POSTINGS_PER_TABLE = 60_000_000
_POSTINGS_PER_RECORD = (40, 4000)  # The least and the most.
_GRAM = 4
_MIN_BATCH, _BATCHES = 500, 32
_ALWAYS = 3  # Further neighbours must have a fair share of the nearest one's cosine:
FAIR_SHARE = 0.4


class Index(NamedTuple):
    """Record `r` looks up `terms[starts[r] : starts[r + 1]]`, which ascend from the rarest."""

    starts: Ints  # int64
    terms: Ints  # int32
    spans: Ints  # int64 (terms, 3): where its postings start, the right table's start, and all end
    postings: Ints  # int32 records, ascending for each term
    idf: Floats  # float32, by term
    norms: Floats  # float32, by record

    def nearest(
        self,
        part: slice,
        count: int,
        budget: int,
        right_from: int = 0,
        min_idf: float = 0.0,
        fair_share: float = FAIR_SHARE,
    ) -> Ints:
        """Give (records in `part`, `count`): those of highest cosine, the nearest first, or -1."""
        best = np.full((part.stop - part.start, count), -1, np.int32)
        _search(part.start, right_from, *self, budget, min_idf, fair_share, best)
        return best


@dataclass(frozen=True, kw_only=True)
class TermSearch:
    """How a table is searched, which follows from its size."""

    fields: Sequence[Field]
    sizes: tuple[int, int]  # As in `Records`.
    letters: int  # In all the records, as are the
    words: int
    neighbours: int
    min_idf: float
    link: bool

    @property
    def budget(self) -> int:
        """The postings that one record may read."""
        return int(np.clip(_POSTINGS_PER_TABLE // max(sum(self.sizes), 1), *_POSTINGS_PER_RECORD))

    def weight(self, doc_freq: Ints) -> Floats:
        """The IDF of a term that so many records hold."""
        weight = np.log((sum(self.sizes) + 1) / doc_freq).astype(np.float32)
        return np.asarray(weight + np.float32(0.01))

    def terms(self, records: Records, *, tally: bool) -> tuple[Ints, Ints, Ints]:
        """The int32 terms of some of the table's records, and the record of each.

        To `tally` is to list a record's terms once each, and to give the holders of each term.
        That takes memory in proportion to the whole table.
        """
        with_grams = gram_fields(self.fields, self.letters)
        room = 2 * self.words + int(with_grams.any()) * self.letters
        size = (self.letters, self.words) if tally else text_size(records)
        buckets = 1 << min(max(room.bit_length(), 16), 32)
        return list_terms(
            self.fields, records.codes, records.words, with_grams, size, buckets, tally=tally
        )

    def norms(self, owner: Ints, doc_freq: Ints, count: int) -> Floats:
        """The length of each of `count` records' vectors, given the holders of its terms."""
        squares = (self.weight(np.arange(1, doc_freq.max(initial=0) + 2)) ** 2)[doc_freq]
        return np.asarray(np.sqrt(np.bincount(owner, squares, count)), np.float32)

    def nearest(self, index: Index, part: slice, right_from: int) -> Pairs:
        """Search for the records in `part`. The right table's start at `right_from`, or it is 0."""
        best = index.nearest(part, self.neighbours, self.budget, right_from, self.min_idf)
        if self.link:
            # Most records of a far larger table have no partner, and the smaller finds the rest.
            fewer = max(2, 2 * self.neighbours * min(self.sizes) // max(*self.sizes, 1))
            is_right = np.arange(part.start, part.stop) >= right_from
            best[is_right == (self.sizes[0] < self.sizes[1]), fewer:] = -1
        rows, places = np.nonzero(best >= 0)
        return Pairs((rows + part.start).astype(np.int32), best[rows, places])


def gram_fields(fields: Sequence[Field], letters: int) -> Bools:
    """Whether each field is also searched by four letters, in a table of so many `letters`."""
    spelt = [not (field.type.prose or field.type.order) for field in fields]
    return np.asarray(np.array(spelt, bool) & (letters <= _MAX_LETTERS_FOR_GRAMS))


def list_terms(
    fields: Sequence[Field],
    codes: Ints,
    words: Words,
    with_grams: Bools,
    size: tuple[int, int],
    buckets: int,
    *,
    tally: bool,
) -> tuple[Ints, Ints, Ints]:
    """As `TermSearch.terms`, for records of at most the `text_size` in `size`."""
    terms = np.empty(2 * size[1] + int(with_grams.any()) * size[0], np.int32)
    starts, doc_freq = np.zeros(len(codes) + 1, np.int64), np.zeros(buckets * tally, np.int32)
    with_initials = which(fields, lambda kind: kind.comparator.search == SQUEEZED)
    _list_terms(codes, words, with_grams, with_initials, buckets - 1, terms, starts, doc_freq)
    owner = np.repeat(np.arange(len(codes), dtype=np.int32), np.diff(starts))
    return terms[: starts[-1]], owner, doc_freq


def text_size(records: Records) -> tuple[int, int]:
    """The letters and the words in `records`."""
    sizes = (np.append(np.diff(ends), 0) for ends in (records.packed.offsets, records.words.starts))
    letters, words = (sum(int(size[codes].sum()) for codes in records.codes.T) for size in sizes)
    return letters, words


def rare_term_neighbours(records: Records, neighbours: int, min_idf: float, link: bool) -> Pairs:
    """Up to `neighbours` pairs a record, each sharing terms that add up to `min_idf`."""
    search = _search_of(records, neighbours, min_idf, link)
    index, right_from = _index_of(records, search), records.sizes[0] if link else 0
    parts = batches(len(records), max(_MIN_BATCH, len(records) // _BATCHES))
    return Pairs.join(parallel_map(lambda part: search.nearest(index, part, right_from), parts))


def nearest_on_the_left(records: Records, count: int) -> Pairs:
    """For each record of a link's right table, so many of the left, however little they share."""
    search, left = _search_of(records, count, 0, True), records.sizes[0]
    index = _index_of(records, search)

    def nearest(part: slice) -> Pairs:
        own = slice(left + part.start, left + part.stop)
        best = index.nearest(own, count, search.budget, left, fair_share=0.0)
        rows, places = np.nonzero(best >= 0)
        return Pairs(best[rows, places], (rows + own.start).astype(np.int32))

    parts = batches(records.sizes[1], max(_MIN_BATCH, records.sizes[1] // _BATCHES))
    return Pairs.join(parallel_map(nearest, parts))


def _search_of(records: Records, neighbours: int, min_idf: float, link: bool) -> TermSearch:
    letters, words = text_size(records)
    return TermSearch(
        fields=records.fields,
        sizes=records.sizes,
        letters=letters,
        words=words,
        neighbours=neighbours,
        min_idf=min_idf,
        link=link,
    )


def _index_of(records: Records, search: TermSearch) -> Index:
    count = len(records)
    terms, owner, doc_freq = search.terms(records, tally=True)
    norms = search.norms(owner, doc_freq[terms], count)
    shared = doc_freq[terms] > 1
    terms, owner = terms[shared], owner[shared]
    by_term = terms.astype(np.int64) << 32 | owner
    by_term.sort()
    postings = (by_term & 0xFFFFFFFF).astype(np.int32)
    first = np.flatnonzero(np.diff(by_term >> 32, prepend=-1))
    stop = np.append(first[1:], len(postings))
    # Number the terms from the rarest up, so that sorting a record's terms puts the rarest first.
    rank = np.argsort(stop - first, kind="stable")
    doc_freq[by_term[first[rank]] >> 32] = np.arange(len(rank))
    by_owner = owner.astype(np.int64) << 32 | doc_freq[terms]
    by_owner.sort()
    own_terms = (by_owner & 0xFFFFFFFF).astype(np.int32)
    own_starts = offsets_of(np.bincount(owner, minlength=count))
    right_from = records.sizes[0] if search.link else 0
    middle = np.searchsorted(by_term, by_term[first] >> 32 << 32 | right_from)
    spans = np.stack([first, middle, stop], axis=1)[rank] if len(first) else np.empty((0, 3), int)
    idf = search.weight((stop - first)[rank])
    return Index(own_starts, own_terms, spans, postings, idf, norms)


@kernel
def _list_terms(
    codes: Ints,
    words: Words,
    with_grams: Bools,
    with_initials: Bools,
    mask: int,
    terms: Ints,
    starts: Ints,
    doc_freq: Ints,
) -> None:
    """Fill `terms` and `starts` with each record's terms; with `doc_freq`, once each, counted."""
    last_holder = np.zeros(len(doc_freq), np.int32)
    end = 0
    for record in range(len(codes)):
        start = end
        for field in range(codes.shape[1]):
            value = codes[record, field]
            if value < 0:
                continue
            previous = gram = seen = 0
            first = words.starts[value]
            for at in range(first, min(words.starts[value + 1], first + _MAX_WORDS)):
                word = words.ids[at]
                alone, joined = 0, previous
                for place in range(
                    words.shapes[word, 0], words.shapes[word, 0] + words.shapes[word, 1]
                ):
                    letter = int(words.chars[place])
                    alone, joined = hash_on(alone, letter), hash_on(joined, letter)
                    gram = gram << 16 ^ letter  # Older letters fall off the top.
                    seen += 1
                    if with_grams[field] and seen >= _GRAM:
                        terms[end] = gram * 0x2545F4914F6CDD1D >> 32 & mask
                        end += 1
                terms[end] = alone * 0x5851F42D4C957F2D >> 32 & mask
                if at == first and with_initials[field]:  # The first word has none to join.
                    joined = initials_hash(words, value) or alone
                terms[end + 1] = joined * 0x5851F42D4C957F2D >> 32 & mask
                end += 2
                previous = alone
        listed, end = end, start if len(doc_freq) else end
        for at in range(end, listed):
            term = terms[at]
            if last_holder[term] != record + 1:
                last_holder[term] = record + 1
                doc_freq[term] += 1
                terms[end] = term
                end += 1
        starts[record + 1] = end


@kernel
def _search(
    first_record: int,
    right_from: int,
    starts: Ints,
    terms: Ints,
    spans: Ints,
    postings: Ints,
    idfs: Floats,
    norms: Floats,
    budget: int,
    min_idf: float,
    fair_share: float,
    best: Ints,
) -> None:
    """Fill each row of `best` with the records of highest cosine, within `budget` postings."""
    totals = np.zeros((len(norms), 2), np.float32)  # The dot product and the summed IDF.
    touched = np.empty(budget, np.int32)
    scores = np.empty(best.shape[1], np.float32)
    for row in range(len(best)):
        record = first_record + row
        met = read = 0
        for at in range(starts[record], starts[record + 1]):
            start, middle, stop = spans[terms[at], 0], spans[terms[at], 1], spans[terms[at], 2]
            idf = idfs[terms[at]]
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
                totals[other, 0] += idf * idf
                totals[other, 1] += idf
        scores[:] = 0
        for at in range(met):
            other = touched[at]
            if other != record and totals[other, 1] >= min_idf:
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
            if scores[place] < fair_share * scores[0]:
                best[row, place] = -1
