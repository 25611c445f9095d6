"""Where a paper stands in its journal. It is known by its first page, however the last is cut."""

from samewise.core.text.texts import Texts
from samewise.kinds import Column, register
from samewise.kinds.code import Code


@register
class Pages(Code):
    name = "pages"
    may_number_rows = False
    guess_order, precedence = 49, 99

    def recognises(self, column: Column) -> bool:
        return (
            column.headed(r"^(pages?|pp|page range|seiten)$")
            and column.share(r"\d ?[-–]+ ?\w*\d") > 0.3
        )

    def tidy(self, text: Texts) -> Texts:
        return super().tidy(text.extract(r"(\b[a-z]?\d+)"))
