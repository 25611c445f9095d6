"""The name of a product or a work, in which one small word can make another thing."""

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.core.text.lexicon import countries, two_words
from samewise.core.text.texts import Forms, Texts
from samewise.core.text.word_lists import word_groups
from samewise.kinds import Column, register
from samewise.kinds.comparators import ByWords
from samewise.kinds.measurements import Batch
from samewise.kinds.name import Name
from samewise.kinds.quantities import quantities
from samewise.similarity.word_overlap import Overlap
from samewise.similarity.words import word_masks

_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = [tens + units for tens in ("", "x", "xx") for units in _UNITS][1:]
_ARABIC = Forms({numeral: str(value) for value, numeral in enumerate(_ROMAN, 1)})
_SEQUEL = r"\b(?:ii|iii|iv|vi|vii|viii|ix)\b"
_NO_SEQUEL = rf"{_SEQUEL} (?:\w+ )?(?:of|de|von|van)\b"  # A ruler's number is often left out.
_SMALL = rf"\d+|\b(?:{'|'.join(_ROMAN)}|[a-np-tv-xz])\b"  # O, u and y are conjunctions.
# A point of the compass or the like makes another place, branch or half.
_QUARTERS = Forms(
    {word: group[0] for group in word_groups(__file__, "quarters.txt") for word in group}
)
_QUARTER = rf"\b(?:{'|'.join(word for word in _QUARTERS.of if len(word) > 1)})\b"
_MAX_WORDS = 12  # A longer title is an advertisement, in which a number may be the seller's.


def _parts(values: Texts) -> Ints:
    """Give (values, 4): hashes of all but the small words and of all, and two masks.

    The masks are those of the small words and of the sequels.
    """
    texts = (
        values.sub_all(f"{_SMALL}|{_QUARTER}", ""),
        values.sub_all(r"(\d) (\d{3})\b", "${1}${2}"),
    )
    hashes = texts[0].replace(" ", "").to_series().hash(0), texts[1].to_series().hash(0)
    masks = [
        word_masks(lengths, words.replace_words(_ARABIC).replace_words(_QUARTERS))
        for lengths, words in (
            values.find_all(f"{_SMALL}|{_QUARTER}"),
            values.sub_all(_NO_SEQUEL, "").find_all(f"{_SEQUEL}|{_QUARTER}"),
        )
    ]
    short = values.words()[0] <= _MAX_WORDS
    return np.stack([*hashes, *(mask * short for mask in masks)], axis=1)


class BySmallWords(ByWords):
    can_conflict = True

    def conflicts(self, batch: Batch) -> Bools:
        """The names are the same but for a number, a letter, a sequel's numeral or a quarter."""
        (rest, joined, left, left_sequel), (other, also, right, right_sequel) = (
            parts.T for parts in batch.parts(_parts)
        )
        both_ways = (left & ~right > 0) & (right & ~left > 0)
        sequel = (left_sequel & ~right > 0) | (right_sequel & ~left > 0)
        return np.asarray(batch.both & (rest == other) & (both_ways | sequel) & (joined != also))

    def conflict_remark(self, left: str, right: str) -> str:
        return "the same but for a number, a letter or a direction"


class ByTitle(BySmallWords):
    def other_quantity(self, batch: Batch) -> Bools:
        left, right = batch.parts(quantities)
        return np.asarray(((left > 0) & (right > 0) & (left & right == 0)).any(axis=1))

    def other_name(self, batch: Batch) -> Bools:
        (words, country), (also, other) = (parts.T for parts in batch.parts(_known))
        slip = batch.overlap[Overlap.RAREST_LOST].max(axis=0) == 0
        at = np.flatnonzero(slip & ~batch.equal & (words == 1) & (also == 1))
        flags = (country > 0) & (other > 0) & (country != other)
        texts, values = batch.table.texts, batch.values[at]
        flags[at] |= np.fromiter(map(two_words, texts[values.left], texts[values.right]), bool)
        return np.asarray(flags)


def _known(values: Texts) -> Ints:
    """Give (values, 2): the number of words, and that of the country that it names, or 0."""
    return np.stack([values.words()[0], values.look_up(countries())], axis=1)


@register
class Title(Name):
    name = "title"
    refines, things = ("name",), ("product", "work", "other")
    advertises = True
    usual_comparator = ByTitle(by_rare_codes=True)

    def recognises(self, column: Column) -> bool:
        return True

    def tidy(self, text: Texts) -> Texts:
        return super().tidy(text.sub_all(r"(\d),(\d{3})\b", "$1$2"))  # 1,000 is 1000.
