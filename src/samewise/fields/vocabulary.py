"""The word lists that ship with the package."""

from functools import cache
from pathlib import Path


def _groups(name: str) -> list[list[str]]:
    lines = (Path(__file__).parent / "words" / name).read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


@cache
def abbreviations() -> dict[str, str]:
    """Map a word to the short form that stands for it in comparisons."""
    return {word: short for short, *words in _groups("abbreviations.txt") for word in words}


@cache
def given_names() -> dict[str, list[int]]:
    """Map a given name to the numbers of its families; two names of one family can be one person.

    >>> bool(set(given_names()["bob"]) & set(given_names()["robert"]))
    True
    """
    families: dict[str, list[int]] = {}
    for family, names in enumerate(_groups("nicknames.txt")):
        for name in names:
            families.setdefault(name, []).append(family)
    return families


@cache
def place_synonyms() -> dict[str, str]:
    """The form in which each word or phrase of a place's name is compared."""
    lines = _groups("place_synonyms.txt")
    return {word.replace("_", " "): form for form, *words in lines for word in words}


@cache
def place_kinds() -> list[tuple[bool, list[str]]]:
    """For each kind of place, whether it is an annex, and the words and phrases for it."""
    lines = _groups("place_kinds.txt")
    return [(line[0] == "+", [w.replace("_", " ") for w in line if w != "+"]) for line in lines]
