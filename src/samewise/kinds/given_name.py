"""A person's given name or names, without the family name."""

import numpy as np

from samewise.core.arrays import Bools
from samewise.kinds import Column, register
from samewise.kinds.column import SEVERAL_WORDS
from samewise.kinds.comparators import ByWords
from samewise.kinds.measurements import Batch
from samewise.kinds.name import Name
from samewise.similarity.given_names import differ, lexicon, read_given
from samewise.similarity.word_overlap import Overlap

HEADER = r"(first|given|fore|vor|\bf)[ _-]?name|pr[eé]nom|voornaam|^(first|given)$"
_MIN_GIVEN = 0.2  # The share of known names that makes an unheaded column of single words theirs.


def unmatched(batch: Batch) -> Bools:
    """Whether each value has a word that the other record lacks, in any column or usual form."""
    return np.asarray(batch.both & (batch.overlap[Overlap.RAREST_LOST].min(axis=0) > 0))


class _ByGivenName(ByWords):
    can_conflict = True

    def conflicts(self, batch: Batch) -> Bools:
        found = unmatched(batch) & (batch.overlap[Overlap.FOUND].max(axis=0) == 0)
        found[found] = differ(*batch.parts(read_given, found))
        return np.asarray(found)

    def conflict_remark(self, left: str, right: str) -> str:
        return f"given names differ: {left.title()}, {right.title()}"


@register
class GivenName(Name):
    name = "given_name"
    personal = True
    refines, things = ("name",), ("person",)
    usual_comparator = _ByGivenName()
    guess_order = 91

    def recognises(self, column: Column) -> bool:
        if column.headed(HEADER):
            return not column.headed(r"last|family|surname|nachname|\blname")
        if column.headed("name|nom|apellido") or column.words >= SEVERAL_WORDS:
            return False
        known = column.sample.is_in(list(lexicon().numbers)).sum()
        return known > _MIN_GIVEN * len(column.sample)
