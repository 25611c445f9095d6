"""The steps that turn cells into lower-case words with single spaces, or null."""

import html
import re
import unicodedata
from functools import cache

import polars as pl
from anyascii import anyascii

from samewise.core.text.few_texts import texts_of
from samewise.core.text.texts import Forms, Texts
from samewise.core.text.word_lists import abbreviations

MAX_CHARACTERS = 2000  # A cell is compared by this much of its start.

_BLANK = (
    r"^\W*(n\W?a|n\.? ?d\.|null|nil|none|nan|unk|unknown|undefined|missing|tbd|tba|x{3,}|blank"
    r"|empty|not (available|applicable|known|given|provided|specified|listed)|no data)?\W*$"
)
_LEGAL_FORM = (
    r"( (and )?(co|company|corp|corporation|inc|incorporated|ltd|limited|llc|llp|plc|pty|gmbh|ag"
    r"|sarl|srl|bv|nv|ooo|the))+$"
)
# Scripts written without spaces: each letter, with its marks, stands as a word.
UNSPACED = r"([\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]\p{M}*)"


def fold(cells: pl.Series) -> pl.Series:
    """Drop case, accents and HTML escapes, and make the usual words for "no value" null."""
    return folded(texts_of(cells)).to_series()


def folded(cells: Texts) -> Texts:
    text = cells.head(MAX_CHARACTERS).respell(r"&#?\w{2,8};", html.unescape)
    if not text.is_ascii():
        text = text.normalise().respell(r"[^\x00-\x7f]", _plain_letter)
    return text.lower().strip().blank(_BLANK)


@cache
def _plain_letter(letter: str) -> str:
    """Spell European alphabets and all digits in ASCII. Other scripts would lose distinctions."""
    name = unicodedata.name(letter, "")
    if name.startswith(("LATIN", "GREEK", "CYRILLIC")) or letter.isdecimal() or letter in "’ʼ":
        return anyascii(letter)
    optional_mark = name.startswith(("COMBINING", "ARABIC", "HEBREW")) and not letter.isalpha()
    return "" if optional_mark and unicodedata.combining(letter) else letter


def split_words(text: Texts) -> Texts:
    text = text.replace("'", "")
    if not text.is_ascii():
        text = text.sub_all(UNSPACED, " $1 ")
    return text.sub_all(r"[^\p{L}\p{M}\p{N}]+", " ").strip()


def plain_words(text: Texts) -> Texts:
    text = text.sub_all(r"(\d)\.00?([^\w.]|\.?$|\. )", "$1$2")
    text = text.sub_all(r"(^|[^\da-z.,]|\D[.,])0+(\d+)\b", "$1$2")  # But 1.05 is not 1.5.
    if text.any("[&+#]"):
        text = text.replace("&", " and ").replace("++", " plus plus ")
        text = text.sub_all(r"(\w)\+(\W|$)", "$1 plus $2").sub_all(r"\b([a-g])#( |$)", "$1 sharp ")
    return split_words(text)


def abbreviated(text: Texts) -> Texts:
    return plain_words(text).replace_words(short_forms(1))


def standardised(cells: pl.Series) -> pl.Series:
    """
    >>> standardised(pl.Series(["12 North Elm Street", "N/A", "北京 007"])).to_list()
    ['12 n elm st', None, '北 京 7']
    """
    return abbreviated(folded(texts_of(cells))).blank("^$").to_series()


def romanise(text: Texts) -> Texts:
    """Spell clean text in Latin letters, with no spaces.

    >>> romanise(texts_of(["北 京 hotel"])).to_list()
    ['beijinghotel']
    """
    return text.respell(r"[^\x00-\x7f]", lambda letter: anyascii(letter).lower()).replace(" ", "")


@cache
def short_forms(shortest: int) -> Forms:
    return Forms({word: form for word, form in abbreviations().items() if len(form) >= shortest})


def trimmed(text: Texts) -> Texts:
    """Plain words, less a leading "the" and trailing legal forms."""
    return plain_words(text).sub(_LEGAL_FORM, "").sub("^the ", "")


def header_words(header: str) -> list[str]:
    """Split a header into lower-case words.

    >>> header_words("billingZipCode_2")
    ['billing', 'zip', 'code', '2']
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)
    return re.findall(r"[^\W\d_]+|\d+", "".join(map(_plain_letter, spaced)).lower())


def header_phrase(header: str) -> str:
    """The `header_words` with spaces between, which is what patterns are tried on."""
    return " ".join(header_words(header))
