"""An address that is itself the thing, as a home is."""

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints
from samewise.core.text.texts import Texts
from samewise.geo.addresses import BLOCK, FLOOR, address_words, read_doors
from samewise.kinds import Column, FieldType, register
from samewise.kinds.comparators import ByWords
from samewise.kinds.measurements import Batch
from samewise.similarity.words import word_masks

# Numbers, with any letter; lone letters; sides. Longer numbers are postcodes, and may be mistyped.
_PARTS = "basement|top|front|rear|left|right|upper|lower|ii|iii|iv"
_SMALL = rf"\b(?:unit )?(?:\d{{1,4}}(?:[a-z]|st|nd|rd|th|bis)?|[a-z]|{_PARTS})\b"


def _small_words(values: Texts) -> Ints:
    """Give (values, 2) masks of 64 hashed bits: of the small words, and of those that are units."""
    lengths, words = values.find_all(_SMALL)
    plain = words.replace("unit ", "")
    masks = [word_masks(lengths, plain, kept) for kept in (True, words.contains(" "))]
    return np.stack(masks, axis=1)


def _doors(values: Texts) -> Floats:
    return read_doors(values)[:, [FLOOR, BLOCK]]


class _ByDoor(ByWords):
    can_conflict = True

    def conflicts(self, batch: Batch) -> Bools:
        left, right = batch.parts(_small_words)
        other_word = ((left & ~right > 0) & (right & ~left > 0)).any(axis=1)
        other_door = (np.abs(np.subtract(*batch.parts(_doors))) > 0).any(axis=1)
        return np.asarray(batch.both & (other_word | other_door))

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
        return address_words(text)
