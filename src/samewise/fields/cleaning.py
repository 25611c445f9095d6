"""Turn cells into the text that is compared: lower-case words with single spaces, or null."""

import html
import re
import unicodedata
from collections.abc import Callable

import polars as pl
from anyascii import anyascii

from samewise.fields.field import Kind
from samewise.fields.vocabulary import abbreviations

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


def clean(cells: pl.Series, kind: Kind) -> pl.Series:
    """Clean each cell. Pass distinct cells: the work is per cell.

    >>> clean(pl.Series(["Café Zoë, Ltd.", "N/A", "北京 007"]), Kind.NAME).to_list()
    ['cafe zoe', None, '北 京 7']
    """
    cleaned = _CLEANERS.get(kind, _text)(fold(cells))
    return _select(cleaned, lambda text: pl.when(text != "").then(text))


def fold(cells: pl.Series) -> pl.Series:
    """Drop case, accents and HTML escapes, and make the usual words for "no value" null."""
    text = cells.str.slice(0, MAX_CHARACTERS)
    text = _respell(text, r"&#?\w{2,8};", html.unescape)
    if (text.str.len_bytes() != text.str.len_chars()).any():
        text = _respell(text.str.normalize("NFKC"), r"[^\x00-\x7f]", _plain_letter)
    return _select(
        text.str.to_lowercase().str.strip_chars(),
        lambda text: pl.when(~text.str.contains(_BLANK)).then(text),
    )


def _select(text: pl.Series, expression: Callable[[pl.Expr], pl.Expr]) -> pl.Series:
    return text.to_frame("text").select(expression(pl.col("text")).alias("text")).to_series()


def _respell(text: pl.Series, pattern: str, spell: Callable[[str], str]) -> pl.Series:
    found = text.filter(text.str.contains(pattern)).str.extract_all(pattern).explode().unique()
    changes = {old: new for old in found.drop_nulls() if (new := spell(old)) != old}
    return text.str.replace_many(changes) if changes else text


def _plain_letter(letter: str) -> str:
    """Spell European alphabets and all digits in ASCII. Other scripts would lose distinctions."""
    name = unicodedata.name(letter, "")
    if name.startswith(("LATIN", "GREEK", "CYRILLIC")) or letter.isdecimal() or letter in "’ʼ":
        return anyascii(letter)
    optional_mark = name.startswith(("COMBINING", "ARABIC", "HEBREW")) and not letter.isalpha()
    return "" if optional_mark and unicodedata.combining(letter) else letter


def _split(text: pl.Series) -> pl.Series:
    text = text.str.replace_all("'", "", literal=True).str.replace_all(UNSPACED, " $1 ")
    return text.str.replace_all(r"[^\p{L}\p{M}\p{N}]+", " ").str.strip_chars()


def _plain_words(text: pl.Series) -> pl.Series:
    text = text.str.replace_all(r"(\d)\.00?([^\w.]|\.?$|\. )", "$1$2")
    text = text.str.replace_all(r"(^|[^\da-z.,]|\D[.,])0+(\d+)\b", "$1$2")  # But 1.05 is not 1.5.
    text = text.str.replace_many({"&": " and ", "++": " plus plus "})
    text = text.str.replace_all(r"(\w)\+(\W|$)", "$1 plus $2")
    return _split(text.str.replace_all(r"\b([a-g])#( |$)", "$1 sharp "))


def replace_words(text: pl.Series, forms: dict[str, str]) -> pl.Series:
    """Put its form for each whole word or phrase, the longest first.

    >>> replace_words(pl.Series(["car park car"]), {"car": "auto", "car park": "lot"}).item()
    'lot auto'
    """
    # Doubled spaces give each word its own two borders, so that neighbours are both replaced.
    spaced = " " + text.str.replace_all(" ", "  ", literal=True) + " "
    longest_first = sorted(forms, key=len, reverse=True)
    changes = {f" {old.replace(' ', '  ')} ": f" {forms[old]} " for old in longest_first}
    changed = spaced.str.replace_many(changes, leftmost=True)
    return changed.str.replace_all("  ", " ", literal=True).str.strip_chars()


def romanise(text: pl.Series) -> pl.Series:
    """Spell clean text in Latin letters, with no spaces.

    >>> romanise(pl.Series(["北 京 hotel"])).item()
    'beijinghotel'
    """
    latin = _respell(text, r"[^\x00-\x7f]", lambda letter: anyascii(letter).lower())
    return latin.str.replace_all(" ", "", literal=True)


def _abbreviate(text: pl.Series, shortest: int = 1) -> pl.Series:
    return replace_words(text, {w: f for w, f in abbreviations().items() if len(f) >= shortest})


def _trimmed(text: pl.Series) -> pl.Series:
    return _plain_words(text).str.replace(_LEGAL_FORM, "").str.replace("^the ", "")


def _text(text: pl.Series) -> pl.Series:
    return _abbreviate(_trimmed(text))


def _name(text: pl.Series) -> pl.Series:
    return _abbreviate(_trimmed(text), shortest=2)  # Else Ms West would be any Ms W.


def _address(text: pl.Series) -> pl.Series:
    return _abbreviate(_plain_words(text))  # Here CO and NV are states, not legal forms.


def _code(text: pl.Series) -> pl.Series:
    code = text.str.replace(_ROUNDED, "").str.replace(r"^(\d+)\.0+$", "$1")
    code = code.str.replace_all(r"[^\p{L}\p{M}\p{N}]+", "")
    return code.str.strip_chars_start("0")  # Spreadsheets drop leading zeros.


def _phone(text: pl.Series) -> pl.Series:
    """Keep each number's last nine digits, which country and trunk prefixes leave alone."""
    text = text.str.replace(rf"{_ROUNDED}|\.0$", "").str.replace_all(r"\bor\b|\n", ";")
    text = text.str.replace_all(r"(\d)\W*(x|ext[a-z]*|#)\W*\d+", "$1")
    text = text.str.replace_all(r"[^\d,;|/]", "").str.replace_all(r"(\d{7})/", "$1;")
    text = text.str.replace_all("/", "").str.replace_all(r"\d*(\d{9})\b", "$1")
    filler = "|".join(f"{digit}{{6,}}" for digit in range(10))
    return _split(text.str.replace_all(rf"\b({filler}|\d{{1,4}})\b", ""))


def _url(text: pl.Series) -> pl.Series:
    return _split(text.str.replace_all(r"^(\w+://)?(www\d?\.)?|/index\.\w+$", ""))


def _cell_or_column(yes: pl.Series, no: pl.Series, *, tie: bool) -> pl.Series:
    """Choose between two readings: as the cell itself shows, or else as most other cells do."""
    yes, no = yes.fill_null(False), no.fill_null(False)
    usual = tie if yes.sum() == no.sum() else yes.sum() > no.sum()
    return yes | ~no if usual else yes & ~no


def _number(text: pl.Series) -> pl.Series:
    """Read 1,234.5 and 1.234,5 alike. Zero mostly stands for "not known", so it is blank."""
    text = text.str.replace_all(r"\p{Sc}", "").str.replace("−", "-")
    digits = text.str.extract(r"(-?\d[\d.,' ]*(e[-+]?\d+)?|-?\.\d+)").str.replace_all("[' ]", "")
    digits = digits.str.strip_chars_end(".,")
    decimal_comma = _cell_or_column(
        digits.str.contains(r"^[^,]*,(\d{1,2}|\d{4,})$|\..*,|\..*\.|^-?0,"),
        digits.str.contains(r"^[^.]*\.(\d{1,2}|\d{4,})$|,.*\.|,.*,|^-?0?\."),
        tie=False,
    )
    plain = digits.str.replace_many({".": "", ",": "."}).zip_with(
        decimal_comma, digits.str.replace_all(",", "")
    )
    plain = plain.str.replace(r"(\.\d*[1-9])0+$|\.0*$", "$1")
    plain = plain.str.replace(r"^0+(\d)", "$1")
    return _select(plain, lambda x: pl.when(x.cast(pl.Float64, strict=False) != 0).then(x))


def _date(text: pl.Series) -> pl.Series:
    """Write yyyymmdd. Impossible dates are kept, since a typing slip still carries evidence."""
    text = text.str.replace(r"[t ]\d\d?:\d\d.*", "").str.replace_all(r"(\d)(st|nd|rd|th)\b", "$1")
    for number, names in enumerate(MONTHS, 1):
        if text.str.contains(month := f"(?:{names})").any():
            for layout in (
                rf"^\D*(?<d>\d\d?)\D*{month}\D*(?<y>\d+)\D*$",
                rf"^\D*{month}\D*(?<d>\d\d?)\D+(?<y>\d+)\D*$",
                rf"^(?<y>\d{{4}})\D*{month}\D*(?<d>\d\d?)$",
                rf"^{month}\D*(?<y>\d{{4}})$",
            ):
                text = text.str.replace(layout, f"${{y}}y{number}-${{d}}")
    year_last = r"^\D*(\d\d?)\W+(\d\d?)\W+(\d{4}|\d\d)\D*$"
    first, second = (text.str.extract(year_last, at).cast(pl.Int8) for at in (1, 2))
    day_first = _cell_or_column(first > 12, second > 12, tie=True)
    text = text.str.replace(year_last, "$3-$2-$1").zip_with(
        day_first, text.str.replace(year_last, "$3-$1-$2")
    )
    text = text.str.replace(r"^\W*([0-2]\d(\D|$))", "20$1").str.replace(
        r"^\W*([3-9]\d(\D|$))", "19$1"
    )
    text = _split(text.str.replace_all(r"\D+", " ")).str.replace_all(r"\b(\d)\b", "0$1")
    return text.str.replace_all(" ", "", literal=True).str.replace("^0+$", "")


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
    Kind.NUMBER: _number,
    Kind.DATE: _date,
}
