"""How much of each field's words the other record holds, in any column and any spelling."""

from enum import IntEnum

import numpy as np

from samewise.fields.records import Words
from samewise.runtime.kernels import Array, kernel


class Overlap(IntEnum):
    """What is measured of one record's field, with each word weighed by its rarity."""

    TOTAL = 0  # The weight of all its words,
    FOUND = 1  # and of those found in the other record.
    RAREST_LOST = 2  # The heaviest word that is not found,
    RAREST_LOST_NUMBER = 3  # and the heaviest of those with a digit.
    RAREST_FOUND_NUMBER = 4


# How a field is searched: its words exactly, loosely in other fields, or loosely in its own too.
EXACTLY, AS_CODE, LOOSELY = range(3)

_MEASURES = len(Overlap)
_ROOM = 512  # Letters of a record that loose searches read.
_STARTS, _ENDS = 1, 2
_IN_FIELD = 2
_TYPO, _NICKNAME, _INSIDE, _SHORTENED, _STEM = 0.8, 0.8, 0.8, 0.6, 0.4


def word_overlap(codes: Array, words: Words, search: Array, left: Array, right: Array) -> Array:
    """Give float32 (measure, direction, field, pair); direction 0 looks for the left's words."""
    found = np.zeros((_MEASURES, 2, codes.shape[1], len(left)), np.float32)
    _overlap(codes, words, search, left, right, found[:, 0], np.zeros(len(words.rarity), np.uint8))
    _overlap(codes, words, search, right, left, found[:, 1], np.zeros(len(words.rarity), np.uint8))
    return found


@kernel
def _overlap(
    codes: Array, words: Words, search: Array, own: Array, other: Array, out: Array, held: Array
) -> None:
    starts, ids, chars, offsets, rarity, has_digit, families = words
    fields = codes.shape[1]
    letters = np.zeros(_ROOM + 1, np.uint32)
    borders = np.zeros(_ROOM + 1, np.uint8)
    field_start = np.zeros(fields + 1, np.int64)
    for pair in range(len(own)):
        a, b = own[pair], other[pair]
        end = 0
        for field in range(fields):
            value = codes[b, field]
            if value >= 0:
                for at in range(starts[value], starts[value + 1]):
                    word = ids[at]
                    held[word] = 1
                    length = offsets[word + 1] - offsets[word]
                    if search[field] != EXACTLY and end + length <= _ROOM:
                        for step in range(length):
                            letters[end + step] = chars[offsets[word] + step]
                            borders[end + step] = 0
                        borders[end] = _STARTS
                        end += length
                        borders[end - 1] |= _ENDS
            field_start[field + 1] = end

        for field in range(fields):
            value, theirs = codes[a, field], codes[b, field]
            if value < 0:
                continue
            their_start, their_stop = (
                (starts[theirs], starts[theirs + 1]) if theirs >= 0 else (0, 0)
            )
            for at in range(their_start, their_stop):
                held[ids[at]] = _IN_FIELD
            total = found = lost = lost_number = found_number = 0.0
            for at in range(starts[value], starts[value + 1]):
                word = ids[at]
                start, stop, number = offsets[word], offsets[word + 1], has_digit[word]
                here = 1.0 if held[word] == _IN_FIELD else 0.0
                credit = 1.0 if held[word] and (stop - start > 2 or theirs < 0) else here
                if here == 0 and search[field] == LOOSELY:
                    low, high = field_start[field], field_start[field + 1]
                    here = _credit(chars, start, stop, number, letters, borders, low, high, True)
                    if here < _NICKNAME and families[word, 0] >= 0:
                        for their_at in range(their_start, their_stop):
                            if _one_family(families, word, ids[their_at]):
                                here = _NICKNAME
                    credit = max(credit, here)
                if credit < _TYPO and search[field] != EXACTLY and stop - start > 3:
                    credit = max(
                        credit, _credit(chars, start, stop, number, letters, borders, 0, end, False)
                    )
                weight = rarity[word]
                total += weight
                found += weight * credit
                if credit < _SHORTENED:
                    lost = max(lost, weight)
                    lost_number = max(lost_number, weight * number)
                else:
                    found_number = max(found_number, weight * credit * number)
            for at in range(their_start, their_stop):
                held[ids[at]] = 1
            for measure, amount in enumerate((total, found, lost, lost_number, found_number)):
                out[measure, field, pair] = amount

        for field in range(fields):
            value = codes[b, field]
            if value >= 0:
                for at in range(starts[value], starts[value + 1]):
                    held[ids[at]] = 0


@kernel
def _one_family(families: Array, a: int, b: int) -> bool:
    for i in range(families.shape[1]):
        for j in range(families.shape[1]):
            if families[a, i] >= 0 and families[a, i] == families[b, j]:
                return True
    return False


@kernel
def _credit(
    chars: Array,
    start: int,
    stop: int,
    number: bool,
    letters: Array,
    borders: Array,
    low: int,
    high: int,
    same_field: bool,
) -> float:
    """From 0 to 1, how well the word `chars[start:stop]` shows in `letters[low:high]`."""
    length = stop - start
    best = 0.0
    for at in range(low, high):
        opens = borders[at] & _STARTS != 0
        if not opens and letters[at] != chars[start]:
            continue
        run = 0
        while run < length and at + run < high and letters[at + run] == chars[start + run]:
            run += 1
        closes = run > 0 and borders[at + run - 1] & _ENDS != 0
        if run == length and opens and closes:
            return 1.0
        if number:
            if run == length and length >= 4:
                best = max(best, _INSIDE)
            elif run >= 4 and opens and (closes or 3 * run >= 2 * length):
                best = max(best, _SHORTENED if closes else _STEM)
            elif run == length and same_field and _digits_apart(letters, borders, at, at + run):
                best = max(best, _SHORTENED)
            continue
        if same_field and run == length and length >= 3 and (opens or closes):
            best = max(best, _INSIDE if length > 3 else _SHORTENED)
        elif same_field and opens and (run == length or closes):
            best = max(best, _SHORTENED)
        elif same_field and opens and run >= 5:
            best = max(best, _STEM)
        if opens and length > 2 and best < _TYPO:
            # With the common start and end taken off, a slip leaves a letter or a swapped two.
            end = at + 1
            while borders[end - 1] & _ENDS == 0:
                end += 1
            run = min(run, end - at)
            tail = 0
            while run + tail < min(length, end - at) and (
                letters[end - 1 - tail] == chars[stop - 1 - tail]
            ):
                tail += 1
            longest = max(length, end - at)
            rest = longest - run - tail
            swapped = (
                rest == 2
                and length == end - at
                and letters[at + run] == chars[start + run + 1]
                and letters[at + run + 1] == chars[start + run]
            )
            if rest <= 1 or swapped:
                best = max(best, _TYPO if longest > 3 else _STEM)
    return best


@kernel
def _digits_apart(letters: Array, borders: Array, start: int, stop: int) -> bool:
    """Whether `letters[start:stop]` has no digit against it, as the 8 of "v8" but not of "18"."""
    before = borders[start] & _STARTS == 0 and ord("0") <= letters[start - 1] <= ord("9")
    after = borders[stop - 1] & _ENDS == 0 and ord("0") <= letters[stop] <= ord("9")
    return not (before or after)
