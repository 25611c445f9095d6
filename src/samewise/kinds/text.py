"""Words of which nothing more is known."""

from samewise.kinds import Column, FieldType, register


@register
class Text(FieldType):
    name = "text"
    wordy = True
    guess_order, precedence, distinctive = 1000, 90, False

    def recognises(self, column: Column) -> bool:
        return True
