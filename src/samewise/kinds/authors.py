"""A work's authors, of whom a citation may give initials, full names or only the first."""

from samewise.core.text.texts import Texts
from samewise.kinds import Column, register
from samewise.kinds.text import Text


@register
class Authors(Text):
    name = "authors"
    refines, things = ("text", "long_text"), ("work",)

    def recognises(self, column: Column) -> bool:
        return column.headed(r"^(authors?|autore?n?|auteurs?)( names?)?$")

    def tidy(self, text: Texts) -> Texts:
        return super().tidy(text.sub_all(r"\b(et\.? al|and others|and|[a-z])\b", " "))
