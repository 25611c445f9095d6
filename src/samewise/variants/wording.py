"""Values that say one thing in other words: with "and" for &, a legal form, a unit spelt out."""

import polars as pl

from samewise.core.text.few_texts import texts_of
from samewise.core.text.texts import Forms
from samewise.core.text.word_lists import word_groups
from samewise.kinds import Column, FieldType
from samewise.kinds.organisation import Organisation, names_organisations
from samewise.kinds.street_address import StreetAddress
from samewise.kinds.text import Text

_UNITS = {
    word.replace("_", " "): form
    for form, *words in word_groups(__file__, "units.txt")
    for word in (form, *words)
}
_UNIT = "|".join(sorted(_UNITS, key=len, reverse=True))
QUANTITY = rf"\d[\d.,]* ?(?:{_UNIT})"
_FORMS = {"incorporated": "inc", "limited": "ltd", "corporation": "corp"}
LEGAL_FORM = rf"{'|'.join([*_FORMS, *_FORMS.values()])}|llc|llp|plc|gmbh"
# What a kind's cleaning may drop, and a spelling may not: a sign, a number, a letter, a numeral.
_MARK = r"\S*[^\p{L}\p{M} &]\S*|\b(?:[a-df-mo-rt-vx-z]|[ivx]+)\b"
_ORDINAL = r"\b\d+(?:st|nd|rd|th)\b"  # Cleaning makes these of "first" and the like.
_STATE = r" (co|nv|ag|bv)$"  # Unless a column has plainer legal forms, these may be states.


def wordings(column: Column, words: pl.Series) -> pl.DataFrame:
    """For each of a column's plain `words`, the `key` of its wordings, and any legal `form`.

    Two values with different legal forms are two companies.

    >>> values = pl.Series(["the lantern press", "lantern press ltd", "12.0 ounce", "12oz"])
    >>> wordings(Column("any", values), values)["key"].to_list()
    ['lanternpress', 'lanternpress', '12oz12', '12oz12']
    """
    kind, text = _kind_of(column), texts_of(words)
    if text.any(r"\d"):
        text = text.sub_all(rf"(\d) ?({_UNIT})\b", "$1 \x01$2")
        text = text.sub_all(r"(\.\d*[1-9])0+( \x01)", "$1$2").sub_all(r"(\d)\.0+( \x01)", "$1$2")
        text = text.replace_words(_unit_forms()).replace("\x01", "")
    text = text.sub_all(r"(\w)&(\w)", "$1 & $2")
    worded = text.to_series()
    clean = kind.tidy(text).to_series().str.replace_all(r" and | ", "")
    marks = worded.str.replace_all(_ORDINAL, "").str.extract_all(_MARK).list.join(" ")
    # A lone word is no abbreviation: CT may be a state. A code is left as it is.
    plain = worded.str.contains(r"^\S*$|@") | (clean == "")
    if not worded.str.contains(rf" (?:{LEGAL_FORM})\b").any():
        plain |= worded.str.contains(_STATE)
    key = (clean + marks).zip_with(~plain, worded.str.replace_all(" ", "", literal=True))
    form = worded.str.extract(rf" ({LEGAL_FORM}|ag|sa|bv|nv|srl|sarl)(?: the)?$").replace(_FORMS)
    return pl.DataFrame({"key": key, "form": form.fill_null("")})


def _kind_of(column: Column) -> FieldType:
    if names_organisations(column):
        return Organisation()
    return StreetAddress() if column.type.postal else Text()


def _unit_forms() -> Forms:
    return Forms({f"\x01{word}": form for word, form in _UNITS.items()})
