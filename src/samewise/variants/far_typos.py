"""The odds that a rare value is another with several slips, or spelt as it sounds.

They are the chance of those very edits against that of the value's odd words turning up as new.
"""

import re
from collections import Counter
from collections.abc import Container, Mapping
from math import log

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA, Levenshtein
from rapidfuzz.process import cdist

from samewise.core.arrays import Ints, Pairs
from samewise.core.text.lexicon import real_words
from samewise.core.threads import batches, parallel_map
from samewise.variants.typos import Suspects, exposure
from samewise.variants.vocabulary import Vocabulary

_MIN_ALIKE = 0.55  # The share of a value's letters that its slips leave alone.
_MIN_LETTERS, _MAX_LETTERS = 4, 200
_MAX_RARE = 3  # Times that such a value, or an odd word, occurs.
_MAX_PAIRS = 10_000_000  # Past this, only the commonest values are tried as sources.
_BATCH = 256
_LONG = 3  # Words. So long a value is known by its other words, and needs no commoner source.
_TELLING = 6  # Letters, of a word that is known despite a slip.
_ALPHABET = 25
_MIN_EXPOSURE = 0.3
_FURTHER_SLIP = 0.15  # The chance of each slip after the first.
_BY_SOUND = 0.002  # The chance of writing a word in another way that sounds the same.
_HABIT, _MIN_HABIT = 0.3, 5  # The share and the number of slips that make one wrong letter a habit.
_SOUNDS = {
    "ph": "f",
    "c(?=[eiy])|z": "s",
    "ck|c(?!h)|q": "k",
    "y|e[ea]|ie": "i",
    "o[ou]": "u",
    r"(.)\1": r"\1",
}


def far_typos(values: pl.Series, counts: Ints, *, people: bool) -> Suspects:
    """Weigh distinct `values`, which are words with single spaces."""
    words, texts = Vocabulary(values), values.to_list()
    uses = dict(zip(words.words, words.uses.tolist(), strict=True))
    odd = {w: at for at, w in enumerate(uses) if uses[w] <= _MAX_RARE and w not in real_words()}
    near = _near(values, counts, odd)
    pairs = list(zip(near.left.tolist(), near.right.tolist(), strict=True))
    wrong = [_wrong_letter(texts[a], texts[b]) if counts[b] > counts[a] else "" for a, b in pairs]
    habits, found, new_words = _habits(near.left.tolist(), wrong), [], []
    for (variant, source), letter in zip(pairs, wrong, strict=True):
        ours, theirs = texts[variant].split(" "), texts[source].split(" ")
        new, lost = ([w for w in a if w not in b] for a, b in ((ours, theirs), (theirs, ours)))
        commoner = counts[source] >= 2 * counts[variant]
        if letter in habits:
            chance: float | None = -log(_ALPHABET)
        elif people or not (commoner or len(theirs) >= _LONG) or not _may_slip(new, lost, odd):
            continue
        else:
            chance = _log_chance(new, lost, len(theirs))
        if chance is not None:
            degree = OSA.normalized_similarity(texts[variant], texts[source])
            found.append((variant, source, chance, degree))
            new_words.append([odd[word] for word in new if word in odd])
    if not found:
        return Suspects.none()

    variants, sources, chances, degrees = map(np.array, zip(*found, strict=True))
    spelling = np.zeros(len(found))
    if every := [at for own in new_words for at in own]:
        pair = np.repeat(np.arange(len(found)), list(map(len, new_words)))
        spelling += np.bincount(pair, words.log_spelling(np.array(every)), len(found))
    exposed = np.maximum(exposure(counts[sources]), _MIN_EXPOSURE)
    log_odds = chances + np.log(exposed / (np.count_nonzero(counts == 1) + 1)) - spelling
    return Suspects(variants, sources, log_odds, degrees)


def _near(values: pl.Series, counts: Ints, odd: Mapping[str, int]) -> Pairs:
    """Each rare value with an odd word, and the values that are spelt much like it."""
    fit = values.str.len_chars().is_between(_MIN_LETTERS, _MAX_LETTERS)
    fit &= ~values.str.contains(r"[\p{Han}\p{Hangul}\p{Arabic}\p{Hebrew}@]")
    strange = values.str.split(" ").list.eval(pl.element().is_in(list(odd))).list.any().to_numpy()
    rare = np.flatnonzero(fit.to_numpy() & strange & (counts <= _MAX_RARE))
    sources = np.flatnonzero(fit.to_numpy() & ((counts > 1) | ~strange))
    sources = sources[np.argsort(-counts[sources], kind="stable")]
    sources = sources[: _MAX_PAIRS // max(len(rare), 1)]
    theirs = values.gather(sources).to_list()

    def search(part: slice) -> Pairs:
        ours = values.gather(rare[part]).to_list()
        scorer = Levenshtein.normalized_similarity
        a, b = cdist(ours, theirs, scorer=scorer, score_cutoff=_MIN_ALIKE).nonzero()
        return Pairs(rare[part][a], sources[b])

    return Pairs.join(parallel_map(search, batches(len(rare), _BATCH)))


def _may_slip(new: list[str], lost: list[str], odd: Container[str]) -> bool:
    """Whether real words became odd ones, one for one."""
    return 0 < len(new) == len(lost) and all(
        a.isalpha() and a in odd and len(b) >= _MIN_LETTERS and b in real_words()
        for a, b in zip(new, lost, strict=True)
    )


def _log_chance(new: list[str], lost: list[str], words: int) -> float | None:
    """That of typing the `new` words for the `lost`, in a value of so many; None if too unlikely.

    Foreign names look as odd as typos do, so a short word may have one slip, and a lone one none.
    """
    edits = [OSA.distance(a, b) for a, b in zip(new, lost, strict=True)]
    sizes = list(map(len, lost))
    if sum(edits) == 1 and (words < _LONG or sizes[0] < _TELLING):
        return None  # The model of single slips has had its say on these.
    if min(sizes) >= _TELLING and list(map(_sound, new)) == list(map(_sound, lost)):
        return len(new) * log(_BY_SOUND)
    for a, b, count in zip(new, lost, edits, strict=True):
        inflected = a.startswith(b) or a[-1] != b[-1]
        if count > 1 and (
            inflected or count > len(b) // _TELLING + (words > 1 and len(b) >= _TELLING)
        ):
            return None
    slips = sum(count * -log(size * _ALPHABET) for count, size in zip(edits, sizes, strict=True))
    return slips + (sum(edits) - 1) * log(_FURTHER_SLIP)


def _wrong_letter(typed: str, meant: str) -> str:
    """The one letter that stands wherever the two differ, if there is such."""
    wrong = {a for a, b in zip(typed, meant, strict=False) if a != b}
    return wrong.pop() if len(wrong) == 1 and len(typed) == len(meant) else ""


def _habits(variants: list[int], wrong: list[str]) -> set[str]:
    """The letters that a field keeps getting in place of others, as from a bad scan or encoding."""
    uses = Counter(letter for _, letter in set(zip(variants, wrong, strict=True)) if letter)
    least = max(_HABIT * uses.total(), _MIN_HABIT)
    return {letter for letter, count in uses.items() if count >= least}


def _sound(text: str) -> str:
    for pattern, new in _SOUNDS.items():
        text = re.sub(pattern, new, text)
    return text
