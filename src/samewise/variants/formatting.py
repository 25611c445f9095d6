"""What is left of a value without its case, accents, spacing and punctuation."""

import polars as pl

_MARKS = r"""[\s\-‐-―_.,;:/\\|'‘’`´"“”()\[\]\x{200b}\x{feff}\x{ad}]"""
_ACCENTS = r"[\x{300}-\x{36f}]"
_EXACT = r"^\S*(\d\S*\p{Ll}\S*\p{Lu}|\p{Ll}\S*(\d\S*\p{Lu}|\p{Lu}\S*\d))\S*$|://"
_FEWEST_LETTERS = 4  # For a value to be known without its spaces or accents.


def plain_forms(values: pl.Series) -> pl.DataFrame:
    """Each value's `words`, with single spaces, and its `key`, which its formattings share.

    Whatever may carry meaning stays: symbols, signs, marks between digits, the case of a code such
    as x7Kp, all of an email address but its case, and all of a value that has no letter.

    >>> plain_forms(pl.Series(["PL/SQL ", "Crème", "C++", "A-", "v1.2", "-5 °C"]))["key"].to_list()
    ['plsql', 'creme', 'c++', 'a-', 'v1.2', '-5 °c']
    """
    text, words, key = pl.col("text"), pl.col("words"), pl.col("key")
    frame = values.str.strip_chars().to_frame("text").with_columns(words=text)
    if foreign := (values.str.len_bytes() != values.str.len_chars()).any():
        frame = frame.with_columns(words=words.str.replace_all("[®™©]", "").str.normalize("NFKC"))
    frame = frame.with_columns(words=_unpunctuated(words.str.to_lowercase())).with_columns(
        words=pl.when(text.str.contains(_EXACT) | ~text.str.contains(r"\p{L}"))
        .then(text)
        .when(text.str.contains(r"^\S+@\S+$"))
        .then(text.str.to_lowercase())
        .otherwise(words)
    )
    long = words.str.contains(rf"(\p{{L}}.*){{{_FEWEST_LETTERS}}}|\p{{Han}}")
    spaceless = _between_digits(words, " ", "\x01").str.replace_all(" ", "", literal=True)
    frame = frame.with_columns(key=pl.when(long).then(spaceless).otherwise(words), long=long)
    if foreign:  # With two ways to accent a word, the accents tell words apart.
        frame = frame.with_columns(bare=_unaccented(key))
        alone = key.filter(key != pl.col("bare")).n_unique().over("bare") <= 1
        frame = frame.with_columns(
            pl.when(alone & pl.col("long")).then(_unaccented(column)).otherwise(column).alias(name)
            for name, column in (("key", key), ("words", words))
        )
    return frame.select(pl.col("words", "key").str.replace_many(_SHOWN))


_HIDDEN = {" ": "\x01", ".": "\x02", "-": "\x03", ",": "\x04", "/": "\x05", ":": "\x06"}
_SHOWN = {hidden: mark for mark, hidden in _HIDDEN.items()}


def _between_digits(text: pl.Expr, mark: str, hidden: str) -> pl.Expr:
    for _ in range(2):  # Matches do not overlap, and the 2 of 1.2.3 is in two.
        text = text.str.replace_all(rf"(\d)\s*[{mark}]\s*(\d)", f"${{1}}{hidden}${{2}}")
    return text


def _unpunctuated(text: pl.Expr) -> pl.Expr:
    for mark in ".-,/:":
        text = _between_digits(text, mark, _HIDDEN[mark])
    text = text.str.replace_all(r"(^|[\s(])-(\.?\d)", "${1}\x03${2}")
    text = text.str.replace_all(r"(^|[\s(\x03])\.(\d)", "${1}\x02${2}")
    text = text.str.replace_all(r"(\b\w{1,3}|\d)-($|[\s)])", "${1}\x03${2}")
    text = text.str.replace_all(r"(\d)['’]", "${1}′").str.replace_all(r'(\d)["”]', "${1}″")
    text = text.str.replace_all(r"(\p{L})[.'’`´](\p{L})\b", "$1$2")
    return text.str.replace_all(f"{_MARKS}+", " ").str.strip_chars()


def _unaccented(text: pl.Expr) -> pl.Expr:
    return text.str.normalize("NFD").str.replace_all(_ACCENTS, "").str.normalize("NFC")
