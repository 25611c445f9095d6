"""A date or a year."""

import re

import numpy as np

from samewise.core.arrays import Ints, Pairs
from samewise.core.text.few_texts import texts_of
from samewise.core.text.folding import folded, split_words
from samewise.core.text.texts import Texts
from samewise.kinds import Column, register
from samewise.kinds.base import FieldType, either_way
from samewise.kinds.comparators import ByCharacters, measure_nearness
from samewise.kinds.measurements import Batch, ValueTable
from samewise.similarity.word_overlap import EXACTLY

YEAR_HEADER = r"\b(year|yr|yob|jahr|ano|annee)\b|年"
_HEADER = r"date|\b(dob|born|birthday|datum|fecha)\b|birth$| on$|日期"
_OF_THE_THING = r"birth|born|[dy]ob|geb|naiss|naci|nasc|生|year|jahr|publish|releas|found"
# How each month's name starts in English and the larger languages of western Europe.
_MONTHS = (
    *("jan|ene|gen", "feb|fev", "mar", "apr|avr|abr", "may|mai|mag|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|aou|ago", "sep|set", "oct|okt|ott|outu", "nov", "dec|dez|dic"),
)
_MONTH = f"({'|'.join(_MONTHS)})[a-z]*"
_LAYOUT = (
    r"^([a-z]{3,9},? )?(\d{4}[-/.年년] ?\d\d?[-/.月월] ?\d\d?[.日일]?"
    r"|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d)|(1[89]|20)\d\d[01]\d[0-3]\d"
    rf"|\d\d?\w{{0,2}}\W*{_MONTH}\W*\d{{2,4}}|{_MONTH}\W+\d\d?\w{{0,2}}\W+\d{{4}})([t ]\d\d?:.*)?$"
)


_DAY_NUMBER = r"^[1-6]\d{4}(\.\d+)?$"  # As spreadsheets count them, from 1927 to 2091.


def _without_day_numbers(text: Texts) -> Texts:
    if not text.any(_DAY_NUMBER):
        return text
    counted = text.contains(_DAY_NUMBER)
    days = np.datetime64("1899-12-30") + np.where(counted, text.numbers(), 0).astype(int)
    return text.where(~counted, texts_of(days.astype(str).tolist()))


class ByDay(ByCharacters):
    def measure(self, batch: Batch) -> None:
        super().measure(batch)
        measure_nearness(batch)

    def edits(self, table: ValueTable, values: Pairs) -> Ints:
        """Day and month changing places is one slip, and so is the wrong century."""
        left, right = table.numbers[values.left], table.numbers[values.right]
        swapped = left // 10_000 * 10_000 + left % 100 * 100 + left // 100 % 100
        slip = (swapped == right) | (np.abs(left - right) == 1_000_000)
        return np.where(slip, 1, super().edits(table, values))


@register
class Date(FieldType):
    name = "date"
    exclusive = lasting = dates = True
    order = "text"
    usual_comparator = ByDay(search=EXACTLY, min_spelling=0.8)  # The next year is no slip.
    guess_order, precedence = 40, 30

    def recognises(self, column: Column) -> bool:
        if column.share(_LAYOUT) > (0.5 if column.headed(_HEADER) else 0.8):
            return True
        if column.headed(_HEADER) and column.share(_DAY_NUMBER) > 0.8:
            return True
        return column.headed(YEAR_HEADER) and column.share(r"^\D*(\d\d|[12]\d{3})\D*$") > 0.5

    def defines(self, headers: str) -> bool:
        """Most dates say only when a row was handled."""
        return re.search(_OF_THE_THING, headers) is not None

    def read(
        self, cells: Texts, usual: bool | None = None, firm: bool = True
    ) -> tuple[Texts, bool]:
        """Write yyyymmdd. Impossible dates are kept, since a typing slip still carries evidence."""
        text = _without_day_numbers(folded(cells))
        text = text.sub(r"[t ]\d\d?:\d\d.*", "").sub_all(r"(\d)(st|nd|rd|th)\b", "$1")
        for number, names in enumerate(_MONTHS if text.any("[a-z]") else (), 1):
            if text.any(month := f"(?:{names})"):
                for layout in (
                    rf"^\D*(?<d>\d\d?)\D*{month}\D*(?<y>\d+)\D*$",
                    rf"^\D*{month}\D*(?<d>\d\d?)\D+(?<y>\d+)\D*$",
                    rf"^(?<y>\d{{4}})\D*{month}\D*(?<d>\d\d?)$",
                    rf"^{month}\D*(?<y>\d{{4}})$",
                ):
                    text = text.sub(layout, f"${{y}}y{number}-${{d}}")
        year_last = r"^\D*(\d\d?)\W+(\d\d?)\W+(\d{4}|\d\d)\D*$"
        first, second = (text.extract(year_last, at).numbers() for at in (1, 2))
        day_first, usual = either_way(first > 12, second > 12, usual, firm, default=True)
        text = text.sub(year_last, "$3-$2-$1").where(day_first, text.sub(year_last, "$3-$1-$2"))
        text = text.sub(r"^\W*([0-2]\d(\D|$))", "20$1").sub(r"^\W*([3-9]\d(\D|$))", "19$1")
        text = split_words(text.sub_all(r"\D+", " ")).sub_all(r"\b(\d)\b", "0$1")
        return text.replace(" ", "").sub("^0+$", ""), usual
