"""The words of a field's values, and how likely a new value is to hold a given one."""

from functools import cached_property

import numpy as np
import polars as pl

from samewise.core.arrays import Floats, Ints, offsets_of, runs_of
from samewise.core.text.packed import pack
from samewise.records.baskets import spans
from samewise.variants.single_edits import BASE, powers

_ORDER = 3  # Characters of context in the model of spelling.
_DISCOUNT = 1.0  # So that one word alone, such as a typo's source, teaches nothing.
_LETTERS = 26
_MAX_WORDS = 30_000  # That the model of spelling learns from.


class Vocabulary:
    """A token is a word at its place in a value. Tokens and characters run through all values."""

    def __init__(self, values: pl.Series) -> None:
        """`values` are words with single spaces between them."""
        split = values.str.split(" ")
        tokens = split.explode()
        self.sizes = split.list.len().to_numpy().astype(np.int64)
        self.words = tokens.unique(maintain_order=True)
        self.word_of = tokens.cast(pl.Enum(self.words)).to_physical().to_numpy().astype(np.int64)
        self.uses = np.bincount(self.word_of)
        self.token_starts = offsets_of(tokens.str.len_chars().to_numpy())
        self.letters = pack(values.str.replace_all(" ", "", literal=True))
        self.token_at = np.repeat(
            np.arange(len(tokens) + 1), np.append(np.diff(self.token_starts), 2)
        )

    def siblings(self, tokens: Ints) -> Ints:
        """How many values differ from each token's own in that word alone, counting its own."""
        value, place = runs_of(self.sizes)
        terms = pl.Series(self.word_of + 1).hash().to_numpy() * powers(self.sizes.max())[place]
        contexts = np.add.reduceat(terms, offsets_of(self.sizes)[:-1])[value] - terms
        wanted, contexts = contexts[tokens], np.sort(contexts)
        stop = np.searchsorted(contexts, wanted, "right")
        return np.asarray(stop - np.searchsorted(contexts, wanted))

    def crowding(self, words: Ints) -> Floats:
        """The share of all strings as long as each of `words` that are words: high for codes."""
        lengths = self.words.str.len_chars().to_numpy()
        return np.asarray(
            np.bincount(lengths)[lengths[words]] * _LETTERS ** -lengths[words].astype(float)
        )

    def log_spelling(self, words: Ints) -> Floats:
        """The log chance that a new word is spelt as each of `words`, had that not been seen.

        This is a character model with interpolated absolute discounting (Ney and others, 1994).
        """
        words, of_word = np.unique(words, return_inverse=True)
        starts, places = spans(self._padded[1], words)
        inside = runs_of(np.diff(starts))[1] >= _ORDER
        owner, places = np.repeat(words, np.diff(starts))[inside], places[inside]
        own = (owner % self._stride == 0).astype(np.int64)
        chance = np.full(len(places), 1 / (_LETTERS + 1))
        for context, gram in zip(self._hashes(places), self._counts, strict=True):
            seen, after, kinds = gram.look_up(*context)
            seen, after, kinds = seen - own, after - own, kinds - own * (seen == 1)
            smoothed = np.maximum(seen - _DISCOUNT, 0) + _DISCOUNT * kinds * chance
            chance = np.where(after > 0, smoothed / np.maximum(after, 1), chance)
        return np.asarray(np.bincount(np.searchsorted(words, owner), np.log(chance))[of_word])

    @cached_property
    def _padded(self) -> tuple[Ints, Ints]:
        return pack(" " * _ORDER + self.words + " ")

    @property
    def _stride(self) -> int:
        return len(self.words) // _MAX_WORDS + 1

    @cached_property
    def _counts(self) -> list["_Grams"]:
        starts, places = spans(self._padded[1], np.arange(0, len(self.words), self._stride))
        places = places[runs_of(np.diff(starts))[1] >= _ORDER]
        return [_Grams(*hashes) for hashes in self._hashes(places)]

    def _hashes(self, places: Ints) -> list[tuple[Ints, Ints]]:
        """For each length of context, the hash of what comes before each place, and its letter."""
        chars, context = self._padded[0], np.zeros(len(places), np.uint64)
        hashes = []
        for back in range(1, _ORDER + 2):
            hashes.append((context >> np.uint64(21) << np.uint64(21), chars[places]))
            context = (context + chars[places - back]) * np.uint64(BASE)
        return hashes


class _Grams:
    """Counts of letters after contexts, whose hashes leave the low 21 bits for the letter."""

    def __init__(self, contexts: Ints, letters: Ints) -> None:
        self._grams, counts = np.unique(contexts | letters, return_counts=True)
        self._below = offsets_of(counts)

    def look_up(self, contexts: Ints, letters: Ints) -> tuple[Ints, Ints, Ints]:
        """How often each letter followed its context; how often any did; and how many kinds."""
        grams, of_gram = np.unique(contexts | letters, return_inverse=True)
        low = np.uint64(2**21 - 1)
        start, stop, first, last = (
            np.searchsorted(self._grams, bound)[of_gram]
            for bound in (grams, grams + np.uint64(1), grams & ~low, grams | low)
        )
        below = self._below
        return below[stop] - below[start], below[last] - below[first], last - first
