"""An amount, which is compared by its rank in its column."""

import numpy as np

from samewise.core.text.folding import folded
from samewise.core.text.texts import Texts
from samewise.kinds import Column, register
from samewise.kinds.base import FieldType, either_way
from samewise.kinds.comparators import Comparator, measure_nearness
from samewise.kinds.measurements import Batch, Level, Measurements, Tests

_LAYOUT = (
    r"^\W*(\p{Sc}|usd|eur|gbp)? ?-?\d+([,' ]\d{3}|\.\d{3})*([.,]\d+)? ?(\p{Sc}|%|usd|eur|gbp)?\W*$"
)
_NEARNESS = {3.5: Level.MOSTLY, 2.2: Level.HALF, 1.2: Level.LITTLE, 0.5: Level.BARELY}


class ByRank(Comparator):
    def measure(self, batch: Batch) -> None:
        super().measure(batch)
        measure_nearness(batch)

    def tests(self, found: Measurements, max_idf: float) -> Tests:
        return [(found.nearness >= least, level) for least, level in _NEARNESS.items()]


def holds_numbers(column: Column) -> bool:
    return column.share(_LAYOUT) > 0.9


@register
class Number(FieldType):
    name = "number"
    order = "number"
    may_number_rows = True
    usual_comparator = ByRank()
    guess_order, precedence, distinctive = 60, 110, False

    def recognises(self, column: Column) -> bool:
        return holds_numbers(column)

    def read(
        self, cells: Texts, usual: bool | None = None, firm: bool = True
    ) -> tuple[Texts, bool]:
        """Read 1,234.5 and 1.234,5 alike. Zero mostly stands for "not known", so it is blank."""
        text = folded(cells).sub_all(r"\p{Sc}", "").sub("−", "-")
        digits = text.extract(r"(-?\d[\d.,' ]*(e[-+]?\d+)?|-?\.\d+)").sub_all("[' ]", "")
        digits = digits.sub("[.,]+$", "")
        decimal_comma, usual = either_way(
            digits.contains(r"^[^,]*,(\d{1,2}|\d{4,})$|\..*,|\..*\.|^-?0,"),
            digits.contains(r"^[^.]*\.(\d{1,2}|\d{4,})$|,.*\.|,.*,|^-?0?\."),
            usual,
            firm,
            default=False,
        )
        plain = (
            digits.replace(".", "").replace(",", ".").where(decimal_comma, digits.replace(",", ""))
        )
        plain = plain.sub(r"(\.\d*[1-9])0+$|\.0*$", "$1").sub(r"^0+(\d)", "$1")
        return plain.where(np.abs(plain.numbers()) > 0), usual
