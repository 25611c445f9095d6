"""What stands between a text file's cells. CleverCSV decides where the ending does not."""

import re
from collections.abc import Sequence

from samewise.core.errors import InputError

DELIMITERS = {",": "comma", "\t": "tab", ";": "semicolon", "|": "bar"}
_SAMPLE_CHARACTERS = 20_000


def delimiter_of(lines: Sequence[str], usual: str, *, titled: bool = True) -> str:
    """The delimiter of a file that starts with `lines`, and whose ending suggests `usual`.

    Only a character that stands in the header can be it, so that lists in cells do not mislead.
    If the file may be `titled`, the header may be a later line.

    >>> delimiter_of(["id,items\\n", "1,a;b;c\\n"], ","), delimiter_of(["a;b\\n", "1,5;2\\n"], ",")
    (',', ';')
    """
    text = "".join(lines).lstrip("\r\n")
    bare = re.split(r"\r\n|\r|\n", re.sub(r'"[^"]*"', '""', text).rstrip("\r\n"))
    marks = [mark for mark in DELIMITERS if mark in bare[0]]
    if titled and len(bare) > 2 and not (marks and all(_steady(mark, bare[1:]) for mark in marks)):
        start = bare.index("") + 1 if "" in bare[:10] else 1  # The first line may be a title.
        below = [mark for mark in ",\t;" if _steady(mark, bare[start:])]
        if not any(mark in line for mark in marks for line in bare[start : start + 1]):
            marks += below
    if set(marks) <= {usual}:
        return usual
    from clevercsv import Detector

    sample = text[:_SAMPLE_CHARACTERS]
    dialect = Detector().detect(sample, delimiters=marks, method="consistency")
    if dialect is None or dialect.delimiter not in marks:
        names = [DELIMITERS[mark] for mark in dict.fromkeys([*marks, usual])]
        raise InputError(
            f"its cells may be divided by {' or by '.join(f'{name}s' for name in names)}. "
            f"Say which after the path, as in ::delimiter={names[0]}."
        )
    return str(dialect.delimiter)


def _steady(mark: str, lines: Sequence[str]) -> bool:
    counts = [line.count(mark) for line in lines if line.strip()]
    return len(counts) > 1 and min(counts) == max(counts) > 0
