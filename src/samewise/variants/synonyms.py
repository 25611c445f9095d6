"""Sets of values that mean the same: the user's own lists, or WordNet's."""

from collections.abc import Sequence
from os import PathLike, fspath
from pathlib import Path

import polars as pl

from samewise.runtime.errors import InputError

_WORDNET_FILES = ("data.noun", "data.verb", "data.adj", "data.adv")


def read_synonyms(source: str | PathLike[str] | Sequence[Sequence[str]]) -> pl.DataFrame:
    """Give a row for each member of each set: the number of the `set`, and the `value`.

    >>> read_synonyms([["ml", "machine learning"]]).rows()
    [(0, 'ml'), (0, 'machine learning')]
    """
    sets = _read(Path(source)) if isinstance(source, str | PathLike) else source
    if not isinstance(sets, Sequence) or not all(
        isinstance(one, list | tuple | set) and all(isinstance(value, str) for value in one)
        for one in sets
    ):
        raise InputError("Synonyms are a file, or lists of text such as [['car', 'auto']].")
    rows = [(at, value.strip()) for at, one in enumerate(sets) for value in one if value.strip()]
    return pl.DataFrame(rows, {"set": pl.Int64, "value": pl.String}, orient="row")


def _read(path: Path) -> list[list[str]]:
    import csv

    cannot = f"Cannot read the synonyms {fspath(path)!r}"
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        if path.name in _WORDNET_FILES:
            return [_synset(line) for line in lines if line[:1].isdigit()]
        rows = csv.reader((line for line in lines if line[:1] != "#"), skipinitialspace=True)
        sets = [row for row in rows if len(row) > 1]
    except OSError as error:
        raise InputError(f"{cannot}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise InputError(f"{cannot}: it is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, IndexError, csv.Error):
        raise InputError(f"{cannot}: a line is damaged. Copy the file again.") from None
    if not sets:
        raise InputError(f"{cannot}: no line has two values. Put commas between a line's values.")
    return sets


def _synset(line: str) -> list[str]:
    """The fourth word counts the members in hexadecimal, and a sense number follows each.

    >>> _synset("00000001 06 n 02 cable_car 0 car(a) 4 000 | a cabin on a rope")
    ['cable car', 'car']
    """
    words = line.split()
    members = words[4 : 4 + 2 * int(words[3], 16) : 2]
    return [member.partition("(")[0].replace("_", " ") for member in members]
