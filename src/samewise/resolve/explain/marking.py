"""Which characters of two texts differ, as a person would point them out."""

import re
from itertools import groupby

from rapidfuzz.distance import OSA, Indel
from rapidfuzz.process import cdist

TextRun = tuple[str, bool]  # Some text, and whether it differs.

# Scripts that are written without spaces go a character at a time.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f])+")
_MIN_ALIKE = 0.69
_MAX_SLIPS = 2
_MAX_RESPELT = 200  # Words of a side that are searched for other spellings,
_LONGEST_RESPELT = 200  # and the characters of each.


def marked(left_text: str | None, right_text: str | None) -> tuple[list[TextRun], list[TextRun]]:
    """Give each text as runs of (text, differs), which join to give it back.

    Letter case, punctuation, spacing and the order of words are no difference. A word that the
    other text spells nearly alike has only its odd letters marked. Nothing differs from a blank.

    >>> marked("Jon Smith", "SMITH, John")
    ([('Jon Smith', False)], [('SMITH, Jo', False), ('h', True), ('n', False)])
    """
    texts = left_text or "", right_text or ""
    differs = [False] * len(texts[0]), [False] * len(texts[1])
    if all(text.strip() for text in texts):
        left, right = map(_words, texts)
        slips = _slips(left, right)
        left, right = _unshared(left, right) if slips is None else ([], [])
        for at, to in slips or ():
            differs[0][at] = differs[1][to] = True
        for words, flags in zip((left, right), differs, strict=True):
            for start, word in words:
                flags[start : start + len(word)] = [True] * len(word)
        for (at, ours), (to, theirs) in _respelt(left, right):
            for a, b, size in Indel.editops(ours, theirs).as_matching_blocks():
                differs[0][at + a : at + a + size] = [False] * size
                differs[1][to + b : to + b + size] = [False] * size
    return _runs(texts[0], differs[0]), _runs(texts[1], differs[1])


_Word = tuple[int, str]  # Where it starts, and its letters in lower case.


def _words(text: str) -> list[_Word]:
    return [(m.start(), "".join(c.lower()[0] for c in m[0])) for m in _WORD.finditer(text)]


def _slips(left: list[_Word], right: list[_Word]) -> list[tuple[int, int]] | None:
    """Where the letters differ, if they line up one to one and few do, as in a mistyped date."""
    ours, theirs = (
        [letter for start, word in words for letter in enumerate(word, start)]
        for words in (left, right)
    )
    if len(ours) != len(theirs):
        return None
    slips = [(at, to) for (at, a), (to, b) in zip(ours, theirs, strict=True) if a != b]
    return slips if len(slips) <= min(len(ours) // 4, _MAX_SLIPS) else None


def _unshared(left: list[_Word], right: list[_Word]) -> tuple[list[_Word], list[_Word]]:
    """Drop the words that both have, however either side spaces them."""
    waiting: dict[str, list[_Word]] = {}
    for word in reversed(right):
        waiting.setdefault(word[1], []).append(word)
    left = [word for word in left if not (waiting.get(word[1]) and waiting[word[1]].pop())]
    right = sorted(word for words in waiting.values() for word in words)
    left, right = _unsplit(left, right)
    right, left = _unsplit(right, left)
    return left, right


def _unsplit(whole: list[_Word], split: list[_Word]) -> tuple[list[_Word], list[_Word]]:
    """Drop each of the `whole` words that is two neighbours among the `split`, and those two."""
    joined = {split[at][1] + split[at + 1][1]: at for at in range(len(split) - 1)}
    kept, used = [], set[int]()
    for word in whole:
        at = joined.get(word[1])
        if at is None or not used.isdisjoint((at, at + 1)):
            kept.append(word)
        else:
            used.update((at, at + 1))
    return kept, [word for at, word in enumerate(split) if at not in used]


def _respelt(left: list[_Word], right: list[_Word]) -> list[tuple[_Word, _Word]]:
    """Pair off the words that are spelt nearly alike, the closest first."""
    left, right = (
        [word for word in words[:_MAX_RESPELT] if len(word[1]) <= _LONGEST_RESPELT]
        for words in (left, right)
    )
    if not left or not right:
        return []
    alike = cdist([w for _, w in left], [w for _, w in right], scorer=OSA.normalized_similarity)
    pairs = []
    while alike.max() >= _MIN_ALIKE:
        a, b = divmod(int(alike.argmax()), len(right))
        pairs.append((left[a], right[b]))
        alike[a] = alike[:, b] = 0
    return pairs


def _runs(text: str, differs: list[bool]) -> list[TextRun]:
    runs = groupby(zip(text, differs, strict=True), key=lambda char: char[1])
    return [("".join(char for char, _ in chars), flag) for flag, chars in runs]
