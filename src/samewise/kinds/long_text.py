"""A description or a note, too long to be compared letter by letter."""

from samewise.kinds import Column, FieldType, register
from samewise.kinds.comparators import ByWords
from samewise.kinds.measurements import Batch
from samewise.similarity.word_overlap import EXACTLY

_MIN_WORDS = 20


class _ByWordsAlone(ByWords):
    def measure(self, batch: Batch) -> None:
        """An edit distance would cost the square of the length."""


@register
class LongText(FieldType):
    name = "long_text"
    wordy = prose = True
    usual_comparator = _ByWordsAlone(search=EXACTLY, learns_spelling=False, weighs_words=False)
    guess_order, precedence, distinctive = 100, 80, False

    def recognises(self, column: Column) -> bool:
        return column.words > _MIN_WORDS
