"""What the thing is called: a person's names, a company, a title."""

from typing import ClassVar

from samewise.core.text.folding import short_forms, trimmed
from samewise.core.text.texts import Texts
from samewise.core.text.word_lists import given_names
from samewise.kinds import Column, FieldType, register
from samewise.kinds.comparators import ByWords, Comparator

NAME_HEADER = (
    r"names?\b|^(first|last|given|family)$|\b(title|titel|titre|titulo|nom|prenom|nombre"
    r"|apellidos?|nome|cognome|naam|imya|familiya|nazvanie)\b|名|姓|이름|الاسم"
)
_OF_ANOTHER = (
    r"\b(city|town|state|country|county|region|district|place|categor|type|brand|job|program"
    r"|parent|father|mother|spouse|user|middle|maiden|nick|artist|album|author|manufacturer"
    r"|publisher|journal|department|manager)"
)
_HONORIFIC = r"^(mr|mrs|ms|miss|mx|dr|prof|sir|rev|herr|frau|m|mme|sr|sra)\.?$"


@register
class Name(FieldType):
    name = "name"
    defining = names = wordy = True
    usual_comparator: ClassVar[Comparator] = ByWords(by_rare_codes=True)
    guess_order, precedence = 90, 10

    def recognises(self, column: Column) -> bool:
        if column.headed(_OF_ANOTHER):
            return False
        if column.headed(NAME_HEADER):
            return column.share(_HONORIFIC) <= 0.5
        given = column.sample.str.extract(r"^(\w+)").is_in(list(given_names())).sum()
        return column.words < 3 and given > 0.2 * len(column.sample)

    def tidy(self, text: Texts) -> Texts:
        return trimmed(text).replace_words(short_forms(2))  # Else Ms West would be any Ms W.
