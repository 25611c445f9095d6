"""The name of a product or a work, in which one small word can make another thing."""

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.core.text.texts import Forms, Texts
from samewise.kinds import Column, register
from samewise.kinds.comparators import ByWords
from samewise.kinds.measurements import Batch
from samewise.kinds.name import Name
from samewise.similarity.words import word_masks

_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = [tens + units for tens in ("", "x", "xx") for units in _UNITS][1:]
_ARABIC = Forms({numeral: str(value) for value, numeral in enumerate(_ROMAN, 1)})
_SEQUEL = r"\b(?:ii|iii|iv|vi|vii|viii|ix)\b"
_NO_SEQUEL = rf"{_SEQUEL} (?:\w+ )?(?:of|de|von|van)\b"  # A ruler's number is often left out.
_SMALL = rf"\d+|\b(?:{'|'.join(_ROMAN)}|[a-np-tv-xz])\b"  # O, u and y are conjunctions.
_MAX_WORDS = 12  # A longer title is an advertisement, in which a number may be the seller's.


def _parts(values: Texts) -> Ints:
    """Give (values, 3): a hash of all but the small words, their mask, and that of the sequels."""
    rest = values.sub_all(_SMALL, "").replace(" ", "").to_series().hash(0).to_numpy()
    masks = [
        word_masks(lengths, words.replace_words(_ARABIC))
        for lengths, words in (
            values.find_all(_SMALL),
            values.sub_all(_NO_SEQUEL, "").find_all(_SEQUEL),
        )
    ]
    short = values.words()[0] <= _MAX_WORDS
    return np.stack([rest, *(mask * short for mask in masks)], axis=1)


class BySmallWords(ByWords):
    can_conflict = True

    def conflicts(self, batch: Batch) -> Bools:
        """The names are the same but for a number, a letter or a numeral that marks a sequel."""
        (rest, left, left_sequel), (other, right, right_sequel) = (p.T for p in batch.parts(_parts))
        both_ways = (left & ~right > 0) & (right & ~left > 0)
        sequel = (left_sequel & ~right > 0) | (right_sequel & ~left > 0)
        return np.asarray(batch.both & (rest == other) & (both_ways | sequel))

    def conflict_remark(self, left: str, right: str) -> str:
        return "the same but for a number or a letter"


@register
class Title(Name):
    name = "title"
    refines, things = ("name",), ("product", "work", "other")
    usual_comparator = BySmallWords(by_rare_codes=True)

    def recognises(self, column: Column) -> bool:
        return True
