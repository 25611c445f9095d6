"""Turn cells into the text that is compared: lower-case words with single spaces, or null."""

import html
import re
import unicodedata
from collections.abc import Callable
from functools import cache, partial

import numpy as np
import polars as pl
from anyascii import anyascii

from samewise.fields.few_texts import texts_of
from samewise.fields.field import Kind
from samewise.fields.texts import Forms, Texts
from samewise.fields.vocabulary import abbreviations
from samewise.runtime.kernels import Array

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
_ROUNDED = r"^\d[.,]\d+e\+\d+$"  # What a spreadsheet leaves of a long number: 4.47E+11.
# How each month's name starts in English and the larger languages of western Europe.
MONTHS = (
    *("jan|ene|gen", "feb|fev", "mar", "apr|avr|abr", "may|mai|mag|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|aou|ago", "sep|set", "oct|okt|ott|outu", "nov", "dec|dez|dic"),
)

_Choice = Callable[[Array, Array], tuple[Array, bool]]


def clean(cells: pl.Series, kind: Kind) -> pl.Series:
    """Clean each cell. Pass distinct cells: the work is per cell.

    >>> clean(pl.Series(["Café Zoë, Ltd.", "N/A", "北京 007"]), Kind.NAME).to_list()
    ['cafe zoe', None, '北 京 7']
    """
    return clean_texts(texts_of(cells), kind)[0].to_series()


def clean_texts(
    cells: Texts, kind: Kind, usual: bool | None = None, *, firm: bool = True
) -> tuple[Texts, bool | None]:
    """As `clean`. Also whether dates are read day first, or numbers with a decimal comma.

    That goes for the cells that do not show it, and is as most others do. A given `usual` overrules
    them if it is `firm`, and otherwise only breaks a tie.
    """
    text = _folded(cells)
    if kind in (Kind.NUMBER, Kind.DATE):
        tie = kind is Kind.DATE if usual is None else usual
        choose = partial(_cell_or_column, tie=tie, firm=firm and usual is not None)
        text, usual = (_number if kind is Kind.NUMBER else _date)(text, choose)
    else:
        text = _CLEANERS.get(kind, _text)(text)
    return text.blank("^$"), usual


def fold(cells: pl.Series) -> pl.Series:
    """Drop case, accents and HTML escapes, and make the usual words for "no value" null."""
    return _folded(texts_of(cells)).to_series()


def _folded(cells: Texts) -> Texts:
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


def _split(text: Texts) -> Texts:
    text = text.replace("'", "")
    if not text.is_ascii():
        text = text.sub_all(UNSPACED, " $1 ")
    return text.sub_all(r"[^\p{L}\p{M}\p{N}]+", " ").strip()


def _plain_words(text: Texts) -> Texts:
    text = text.sub_all(r"(\d)\.00?([^\w.]|\.?$|\. )", "$1$2")
    text = text.sub_all(r"(^|[^\da-z.,]|\D[.,])0+(\d+)\b", "$1$2")  # But 1.05 is not 1.5.
    if text.any("[&+#]"):
        text = text.replace("&", " and ").replace("++", " plus plus ")
        text = text.sub_all(r"(\w)\+(\W|$)", "$1 plus $2").sub_all(r"\b([a-g])#( |$)", "$1 sharp ")
    return _split(text)


def romanise(text: Texts) -> Texts:
    """Spell clean text in Latin letters, with no spaces.

    >>> romanise(texts_of(["北 京 hotel"])).to_list()
    ['beijinghotel']
    """
    return text.respell(r"[^\x00-\x7f]", lambda letter: anyascii(letter).lower()).replace(" ", "")


@cache
def _short_forms(shortest: int) -> Forms:
    return Forms({word: form for word, form in abbreviations().items() if len(form) >= shortest})


def _trimmed(text: Texts) -> Texts:
    return _plain_words(text).sub(_LEGAL_FORM, "").sub("^the ", "")


def _text(text: Texts) -> Texts:
    return _trimmed(text).replace_words(_short_forms(1))


def _name(text: Texts) -> Texts:
    return _trimmed(text).replace_words(_short_forms(2))  # Else Ms West would be any Ms W.


def _address(text: Texts) -> Texts:
    # Here CO and NV are states, not legal forms.
    return _plain_words(text).replace_words(_short_forms(1))


def _code(text: Texts) -> Texts:
    code = text.sub(_ROUNDED, "").sub(r"^(\d+)\.0+$", "$1").sub_all(r"[^\p{L}\p{M}\p{N}]+", "")
    return code.sub("^0+", "")  # Spreadsheets drop leading zeros.


def _phone(text: Texts) -> Texts:
    """Keep each number's last nine digits, which country and trunk prefixes leave alone."""
    text = text.sub(rf"{_ROUNDED}|\.0$", "").sub_all(r"\bor\b|\n", ";")
    text = text.sub_all(r"(\d)\W*(x|ext[a-z]*|#)\W*\d+", "$1")
    text = text.sub_all(r"[^\d,;|/]", "").sub_all(r"(\d{7})/", "$1;")
    text = text.replace("/", "").sub_all(r"\d*(\d{9})\b", "$1")
    filler = "|".join(f"{digit}{{6,}}" for digit in range(10))
    return _split(text.sub_all(rf"\b({filler}|\d{{1,4}})\b", ""))


def _url(text: Texts) -> Texts:
    return _split(text.sub_all(r"^\w+://(www\d?\.)?|^www\d?\.|/index\.\w+$", ""))


def _cell_or_column(yes: Array, no: Array, *, tie: bool, firm: bool) -> tuple[Array, bool]:
    """Choose between two readings: as the cell itself shows, or else as is usual in the column."""
    usual = tie if firm or yes.sum() == no.sum() else bool(yes.sum() > no.sum())
    return yes | ~no if usual else yes & ~no, usual


def _number(text: Texts, choose: _Choice) -> tuple[Texts, bool]:
    """Read 1,234.5 and 1.234,5 alike. Zero mostly stands for "not known", so it is blank."""
    text = text.sub_all(r"\p{Sc}", "").sub("−", "-")
    digits = text.extract(r"(-?\d[\d.,' ]*(e[-+]?\d+)?|-?\.\d+)").sub_all("[' ]", "")
    digits = digits.sub("[.,]+$", "")
    decimal_comma, usual = choose(
        digits.contains(r"^[^,]*,(\d{1,2}|\d{4,})$|\..*,|\..*\.|^-?0,"),
        digits.contains(r"^[^.]*\.(\d{1,2}|\d{4,})$|,.*\.|,.*,|^-?0?\."),
    )
    plain = digits.replace(".", "").replace(",", ".").where(decimal_comma, digits.replace(",", ""))
    plain = plain.sub(r"(\.\d*[1-9])0+$|\.0*$", "$1").sub(r"^0+(\d)", "$1")
    return plain.where(np.abs(plain.numbers()) > 0), usual


def _date(text: Texts, choose: _Choice) -> tuple[Texts, bool]:
    """Write yyyymmdd. Impossible dates are kept, since a typing slip still carries evidence."""
    text = text.sub(r"[t ]\d\d?:\d\d.*", "").sub_all(r"(\d)(st|nd|rd|th)\b", "$1")
    for number, names in enumerate(MONTHS if text.any("[a-z]") else (), 1):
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
    day_first, usual = choose(first > 12, second > 12)
    text = text.sub(year_last, "$3-$2-$1").where(day_first, text.sub(year_last, "$3-$1-$2"))
    text = text.sub(r"^\W*([0-2]\d(\D|$))", "20$1").sub(r"^\W*([3-9]\d(\D|$))", "19$1")
    text = _split(text.sub_all(r"\D+", " ")).sub_all(r"\b(\d)\b", "0$1")
    return text.replace(" ", "").sub("^0+$", ""), usual


def header_words(header: str) -> list[str]:
    """Split a header into lower-case words.

    >>> header_words("billingZipCode_2")
    ['billing', 'zip', 'code', '2']
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)
    return re.findall(r"[^\W\d_]+|\d+", "".join(map(_plain_letter, spaced)).lower())


_CLEANERS = {
    Kind.NAME: _name,
    Kind.ADDRESS: _address,
    Kind.CODE: _code,
    Kind.PHONE: _phone,
    Kind.EMAIL: _split,
    Kind.URL: _url,
}
