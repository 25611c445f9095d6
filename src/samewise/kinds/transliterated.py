"""A name that is written in several scripts, and so is compared by its sound."""

from functools import cache
from typing import cast

import numpy as np
import polars as pl
from anyascii import anyascii

from samewise.core.arrays import Floats
from samewise.core.text.few_texts import texts_of
from samewise.core.text.folding import split_words
from samewise.core.text.packed import pack
from samewise.core.text.texts import Texts
from samewise.core.things import PLURALS
from samewise.kinds import Column, register
from samewise.kinds.comparators import BySimilarity
from samewise.kinds.name import Name
from samewise.similarity.sounds import sound_alike

_MIN_EACH = 0.1  # The share of a field's values that must be in Latin letters, and in others.
_MIN_CONTRAST = 0.5  # Or by which that share must differ between two tables.
_NOT_LATIN = r"[^\P{L}\p{Latin}\p{Common}]"
_LONGEST = 200  # Characters.
# Letters that stand for a vowel as often as not, which anyascii drops or gives as a consonant.
_VOWELS = dict.fromkeys("اأآىةعאע", "a") | dict.fromkeys("إيیئێי", "i") | dict.fromkeys("وؤۆו", "u")
# From several languages' ways to spell a sound, to one letter. C is as in "chat" or "shy".
_SOUNDS = {
    r"shch|t?sch|t[cs]h|[cs]h|\bx": "C",
    "d?zh|dj": "j",
    "ph": "f",
    "c([eiy])": "s$1",
    "c?k|[cq]": "k",
    "x": "ks",
    "([dgt])h": "$1",
    "kh": "h",
    "w": "u",
    "y": "i",
    "C": "c",
}
# What is left for blocking: the consonants, and those with the vowels that Arabic writes. Each key
# ends in a letter that `_SOUNDS` leaves none of, so that it equals no word.
_KEYS = {
    "q": {"[aeiouh ]+": "", "p": "b", "v": "f", "[gj]": "k", "d": "t", "[cz]": "s"},
    "y": {"[aeh ]+": "", "o": "u", "p": "b", "v": "f", "j": "g", "z": "s"},
}
_DOUBLED = {f"{letter}{letter}+": letter for letter in "abcdefghijklmnoprstuvz"}
_INEXACT = 0.97  # The most that a name counts for with its words in another order, or fewer.
_STEEPNESS = 2  # Unrelated names sound about half alike.


@cache
def _romanised(letter: str) -> str:
    return _VOWELS.get(letter) or anyascii(letter).lower().replace("`", "")


def _respelt(text: Texts, rules: dict[str, str]) -> Texts:
    for pattern, new in (*rules.items(), *_DOUBLED.items()):
        text = text.sub_all(pattern, new)
    return text


def _alike(left: pl.Series, right: pl.Series) -> Floats:
    """The best of the whole names, of either with its last word first, and of one as a part."""
    written = pl.concat([left, right]).str.replace(rf"( \w+){{{len(_KEYS)}}}$", "")
    texts = pack(pl.concat([written, written.str.replace(r"^(.*) (\w+)$", "$2 $1")]))
    a, b, turned_a, turned_b = np.arange(4 * len(left)).reshape(4, -1)
    whole, part = sound_alike(texts, a, b)
    turned = sound_alike(texts, np.append(a, turned_a), np.append(turned_b, b))[0].reshape(2, -1)
    best = np.maximum(whole, _INEXACT * np.maximum(turned.max(axis=0), (whole + 2 * part) / 3))
    return np.asarray(np.maximum(1 - _STEEPNESS * (1 - best), 0))


@register
class Transliterated(Name):
    name = "transliterated"
    refines, things = ("name",), tuple(PLURALS)
    usual_comparator = BySimilarity(name, _alike)
    guess_order = 89

    def refines_all(self, sides: list[Column], thing: str) -> bool:
        """A place's name is compared across scripts anyway, so a few in Latin change nothing."""
        shares = [
            float(own.written.str.contains(_NOT_LATIN).sum()) / len(own.written)
            for own in sides
            if len(own.cells)
        ] or [0]
        mixed = max(shares) >= _MIN_EACH and min(shares) <= 1 - _MIN_EACH and thing != "place"
        return mixed or max(shares) - min(shares) >= _MIN_CONTRAST

    def tidy(self, text: Texts) -> Texts:
        """Give the words by their sounds, then the keys by which other spellings are found."""
        words = split_words(text.head(_LONGEST).respell(r"[^\x00-\x7f]", _romanised))
        parts = [_respelt(words, _SOUNDS).blank("^$")]
        parts += [_respelt(parts[0], rules).between("", end) for end, rules in _KEYS.items()]
        rows = zip(*(part.to_list() for part in parts), strict=True)
        return texts_of([" ".join(cast(list[str], own)) if own[0] else None for own in rows])
