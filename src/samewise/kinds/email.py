"""An e-mail address."""

from samewise.core.text.folding import split_words
from samewise.core.text.texts import Texts
from samewise.kinds import Column, FieldType, register


@register
class Email(FieldType):
    name = "email"
    shared_by = "one"
    lasting = defining = contact = True
    guess_order, precedence = 10, 50

    def recognises(self, column: Column) -> bool:
        return column.share(r"^([^<@]*<)?\S+@\S+\.\S+$") > 0.6

    def tidy(self, text: Texts) -> Texts:
        return split_words(text)
