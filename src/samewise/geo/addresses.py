"""Write an address in one way, whatever its language, and read the door that it leads to."""

from functools import cache

import numpy as np

from samewise.core.arrays import Floats
from samewise.core.text.folding import abbreviated
from samewise.core.text.texts import Forms, Texts
from samewise.core.text.word_lists import word_groups

HOUSE, UNIT, FLOOR, BLOCK = range(4)  # The columns that `read_doors` gives.

# The second words are those of addresses that were only `abbreviated`.
_UNIT = r"\b(?:unit|ste|apt|flat|room|shop|stall) (\w*\d\w*)|(\d+) 室"
_FLOOR = r"\b(?:fl|level) (\w*\d\w*)|(\d+) [楼层階]"
_DIGITS = dict(zip("〇一二三四五六七八九", range(10), strict=True)) | {"零": 0}
_POWERS = {"十": 10, "百": 100, "千": 1000}
_HAN_MARKS = "丁目|番地?|[号號][楼樓]|[栋棟幢座]|[单單]元|[号號]?室|[号號]|번지|[동호]"
_HAN_FLOOR = "[楼樓层層階층]"
# Each pattern with its replacement, before the text is split into words and after.
_AS_WRITTEN = {
    r"\bc/": "calle ",
    r"\bn(?:[or°]|um)\.? ?(\d)": "$1",
    r"(\S )# ?(\w+)$": "${1}unit $2",
    r"\b(\d{1,2})\.?(?:o\b|°)": "fl $1",
    r"([a-z]{3})(?:strasse|straat|str)\b": "$1 st",
}
_AS_WORDS = {
    r"\b(\d{1,2})(?:st|nd|rd|th|e|eme|er)? fl\b($| \D| \d{3})": "fl $1$2",
    r"\b(fl \d+) li\b": "$1 left",
    r"\b(fl \d+) re\b": "$1 right",
    r"(\d) (\d{1,2} (?:left|right))\b": "$1 fl $2",
    r"\b(\d+) ([a-d]|bis)\b": "$1$2",
    r"^(\d\w*) r ": "$1 rue ",
    r"\b(?:de la|de|del|della|du|des) |\b(unit )unit ": "$1",
}


def address_words(text: Texts) -> Texts:
    """From folded text. A flat or a suite becomes a `unit`, and a floor `fl` with its number."""
    if not text.is_ascii():
        text = _with_digits(text)
    for pattern, new in _AS_WRITTEN.items():
        text = text.sub_all(pattern, new) if text.any(pattern) else text
    text = abbreviated(text).replace_words(_forms())
    for pattern, new in _AS_WORDS.items():
        text = text.sub_all(pattern, new) if text.any(pattern) else text
    return text


def read_doors(addresses: Texts) -> Floats:
    """Give float32 (addresses, 4) of clean addresses, with NaN for what one lacks.

    The house number is the first that is no unit's or floor's. The block is three numbers in a
    row, read as one: in East Asia their order tells one house from another.
    """
    unit, floor = (addresses.extract(f"({own})").extract(r"(\d+)") for own in (_UNIT, _FLOOR))
    rest = addresses.sub_all(f"{_UNIT}|{_FLOOR}", "")
    block = rest.extract(r"\p{Han} (\d{1,3} \d{1,3} \d{1,4})\b").replace(" ", "")
    numbers = (rest.extract(r"\b(\d+)(?:[a-z]|bis)?\b"), unit, floor, block)
    with np.errstate(over="ignore"):
        return np.stack([own.numbers().astype(np.float32) for own in numbers], axis=1)


@cache
def _forms() -> Forms:
    lines = word_groups(__file__, "address_words.txt")
    spaced = ([word.replace("_", " ") for word in line] for line in lines)
    return Forms({word: form for form, *words in spaced for word in words})


def _with_digits(text: Texts) -> Texts:
    """四丁目2番8号 is 4 2 8, as it is when written with hyphens."""
    numeral = f"[{''.join([*_DIGITS, *_POWERS])}]+"
    text = text.respell(f"{numeral}(?:{_HAN_MARKS}|{_HAN_FLOOR})", _in_digits)
    return text.sub_all(rf"(\d)(?:{_HAN_MARKS})", "$1 ").sub_all(rf"(\d+){_HAN_FLOOR}", " fl $1 ")


def _in_digits(phrase: str) -> str:
    """
    >>> _in_digits("八十八号"), _in_digits("十二番"), _in_digits("五〇二室")
    ('88号', '12番', '502室')
    """
    rest, total, run = phrase.lstrip("".join([*_DIGITS, *_POWERS])), 0, 0
    for letter in phrase.removesuffix(rest):
        if letter in _POWERS:
            total, run = total + (run or 1) * _POWERS[letter], 0
        else:
            run = 10 * run + _DIGITS[letter]
    return f"{total + run}{rest}"
