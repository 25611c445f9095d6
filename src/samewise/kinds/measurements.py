"""What is measured of a field in a batch of pairs, and the few levels that it is sorted into."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from threading import Lock
from typing import Any, NamedTuple, Self, cast

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, Pairs, Strings
from samewise.core.text.few_texts import texts_of
from samewise.core.text.texts import Texts
from samewise.geo.context import Geography


class Level(IntEnum):
    """From the most alike to the least. After PART, each side has words of its own.

    Positions use the same levels for ever greater distances.
    """

    EQUAL = 0
    NEAR = 1  # A typing slip, or nearly the same words.
    WITHIN = 2  # One value is much of the other, or two titles share a rare code.
    PART = 3  # One value is a small part of the other.
    MOSTLY = 4
    VARIANT = 5  # The same but for a number, or for a usual word such as a size.
    HALF = 6
    HALF_BUT_NUMBERS = 7
    LITTLE = 8
    BARELY = 9
    DIFFERENT = 10
    BLANK = 11


Reader = Callable[[Texts], Any]  # Gives an array with a row for each value.
_reading = Lock()

Tests = list[tuple[Bools, Level]]  # A pair has the level of the first that it passes.


@dataclass(frozen=True, kw_only=True)
class ValueTable:
    """What a table knows of its distinct values, by their numbers."""

    texts: Strings  # As Python strings.
    lengths: Ints  # In characters.
    numbers: Floats  # The value of a number, or of a date as yyyymmdd, else NaN.
    spans: Floats  # (values, 2): the quantiles of its field that the value fills
    max_idf: float  # That of a value that one record holds.
    geo: Geography
    side: Ints  # int8: 1 for the records of a link's right table
    bounds: Ints  # Field `f` has the values numbered from `bounds[f]` up to `bounds[f + 1]`.

    @cached_property
    def _parts(self) -> dict[Hashable, Any]:
        return {}

    def derived(self, key: Hashable, make: Callable[[Self], Self]) -> Self:
        """What `make` gives for this table. It is made only once for each `key`."""
        with _reading:
            if key not in self._parts:
                self._parts[key] = make(self)
        return cast(Self, self._parts[key])

    def parts(self, field: int, read: Reader) -> Any:
        """What `read` makes of a field's values, with a row of zeros added for a blank."""
        with _reading:
            if (field, read) not in self._parts:
                found = read(
                    texts_of(self.texts[self.bounds[field] : self.bounds[field + 1]].tolist())
                )
                blank = np.zeros((1, *found.shape[1:]), found.dtype)
                self._parts[field, read] = np.concatenate([found, blank])
        return self._parts[field, read]


class Batch(NamedTuple):
    """One field of some pairs of records. A comparator fills in the last five, in place."""

    table: ValueTable
    field: int
    pairs: Pairs
    values: Pairs  # The numbers of each pair's two values, or -1.
    both: Bools
    equal: Bools
    edits: Floats
    spelling: Floats
    nearness: Floats
    overlap: Floats  # (measure, direction, pair), as `word_overlap` gives it.

    def unequal(self) -> tuple[Ints, Pairs]:
        """The places of the pairs that have two different values, and those values."""
        at = np.flatnonzero(self.both & ~self.equal)
        return at, self.values[at]

    def parts(self, read: Reader, among: Bools | slice = slice(None)) -> tuple[Any, Any]:
        """What `read` makes of each pair's two values. It reads a table's values only once."""
        parts, start = self.table.parts(self.field, read), self.table.bounds[self.field]
        values = self.values[among]
        return parts[np.maximum(values.left - start, -1)], parts[
            np.maximum(values.right - start, -1)
        ]


@dataclass(frozen=True, kw_only=True)
class Measurements:
    """Arrays by pair, or by field and pair, which are 0 where a value that they need is blank.

    IDFs are in nats. A word counts as found if the other record has it in any column, so that
    swapped names and values in the wrong column still agree.
    """

    both: Bools  # Both records have the field,
    equal: Bools  # and have the same value,
    idf: Floats  # which is this rare.
    edits: Floats  # Insertions, deletions, substitutions and swaps between the values; or metres.
    spelling: Floats  # 1 less the edits a character.
    found_most: Floats  # The share, by IDF, of one value's words that are found: the greater
    found_least: Floats  # and the lesser of the two directions.
    shared: Floats  # The summed IDF of the words found.
    conflict: Floats  # Each value has a word at least this rare that the other lacks,
    extra: Floats  # and one of them has a word this rare.
    number_conflict: Floats  # As `conflict`, for words with a digit.
    shared_number: Floats  # The rarest word with a digit that is found.
    shared_word: Floats  # The rarest word that is found.
    same_start: Floats  # How far each value's first word is found.
    other_quantity: Bools  # Each gives an amount in some unit, and they have none in common.
    other_name: Bools  # They look alike, but each is a known word or name in its own right.
    elsewhere: Floats  # Where one record alone has the field, the share found in the other.
    nearness: Floats  # For numbers, dates and positions, how rare it is to be so close.
