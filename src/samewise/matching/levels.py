"""Sort each field's comparison into a few levels, on which rates can be counted."""

from enum import IntEnum

import numpy as np

from samewise.fields.field import Kind
from samewise.fields.records import Records
from samewise.matching.comparison import Comparison
from samewise.matching.places import OF_PLACE
from samewise.runtime.kernels import Array


class Level(IntEnum):
    """From the most alike to the least. After PART, each side has words of its own.

    Positions use the same levels for ever greater distances.
    """

    EQUAL = 0
    NEAR = 1  # A typing slip, or nearly the same words.
    WITHIN = 2  # One value is much of the other, or two titles share a rare code.
    PART = 3  # One value is a small part of the other.
    MOSTLY = 4
    VARIANT = 5  # The same but for a number, or for a usual word such as a size.
    HALF = 6
    HALF_BUT_NUMBERS = 7
    LITTLE = 8
    BARELY = 9
    DIFFERENT = 10
    BLANK = 11


_METRES = {
    20: Level.NEAR,
    50: Level.WITHIN,
    120: Level.PART,
    250: Level.HALF,
    600: Level.LITTLE,
    2000: Level.BARELY,
}
UNWORDED = frozenset({Kind.CODE, Kind.PHONE, Kind.DATE, Kind.NUMBER, Kind.POSITION})


def grade(records: Records, compared: Comparison) -> Array:
    """Give the int8 level of each (field, pair)."""
    levels = np.empty(compared.both.shape, np.int8)
    for at, field in enumerate(records.fields):
        tests = [(~compared.both[at], Level.BLANK), (compared.equal[at], Level.EQUAL)]
        if field.kind is Kind.NUMBER:
            steps = {3.5: Level.MOSTLY, 2.2: Level.HALF, 1.2: Level.LITTLE, 0.5: Level.BARELY}
            tests += [(compared.nearness[at] >= least, level) for least, level in steps.items()]
        elif field.kind is Kind.POSITION:
            tests += _position_tests(compared, at, records.most_rarity)
        elif field.kind in UNWORDED:
            tests += _code_tests(compared, at, field.kind)
        else:
            if records.sites and at == records.sites.name_field:
                tests[1:] = _place_tests(compared, at)
            tests += _word_tests(compared, at, field.kind, records.most_rarity)
        levels[at] = Level.DIFFERENT
        for passed, level in reversed(tests):
            np.putmask(levels[at], passed, level)
    return levels


def _place_tests(compared: Comparison, at: int) -> list[tuple[Array, Level]]:
    """What settles the level of two places' names before their words are weighed."""
    place = dict(zip(OF_PLACE, compared.place, strict=True))
    return [
        (place["part"] > 0, Level.VARIANT),
        (compared.equal[at], Level.EQUAL),
        # A name that is found in the other's address alone is that of the building.
        ((place["own_most"] < 0.3) & (place["letters_most"] < 0.5), Level.DIFFERENT),
    ]


def _position_tests(compared: Comparison, at: int, most_rarity: float) -> list[tuple[Array, Level]]:
    """A distance counts for less where few other records are closer."""
    closer = np.exp(most_rarity - compared.nearness[at])
    metres = compared.edits[at] * np.clip(closer / 16, 1 / 16, 1) ** 0.5
    return [(metres <= most, level) for most, level in _METRES.items()]


def _code_tests(compared: Comparison, at: int, kind: Kind) -> list[tuple[Array, Level]]:
    spelling = compared.spelling[at]
    long_enough = spelling >= (0.8 if kind is Kind.DATE else 0.7)  # The next year is no slip.
    return [
        (compared.found_least[at] >= 0.95, Level.EQUAL),
        ((compared.edits[at] <= 1) & long_enough, Level.NEAR),
        (compared.found_most[at] >= 0.59, Level.WITHIN),
        (spelling >= 0.7, Level.HALF),
        (spelling >= 0.5, Level.BARELY),
    ]


def _word_tests(
    compared: Comparison, at: int, kind: Kind, most_rarity: float
) -> list[tuple[Array, Level]]:
    least, spelling = compared.found_least[at], compared.spelling[at]
    alike = np.maximum((compared.found_most[at] + least) / 2, 2 * spelling - 1.1)
    numbers, code = compared.number_conflict[at], compared.shared_number[at]
    clash, nested = numbers > 0, compared.conflict[at] == 0
    rare_code = (code >= most_rarity - 2) & (code > numbers + 0.5) & (kind is Kind.NAME)
    usual_words = compared.extra[at] < most_rarity - 1.5  # Too common to be typing slips.
    return [
        (least >= 0.99, Level.EQUAL),
        (rare_code & (alike >= 0.3), Level.WITHIN),
        (clash & (alike >= 0.6), Level.VARIANT),
        (clash & (alike >= 0.3), Level.HALF_BUT_NUMBERS),
        (clash, Level.DIFFERENT),
        (~nested & usual_words & (spelling >= 0.6), Level.VARIANT),
        ((nested & (least >= 0.7)) | ((compared.edits[at] == 1) & (spelling >= 0.7)), Level.NEAR),
        (nested & (least >= 0.4), Level.WITHIN),
        (nested, Level.PART),
        (alike >= 0.7, Level.MOSTLY),
        (alike >= 0.5, Level.HALF),
        (alike >= 0.3, Level.LITTLE),
        (alike >= 0.12, Level.BARELY),
    ]
