"""How much of each field's words the other record holds, in any column and any spelling."""

from enum import IntEnum

import numpy as np

from samewise.core.arrays import Floats, Ints
from samewise.core.kernels import called, inlined, kernel
from samewise.similarity.words import NO_DISCOUNT, Discount, Words, initials_hash, word_hash


class Overlap(IntEnum):
    """What is measured of one record's field, with each word weighed by its IDF."""

    TOTAL = 0  # The weight of all its words,
    FOUND = 1  # and of those found in the other record.
    RAREST_LOST = 2  # The heaviest word that is not found,
    RAREST_LOST_NUMBER = 3  # and the heaviest of those with a digit.
    RAREST_FOUND_NUMBER = 4
    RAREST_FOUND = 5
    FIRST_FOUND = 6  # The credit of the first word, which has no weight.


# How a field is searched: its words exactly, loosely in other fields, or loosely in its own too.
# SQUEEZED also finds a word by its consonants, as PPTY does "property", and an acronym.
EXACTLY, AS_CODE, LOOSELY, SQUEEZED = range(4)
# The credit for a word that is found in another form.
TYPO, NICKNAME, INSIDE, SHORTENED, STEM = 0.8, 0.8, 0.8, 0.6, 0.4
HALVING = 2  # Neighbours, beyond the first, that must hold a word to halve its weight.
MAX_SEARCHED = 128  # Words of a record that loose searches read.

_START, _LENGTH, _LETTERS, _FIRST, _WORD = range(5)
_IN_RECORD, _IN_FIELD = 1, 2
_A = ord("a")
_VOWELS = sum(1 << ord(vowel) - _A for vowel in "aeiou")


def word_overlap(
    codes: Ints,
    words: Words,
    search: Ints,
    left: Ints,
    right: Ints,
    discount: Discount = NO_DISCOUNT,
) -> Floats:
    """Give float32 (measure, direction, field, pair); direction 0 looks for the left's words."""
    found = np.zeros((2, len(Overlap), codes.shape[1], len(left)), np.float32)
    held = np.zeros(len(words.idf), np.uint8)
    listed, bounds = np.zeros((5, MAX_SEARCHED), np.int64), np.zeros(codes.shape[1] + 1, np.int64)
    _overlap(codes, words, search, left, right, found, held, listed, bounds, discount)
    return found.swapaxes(0, 1)


@kernel
def _overlap(
    codes: Ints,
    words: Words,
    search: Ints,
    left: Ints,
    right: Ints,
    out: Floats,
    held: Ints,
    listed: Ints,
    bounds: Ints,
    discount: Discount,
) -> None:
    """`held` marks the searched record's words; `listed` describes them, by field in `bounds`."""
    starts, ids, chars, shapes, idf, has_digit, families = words
    discounted, doc_freq = discount
    for turn in range(2 * len(left)):
        pair, direction = turn >> 1, turn & 1
        a, b = (right[pair], left[pair]) if direction else (left[pair], right[pair])
        count = 0
        for field in range(codes.shape[1]):
            value = codes[b, field]
            if value >= 0:
                for at in range(starts[value], starts[value + 1]):
                    word = ids[at]
                    held[word] = _IN_RECORD
                    if search[field] != EXACTLY and count < MAX_SEARCHED:
                        for part in range(_WORD):
                            listed[part, count] = shapes[word, part]
                        listed[_WORD, count] = word
                        count += 1
            bounds[field + 1] = count

        for field in range(codes.shape[1]):
            value, theirs = codes[a, field], codes[b, field]
            if value < 0:
                continue
            their_start, their_stop = (
                (starts[theirs], starts[theirs + 1]) if theirs >= 0 else (0, 0)
            )
            for at in range(their_start, their_stop):
                held[ids[at]] = _IN_FIELD
            total = found = lost = lost_number = found_number = rarest = leading = 0.0
            for at in range(starts[value], starts[value + 1]):
                word = ids[at]
                start, length, number = shapes[word, _START], shapes[word, _LENGTH], has_digit[word]
                # A letter or two in another column is mostly chance.
                elsewhere = held[word] == _IN_RECORD and (length > 2 or theirs < 0)
                credit = 1.0 if held[word] == _IN_FIELD or elsewhere else 0.0
                if credit == 0 and search[field] != EXACTLY:
                    letters, first = shapes[word, _LETTERS], shapes[word, _FIRST]
                    low, high = bounds[field], bounds[field + 1]
                    loosely, named = search[field] >= LOOSELY, families[word, 0] >= 0
                    for other in range(0 if length > 3 else low, count if length > 3 else high):
                        own = loosely and low <= other < high
                        longer = listed[_LENGTH, other] - length
                        missing = letters & ~listed[_LETTERS, other]
                        if not own and length <= 3:
                            break
                        if listed[_FIRST, other] == first:
                            end = high if own else count
                            run = _from_start(chars, start, length, number, own, listed, other, end)
                            for own_at in range(starts[value], starts[value + 1]):
                                if run < 1 and ids[own_at] == listed[_WORD, other]:
                                    run = 0.0  # The S of "Shirt S" is not short for "Shirt".
                            credit = max(credit, run)
                        if (
                            missing & (missing - 1) == 0
                        ):  # It lacks one of the word's letters at most.
                            at_other = listed[_START, other]
                            if not number and length > 2 and -1 <= longer <= 1:
                                credit = max(credit, _typo(chars, start, length, at_other, longer))
                            if missing == 0 and longer > 0 and (own or number):
                                inside = _inside(chars, start, length, at_other, longer, number)
                                credit = max(credit, inside)
                        if own and search[field] == SQUEEZED and listed[_FIRST, other] == first:
                            at_other = listed[_START, other]
                            credit = max(credit, _squeezed(chars, start, length, at_other, longer))
                        if own and named and _one_family(families, word, listed[_WORD, other]):
                            credit = max(credit, NICKNAME)
                weight = idf[word]
                if field == discounted and at - starts[value] < doc_freq.shape[1]:
                    weight *= min(1.0, HALVING / (HALVING - 1 + doc_freq[a, at - starts[value]]))
                total += weight
                found += weight * credit
                rarest = max(rarest, weight * credit)
                if at == starts[value]:
                    leading = credit
                if credit < SHORTENED:
                    lost = max(lost, weight)
                    lost_number = max(lost_number, weight * number)
                else:
                    found_number = max(found_number, weight * credit * number)
            if search[field] == SQUEEZED and theirs >= 0 and _acronym(words, value, theirs):
                rarest, leading = max(rarest, INSIDE * lost), 1.0
                found, lost, lost_number = max(found, INSIDE * total), 0.0, 0.0
            for at in range(their_start, their_stop):
                held[ids[at]] = _IN_RECORD
            amounts = total, found, lost, lost_number, found_number, rarest, leading
            for measure, amount in enumerate(amounts):
                out[direction, measure, field, pair] = amount

        for field in range(codes.shape[1]):
            value = codes[b, field]
            if value >= 0:
                for at in range(starts[value], starts[value + 1]):
                    held[ids[at]] = 0


@called
def _acronym(words: Words, a: int, b: int) -> bool:
    """Whether one value is a single word that holds the other's initials."""
    short, long = (a, b) if words.starts[a + 1] - words.starts[a] == 1 else (b, a)
    alone = words.starts[short + 1] - words.starts[short] == 1
    return alone and word_hash(words, words.ids[words.starts[short]]) == initials_hash(words, long)


@inlined
def _squeezed(chars: Ints, start: int, length: int, other: int, longer: int) -> float:
    """Whether the shorter word is the other's first letter and some of its consonants, in order."""
    short, long = (start, other) if longer > 0 else (other, start)
    size, met = length + min(longer, 0), 1
    for at in range(1, length + max(longer, 0)):
        if met < size and chars[long + at] == chars[short + met]:
            letter = chars[long + at] - _A
            met += 0 <= letter < 26 and not _VOWELS >> letter & 1
    return INSIDE if met == size and size >= 3 else 0.0


@inlined
def _one_family(families: Ints, a: int, b: int) -> bool:
    same = False
    for i in range(families.shape[1]):
        for j in range(families.shape[1]):
            same |= families[a, i] >= 0 and families[a, i] == families[b, j]
    return same


@inlined
def _from_start(
    chars: Ints, start: int, length: int, number: bool, own: bool, listed: Ints, at: int, end: int
) -> float:
    """Credit for the word's start in the listed words from `at` to `end`, read as one."""
    run = step = 0
    while run < length and at < end and chars[listed[_START, at] + step] == chars[start + run]:
        run += 1
        step += 1
        if step == listed[_LENGTH, at]:
            at, step = at + 1, 0
    whole, closes = run == length, step == 0
    if whole and closes:
        return 1.0
    if number:
        if whole:
            apart = own and not _is_digit(chars[listed[_START, at] + step])
            return INSIDE if length >= 4 else SHORTENED if apart else 0.0
        return 0.0 if run < 4 else SHORTENED if closes else STEM if 3 * run >= 2 * length else 0.0
    if not own:
        return 0.0
    return INSIDE if whole and length > 3 else SHORTENED if whole or closes else STEM * (run >= 5)


@inlined
def _typo(chars: Ints, start: int, length: int, other: int, longer: int) -> float:
    """With the common start and end taken off, a slip leaves one letter or a swapped two."""
    shortest, longest = length + min(longer, 0), length + max(longer, 0)
    head = tail = 0
    while head < shortest and chars[start + head] == chars[other + head]:
        head += 1
    while head + tail < shortest and (
        chars[start + length - 1 - tail] == chars[other + length + longer - 1 - tail]
    ):
        tail += 1
    rest = longest - head - tail
    swapped = (
        rest == 2
        and longer == 0
        and chars[other + head] == chars[start + head + 1]
        and chars[other + head + 1] == chars[start + head]
    )
    return (TYPO if longest > 3 else STEM) if rest <= 1 or swapped else 0.0


@inlined
def _inside(chars: Ints, start: int, length: int, other: int, longer: int, number: bool) -> float:
    """Credit for ending a longer word, or for a number anywhere in it, as the 8 of "v8"."""
    credit = 0.0
    for shift in range(1 if number else longer, longer + 1):
        run = 0
        while run < length and chars[other + shift + run] == chars[start + run]:
            run += 1
        if run == length:
            touched = _is_digit(chars[other + shift - 1]) or (
                shift < longer and _is_digit(chars[other + shift + length])
            )
            short = not touched if number else length == 3
            credit = max(credit, INSIDE if length > 3 else SHORTENED if short else 0.0)
    return credit


@inlined
def _is_digit(letter: int) -> bool:
    return ord("0") <= letter <= ord("9")
