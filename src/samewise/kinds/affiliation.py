"""An author's affiliation, which stands for the institution in it."""

from typing import ClassVar

from samewise.core.text.texts import Texts
from samewise.kinds import Column, register
from samewise.kinds.organisation import Organisation

_UNIT = r"^(dep(t|art)|division|school of|faculty|section|laborator|unit|program)"
# A part that holds one of the first words is the institution; failing that, one with the next.
_RANKS = (
    r"univers|univ\b|polytechni|politecni|of technology",
    r"academy|council|college|hospital",
    r"institut|foundation|cent(er|re)\b|laborator",
)
# These name no one institution until the campus follows.
_SYSTEM = (
    r"(universit\w+ of (?:california|texas|nevada)|california state university|suny"
    r"|state university of new york|(?:indian|national) institute of (?:technology|management))"
    r" ?(?:[,(-]|at\b) ?"
)
# What follows an institution in its own part: a footnote's mark and a unit, or one of its schools.
_AFTER = r"\s\d\d? (dep|div|school|inst|cent|lab).*|\s\d\d?\W*$|^\W*\d+\b"
_SCHOOL = r"(university) (?:\w+ )?(?:(?:school|college|faculty|department) of|medical school).*"
_MIN_UNITS = 0.3  # The share of a column's values that must start with a department.


@register
class Affiliation(Organisation):
    name = "affiliation"
    things: ClassVar[tuple[str, ...]] = ("organisation",)
    guess_order = 88

    def recognises(self, column: Column) -> bool:
        return names_units(column)

    def tidy(self, text: Texts) -> Texts:
        found = text = text.sub(_SYSTEM, "${1} ")
        for words in reversed(_RANKS):
            part = text.extract(rf"([^,;()]*(?:{words})[^,;()]*)")
            found = part.where(part.contains("."), found)
        return super().tidy(found.sub_all(_AFTER, "").sub(_SCHOOL, "${1}"))


def names_units(column: Column) -> bool:
    """Whether the values name departments, each with the institution that it is in."""
    within = rf"(?:{_UNIT}|institute|cent(er|re)).*,.*(?:{_RANKS[0]})"
    return column.headed("affiliation") or (
        len(column.sample) > 0 and column.share(within) > _MIN_UNITS
    )
