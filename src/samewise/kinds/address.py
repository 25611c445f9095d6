"""A street address, or part of one."""

from samewise.core.text.folding import abbreviated
from samewise.core.text.texts import Texts
from samewise.kinds import Column, FieldType, register

ADDRESS_HEADER = r"addr|street|\b(adresse|strasse|direccion|adres|indirizzo)\b|地址|住所|주소"
_STREET = r"\b(st|street|rd|road|ave|avenue|blvd|lane|ln|drive|dr|way|court|place|box|rue|via)\b"
_LAYOUT = (  # A number and a street; a street and a town; or a street and its number.
    rf"^\d+\w?,? (\S+ ){{0,5}}{_STREET}|^(\S+ ){{1,4}}{_STREET}, "
    r"|(strasse|str\.?|weg|gasse|straat|laan|gatan|vej|^(calle|via|rua|avenida) \D+),? \d"
)


@register
class Address(FieldType):
    name = "address"
    shared_by = "site"
    defining = postal = wordy = True
    guess_order, precedence = 70, 20

    def recognises(self, column: Column) -> bool:
        return column.headed(ADDRESS_HEADER) or column.share(_LAYOUT) > 0.5

    def tidy(self, text: Texts) -> Texts:
        return abbreviated(text)  # Here CO and NV are states, not legal forms.
