"""`Texts` in a Python list, and the choice between that and Polars."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any, Self

import numpy as np
import polars as pl
import regex

from samewise.core.arrays import Bools, Floats, Ints, Strings, offsets_of
from samewise.core.text.many_texts import ManyTexts
from samewise.core.text.packed import Packed
from samewise.core.text.texts import Forms, Texts

MAX_FEW = 700  # About where the two engines take equally long.

# Python would also take the separators U+001C to U+001F for white space.
_SPACES = "".join(c for c in map(chr, range(0x3001)) if c.isspace() and not "\x1c" <= c <= "\x1f")
_NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?|nan)", re.ASCII | re.I)


def texts_of(cells: pl.Series | Sequence[str | None] | Texts) -> Texts:
    """The cells in the engine that suits their number."""
    if len(cells) <= MAX_FEW:
        return FewTexts(cells.to_list() if isinstance(cells, pl.Series | Texts) else cells)
    if isinstance(cells, Texts):
        return ManyTexts(cells.to_series())
    return ManyTexts(cells if isinstance(cells, pl.Series) else pl.Series(cells, dtype=pl.String))


def joined(parts: Sequence[Texts]) -> Texts:
    if sum(map(len, parts)) <= MAX_FEW:
        return FewTexts([text for part in parts for text in part.to_list()])
    return ManyTexts(pl.concat([part.to_series() for part in parts]))


@cache
def _compiled(pattern: str) -> Any:
    """Unlike `re`, `regex` has the Unicode classes of Polars. Its `$` would pass a last newline."""
    return regex.compile(pattern.replace("$", r"\Z"))


@cache
def _template(pattern: str, new: str) -> str:
    def group(named: re.Match[str]) -> str:
        name = named[1] or named[2]
        return rf"\g<{name}>" if name.isdigit() or name in _compiled(pattern).groupindex else ""

    return re.sub(r"\$(\d)|\$\{(\w+)\}", group, new)


class FewTexts(Texts):
    """Matches are too short to be worth giving up the GIL for, hence `concurrent=False`."""

    def __init__(self, texts: Sequence[str | None]) -> None:
        self._texts = texts

    def _map(self, step: Callable[[str], str | None]) -> Self:
        return type(self)([None if text is None else step(text) for text in self._texts])

    def __len__(self) -> int:
        return len(self._texts)

    def to_list(self) -> Sequence[str | None]:
        return self._texts

    def to_series(self) -> pl.Series:
        return pl.Series("text", self._texts, pl.String)

    def to_numpy(self) -> Strings:
        return np.array(self._texts, object)

    def head(self, characters: int) -> Self:
        return self._map(lambda text: text[:characters])

    def normalise(self) -> Self:
        return self._map(lambda text: unicodedata.normalize("NFKC", text))

    def lower(self) -> Self:
        return self._map(str.lower)

    def strip(self) -> Self:
        return self._map(lambda text: text.strip(_SPACES))

    def between(self, before: str, after: str) -> Self:
        return self._map(lambda text: before + text + after)

    def replace(self, old: str, new: str) -> Self:
        return self._map(lambda text: text.replace(old, new))

    def sub(self, pattern: str, new: str) -> Self:
        return self._sub(pattern, _template(pattern, new), 1)

    def sub_all(self, pattern: str, new: str) -> Self:
        return self._sub(pattern, _template(pattern, new), 0)

    def respell(self, pattern: str, spell: Callable[[str], str]) -> Self:
        return self._sub(pattern, lambda found: spell(found[0]), 0)

    def _sub(self, pattern: str, new: str | Callable[[Any], str], most: int) -> Self:
        own = _compiled(pattern)
        return type(self)([
            own.sub(new, text, most, None, None, False)
            if text is not None and own.search(text, None, None, False)
            else text
            for text in self._texts
        ])  # fmt: skip

    def replace_words(self, forms: Forms) -> Self:
        return self._map(lambda text: _replace_words(text, forms))

    def _search(self, pattern: str) -> list[Any]:
        search = _compiled(pattern).search
        return [None if text is None else search(text, concurrent=False) for text in self._texts]

    def extract(self, pattern: str, group: int = 1) -> Self:
        return type(self)([found and found[group] for found in self._search(pattern)])

    def where(self, keep: Bools, others: Texts | None = None) -> Self:
        rest = [None] * len(self) if others is None else others.to_list()
        choices = zip(keep.tolist(), self._texts, rest, strict=True)
        return type(self)([own if kept else other for kept, own, other in choices])

    def blank(self, pattern: str) -> Self:
        texts = zip(self._texts, self._search(pattern), strict=True)
        return type(self)([None if found else text for text, found in texts])

    def contains(self, pattern: str) -> Bools:
        return np.array([found is not None for found in self._search(pattern)], bool)

    def any(self, pattern: str) -> bool:
        return any(self._search(pattern))

    def is_ascii(self) -> bool:
        return all(text.isascii() for text in self._texts if text)

    def numbers(self) -> Floats:
        is_number = _NUMBER.fullmatch
        return np.array([float(t) if t and is_number(t) else np.nan for t in self._texts], float)

    def look_up(self, table: Mapping[str, int]) -> Ints:
        return np.array([table.get(text, 0) for text in self.strings()], np.int64)

    def find_all(self, pattern: str) -> tuple[Ints, Self]:
        find = _compiled(pattern).finditer
        return self._flat([[m[0] for m in find(text, concurrent=False)] for text in self.strings()])

    def words(self) -> tuple[Ints, Self]:
        return self._flat([text.split(" ") if text else [] for text in self._texts])

    def _flat(self, lists: list[list[str]]) -> tuple[Ints, Self]:
        return np.array(list(map(len, lists)), np.uint32), type(self)(list(chain(*lists)))

    def pack(self) -> Packed:
        chars = np.frombuffer(bytearray("".join(self.strings()), "utf-32-le"), np.uint32)
        return Packed(chars, offsets_of(np.array(list(map(len, self.strings())), np.int64)))

    def take(self, places: Ints | slice) -> Self:
        if isinstance(places, slice):
            return type(self)(self._texts[places])
        return type(self)([self._texts[place] for place in places.tolist()])

    def distinct(self, *, ordered: bool = False) -> Self:
        return type(self)([text for text in dict.fromkeys(self._texts) if text is not None])

    def sort(self) -> Self:
        return type(self)(sorted(self.strings()))

    def places(self, among: Texts) -> Ints:
        place = dict(zip(among.to_list(), range(len(among)), strict=True))
        return np.array([place.get(text, -1) for text in self._texts], np.int32)


def _replace_words(text: str, forms: Forms) -> str:
    words = text.split(" ")
    if forms.max_words.keys().isdisjoint(words):
        return text
    at = 0
    while at < len(words):
        for size in range(min(forms.max_words.get(words[at], 0), len(words) - at), 0, -1):
            if (phrase := " ".join(words[at : at + size])) in forms.of:
                words[at : at + size] = [forms.of[phrase]]
                break
        at += 1
    return " ".join(words)
