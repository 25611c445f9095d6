"""One or more phone numbers."""

from samewise.core.text.folding import split_words
from samewise.core.text.texts import Texts
from samewise.kinds import Column, FieldType, register
from samewise.kinds.code import ROUNDED
from samewise.kinds.comparators import ByCharacters

_HEADER = r"phone|\b(tel|fax|mobile|cell|telefono?)\b|电话|電話|手机|전화"
_LAYOUT = r"^(\+\d[\d ().-]{8,}|\(?\d{3}[) ./-]+\d{3}[ .-]\d{4})$"


@register
class Phone(FieldType):
    name = "phone"
    shared_by = "site"
    defining = contact = True
    digits = 9
    usual_comparator = ByCharacters()
    guess_order, precedence = 30, 40

    def recognises(self, column: Column) -> bool:
        headed = column.headed(_HEADER) and column.share(r"(\d\W{0,2}){6}") > 0.5
        return headed or column.share(_LAYOUT) > 0.6

    def tidy(self, text: Texts) -> Texts:
        """Keep each number's last `digits`, which country and trunk prefixes leave alone."""
        text = text.sub(rf"{ROUNDED}|\.0$", "").sub_all(r"\bor\b|\n", ";")
        text = text.sub_all(r"(\d)\W*(x|ext[a-z]*|#)\W*\d+", "$1")
        text = text.sub_all(r"[^\d,;|/]", "").sub_all(r"(\d{7})/", "$1;")
        text = text.replace("/", "").sub_all(rf"\d*(\d{{{self.digits}}})\b", "$1")
        filler = "|".join(f"{digit}{{6,}}" for digit in range(10))
        return split_words(text.sub_all(rf"\b({filler}|\d{{1,4}})\b", ""))
