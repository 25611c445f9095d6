"""Learned weights for words, and learned macro-edits.

A pair of records is read as the steps that turn one into the other: words kept, words dropped,
and one short phrase rewritten as another or as nothing ("street" as "st"). Each step that recurs
among the labelled pairs gets a weight, so that "upgrade" on one side can count heavily against a
match and "jewel case" hardly at all.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from samewise.core.arrays import Bools, Floats, Ints, Numbers, offsets_of
from samewise.records import Records

KEPT, DROPPED, REWRITTEN = KINDS = range(3)
_LONGEST_PHRASE = 3
_RIDGE = 1.0
_WIDTH = 2 * _LONGEST_PHRASE

Entry = tuple[int, str, str, float]  # A step's kind, its two phrases, and its log odds.


class Steps(NamedTuple):
    """One entry for each step of each pair."""

    pair: Ints
    kind: Ints
    words: Ints  # (steps, 6): two phrases of word numbers, each padded with -1

    def keys(self) -> Ints:
        """A hash that ignores the order of the two phrases."""
        mixed = _mix((self.words + 1).astype(np.uint64))
        halves = mixed.reshape(len(mixed), 2, _LONGEST_PHRASE).sum(axis=2)
        return np.asarray(_mix(halves).sum(axis=1) + self.kind.astype(np.uint64))


def _mix(numbers: Ints) -> Ints:
    numbers = numbers * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray((numbers ^ numbers >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9))


def find_steps(records: Records, left: Ints, right: Ints) -> Steps:
    read = [at for at, field in enumerate(records.fields) if field.type.comparator.weighs_words]
    fields = max(len(read), 1)
    sides = []
    for side in (left, right):
        values = records.codes[side][:, read].ravel()
        cell, word = records.words.of(values)
        sides.append((cell, word, cell // fields << 32 | word, values >= 0))

    own = [np.sort(keys) for _, _, keys, _ in sides]
    merged = np.sort(np.concatenate([keys[np.diff(keys, prepend=-1) != 0] for keys in own]))
    first = np.flatnonzero(np.diff(merged, prepend=-1))
    kept, merged = np.diff(first, append=len(merged)) == 2, merged[first]
    single = np.full((len(merged), _WIDTH), -1, np.int32)
    single[:, 0] = merged & 0xFFFFFFFF

    phrases = np.full((len(left) * len(read), _WIDTH), -1, np.int32)
    short = sides[0][3] & sides[1][3]
    for at, (cell, word, keys, _) in enumerate(sides):
        lost = ~kept[np.searchsorted(merged, keys)]
        cell, word = cell[lost], word[lost]
        counts = np.bincount(cell, minlength=len(phrases))
        short &= counts <= _LONGEST_PHRASE
        place = np.minimum(np.arange(len(cell)) - offsets_of(counts)[cell], _LONGEST_PHRASE - 1)
        phrases[cell, at * _LONGEST_PHRASE + place] = word
    rewritten = np.flatnonzero(short & (phrases.max(axis=1) >= 0))
    return Steps(
        np.concatenate([merged >> 32, rewritten // fields]),
        np.concatenate([np.where(kept, KEPT, DROPPED), np.full(len(rewritten), REWRITTEN)]),
        np.concatenate([single, phrases[rewritten]]),
    )


@dataclass(frozen=True)
class WordWeights:
    entries: tuple[Entry, ...]

    @classmethod
    def fit(
        cls, records: Records, steps: Steps, match: Bools, offset: Floats, cases: Bools
    ) -> Self:
        """Explain what the log odds in `offset` get wrong about the pairs marked in `cases`."""
        from scipy.optimize import minimize
        from scipy.sparse import csr_array
        from scipy.special import expit

        steps = Steps(*(part[cases[steps.pair]] for part in steps))
        _, first, number, counts = np.unique(steps.keys(), True, True, True)
        design = csr_array((np.ones(len(number)), (steps.pair, number)), (len(match), len(first)))
        design, first = design[:, counts > 1], first[counts > 1]
        if not len(first):
            return cls(())

        def loss(weights: Floats) -> tuple[float, Floats]:
            log_odds = offset + design @ weights
            fit = (np.logaddexp(0, log_odds) - match * log_odds)[cases].sum()
            gradient = design.T @ (expit(log_odds) - match) + _RIDGE * weights
            return fit + _RIDGE * weights @ weights / 2, gradient

        weights = minimize(loss, np.zeros(len(first)), jac=True, method="L-BFGS-B", tol=1e-6).x
        strong = np.abs(weights) >= 0.01
        texts = np.append(records.vocabulary.to_numpy(), "")[steps.words[first[strong]]]
        left, right = ([" ".join(row).strip() for row in half] for half in np.hsplit(texts, 2))
        kinds = steps.kind[first[strong]].tolist()
        return cls(tuple(zip(kinds, left, right, weights[strong].round(3).tolist(), strict=True)))

    def table(self, records: Records) -> tuple[Ints, Floats]:
        """The sorted keys of the steps that can occur in `records`, and their weights."""
        padded = [
            [*phrase.split(), *[""] * _LONGEST_PHRASE][:_LONGEST_PHRASE]
            for _, *phrases, _ in self.entries
            for phrase in phrases
        ]
        texts = pl.Series([word for phrase in padded for word in phrase], dtype=pl.String)
        known = pl.concat([pl.Series([""]), records.vocabulary.alias("")])
        numbers = texts.replace_strict(known, np.arange(-1, len(known) - 1), default=-2)
        words = numbers.cast(pl.Int32).to_numpy().reshape(-1, _WIDTH)
        kinds, weights = (np.array([entry[at] for entry in self.entries]) for at in (0, 3))
        keys = Steps(kinds, kinds, words).keys()
        order = np.argsort(keys)
        order = order[(words[order] > -2).all(axis=1)]
        return keys[order], weights[order]

    def within(self, words: set[str]) -> Self:
        """The entries that need no other words. All would take longer than a few records' score."""
        met = (own for word in words for own in self._by_word.get(word, ()))
        return type(self)(tuple(sorted(entry for needed, entry in met if needed <= words)))

    @cached_property
    def _by_word(self) -> dict[str, list[tuple[set[str], Entry]]]:
        found: dict[str, list[tuple[set[str], Entry]]] = {}
        for entry in self.entries:
            words = f"{entry[1]} {entry[2]}".split()
            found.setdefault(max(words, key=len, default=""), []).append((set(words), entry))
        return found


def weigh_steps(table: tuple[Ints, Floats], steps: Steps, count: int) -> Numbers:
    """Give (3, pairs): the summed weights of the kept words, dropped words and rewrites."""
    keys, wanted = np.append(table[0], np.uint64(0)), steps.keys()
    places = np.searchsorted(table[0], wanted)
    weights = np.append(table[1], 0)[places] * (keys[places] == wanted)
    sums = np.bincount(steps.kind * count + steps.pair, weights, len(KINDS) * count)
    return sums.reshape(len(KINDS), count)
