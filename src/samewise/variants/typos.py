"""The odds that a rare value is a slip for a commoner one, and not a thing of its own.

The odds are a ratio of two expectations: how often that very slip would be made, at the rate of
slips that the field shows; and how often that very value would turn up as something new.
"""

from typing import Any, NamedTuple, cast

import numpy as np
import polars as pl

from samewise.core.arrays import Bools, Floats, Ints
from samewise.core.text.lexicon import real_words
from samewise.variants.single_edits import EditType, SingleEdits, find_single_edits
from samewise.variants.vocabulary import Vocabulary

_RARER = 4  # A source is at least so many times as frequent; twice, for a value that occurs once.
_LONGEST = 200
_SHORT_WORD = 3  # Up to this length, a word may be a code unless several values use it.
_SEVERAL = 4
_TELLING_WORDS = 3  # So many show that a real word is a slip, as in Senior Date Analyst.
_ALPHABETIC = r"^[\p{L}\p{M}--\p{Han}--\p{Hiragana}--\p{Hangul}]{2,}$"
_COUNTER = r"^([ivx]+|x+[sl])$"  # Roman numerals and sizes are numbers in letters.

# Of each `EditType`: its chance, given the kind and the place; how often it turns a word into
# another real one; and how much a slip that recurs is suspected.
_CHANCE = np.array([1 / 25, 1 / 35, 1, 1])
_REAL = np.array([1, 0.15, 1, 0.4])
_RECURRING = np.array([2, 0.5, 0.5, 0.3])
_DOUBLED = 0.3  # The chance that an extra letter repeats its neighbour.
_LONE_PLACE = 0.2  # New values expected where no other word has been seen in the same place.
_AMONG_WORDS = 0.1  # A real relative of a word seldom has the very same words around it.
_AMONG_NAMES = 30  # A person's first or only name has many more relatives than a word does.
_REAL_AT_START, _REAL_AT_END, _REAL_VOWEL = 4, 6, 4
# Log odds for a slip in a real word, whose relatives are mostly in the dictionary too. The others
# mostly differ at the start or the end, so there a lone word gets less or nothing.
_REAL_SOURCE, _REAL_BUT_FOR_START = 2.6, 0.9
_VOWELS = list(b"aeiou")
_REAL_BY_LENGTH = 0.03, 0.8  # For one slip of a word of n letters: a * exp(-b * n).


class Suspects(NamedTuple):
    variant: Ints
    source: Ints
    log_odds: Floats  # For a single slip, at one for each unit of `exposure`.
    degree: Floats

    @classmethod
    def none(cls) -> "Suspects":
        return cls(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0), np.empty(0))

    def plus(self, others: "Suspects") -> "Suspects":
        return Suspects(*(cast(Any, np.append(a, b)) for a, b in zip(self, others, strict=True)))

    def only(self, which: Bools) -> "Suspects":
        return Suspects(*(cast(Any, column)[which] for column in self))


def exposure(counts: Ints) -> Floats:
    """In proportion to the distinct slips expected of a value: common ones are seldom typed."""
    return np.asarray(np.log2(np.maximum(counts, 1)))


def possible_typos(values: pl.Series, counts: Ints, *, people: bool) -> Suspects:
    """Weigh the spelling and the `counts` of distinct `values`, words with single spaces."""
    lengths = values.str.len_chars().to_numpy()
    wordy = values.str.contains(r"\p{L}{2}").to_numpy() & (lengths > 2) & (lengths <= _LONGEST)
    values, counts, numbers = values.filter(wordy), counts[wordy], np.flatnonzero(wordy)
    if not (counts > 1).any():
        return Suspects.none()
    words = Vocabulary(values)
    rare = np.flatnonzero(_rarer(counts, counts.max()))
    edits = find_single_edits(words.letters, rare, np.flatnonzero(counts > 1))
    edits = edits.only(_rarer(counts[edits.variant], counts[edits.source]))
    edits, wrong, right = _in_words(edits, words)

    sizes = np.diff(words.letters.offsets)
    at = words.letters.offsets[edits.variant] + edits.at
    chars = np.append(words.letters.chars, 0)
    doubled = (edits.kind == EditType.EXTRA) & (chars[at] == chars[at + 1])
    chance = np.where(doubled, _DOUBLED, _CHANCE[edits.kind]) / len(EditType) / sizes[edits.source]
    seen, usual = counts[edits.variant], counts[edits.source]
    unrelated, relative = _expected_new(edits, words, wrong, right)
    as_rare = np.searchsorted(np.sort(counts), seen, side="right") / len(counts)
    leads = people & (words.token_starts[right] == words.letters.offsets[edits.source])
    new = unrelated * as_rare + relative * np.where(leads, _AMONG_NAMES, 1)
    log_odds = np.log(exposure(usual) * chance / new)
    real = [own in real_words() for own in words.words.gather(words.word_of[right])]
    first, last = _at_the_edges(edits, words, right)
    lone = words.sizes[edits.source] == 1
    worth = np.select([lone & last, lone & first], [0, _REAL_BUT_FOR_START], _REAL_SOURCE)
    log_odds += worth * (np.array(real, bool) & (not people))
    log_odds -= _RECURRING[edits.kind] * np.log(seen) + 2 * _RARER * (seen - 1) / usual
    degree = 1 - 1 / np.maximum(sizes[edits.variant], sizes[edits.source])
    return Suspects(numbers[edits.variant], numbers[edits.source], log_odds, degree)


def _rarer(counts: Ints, others: Ints) -> Bools:
    return np.asarray(np.where(counts > 1, _RARER * counts, 2) <= others)


def _in_words(edits: SingleEdits, words: Vocabulary) -> tuple[SingleEdits, Ints, Ints]:
    """Keep the slips that make no real word, in no number or code. Give both sides' tokens too."""
    offsets = words.letters.offsets
    ours, theirs = offsets[edits.variant] + edits.at, offsets[edits.source] + edits.at

    def ends_word(chars: Ints) -> Bools:
        return np.asarray(words.token_at[chars] != words.token_at[chars + 1])

    before = (edits.at > 0) & np.where(
        edits.kind == EditType.EXTRA, ends_word(ours), ends_word(theirs)
    )
    wrong = words.token_at[ours - (before & (edits.kind == EditType.MISSING))]
    right = words.token_at[theirs - (before & (edits.kind == EditType.EXTRA))]
    wrong = np.minimum(wrong, words.token_at[offsets[edits.variant + 1] - 1])
    right = np.minimum(right, words.token_at[offsets[edits.source + 1] - 1])

    text = words.words
    word = (text.str.contains(_ALPHABETIC) & ~text.str.contains(_COUNTER)).to_numpy()
    known = word & ((text.str.len_chars() > _SHORT_WORD).to_numpy() | (words.uses >= _SEVERAL))
    mistyped = word | text.str.contains(r"^\p{L}{2,}[^\p{L}]\p{L}{2,}$").to_numpy()
    keep = mistyped[words.word_of[wrong]] & known[words.word_of[right]]
    typed = text.gather(words.word_of[wrong])
    real = np.array([len(own) > _SHORT_WORD and own in real_words() for own in typed], bool)
    keep &= ~real | (words.sizes[edits.source] >= _TELLING_WORDS)
    return edits.only(keep), wrong[keep], right[keep]


def _at_the_edges(edits: SingleEdits, words: Vocabulary, right: Ints) -> tuple[Bools, Bools]:
    """Whether each edit is at the start of the source's token, and whether at its end."""
    at = words.letters.offsets[edits.source] + edits.at
    stop = words.token_starts[right + 1] - (edits.kind != EditType.EXTRA)
    return at == words.token_starts[right], at >= stop


def _expected_new(
    edits: SingleEdits, words: Vocabulary, wrong: Ints, right: Ints
) -> tuple[Floats, Floats]:
    """How many times each variant is expected to appear as a thing of its own.

    First, with a word that other values use, or one spelt as the field's words are, in a place
    where words vary. Second, with a relative of the source's word.
    """
    ours, theirs = words.word_of[wrong], words.word_of[right]
    _, pair, same_edit = np.unique(ours << 32 | theirs, return_inverse=True, return_counts=True)
    elsewhere = np.maximum(words.uses[ours] - same_edit[pair] - 0.01 * words.uses[theirs], 0)
    spelling, source_spelling = np.split(words.log_spelling(np.concatenate([ours, theirs])), 2)
    unseen = (words.uses == 1).sum() + 1
    new_word = np.maximum(unseen * np.exp(spelling), words.crowding(ours))
    as_word = (elsewhere + new_word) / (words.uses.sum() + 1)
    others = np.maximum(words.siblings(right) - 2, 0) + _LONE_PLACE

    start, stop = words.token_starts[right], words.token_starts[right + 1]
    at = words.letters.offsets[edits.source] + edits.at
    first, last = _at_the_edges(edits, words, right)
    edge = np.where(last, _REAL_AT_END, _REAL_AT_START * first)
    letters, mistyped = words.letters.chars, words.letters.offsets[edits.variant] + edits.at
    vowels = np.isin(letters.take([at, mistyped], mode="clip"), _VOWELS).all(axis=0)
    real = np.where(vowels & (edits.kind == EditType.WRONG), _REAL_VOWEL, _REAL[edits.kind])
    real = np.maximum(real, edge * (edits.kind != EditType.SWAPPED))
    scale, decay = _REAL_BY_LENGTH
    plausible = np.exp(np.minimum(spelling - source_spelling, 0) / 2)
    relative = scale * np.exp(-decay * np.minimum(stop - start, 12)) * real * plausible
    relative *= np.where(words.sizes[edits.source] > 1, _AMONG_WORDS, 1)
    return others * as_word, relative
