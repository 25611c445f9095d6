"""A person's further name, which rows often shorten or leave out."""

from samewise.kinds import Column, FieldType, register


@register
class MiddleName(FieldType):
    name = "middle_name"
    personal = wordy = True
    refines, things = ("text",), ("person",)

    def recognises(self, column: Column) -> bool:
        return column.headed(r"\b(middle|patronym)|^mi$")
