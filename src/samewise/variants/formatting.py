"""What is left of a value without its case, accents, spacing and punctuation."""

import html
from collections.abc import Callable

import polars as pl

from samewise.core.text.few_texts import texts_of

ESCAPE = r"&#?\w{2,8};"
INVISIBLE = r"[\p{Cf}--\x{200c}\x{200d}]"  # Those two change the words of some scripts.
_MARKS = r"""[\s\-‐-―_.,;:/\\|'‘’`´"“”()\[\]]"""
_CASED_CODE = r"^\S*([0-9]\S*[a-z]\S*[A-Z]|[a-z]\S*([0-9]\S*[A-Z]|[A-Z]\S*[0-9]))\S*$"
_MILLI = r"[0-9] m(W|Wh|V|J|Pa|Ω)\b"  # In capitals, it would be a billion times as much.
_LONG = r"(\pL.*){4}|\p{Han}"  # Enough to be known without spaces or accents.

# A mark that carries meaning hides as a control character while the others are dropped.
_HIDDEN = {" ": "\x01", ".": "\x02", "-": "\x03", ",": "\x04", "/": "\x05", ":": "\x06"}
_SHOWN = {hidden: mark for mark, hidden in _HIDDEN.items()}


def plain_forms(values: pl.Series) -> pl.DataFrame:
    """Each value's `words`, with single spaces, and its `key`, which its formattings share.

    Whatever may carry meaning stays: symbols, signs, marks between digits, the case of a code such
    as x7Kp or of 5 mW, all of an email address but its case, and all of a value with no letter.

    >>> plain_forms(pl.Series(["PL/SQL ", "Crème", "C++", "A-", "v1.2", "-5 °C"]))["key"].to_list()
    ['plsql', 'creme', 'c++', 'a-', 'v1.2', '-5 °c']
    """
    text = _on(values, values.str.contains(ESCAPE), _unescaped)
    text = _on(text, text.str.len_bytes() != text.str.len_chars(), _visible).str.strip_chars()
    foreign = text.str.len_bytes() != text.str.len_chars()
    words = _on(text, foreign, lambda some: some.str.replace_all("[®™©]", "").str.normalize("NFKC"))
    words = words.str.to_lowercase()
    exact = text.str.contains(f"{_CASED_CODE}|{_MILLI}|://") | ~text.str.contains(r"\pL")
    marked = words.str.contains("[^a-z0-9 ]|  ") & ~exact & ~words.str.contains("^[^ ]+@[^ ]+$")
    words = text.zip_with(exact, _on(words, marked, _unpunctuated))
    long = words.str.contains(_LONG) & ~exact
    key = _on(words, words.str.contains("[0-9] [0-9]"), lambda some: _between_digits(some, " "))
    key = key.str.replace_all("((?:^| )[ivx]+) ([ivx]+(?: |$))", "${1}\x01${2}")  # I/II is not III.
    key = key.str.replace_all(" ", "", literal=True).zip_with(long, words)

    if foreign.any():  # With two ways to accent a word, the accents tell words apart.
        bare = _on(key, foreign, _unaccented)
        accented = pl.DataFrame({"key": key, "bare": bare}).filter(key != bare).unique()["bare"]
        plain = foreign & long & ~bare.is_in(accented.filter(accented.is_duplicated()).implode())
        key, words = bare.zip_with(plain, key), _on(words, plain, _unaccented)
    return pl.DataFrame(
        {"words": words, "key": key.str.replace_all(_HIDDEN[" "], " ", literal=True)}
    )


def _on(text: pl.Series, which: pl.Series, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Spare the costly `change` to the strings that do not need it."""
    return (
        text.clone().scatter(which.arg_true(), change(text.filter(which))) if which.any() else text
    )


def _unescaped(text: pl.Series) -> pl.Series:
    return texts_of(text).respell(ESCAPE, html.unescape).to_series()


def _visible(text: pl.Series) -> pl.Series:
    return text.str.replace_all(INVISIBLE, "")


def _between_digits(text: pl.Series, mark: str) -> pl.Series:
    for _ in range(2):  # Matches do not overlap, and the 2 of 1.2.3 is in two.
        text = text.str.replace_all(f"([0-9]) *[{mark}] *([0-9])", f"${{1}}{_HIDDEN[mark]}${{2}}")
    return text


def _numbers_hidden(text: pl.Series) -> pl.Series:
    text = text.str.replace_all("[‐-―−]", "-")
    for mark in ".-,/:":
        text = _between_digits(text, mark)
    text = text.str.replace_all(r"(^|[ (])-(\.?[0-9])", "${1}\x03${2}")
    text = text.str.replace_all(r"(^|[ (\x03])\.([0-9])", "${1}\x02${2}")
    return text.str.replace_all("([0-9])['’]", "${1}′").str.replace_all('([0-9])["”]', "${1}″")


def _unpunctuated(text: pl.Series) -> pl.Series:
    text = _on(text, text.str.contains("[0-9][^a-z0-9]|[^a-z0-9][0-9]"), _numbers_hidden)
    text = _on(text, text.str.contains("-($|[ )])|['’`´.]"), _abbreviations_closed)
    return text.str.replace_all(f"{_MARKS}+", " ").str.strip_chars().str.replace_many(_SHOWN)


def _abbreviations_closed(text: pl.Series) -> pl.Series:
    """Also hide the minus of a grade, as in AB-."""
    text = text.str.replace_all(r"(\b\w{1,3}|[0-9])-($|[ )])", "${1}\x03${2}")
    return text.str.replace_all(r"\b['’`´]\b", "").str.replace_all(r"\b\.(\pL)\b", "$1")


def _unaccented(text: pl.Series) -> pl.Series:
    return text.str.normalize("NFD").str.replace_all(r"[\x{300}-\x{36f}]", "").str.normalize("NFC")
