"""What the names and addresses of places say beyond their words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from samewise.fields.cleaning import clean, romanise
from samewise.fields.field import Field, Kind
from samewise.fields.strings import runs_of
from samewise.fields.texts import Forms, Texts
from samewise.fields.vocabulary import place_kinds
from samewise.runtime.kernels import Array
from samewise.runtime.threads import batches, parallel_map

_MOST_LETTERS = 60
_UNIT = r"\b(?:ste|unit|apt|flat|fl|level|room|shop|stall) (\w*\d\w*)|(\d+) [室楼层階]"


@dataclass(frozen=True, kw_only=True)
class Sites:
    """Arrays by record."""

    name_field: int
    letters: Array  # uint64 (records, 4): the trigrams of the romanised name, hashed to bits
    named: Array  # uint64: the kinds of place that the name mentions, as bits
    kinds: Array  # The same, with those that a category mentions.
    house: Array  # float32: the house number, or NaN
    unit: Array  # float32: the number of the suite, floor or the like, or NaN


def read_sites(fields: Sequence[Field], codes: Array, values: Texts, bounds: Array) -> Sites:
    """`codes` and `bounds` are as in `Records`, whose `values` these are."""

    def by_record(kind: Kind, read: Callable[[Texts], Array], blank: float) -> list[Array]:
        found = []
        for at in (at for at, field in enumerate(fields) if field.kind is kind):
            texts = values.take(slice(int(bounds[at]), int(bounds[at + 1])))
            parts = parallel_map(read, map(texts.take, batches(len(texts), 30_000)))
            own = np.concatenate([*parts, np.full((1, *parts[0].shape[1:]), blank, parts[0].dtype)])
            found.append(own[np.maximum(codes[:, at] - bounds[at], -1)])
        return found

    named = by_record(Kind.NAME, _kinds, 0)[0]
    numbers = [*by_record(Kind.ADDRESS, _numbers, np.nan), np.full((len(codes), 2), np.nan)][0]
    return Sites(
        name_field=[field.kind for field in fields].index(Kind.NAME),
        letters=by_record(Kind.NAME, _trigrams, 0)[0],
        named=named,
        kinds=np.bitwise_or.reduce([named, *by_record(Kind.CATEGORY, _kinds, 0)]),
        house=numbers[:, 0],
        unit=numbers[:, 1],
    )


def annexes() -> np.uint64:
    """The bits of the kinds of place that are named after another."""
    return np.uint64(sum(1 << bit for bit, (annex, _) in enumerate(place_kinds()) if annex))


def shared_letters(sites: Sites, left: Array, right: Array) -> tuple[Array, Array]:
    """The share of trigrams that two records' names have in common: of the shorter, the longer."""
    a, b = sites.letters.take(left, axis=0), sites.letters.take(right, axis=0)
    own, other, both = (np.bitwise_count(bits) @ np.ones(4, np.float32) for bits in (a, b, a & b))
    return both / np.maximum(np.minimum(own, other), 1), both / np.maximum(
        np.maximum(own, other), 1
    )


def _trigrams(names: Texts) -> Array:
    chars, offsets = romanise(names).head(_MOST_LETTERS).between("^", "$").pack()
    grams = (chars[:-2] << 16 | chars[1:-1] << 8 | chars[2:]) * np.uint32(0x9E3779B1) >> 24
    name, place = runs_of(np.diff(offsets) - 2)
    grams = grams[offsets[name] + place]
    bits = np.zeros(4 * len(names), np.uint64)
    np.bitwise_or.at(bits, 4 * name + (grams >> 6), np.uint64(1) << (grams & 63).astype(np.uint64))
    return bits.reshape(-1, 4)


@cache
def _kind_marks() -> Forms:
    """For each word of a kind, as cleaning leaves it, a mark with the number of its bit."""
    bit_of = {word: bit for bit, (_, words) in enumerate(place_kinds()) for word in words}
    words = clean(pl.Series(list(bit_of)), Kind.ADDRESS)
    return Forms({word: f"<{bit}>" for word, bit in zip(words, bit_of.values(), strict=True)})


def _kinds(texts: Texts) -> Array:
    counts, found = texts.replace_words(_kind_marks()).find_all(r"<\d+")
    bits = found.replace("<", "").numbers().astype(np.uint64)
    kinds = np.zeros(len(texts), np.uint64)
    np.bitwise_or.at(kinds, runs_of(counts)[0], np.uint64(1) << bits)
    return kinds


def _numbers(addresses: Texts) -> Array:
    """Give (addresses, 2): the house number, which is the first that is no unit's, and the unit."""
    unit = addresses.extract(f"({_UNIT})")
    house = addresses.sub_all(_UNIT, "").extract(r"\b(\d+)[a-z]?\b")
    numbers = (house, unit.extract(r"(\d+)"))
    with np.errstate(over="ignore"):
        return np.stack([own.numbers().astype(np.float32) for own in numbers], axis=1)
