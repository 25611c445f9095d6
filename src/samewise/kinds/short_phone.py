"""Phone numbers of a region where they have nine digits or fewer."""

from samewise.core.text.texts import Texts
from samewise.core.things import PLURALS
from samewise.kinds import Column, register
from samewise.kinds.phone import Phone

# No calling code is the start of another, so the first digits tell its length.
_ABROAD = r"(\+|\b00)[ (]*(1|7|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})"


@register
class ShortPhone(Phone):
    name = "short_phone"
    refines, things = ("phone",), tuple(PLURALS)
    guess_order = 55

    def recognises(self, column: Column) -> bool:
        return True

    def tidy(self, text: Texts) -> Texts:
        """The national numbers: no calling code, and no zero in its place."""
        numbers = super().tidy(text.sub_all(rf"(^|[^\d ().-])[ (]*{_ABROAD}", "$1"))
        return numbers.sub_all(r"\b0+", "").strip()
