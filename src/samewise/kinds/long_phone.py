"""Phone numbers of a region where many have ten digits or more, area code and all."""

from samewise.core.text.few_texts import texts_of
from samewise.kinds import Column, register
from samewise.kinds.short_phone import ShortPhone

_MIN_LONG = 0.3  # Of a column's numbers. Some regions have several lengths.


@register
class LongPhone(ShortPhone):
    name = "long_phone"
    digits = 10
    guess_order = 31

    def recognises(self, column: Column) -> bool:
        numbers = self.tidy(texts_of(column.sample))
        return bool(numbers.contains(rf"\b\d{{{self.digits}}}\b").mean() > _MIN_LONG)
