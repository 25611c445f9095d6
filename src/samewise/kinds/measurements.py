"""What is measured of a field in a batch of pairs, and the few levels that it is sorted into."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, Pairs, Strings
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


class Batch(NamedTuple):
    """One field of some pairs of records. A comparator fills in the last five, in place."""

    table: ValueTable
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
    elsewhere: Floats  # Where one record alone has the field, the share found in the other.
    nearness: Floats  # For numbers, dates and positions, how rare it is to be so close.
