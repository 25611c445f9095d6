"""The kept records that are worth comparing with a record: those with the most rare terms.

Its terms are those of the batch search by rare terms. Each of the batch's sorted keys gives one
more, of the first value and the start of the second. A place has one for each word of its name
together with its part of the map.
"""

from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

import numpy as np

from samewise.core.arrays import Floats, Ints, Pairs, Strings, offsets_of, runs_of, sorted_once
from samewise.core.threads import batches
from samewise.engines.store import postings
from samewise.engines.store.records import Kept, contexts_in, number, numbers_of
from samewise.engines.store.setup import Setup, View
from samewise.records import Records, may_be_places, place_roles
from samewise.resolve.blocking.rare_terms import Index, list_terms
from samewise.similarity.words import Words, words_of

NEAREST = 12
_RECORDS_AT_ONCE = 5000
_FAIR_SHARE = 0.1  # Lower than a table's, since a store keeps no record's norm to divide by.
_COMMON = 0.5  # What is left of the IDF of a term whose holders are not all listed.
_START = 4  # The letters of a key's second value.
_MAP_DEGREES = 0.01
_LOW = 0xFFFFFFFF


def table_entries(setup: Setup, records: Records) -> Ints:
    """The entries of a whole table, whose records are numbered in order."""
    degrees = records.geo.neighbours.degrees if records.geo.neighbours else None
    vocabulary = records.vocabulary.to_list()
    return _entries(setup, records.codes, records.words, records.texts, vocabulary, degrees)


def entries_of(setup: Setup, records: Sequence[Kept]) -> Ints:
    """The sorted entries of these records, which are in order of number."""
    entries = _own_entries(setup, records)
    return np.asarray(entries & ~_LOW | numbers_of(records)[entries & _LOW])


def nearest(view: View, records: Sequence[Kept]) -> Pairs:
    """Pairs of the place of one of `records`, and the number of another record in the store."""
    count, found = view.count_records(), []
    for part in batches(len(records), _RECORDS_AT_ONCE):
        index, numbers, budget = _index(view, records[part], count)
        asked = slice(0, part.stop - part.start)
        best = index.nearest(asked, NEAREST, budget, fair_share=_FAIR_SHARE)
        rows, places = np.nonzero(best >= 0)
        found.append(Pairs((rows + part.start).astype(np.int32), numbers[best[rows, places]]))
    return Pairs.join(found)


def _index(view: View, records: Sequence[Kept], count: int) -> tuple[Index, Ints, int]:
    """The postings of these records' terms, as a table's search takes them.

    In it the `records` come first, and then the holders. Also give the store's number for each,
    and the most postings that one record reads.
    """
    wanted, own = _own_entries(view.setup, records), numbers_of(records)
    terms, term = np.unique(wanted >> 32, return_inverse=True)
    held = postings.read(view.db, terms)
    starts = np.searchsorted(held, terms << 32)
    doc_freq = np.searchsorted(held, terms << 32 | _LOW) - starts
    of_term, place = runs_of(doc_freq)
    holders, holder = np.unique(held[starts[of_term] + place] & _LOW, return_inverse=True)
    places = np.arange(len(own), len(own) + len(holders), dtype=np.int32)
    _, kept, at = np.intersect1d(own, holders, return_indices=True)
    places[at] = kept  # So that a record does not find itself.
    idf = np.log((count + 2) / np.maximum(doc_freq, 1)).astype(np.float32)
    idf[doc_freq >= postings.MAX_HOLDERS] *= _COMMON
    ends, owner = offsets_of(doc_freq), wanted & _LOW
    numbers = np.append(own, holders).astype(np.int32)
    index = Index(
        starts=offsets_of(np.bincount(owner, minlength=len(own))),
        terms=term[np.argsort(owner, kind="stable")].astype(np.int32),
        spans=np.stack([ends[:-1], ends[:-1], ends[1:]], axis=1),
        postings=places[holder],
        idf=idf,
        norms=np.ones(len(numbers), np.float32),
    )
    return index, numbers, int(np.bincount(owner, doc_freq[term], 1).max())


def _own_entries(setup: Setup, records: Sequence[Kept]) -> Ints:
    numbered = number(setup, records)
    words = words_of(numbered, np.zeros(len(numbered.vocabulary), np.float32))
    texts, vocabulary = numbered.values.strings(), numbered.vocabulary.strings()
    degrees = contexts_in(records)["degrees"] if setup.position else None
    return _entries(setup, numbered.codes, words, texts, vocabulary, degrees)


def _entries(
    setup: Setup,
    codes: Ints,
    words: Words,
    texts: Sequence[str] | Strings,
    vocabulary: Sequence[str],
    degrees: Floats | None,
) -> Ints:
    """Sorted `term << 32 | record`, where a record is numbered by its place in `codes`."""
    held, lengths = np.bincount(codes[codes >= 0], minlength=len(texts)), np.diff(words.starts)
    size = int(held @ np.fromiter(map(len, texts), np.int64)), int(held @ lengths)
    terms, owner, _ = list_terms(
        setup.fields, codes, words, np.array(setup.grams), size, 2**31, tally=False
    )
    entries = [terms.astype(np.int64) << 32 | owner, *_by_keys(setup, codes, texts)]
    if degrees is not None and may_be_places(setup.fields):
        names = codes[:, place_roles(setup.fields).names[0]]
        placed = np.flatnonzero((names >= 0) & ~np.isnan(degrees[:, 0]))
        at, own = words.of(names[placed])
        word = _hashes(vocabulary)[own]
        for shift in (0, 0.5):  # What one grid parts, the other mostly keeps together.
            north, east = np.floor(degrees[placed[at]] / _MAP_DEGREES + shift).astype(np.int64).T
            square = (north * 36_001 + east) * 2 + (shift > 0)
            entries.append(_mixed(word << 32 ^ square) | placed[at])
    return sorted_once(np.concatenate(entries))


def _by_keys(setup: Setup, codes: Ints, texts: Sequence[str] | Strings) -> Iterator[Ints]:
    if not setup.keys:
        return
    whole, start = _hashes(texts), _hashes(text[:_START] for text in texts)
    firsts, seconds = np.array(setup.keys).T
    for part in batches(len(codes), 50_000):
        first, second = codes[part][:, firsts], codes[part][:, seconds]
        owner, key = both = np.nonzero((first >= 0) & (second >= 0))
        yield _mixed((whole[first[both]] << 32 ^ start[second[both]]) + key) | owner + part.start


def _hashes(texts: Iterable[str]) -> Ints:
    return np.fromiter(map(crc32, map(str.encode, texts)), np.int64)


def _mixed(numbers: Ints) -> Ints:
    """A term of 31 bits for each number, in its place in an entry."""
    numbers = numbers * 0x5851F42D4C957F2D
    return np.asarray((numbers ^ numbers >> 29) * 0x2545F4914F6CDD1D & 0x7FFFFFFF << 32)
