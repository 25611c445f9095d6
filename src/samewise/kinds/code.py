"""An identifier, a postcode or the like, in which every character counts."""

from typing import ClassVar

from samewise.core.text.texts import Texts
from samewise.kinds import Column, FieldType, register
from samewise.kinds.address import ADDRESS_HEADER
from samewise.kinds.comparators import ByCharacters, Comparator
from samewise.kinds.name import NAME_HEADER
from samewise.kinds.number import holds_numbers

_HEADER = r"zip|post ?code|postal|\b(id|code|ssn|sku|isbn|ean|upc|plz|no|nr|num|number)\b"
ROUNDED = r"^\d[.,]\d+e\+\d+$"  # What a spreadsheet leaves of a long number: 4.47E+11.


@register
class Code(FieldType):
    name = "code"
    shared_by = "one"
    exclusive = may_number_rows = True
    usual_comparator: ClassVar[Comparator] = ByCharacters(weighs_words=True)
    guess_order, precedence, distinctive = 50, 100, False

    def recognises(self, column: Column) -> bool:
        digits = column.share(r"\d")
        if column.headed(_HEADER) and digits > 0.5 and column.words < 2.5:
            return True
        if holds_numbers(column):
            return column.share(r"^\d{5,}$") > 0.9
        if digits > 0.8 and column.words < 2.2 and column.share(r"\b\p{L}{4,}\b") < 0.3:
            named = column.headed(f"{NAME_HEADER}|{ADDRESS_HEADER}")
            return not named and column.share(r"\p{Han}") <= 0.3
        return False

    def tidy(self, text: Texts) -> Texts:
        code = text.sub(ROUNDED, "").sub(r"^(\d+)\.0+$", "$1").sub_all(r"[^\p{L}\p{M}\p{N}]+", "")
        return code.sub("^0+", "")  # Spreadsheets drop leading zeros.
