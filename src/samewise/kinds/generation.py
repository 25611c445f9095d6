"""What tells a father from a son of the same name, in a column of its own."""

from samewise.core.text.folding import plain_words
from samewise.core.text.texts import Forms, Texts
from samewise.kinds import Column, FieldType, register
from samewise.kinds.comparators import ByClass

_FORMS = {"sr": "snr senior", "jr": "jnr junior ii 2nd", "iii": "3rd", "iv": "4th"}
_USUAL = Forms({word: usual for usual, words in _FORMS.items() for word in words.split()})


@register
class Generation(FieldType):
    name = "generation"
    refines, things = ("text", "name", "code"), ("person",)
    usual_comparator = ByClass("generations differ")

    def recognises(self, column: Column) -> bool:
        return column.headed(r"suffix|generation") and column.share(r"^[js]n?r\b|ior$|^ii") > 0

    def tidy(self, text: Texts) -> Texts:
        """A degree or the like, which such columns also hold, is blank."""
        return plain_words(text).replace_words(_USUAL).extract(r"\b(sr|jr|iii|iv)\b")
