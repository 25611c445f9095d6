"""A web address."""

from samewise.core.text.folding import split_words
from samewise.core.text.texts import Texts
from samewise.kinds import Column, FieldType, register


@register
class Url(FieldType):
    name = "url"
    shared_by = "one"
    contact = True
    guess_order, precedence = 20, 60

    def recognises(self, column: Column) -> bool:
        return column.share(r"^(https?://|www\.)|^[\w.-]+\.(com|org|net|edu|gov|io)(/|$)") > 0.6

    def tidy(self, text: Texts) -> Texts:
        return split_words(text.sub_all(r"^\w+://(www\d?\.)?|^www\d?\.|/index\.\w+$", ""))
