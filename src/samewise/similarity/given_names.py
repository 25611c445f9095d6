"""Whether two names of people hold different given names."""

from functools import cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from samewise.core.arrays import Bools, Ints, Structs, offsets_of, runs_of
from samewise.core.text.texts import Texts
from samewise.core.text.word_lists import given_names

GENERATIONS = {"sr": 1, "jr": 2, "ii": 2, "iii": 3, "iv": 4}
SEXES = dict.fromkeys(("mr", "herr", "monsieur", "sir"), 1)
SEXES |= dict.fromkeys(("mrs", "ms", "miss", "frau", "mme", "madame", "mlle", "sra"), 2)
_TITLES = "dr prof rev mx and esq md phd dds lord lady dame hon rt capt col maj gen sgt lt fr"
_MAX_SPELLING = 0.5  # Two names that are more alike may be one, misspelt.
_WORDS_KEPT = 6
_GIVEN = np.dtype([
    ("text", object),
    ("known", np.int32),  # Its number in the `Lexicon`, 0 if it is unknown, -1 if it is no name.
    ("initial", np.int32),  # A bit, or none for another script.
    ("short", bool),  # It is only an initial.
    ("names", np.int32),  # How many of the value's words are names.
    ("word", np.int32),  # Its number among the column's words,
    ("words", np.int32, _WORDS_KEPT),  # and those of the value's first few.
])  # fmt: skip


class Lexicon(NamedTuple):
    numbers: dict[str, int]  # From 1; or -1 for a title or the like.
    related: Bools  # (names, names): they are forms of one name.
    initials: Ints  # The first letters of each name's forms, as bits: Bill may sign with a W.


@cache
def lexicon() -> Lexicon:
    from nicknames import NickNamer

    families: dict[object, list[str]] = {}
    for name, own in given_names().items():
        for family in own:
            families.setdefault(family, []).append(name)
    families |= {name: [name, *short] for name, short in NickNamer().nickname_lookup.items()}
    names = sorted({name for family in families.values() for name in family})
    numbers = {name: at for at, name in enumerate(names, 1)}
    pairs = [(numbers[a], numbers[b]) for own in families.values() for a in own for b in own]
    left, right = np.array(pairs).T
    related, initials = np.zeros((len(names) + 1,) * 2, bool), np.zeros(len(names) + 1, np.int32)
    related[left, right] = True
    np.bitwise_or.at(initials, left, _bits(np.array([ord(name[0]) for name in names]))[right - 1])
    return Lexicon(
        numbers | dict.fromkeys((*GENERATIONS, *SEXES, *_TITLES.split()), -1), related, initials
    )


def _bits(letters: Ints) -> Ints:
    place = letters.astype(np.int64) - ord("a")
    return np.where((place >= 0) & (place < 26), 1 << place.clip(0, 25), 0).astype(np.int32)


def read_given(values: Texts) -> Structs:
    """The given name in each clean value: its first word known as one, or else its first."""
    lengths, words = values.words()
    lengths = lengths.astype(np.int64)
    (value, place), starts = runs_of(lengths), offsets_of(lengths)[:-1]
    known, ids = words.look_up(lexicon().numbers), words.places(words.distinct()) + 1
    chosen = np.lexsort((-np.sign(known), value))[starts]
    given = words.take(chosen)
    chars, offsets = given.pack()
    found = np.zeros(len(values), _GIVEN)
    found["text"], found["known"], found["word"] = given.to_numpy(), known[chosen], ids[chosen]
    found["initial"], found["short"] = _bits(chars[offsets[:-1]]), np.diff(offsets) == 1
    found["names"] = np.bincount(value, known >= 0, len(values))
    kept = place < _WORDS_KEPT
    found["words"][value[kept], place[kept]] = ids[kept]
    return found


def differ(left: Structs, right: Structs) -> Bools:
    """Whether each two given names cannot be one: shortened, misspelt or in another script."""
    known = lexicon()
    found = (left["known"] >= 0) & (right["known"] >= 0)
    found &= (left["initial"] > 0) == (right["initial"] > 0)
    found &= ~known.related[left["known"], right["known"]]
    for one, other in ((left, right), (right, left)):
        found &= (one["word"][:, None] != other["words"]).all(axis=1)
        # An initial, or an unknown word that may be a mistyped nickname, need only start alike.
        initials = known.initials[other["known"]] | other["initial"] * one["short"]
        found &= (one["known"] > 0) & ~one["short"] | (one["initial"] & initials == 0)
    texts = left["text"][found], right["text"][found]
    found[found] = cpdist(*texts, scorer=OSA.normalized_similarity) < _MAX_SPELLING
    return np.asarray(found)
