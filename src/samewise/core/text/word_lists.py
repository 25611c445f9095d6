"""The word lists that ship with the package."""

from functools import cache
from pathlib import Path


def word_groups(module: str, name: str) -> list[list[str]]:
    """The words on each line of a list in the folder `words` beside the file of a `module`."""
    lines = (Path(module).parent / "words" / name).read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


@cache
def abbreviations() -> dict[str, str]:
    """Map a word to the short form that stands for it in comparisons."""
    return {
        word: short
        for short, *words in word_groups(__file__, "abbreviations.txt")
        for word in words
    }


@cache
def given_names() -> dict[str, list[int]]:
    """Map a given name to the numbers of its families; two names of one family can be one person.

    >>> bool(set(given_names()["bob"]) & set(given_names()["robert"]))
    True
    """
    families: dict[str, list[int]] = {}
    for family, names in enumerate(word_groups(__file__, "nicknames.txt")):
        for name in names:
            families.setdefault(name, []).append(family)
    return families
