"""An address that is itself the thing, as a home is."""

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.core.text.folding import abbreviated
from samewise.core.text.texts import Forms, Texts
from samewise.kinds import Column, FieldType, register
from samewise.kinds.comparators import ByWords
from samewise.kinds.measurements import Batch
from samewise.similarity.words import word_masks

_UNITS = "flat|apt|unit|ste|room|rm|whg|wohnung|appt|appartement|piso|depto|apto|interno"
_SAME = Forms(
    {
        "ground": "0th",
        "gnd": "0th",
        "grd": "0th",
        "gf": "0th fl",
        "flr": "fl",
        "lower ground": "basement",
    }
)
# Numbers, with any letter; lone letters; floors. Longer numbers are postcodes, and may be mistyped.
_PARTS = "basement|top|front|rear|left|right|upper|lower"
_SMALL = rf"\b(?:(?:{_UNITS}) )?(?:\d{{1,4}}(?:[a-z]|st|nd|rd|th|bis)?|[a-z]|{_PARTS})\b"


def _small_words(values: Texts) -> Ints:
    """Give (values, 2) masks of 64 hashed bits: of the small words, and of those that are units."""
    lengths, words = values.find_all(_SMALL)
    plain = words.sub(r"^\w+ ", "")
    return np.stack(
        [word_masks(lengths, plain, kept) for kept in (True, words.contains(" "))], axis=1
    )


class _ByDoor(ByWords):
    can_conflict = True

    def conflicts(self, batch: Batch) -> Bools:
        left, right = batch.parts(_small_words)
        return np.asarray(batch.both & ((left & ~right > 0) & (right & ~left > 0)).any(axis=1))

    def conflict_remark(self, left: str, right: str) -> str:
        return "another number, flat or floor"


@register
class Premises(FieldType):
    name = "premises"
    defining = names = wordy = True
    refines, things = ("address",), ("place", "household")
    usual_comparator = _ByDoor()

    def recognises(self, column: Column) -> bool:
        return True

    def tidy(self, text: Texts) -> Texts:
        return abbreviated(text).replace_words(_SAME).sub_all(r"\b(\d+) ([a-d]|bis)\b", "$1$2")
