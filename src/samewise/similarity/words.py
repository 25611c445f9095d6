"""Values and their words as numbers, in the form that the kernels read."""

from dataclasses import dataclass
from functools import cache, reduce
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, offsets_of, runs_of
from samewise.core.kernels import called, inlined
from samewise.core.text.texts import Texts
from samewise.core.text.word_lists import given_names

_HASH_BASE = 1000003
_FAMILIES_PER_NAME = 3
_BITS = 64
_MIN_ACRONYM = 3
_MINOR = tuple(
    reduce(lambda found, letter: found * _HASH_BASE + ord(letter), word, 0)
    for word in ("of", "and", "for", "the", "at", "in", "de", "du", "des", "der", "fur", "di", "la")
)


@dataclass(frozen=True, kw_only=True)
class Interned:
    """Rows of values, with each distinct value and word stored once."""

    codes: Ints  # (rows, fields): value numbers, -1 for a blank
    bounds: Ints  # Field `f` has the values numbered from `bounds[f]` up to `bounds[f + 1]`.
    values: Texts
    word_starts: Ints  # These two are as in `Words`.
    word_ids: Ints
    vocabulary: Texts

    def of_field(self, at: int) -> slice:
        """Where the values of a field are."""
        return slice(int(self.bounds[at]), int(self.bounds[at + 1]))


class Words(NamedTuple):
    """The words of value `v` are `ids[starts[v] : starts[v + 1]]`; the rest is indexed by word."""

    starts: Ints  # int64
    ids: Ints  # int32
    chars: Ints  # uint32
    shapes: Ints  # int64 (words, 4): its place in `chars`, length, letters as bits, first letter
    idf: Floats  # float32: minus the log of the share of records that hold the word
    has_digit: Bools  # bool
    families: Ints  # int16 (words, 3): the given names that the word is a form of, or -1

    def of(self, values: Ints) -> tuple[Ints, Ints]:
        """For each word of `values` in turn, its value's place and its number. A blank has none."""
        starts = self.starts[values]
        at, place = runs_of(np.where(values < 0, 0, self.starts[values + 1] - starts))
        return at, self.ids[starts[at] + place]


class Discount(NamedTuple):
    """Words of one field that count for less in some records, since their neighbours hold them."""

    field: int
    doc_freq: Ints  # (records, words): the neighbours that hold each word of the field


NO_DISCOUNT = Discount(-1, np.zeros((0, 0), np.uint8))


@cache
def _families() -> tuple[dict[str, int], Ints]:
    """A number from 1 for each given name, and the families of each number."""
    families = np.full((len(given_names()) + 1, _FAMILIES_PER_NAME), -1, np.int16)
    for row, own in zip(families[1:], given_names().values(), strict=True):
        row[: len(own)] = own[:_FAMILIES_PER_NAME]
    return {name: at for at, name in enumerate(given_names(), 1)}, families


def words_of(rows: Interned, idfs: Floats) -> Words:
    vocabulary, (names, families) = rows.vocabulary, _families()
    chars, offsets = vocabulary.pack()
    starts = offsets[:-1]
    letters = np.bitwise_or.reduceat(np.int64(1) << chars % 63, starts)
    return Words(
        rows.word_starts,
        rows.word_ids,
        chars,
        np.stack([starts, np.diff(offsets), letters, chars[starts]], axis=1),
        idfs,
        vocabulary.contains(r"\d"),
        families[vocabulary.look_up(names)],
    )


def word_masks(lengths: Ints, words: Texts, kept: Bools | bool = True) -> Ints:
    """The `kept` words of runs of these `lengths`, as bits. Near numbers never share one."""
    (chars, offsets), numbers = words.pack(), words.numbers()
    sums = np.diff(offsets_of(chars)[offsets])
    places = (np.where(numbers < 2**53, numbers, sums) % _BITS).astype(np.uint64)
    masks = np.zeros(len(lengths), np.uint64)
    np.bitwise_or.at(masks, runs_of(lengths.astype(np.int64))[0], (np.uint64(1) << places) * kept)
    return masks


@inlined
def hash_on(start: int, letter: int) -> int:
    return start * _HASH_BASE + letter


@inlined
def word_hash(words: Words, word: int) -> int:
    found = 0
    for place in range(words.shapes[word, 0], words.shapes[word, 0] + words.shapes[word, 1]):
        found = hash_on(found, int(words.chars[place]))
    return found


@called
def initials_hash(words: Words, value: int) -> int:
    """The `word_hash` of a value's acronym, or 0 if that would be too short to say anything."""
    found = size = 0
    for at in range(words.starts[value], words.starts[value + 1]):
        if word_hash(words, words.ids[at]) not in _MINOR:
            found, size = hash_on(found, int(words.shapes[words.ids[at], 3])), size + 1
    return found if size >= _MIN_ACRONYM else 0
