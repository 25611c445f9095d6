"""The ways to compare two values that several types have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from samewise.core.arrays import Bools, Ints, Pairs
from samewise.core.errors import InputError
from samewise.kinds.measurements import Batch, Level, Measurements, Tests, ValueTable
from samewise.similarity.word_overlap import AS_CODE, EXACTLY, LOOSELY, Overlap

_SIMILARITY_LEVELS = {1.0: Level.EQUAL, 0.85: Level.NEAR, 0.7: Level.HALF, 0.5: Level.BARELY}


@dataclass(frozen=True, kw_only=True)
class Comparator(ABC):
    search: int = EXACTLY  # How the other record is searched for a value's words.
    learns_spelling: bool = False  # Whether it has a learned edit distance,
    weighs_words: bool = False  # and learned weights for its words.
    worded: ClassVar[bool] = False  # Whether shared words, not whole values, are the evidence.
    can_conflict: ClassVar[bool] = False

    def measure(self, batch: Batch) -> None:
        at, values = batch.unequal()
        if len(at):
            lengths = batch.table.lengths
            batch.edits[at] = edits = self.edits(batch.table, values)
            batch.spelling[at] = 1 - edits / np.maximum(lengths[values.left], lengths[values.right])

    def edits(self, table: ValueTable, values: Pairs) -> Ints:
        left, right = table.texts[values.left], table.texts[values.right]
        return cpdist(left, right, scorer=OSA.distance, dtype=np.int32)

    @abstractmethod
    def tests(self, found: Measurements, max_idf: float) -> Tests:
        """For the pairs that have two values which are not equal."""

    def conflicts(self, batch: Batch) -> Bools:
        """Once they are measured, whether the two values cannot both be one thing's."""
        return np.zeros_like(batch.both)

    def other_quantity(self, batch: Batch) -> Bools:
        """Whether each value gives an amount in some unit, and they have none in common."""
        return np.zeros_like(batch.both)

    def other_name(self, batch: Batch) -> Bools:
        """Whether the two look alike, but each is a known word or name in its own right."""
        return np.zeros_like(batch.both)

    def vouches(self, batch: Batch) -> Bools:
        """Whether the values agree so tellingly that one conflict elsewhere may be a mistake."""
        return np.zeros_like(batch.both)

    def may_be_kin(self, table: ValueTable, values: Pairs) -> Bools:
        """Whether a parent and a child of one name could have each two values."""
        return np.ones(len(values), bool)

    def conflict_remark(self, left: str, right: str) -> str:
        """How two clean values conflict."""
        return "conflicts"

    def remark(self, table: ValueTable, pair: Pairs) -> str | None:
        """How one pair's two values differ, if that says more than marking their letters."""
        return None


@dataclass(frozen=True, kw_only=True)
class ByWords(Comparator):
    search: int = LOOSELY
    learns_spelling: bool = True
    weighs_words: bool = True
    by_rare_codes: bool = False  # Whether a shared model number outweighs the other words.
    worded = True

    def tests(self, found: Measurements, max_idf: float) -> Tests:
        least, spelling = found.found_least, found.spelling
        alike = np.maximum((found.found_most + least) / 2, 2 * spelling - 1.1)
        numbers, code = found.number_conflict, found.shared_number
        clash, nested = numbers > 0, found.conflict == 0
        rare_code = (code >= max_idf - 2) & (code > numbers + 0.5) & self.by_rare_codes
        usual_words = found.extra < max_idf - 1.5  # Too common to be typing slips.
        return [
            (least >= 0.99, Level.EQUAL),
            (rare_code & (alike >= 0.3), Level.WITHIN),
            (clash & (alike >= 0.6), Level.VARIANT),
            (clash & (alike >= 0.3), Level.HALF_BUT_NUMBERS),
            (clash, Level.DIFFERENT),
            (~nested & usual_words & (spelling >= 0.6), Level.VARIANT),
            ((nested & (least >= 0.7)) | ((found.edits == 1) & (spelling >= 0.7)), Level.NEAR),
            (nested & (least >= 0.4), Level.WITHIN),
            (nested, Level.PART),
            (alike >= 0.7, Level.MOSTLY),
            (alike >= 0.5, Level.HALF),
            (alike >= 0.3, Level.LITTLE),
            (alike >= 0.12, Level.BARELY),
        ]


@dataclass(frozen=True, kw_only=True)
class ByCharacters(Comparator):
    search: int = AS_CODE
    learns_spelling: bool = True
    min_spelling: float = 0.7  # Of two values that one slip can part.

    def tests(self, found: Measurements, max_idf: float) -> Tests:
        return [
            (found.found_least >= 0.95, Level.EQUAL),
            ((found.edits <= 1) & (found.spelling >= self.min_spelling), Level.NEAR),
            (found.found_most >= 0.59, Level.WITHIN),
            (found.spelling >= 0.7, Level.HALF),
            (found.spelling >= 0.5, Level.BARELY),
        ]


@dataclass(frozen=True)
class ByClass(Comparator):
    """For a few classes, of which a thing is in just one."""

    difference: str
    can_conflict = True

    def tests(self, found: Measurements, max_idf: float) -> Tests:
        return []

    def conflicts(self, batch: Batch) -> Bools:
        return batch.both & ~batch.equal

    def conflict_remark(self, left: str, right: str) -> str:
        return self.difference


@dataclass(frozen=True)
class BySimilarity(Comparator):
    """A type's own `compare`, which has the last word: shared letters and words add nothing."""

    name: str
    compare: Callable[[pl.Series, pl.Series], ArrayLike]

    def measure(self, batch: Batch) -> None:
        at, values = batch.unequal()
        if not len(at):
            return
        texts, overlap = batch.table.texts, batch.overlap
        left, right = (pl.Series(texts[side].tolist()) for side in (values.left, values.right))
        alike = np.asarray(self.compare(left, right), np.float32)
        if alike.shape != at.shape or not np.all((alike >= 0) & (alike <= 1)):
            raise InputError(
                f"The `compare` of {self.name!r} must give a number from 0 to 1 for each pair."
            )
        batch.spelling[at], total = alike, overlap[Overlap.TOTAL][:, at]
        overlap[Overlap.FOUND :, :, at] = 0
        overlap[Overlap.FOUND][:, at] = alike * total
        rarest = np.minimum(total, batch.table.max_idf)
        overlap[Overlap.RAREST_LOST][:, at] = (1 - alike) * rarest
        overlap[Overlap.RAREST_FOUND][:, at] = alike * rarest
        overlap[Overlap.FIRST_FOUND][:, at] = alike

    def tests(self, found: Measurements, max_idf: float) -> Tests:
        return [(found.spelling >= least, level) for least, level in _SIMILARITY_LEVELS.items()]


def measure_nearness(batch: Batch) -> None:
    """Minus the log of the chance that two records' values are this close in rank.

    Ranks make prices, years and dates comparable without knowing their units.
    """
    values = batch.values[batch.both]
    a, b = batch.table.spans[values.left], batch.table.spans[values.right]
    apart = np.abs(a.sum(axis=1) - b.sum(axis=1))
    share = np.where(values.left == values.right, a[:, 1] - a[:, 0], apart)
    batch.nearness[batch.both] = -np.log(np.clip(share, 1e-9, 1))
