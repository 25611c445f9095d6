"""The sum of money in an event, of which every digit and the sign count."""

import numpy as np

from samewise.core.arrays import Bools
from samewise.core.text.texts import Texts
from samewise.kinds import Column, register
from samewise.kinds.measurements import Batch
from samewise.kinds.number import ByRank, Number, holds_numbers

_OF_THE_THING = r"price|preis|prix|precio|rating|score|weight|height|size|balance|salary"
_HEADER = (
    r"\b(amount|amt|total|paid|payment|debit|credit|sum|fee|cost|charge|betrag|summe|montant"
    r"|importe|monto|importo|valor|bedrag|kwota)\b|金额|金額"
)
_NUMBER = r"^\W*([a-z]{3} )?\d[\d.,' ]*(e[-+]?\d+)?\W*([a-z]{3})?$"
_MONEY = r"\p{Sc}|[.,]\d\d\)?$"
_ROUNDING = 0.005  # The share by which two statements of one amount may differ.


def holds_amounts(column: Column) -> bool:
    """A column headed so may have exponents, or some cells that are no numbers."""
    if column.headed(_HEADER):
        return not column.is_headed_as_key() and column.share(_NUMBER) > 0.5
    return holds_numbers(column) and column.share(_MONEY) > 0.5 and not column.headed(_OF_THE_THING)


class _ByValue(ByRank):
    can_conflict = True

    def conflict_remark(self, left: str, right: str) -> str:
        return "another amount"

    def conflicts(self, batch: Batch) -> Bools:
        """Two tables may sign one payment differently, as a debit and as a credit."""
        table, values, pairs = batch.table, batch.values, batch.pairs
        left, right = table.numbers[values.left], table.numbers[values.right]
        across = table.side[pairs.left] != table.side[pairs.right]
        apart = np.minimum(abs(left), abs(right)) < (1 - _ROUNDING) * np.maximum(
            abs(left), abs(right)
        )
        return np.asarray(batch.both & np.where(across, apart, left != right))


@register
class Amount(Number):
    name = "amount"
    exclusive = defining = True
    refines, things = ("number", "code", "text"), ("event",)
    usual_comparator = _ByValue()

    def recognises(self, column: Column) -> bool:
        return holds_amounts(column)

    def read(
        self, cells: Texts, usual: bool | None = None, firm: bool = True
    ) -> tuple[Texts, bool]:
        """Accountants write a minus as brackets, or after the number."""
        signed = cells.sub(r"^\s*\((.*)\)\s*$", "-$1").sub(r"^(.*\d)\s*-\s*$", "-$1")
        return super().read(signed.sub(r"^\s*-[^\d.,]+", "-"), usual, firm)
