"""The name of a company or an institution."""

import re
from functools import cache
from typing import ClassVar

from samewise.core.text.few_texts import texts_of
from samewise.core.text.folding import folded, plain_words, short_forms
from samewise.core.text.texts import Forms, Texts
from samewise.core.text.word_lists import word_groups
from samewise.kinds import Column, register
from samewise.kinds.name import Name
from samewise.kinds.title import BySmallWords
from samewise.similarity.word_overlap import SQUEEZED

_HEADER = (
    r"\b(compan(y|ies)|organi[sz]ation|org|firm|firma|business|employer|vendor|supplier|counterparty"
    r"|payee|merchant|issuer|institution|empresa|societe|entreprise|unternehmen)\b|公司|会社"
)
_MIN_LEGAL = 0.15  # The share of a column's values that must end in a legal form.
_COMMON_FORM = (
    r"\b(co|corp|corporation|inc|ltd|limited|llc|llp|plc|gmbh|ag|s\.?a|s\.?r\.?l|b\.?v|n\.?v)\W*$"
)
# What an exchange adds to a company's name to make that of a security.
_SECURITY = (
    r"(common|ordinary|capital|preferred) (stock|shares?)|american deposit[ao]ry|class [a-z]"
)
_AFTER_THE_FORM = (
    r"\b(inc|corp|corporation|company|co|ltd|limited|plc|lp|llc)\b\.?( [ivx]+\b)?(,? ?/.*|.*\b"
    r"(warrants?|rights?|units?|notes?|bonds?|debentures?|stock|shares?|fund|ads|adr)\b.*)"
)


def names_organisations(column: Column) -> bool:
    return column.headed(_HEADER) or (
        len(column.sample) > 0 and column.share(_COMMON_FORM) > _MIN_LEGAL
    )


@cache
def _legal_forms() -> tuple[str, str]:
    """Patterns for the forms that end a name, and for those that may start one."""
    from cleanco.termdata import terms_by_country, terms_by_type

    short = [term for terms in (terms_by_type | terms_by_country).values() for term in terms]
    spelled = [" ".join(words) for words in word_groups(__file__, "legal_forms.txt")]
    forms = set(plain_words(folded(texts_of([*short, *spelled]))).strings())
    forms |= {form.replace(" ", "") for form in forms if re.fullmatch(r"(\w )+\w", form)}
    forms -= {"uk", "ok", "at", "private", "ent", "etat", "sal", "sem", "sep", "teo", "dat", "ans"}
    ending = "|".join(sorted(forms, key=lambda form: (-len(form), form)))
    long = "|".join(form for form in ending.split("|") if len(form) > _LONG_FORM)
    return f"( (and )?({ending}|the))+$", f"^({long}|the|ooo|oao|zao|pao|tov|uab|sia|pt|jsc) "


_LONG_FORM = 12  # A form of more letters is no word of a name, wherever it stands.


@cache
def _squeezed() -> Forms:
    groups = word_groups(__file__, "business_words.txt")
    return Forms(short_forms(2).of | {word: short for short, *words in groups for word in words})


@register
class Organisation(Name):
    name = "organisation"
    usual_comparator = BySmallWords(search=SQUEEZED)
    refines = ("name",)
    things: ClassVar[tuple[str, ...]] = ("organisation", "event")

    def recognises(self, column: Column) -> bool:
        return True

    def tidy(self, text: Texts) -> Texts:
        ending, starting = _legal_forms()
        words = plain_words(text.sub(_AFTER_THE_FORM, "$1$2").sub(r" ?/[a-z]{2,3}/?$", ""))
        words = words.sub(rf" (new |series [a-z] )*({_SECURITY})\b.*", "")
        return words.sub(ending, "").sub(starting, "").replace_words(_squeezed())
