"""Words and names that exist in their own right, and so are no slips for each other."""

from collections.abc import Container
from functools import cache

_MIN_LETTERS = 4  # Most shorter strings are some word.


@cache
def real_words() -> Container[str]:
    """English words and well-known names, in lower case."""
    from spellchecker import SpellChecker

    words: Container[str] = SpellChecker().word_frequency.dictionary
    return words


def two_words(left: str, right: str) -> bool:
    """Whether each is a real word, and neither is the other's plural.

    >>> two_words("iceland", "ireland"), two_words("irelnad", "ireland"), two_words("bank", "banks")
    (True, False, False)
    """
    short, long = sorted((left, right), key=len)
    if len(short) < _MIN_LETTERS or long in (short, f"{short}s", f"{short}es"):
        return False
    return short in real_words() and long in real_words()


@cache
def countries() -> dict[str, int]:
    """The number of each country, by its name in lower case."""
    import iso3166

    return {own.name.lower(): int(own.numeric) for own in iso3166.countries}
