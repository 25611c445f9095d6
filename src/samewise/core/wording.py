"""Counts and the user's own text, as messages and summaries give them."""


def count_of(number: int, noun: str, plural: str | None = None) -> str:
    """
    >>> count_of(1, "row"), count_of(1200, "match", "matches")
    ('1 row', '1,200 matches')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shown(text: str) -> str:
    r"""Spell out the characters that could move a terminal's cursor, restyle or reorder.

    >>> print(shown("a\x1b[2Jb"))
    a\x1b[2Jb
    """
    return "".join(char if char.isprintable() else _spelt(char) for char in text)


def shown_header(header: str) -> str:
    return shown(header) or "''"


def _spelt(char: str) -> str:
    return " " if char.isspace() else ascii(char)[1:-1]
