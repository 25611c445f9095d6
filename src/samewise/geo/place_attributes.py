"""What the names and addresses of places say beyond their words."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl

from samewise.core.arrays import Bools, Floats, Ints, Pairs, runs_of
from samewise.core.text.folding import romanise, standardised
from samewise.core.text.texts import Forms, Texts
from samewise.core.text.word_lists import word_groups
from samewise.core.threads import batches, parallel_map
from samewise.geo.addresses import FLOOR, HOUSE, UNIT, read_doors
from samewise.similarity.words import Interned

_MAX_LETTERS = 60

_Read = TypeVar("_Read", Ints, Floats)


class Roles(NamedTuple):
    """The numbers of the fields that say each thing about a place."""

    places: bool  # Whether the records may be places at all.
    names: list[int]
    addresses: list[int]
    positions: list[int]
    categories: list[int]
    contacts: list[int]
    phones: list[int]


@dataclass(frozen=True, kw_only=True)
class PlaceAttributes:
    """Arrays by record."""

    name_field: int
    name: Ints  # The number of the name's value, or -1.
    contacts: Ints  # (records, fields): likewise, of the ways to reach it,
    phones: Ints  # and of those among them that belong to one site.
    letters: Ints  # uint64 (records, 4): the trigrams of the romanised name, hashed to bits
    named: Ints  # uint64: the kinds of place that the name mentions, as bits
    kinds: Ints  # The same, with those that a category mentions.
    house: Floats  # float32: the house number, or NaN
    unit: Floats  # float32: the number of the suite, floor or the like, or NaN


def read_attributes(roles: Roles, rows: Interned) -> PlaceAttributes | None:
    if not roles.places:
        return None

    def by_record(fields: list[int], read: Callable[[Texts], _Read], blank: float) -> list[_Read]:
        found = []
        for at in fields:
            texts = rows.values.take(rows.of_field(at))
            parts: list[_Read] = parallel_map(read, map(texts.take, batches(len(texts), 30_000)))
            own = np.concatenate([*parts, np.full((1, *parts[0].shape[1:]), blank, parts[0].dtype)])
            found.append(own[np.maximum(rows.codes[:, at] - rows.bounds[at], -1)])
        return found

    name, unknown = roles.names[:1], np.full((len(rows.codes), 4), np.nan)
    (named,) = by_record(name, _kinds, 0)
    numbers = [*by_record(roles.addresses[:1], read_doors, np.nan), unknown][0]
    return PlaceAttributes(
        name_field=name[0],
        name=rows.codes[:, name[0]],
        contacts=rows.codes[:, roles.contacts],
        phones=rows.codes[:, roles.phones],
        letters=by_record(name, _trigrams, 0)[0],
        named=named,
        kinds=np.bitwise_or.reduce([named, *by_record(roles.categories, _kinds, 0)]),
        house=numbers[:, HOUSE],
        unit=np.where(np.isnan(numbers[:, UNIT]), numbers[:, FLOOR], numbers[:, UNIT]),
    )


def share_a_value(codes: Ints, pairs: Pairs) -> Bools:
    """Whether each two records are equal, and not blank, in some column of `codes`."""
    one, other = codes[pairs.left], codes[pairs.right]
    return np.asarray(((one == other) & (one >= 0)).any(axis=1))


@cache
def place_synonyms() -> Forms:
    """The form in which each word or phrase of a place's name is compared."""
    lines = word_groups(__file__, "place_synonyms.txt")
    return Forms({word.replace("_", " "): form for form, *words in lines for word in words})


@cache
def place_kinds() -> list[tuple[bool, list[str]]]:
    """For each kind of place, whether it is an annex, and the words and phrases for it."""
    lines = word_groups(__file__, "place_kinds.txt")
    return [(line[0] == "+", [w.replace("_", " ") for w in line if w != "+"]) for line in lines]


def annexes() -> np.uint64:
    """The bits of the kinds of place that are named after another."""
    return np.uint64(sum(1 << bit for bit, (annex, _) in enumerate(place_kinds()) if annex))


def shared_letters(places: PlaceAttributes, left: Ints, right: Ints) -> tuple[Floats, Floats]:
    """The share of trigrams that two records' names have in common: of the shorter, the longer."""
    a, b = places.letters.take(left, axis=0), places.letters.take(right, axis=0)
    own, other, both = (np.bitwise_count(bits) @ np.ones(4, np.float32) for bits in (a, b, a & b))
    return both / np.maximum(np.minimum(own, other), 1), both / np.maximum(
        np.maximum(own, other), 1
    )


def _trigrams(names: Texts) -> Ints:
    chars, offsets = romanise(names).head(_MAX_LETTERS).between("^", "$").pack()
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
    words = standardised(pl.Series(list(bit_of)))
    return Forms({word: f"<{bit}>" for word, bit in zip(words, bit_of.values(), strict=True)})


def _kinds(texts: Texts) -> Ints:
    counts, found = texts.replace_words(_kind_marks()).find_all(r"<\d+")
    bits = found.replace("<", "").numbers().astype(np.uint64)
    kinds = np.zeros(len(texts), np.uint64)
    np.bitwise_or.at(kinds, runs_of(counts)[0], np.uint64(1) << bits)
    return kinds
