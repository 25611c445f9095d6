"""An address in any of the main European languages, or in Chinese, Japanese or Korean."""

from samewise.core.text.texts import Texts
from samewise.core.things import PLURALS
from samewise.geo.addresses import address_words
from samewise.kinds import Column, register
from samewise.kinds.address import Address


@register
class StreetAddress(Address):
    name = "street_address"
    refines, things = ("address",), tuple(PLURALS)

    def recognises(self, column: Column) -> bool:
        return True

    def tidy(self, text: Texts) -> Texts:
        return address_words(text)
