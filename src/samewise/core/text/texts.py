"""A column of strings and nulls, with the steps that cleaning and interning are written in.

Each step of Polars costs a fraction of a millisecond however short the column, which is too much
for one record. So there are two engines with equal results: Polars for many texts, Python for few.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Self, cast

import polars as pl

from samewise.core.arrays import Bools, Floats, Ints, Strings
from samewise.core.text.packed import Packed


class Forms:
    """What to put for whole words or phrases. Where two start at one word, the longer wins."""

    def __init__(self, forms: Mapping[str, str]) -> None:
        self.of = {old: forms[old] for old in sorted(forms, key=len, reverse=True)}
        phrases = sorted((old.split(" ") for old in forms), key=len)
        self.max_words = {words[0]: len(words) for words in phrases}  # By a phrase's first word.


class Texts(ABC):
    """A step leaves a null as it is. Patterns are those of Polars, with `$` only as an anchor."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def to_list(self) -> Sequence[str | None]: ...

    def strings(self) -> Sequence[str]:
        """As `to_list`, where there are no nulls."""
        return cast(Sequence[str], self.to_list())

    @abstractmethod
    def to_series(self) -> pl.Series: ...

    @abstractmethod
    def to_numpy(self) -> Strings: ...

    @abstractmethod
    def head(self, characters: int) -> Self: ...

    @abstractmethod
    def normalise(self) -> Self:
        """To the Unicode form NFKC."""

    @abstractmethod
    def lower(self) -> Self: ...

    @abstractmethod
    def strip(self) -> Self: ...

    @abstractmethod
    def between(self, before: str, after: str) -> Self: ...

    @abstractmethod
    def replace(self, old: str, new: str) -> Self:
        """Wherever `old` stands, taken literally."""

    @abstractmethod
    def sub(self, pattern: str, new: str) -> Self:
        """Replace the first match. `new` may name groups, as `$1` or `${name}`."""

    @abstractmethod
    def sub_all(self, pattern: str, new: str) -> Self:
        """Replace every match of a pattern that cannot match nothing."""

    @abstractmethod
    def respell(self, pattern: str, spell: Callable[[str], str]) -> Self:
        """Replace every match by what `spell` makes of it."""

    @abstractmethod
    def replace_words(self, forms: Forms) -> Self:
        """In texts whose words have single spaces between them."""

    @abstractmethod
    def extract(self, pattern: str, group: int = 1) -> Self:
        """A group of the first match, or null."""

    @abstractmethod
    def where(self, keep: Bools, others: "Texts | None" = None) -> Self:
        """These texts where `keep` holds, and elsewhere `others` or null."""

    @abstractmethod
    def blank(self, pattern: str) -> Self:
        """Make null the texts that hold a match."""

    @abstractmethod
    def contains(self, pattern: str) -> Bools:
        """False for a null."""

    @abstractmethod
    def any(self, pattern: str) -> bool: ...

    @abstractmethod
    def is_ascii(self) -> bool: ...

    @abstractmethod
    def numbers(self) -> Floats:
        """As float64, with NaN for what is no number."""

    @abstractmethod
    def look_up(self, table: Mapping[str, int]) -> Ints:
        """As int64, with 0 for what `table` lacks."""

    @abstractmethod
    def find_all(self, pattern: str) -> tuple[Ints, Self]:
        """The number of matches in each text, and the matches end to end. There are no nulls."""

    @abstractmethod
    def words(self) -> tuple[Ints, Self]:
        """As `find_all`, for what single spaces separate."""

    @abstractmethod
    def pack(self) -> Packed:
        """There are no nulls."""

    @abstractmethod
    def take(self, places: Ints | slice) -> Self: ...

    @abstractmethod
    def distinct(self, *, ordered: bool = False) -> Self:
        """Each text but null once; if `ordered`, in the order in which they first stand."""

    @abstractmethod
    def sort(self) -> Self:
        """There are no nulls."""

    @abstractmethod
    def places(self, among: "Texts") -> Ints:
        """As int32, where each text is in `among`, which are distinct; or -1."""
