"""The sort of thing that a row is, which a tree of categories can add to."""

from samewise.kinds import Column, FieldType, register

_HEADER = r"[ck]ategor|\b(amenity|cuisine)\b|^((place|poi|business) )?types?$|类别|分类"


@register
class Category(FieldType):
    name = "category"
    classifies = wordy = True
    guess_order, precedence, distinctive = 80, 70, False

    def recognises(self, column: Column) -> bool:
        return column.headed(_HEADER)
