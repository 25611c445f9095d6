"""When an event happened: the day, and the time of day if it is given."""

import numpy as np

from samewise.core.arrays import Bools, Floats
from samewise.core.text.few_texts import texts_of
from samewise.core.text.folding import folded
from samewise.core.text.texts import Texts
from samewise.kinds import Column, register
from samewise.kinds.date import ByDay, Date
from samewise.kinds.measurements import Batch
from samewise.similarity.word_overlap import EXACTLY

_CLOCK = r"[t ](\d\d?):(\d\d)(?::(\d\d))?"
_DAY = len("yyyymmdd")
_LAG_DAYS = 5  # By which two tables may date one event differently, as a bank does a payment.


def has_times(column: Column) -> bool:
    return column.share(_CLOCK) > 0.5 and column.share("[t ]0?0:00") < 0.5


def _days(values: Texts) -> Floats:
    """A count of days that is off by two at most over the end of a month."""
    number = values.head(_DAY).numbers()
    return np.asarray(number // 10_000 * 366 + number // 100 % 100 * 30.5 + number % 100)


class _ByMoment(ByDay):
    can_conflict = True

    def conflict_remark(self, left: str, right: str) -> str:
        return "another time"

    def conflicts(self, batch: Batch) -> Bools:
        """A day holds any time in it. Two tables may also differ by a lag or a time zone."""
        at, values = batch.unequal()
        found, texts = np.zeros(len(batch.both), bool), batch.table.texts
        pairs = zip(texts[values.left], texts[values.right], strict=True)
        found[at] = [not (a.startswith(b) or b.startswith(a)) for a, b in pairs]
        left, right = batch.parts(_days)
        across = batch.table.side[batch.pairs.left] != batch.table.side[batch.pairs.right]
        return np.asarray(found & ~(across & (np.abs(left - right) <= _LAG_DAYS)))


@register
class Time(Date):
    name = "time"
    defining = True
    refines, things = ("date",), ("event",)
    usual_comparator = _ByMoment(search=EXACTLY, min_spelling=0.8)

    def recognises(self, column: Column) -> bool:
        return True

    def defines(self, headers: str) -> bool:
        return True

    def read(
        self, cells: Texts, usual: bool | None = None, firm: bool = True
    ) -> tuple[Texts, bool]:
        """Write yyyymmddhhmmss, or as much as is given. Midnight is how a day alone is saved."""
        days, usual = super().read(cells, usual, firm)
        text = folded(cells)
        hour, minute, second = (text.extract(_CLOCK, at).numbers() for at in (1, 2, 3))
        hour = np.where(text.contains(r"\d ?[ap]\.?m\b"), hour % 12, hour)
        hour += 12 * text.contains(r"\d ?p\.?m\b")
        clock = np.nan_to_num(hour * 10_000 + minute * 100 + np.nan_to_num(second)).astype(int)
        timed = [
            f"{day}{time:06}".removesuffix("00") if day and time else day
            for day, time in zip(days.to_list(), clock.tolist(), strict=True)
        ]
        return texts_of(timed), usual
