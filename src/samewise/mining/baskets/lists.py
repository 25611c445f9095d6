"""Baskets that have no columns: a list of lists, or a file with one basket a line."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain, compress, count
from typing import Any

import numpy as np
import polars as pl

from samewise.core.arrays import Ints, offsets_of
from samewise.core.errors import InputError
from samewise.core.kernels import kernel
from samewise.core.threads import batches
from samewise.records.baskets import ITEM, Baskets, number_items, renumber
from samewise.records.cells import SEPARATORS, is_filled
from samewise.tables.text import cell_text

_SAMPLED_BYTES = 1_000_000
_IN_CACHE = 1000  # Baskets. Fetching Python's objects from memory is most of the cost.
_Numbered = tuple[Ints, list[str | None]]  # A number for each item, and each number's text.


def from_lists(lists: Sequence[Collection[Any]]) -> Baskets:
    """Each item stands for its text, so that 7 and "7" are one item. Blanks are none."""
    try:
        sizes, data = _scan(lists)
        offsets = offsets_of(sizes)
        chars, total = np.frombuffer(data, np.uint8), offsets[-1]
        if len(chars) - np.count_nonzero(chars) == total > 0:  # All are strings, with no NUL.
            codes, distinct = _number_texts(chars, total)
        else:
            codes, distinct = _number_objects(lists, total)
        texts = pl.Series(ITEM, distinct, pl.String)
    except (TypeError, UnicodeError) as error:
        raise InputError(f"An item is not text or a number ({error}). Correct it.") from error
    return _baskets(offsets, codes, texts)


def from_lines(data: bytes, separator: str | None) -> Baskets:
    """`data` is UTF-8. Items are trimmed, a line with none is no basket, and ids count lines."""
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    notes = []
    if separator is None:
        separator = _guess_separator(data[:_SAMPLED_BYTES].decode(errors="ignore").split("\n"))
        notes.append(f"Lines were split at {'spaces' if separator == ' ' else repr(separator)}.")
    for mark in {" ": " \t", "": ""}.get(separator, [separator]):
        data = data.replace(mark.encode(), b"\0")
    chars = np.append(np.frombuffer(data, np.uint8), np.uint8(ord("\n")))
    ends = np.flatnonzero((chars == 0) | (chars == ord("\n")))
    offsets = np.append(0, np.flatnonzero(chars[ends]) + 1)
    chars[ends], chars.flags.writeable = 0, False
    codes, distinct = _number_texts(chars, len(ends))
    lines = _baskets(offsets, codes, pl.Series(ITEM, distinct, pl.String).str.strip_chars())
    filled = np.diff(lines.offsets) > 0
    return replace(
        lines,
        offsets=lines.offsets[np.append(True, filled)],
        ids=lines.ids.filter(filled),
        separators=(separator,),
        notes=tuple(notes),
    )


def _guess_separator(lines: list[str]) -> str:
    """Items with spaces in them are parted by some mark, on a fair share of the lines."""
    lines_with = {mark: sum(mark in line.strip() for line in lines) for mark in (*SEPARATORS, " ")}
    mark = max(SEPARATORS, key=lines_with.__getitem__)
    return mark if lines_with[mark] > 0.1 * lines_with[" "] else " "


def _baskets(offsets: Ints, codes: Ints, texts: pl.Series) -> Baskets:
    filled = is_filled(texts)
    numbers = np.full(len(texts), -1, np.int32)
    values, numbers[filled.to_numpy()] = number_items(texts.filter(filled))
    return Baskets(
        fields=(ITEM,),
        values=(values,),
        bounds=np.array([0, len(values)]),
        offsets=offsets,
        items=renumber(offsets, codes, numbers),
        ids=pl.int_range(1, len(offsets), eager=True).alias("id"),
    )


def _scan(lists: Sequence[Collection[Any]]) -> tuple[Ints, bytes]:
    """Each basket's size, and the items with a NUL after each, if they are all strings."""
    sizes: list[int] = []
    joined: list[bytes] | None = []
    for batch in batches(len(lists), _IN_CACHE):
        some = lists[batch]
        for kind in set(map(type, some)):
            if issubclass(kind, str | bytes | dict) or not issubclass(kind, Collection):
                raise InputError(
                    f"A basket is a {kind.__name__}, not a list of items. "
                    "Pass a list of lists, such as [['tea', 'milk'], ['tea']], or a table."
                )
        sizes += map(len, some)
        if joined is not None:
            try:
                texts = map("\0".join, compress(some, sizes[batch]))
                joined.append("\0".join([*texts, ""]).encode())
            except TypeError:
                joined = None
    return np.fromiter(sizes, np.int64, len(sizes)), b"".join(joined or ())


def _number_objects(lists: Sequence[Collection[Any]], total: int) -> _Numbered:
    seen: dict[Any, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(seen.__getitem__, chain.from_iterable(lists)), np.int32, total)
    return codes, list(map(cell_text, seen))


def _number_texts(chars: Ints, total: int) -> _Numbered:
    """Three times as fast as a dictionary. `chars` has `total` words, at least one."""
    codes, bits = np.empty(total, np.int32), 16
    while not len(distinct := _number_words(chars, codes, bits)):
        bits += 3
    return codes, list(distinct.tobytes().decode().split("\0")[:-1])


@kernel
def _number_words(chars: Ints, codes: Ints, bits: int) -> Ints:
    """Fill `codes` for the NUL-ended words of `chars`, and return the distinct ones likewise.

    Nothing is returned if they would fill over half of a hash table of 2 ** `bits` slots.
    """
    slots = np.full(1 << bits, -1, np.int32)
    hashes = np.empty(len(slots) // 2, np.uint64)
    starts = np.zeros(len(hashes) + 1, np.int64)
    distinct = np.empty(len(chars), np.uint8)
    known = at = 0
    for word in range(len(codes)):
        start, hashed = at, np.uint64(0)
        while chars[np.uint64(at)]:
            hashed = hashed * np.uint64(257) + np.uint64(chars[np.uint64(at)])
            at += 1
        at += 1
        size = at - start
        slot = np.int64((hashed * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - bits))
        code = slots[slot]
        while code >= 0:
            if hashes[code] == hashed and starts[code + 1] - starts[code] == size:
                same, first = True, starts[code]
                for k in range(size if size > 8 else 0):  # Shorter words cannot share a hash.
                    same &= distinct[np.uint64(first + k)] == chars[np.uint64(start + k)]
                if same:
                    break
            slot = (slot + 1) & (len(slots) - 1)
            code = slots[slot]
        if code < 0:
            if known == len(hashes):
                return distinct[:0]
            slots[slot] = known
            for k in range(size):
                distinct[starts[known] + k] = chars[start + k]
            hashes[known], starts[known + 1] = hashed, starts[known] + size
            known += 1
        codes[word] = slots[slot]
    return distinct[: starts[known]]
