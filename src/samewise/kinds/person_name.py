"""A person's whole name, in any order."""

import re

import numpy as np
import polars as pl

from samewise.core.arrays import Bools, Ints
from samewise.core.text.few_texts import texts_of
from samewise.core.text.folding import plain_words, short_forms
from samewise.core.text.texts import Forms, Texts
from samewise.core.text.word_lists import given_names
from samewise.kinds import Column, register
from samewise.kinds.column import SEVERAL_WORDS
from samewise.kinds.comparators import ByWords
from samewise.kinds.given_name import HEADER as GIVEN_HEADER
from samewise.kinds.given_name import unmatched
from samewise.kinds.measurements import Batch
from samewise.kinds.name import Name
from samewise.kinds.organisation import names_organisations
from samewise.similarity.given_names import GENERATIONS, SEXES, differ, lexicon, read_given

_FAMILY_HEADER = (
    r"(last|family|sur|nach|\bl)[ _-]?name|apellido|cognome|sobrenome|achternaam|nazwisko|姓"
)
_ROLE = (
    r"^(\w+ )?(person|donor|patient|voter|student|pupil|employee|applicant|passenger|resident|guest"
    r"|attendee|full)( ?name)?$"
)
_MIN_WIDELY_KNOWN = 0.6
_MAX_SHARED, _FEW = 0.4, 20  # The share of names with one word, and a margin for a small family.
_MIN_GIVEN = 0.15  # The share of a column's values that must hold a known given name,
_MAX_WORDS = 4  # and their mean length, for them to be of people.
_SUFFIXES = r"jr|sr|jnr|snr|junior|senior|ii|iii|iv|2nd|3rd|4th|esq|md|phd|dds"
_COUPLE = r"\w and \w"
_ORDINALS = Forms({"2nd": "ii", "3rd": "iii", "4th": "iv", "snr": "sr", "jnr": "jr"})


def heads_people(header: str) -> bool:
    """Whether a header says that its column is part of a person's name."""
    return re.search(f"{GIVEN_HEADER}|{_FAMILY_HEADER}", header.lower()) is not None


def names_people(column: Column) -> bool:
    if heads_people(column.name):
        return True
    if column.sample.is_empty() or column.words >= _MAX_WORDS:
        return False
    words = column.sample.str.extract_all(r"\w+").explode()
    others = words.filter(~words.is_in(list(lexicon().numbers)) & (words.str.len_chars() > 2))
    if len(others) and others.unique_counts().to_numpy().max() > _MAX_SHARED * (
        len(column.sample) + _FEW
    ):
        return False  # No surname is as common as "museum" is among museums.
    common = words.is_in([*given_names(), *SEXES]).sum() / len(column.sample)
    if common > _MIN_GIVEN or column.words < SEVERAL_WORDS:
        return common > _MIN_GIVEN
    if column.headed(_ROLE) or _widely_known(words) > _MIN_WIDELY_KNOWN * len(column.sample):
        return column.share(r"\d") < _MIN_GIVEN and not names_organisations(column)
    return False


def _widely_known(words: pl.Series) -> float:
    """The longer list of given names has many that are also plain words, so more must be in it."""
    return float(words.is_in([name for name, at in lexicon().numbers.items() if at > 0]).sum())


def _marks(values: Texts) -> Ints:
    """Give (values, 3): the generation and the sex that a title shows, or 0; and 2 for a couple."""
    single = ~values.contains(_COUPLE)  # A couple has neither.
    marks = [
        values.extract(rf"\b({'|'.join(own)})\b|$", 0).look_up(own) for own in (GENERATIONS, SEXES)
    ]
    return np.stack([*(own * single for own in marks), 2 - single], axis=1)


class _ByParts(ByWords):
    can_conflict = True

    def conflicts(self, batch: Batch) -> Bools:
        left, right = batch.parts(_marks)
        found = ((left != right) & (left > 0) & (right > 0)).any(axis=1) & batch.both
        unsure = unmatched(batch) & ~found
        left, right = batch.parts(read_given, unsure)
        whole = (left["names"] > 1) & (right["names"] > 1)  # A lone name may be the family's.
        found[unsure] = whole & differ(left, right)
        return np.asarray(found)

    def conflict_remark(self, left: str, right: str) -> str:
        if bool(re.search(_COUPLE, left)) != bool(re.search(_COUPLE, right)):
            return "a couple, and one person"
        words = [text.split(" ") for text in (left, right)]
        for name, table in (("generations", GENERATIONS), ("titles", SEXES)):
            a, b = (next((word for word in side if word in table), None) for side in words)
            if a and b and table[a] != table[b]:
                return f"{name} differ: {a.title()}, {b.title()}"
        a, b = read_given(texts_of([left, right]))["text"]
        return f"given names differ: {a.title()}, {b.title()}"


@register
class PersonName(Name):
    name = "person_name"
    personal = True
    refines, things = ("name",), ("person",)
    usual_comparator = _ByParts()
    guess_order = 92

    def recognises(self, column: Column) -> bool:
        whole = column.headed(GIVEN_HEADER) or not column.headed(_FAMILY_HEADER)
        return whole and column.words > SEVERAL_WORDS

    def tidy(self, text: Texts) -> Texts:
        """Put the family name after the given ones, where a comma shows it to be first."""
        if text.any(","):
            text = text.sub_all(rf",\s*({_SUFFIXES})\b", " $1").sub(r"^([^,]+),([^,]+)$", "$2 $1")
        return plain_words(text).replace_words(short_forms(2)).replace_words(_ORDINALS)
