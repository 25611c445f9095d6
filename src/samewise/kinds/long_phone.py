"""Phone numbers of a region where they have ten digits or more, area code and all."""

from samewise.core.text.few_texts import texts_of
from samewise.core.text.texts import Texts
from samewise.core.things import PLURALS
from samewise.kinds import Column, register
from samewise.kinds.phone import Phone

# No calling code is the start of another, so the first digits tell its length.
_ABROAD = r"(\+|\b00)[ (]*(1|7|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})"


@register
class LongPhone(Phone):
    name = "long_phone"
    digits = 10
    refines, things = ("phone",), tuple(PLURALS)

    def recognises(self, column: Column) -> bool:
        numbers = self.tidy(texts_of(column.sample))
        return bool(numbers.contains(rf"\b\d{{{self.digits}}}\b").mean() > 0.5)

    def tidy(self, text: Texts) -> Texts:
        numbers = super().tidy(text.sub_all(rf"(^|[^\d ().-])[ (]*{_ABROAD}", "$1"))
        return numbers.sub_all(r"\b0+", "").strip()
