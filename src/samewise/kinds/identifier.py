"""A number that was issued to one thing, which has no other: a passport's, a DOI, a serial."""

from typing import ClassVar

import numpy as np

from samewise.core.arrays import Bools
from samewise.core.text.texts import Texts
from samewise.kinds import Column, register
from samewise.kinds.code import Code
from samewise.kinds.comparators import ByCharacters, Comparator
from samewise.kinds.measurements import Batch

SERIAL_HEADER = (
    r"\b(serial|imei|vin|asset|(serien|rechnungs|beleg)(nummer|nr))\b|^(invoice|receipt|factura|facture)$"
    r"|\b(invoice|receipt|cheque|ticket|order|rechnungs?) ?(no|nr|num|number|ref|id)\b"
)
_OF_PEOPLE = (
    r"\b(ssn|nhs|nino|passport|mrn|cpf|dni|bsn|pesel|aadhaa?r|personnummer)\b|soc(ial)? sec"
    r"|\b(health|national|tax|insurance|licen[cs]e) ?(id|no|nr|num|number)\b"
)
_OF_ORGANISATIONS = (
    r"\b(ein|vat|lei|cik|duns|siren|cnpj|abn)\b|\b(tax|company|registration) ?(no|nr|num|number)\b"
    r"|\btax id\b"
)
_HEADERS = {
    "person": _OF_PEOPLE,
    "organisation": _OF_ORGANISATIONS,
    "work": r"\b(doi|pmid)\b",
    "product": SERIAL_HEADER,
    "event": SERIAL_HEADER,
}
_MIN_DISTINCT = 0.2  # A column with fewer distinct values for each cell holds something else.
_MIN_SPELLING = 0.7  # Two values less alike are not one, mistyped.


class _ByIssue(ByCharacters):
    can_conflict = True

    def conflicts(self, batch: Batch) -> Bools:
        """A value that is cut short, or has a prefix, is no other value."""
        at, values = batch.unequal()
        found, texts = np.zeros(len(batch.both), bool), batch.table.texts
        pairs = zip(texts[values.left], texts[values.right], strict=True)
        found[at] = [a not in b and b not in a for a, b in pairs]
        return np.asarray(found & (batch.spelling < _MIN_SPELLING))

    def conflict_remark(self, left: str, right: str) -> str:
        return "another number"

    def vouches(self, batch: Batch) -> Bools:
        return np.asarray(batch.equal | (batch.edits == 1) & (batch.spelling > _MIN_SPELLING))


@register
class Identifier(Code):
    name = "identifier"
    defining = lasting = issued = True
    refines, things = ("code", "number", "text", "url", "phone", "ignore"), tuple(_HEADERS)
    usual_comparator: ClassVar[Comparator] = _ByIssue(weighs_words=True)
    guess_order = 52

    def refines_all(self, sides: list[Column], thing: str) -> bool:
        return all(
            own.headed(_HEADERS[thing])
            and len(own.sample)
            and len(own.distinct) > _MIN_DISTINCT * len(own.cells)
            and own.share(r"\d") > 0.9
            and self.recognises(own)
            for own in sides
        )

    def recognises(self, column: Column) -> bool:
        return True

    def tidy(self, text: Texts) -> Texts:
        return super().tidy(text.sub(r"^(https?://(dx\.)?doi\.org/|doi:? ?)", ""))
