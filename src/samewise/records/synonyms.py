"""Sets of values that mean the same: the user's own lists, or WordNet's."""

import csv
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import polars as pl

from samewise.core.errors import InputError
from samewise.core.locations import File, FilePath, locate
from samewise.tables.dialects import delimiter_of
from samewise.tables.headers import TOP_ROWS
from samewise.tables.streams import read_utf8, reading

_WORDNET_FILES = ("data.noun", "data.verb", "data.adj", "data.adv")


def read_synonyms(source: FilePath | Sequence[Sequence[str]]) -> pl.DataFrame:
    """Give a row for each member of each set: the number of the `set`, and the `value`.

    >>> read_synonyms([["ml", "machine learning"]]).rows()
    [(0, 'ml'), (0, 'machine learning')]
    """
    sets = _read(source) if isinstance(source, str | PathLike) else source
    if not isinstance(sets, Sequence) or not all(
        isinstance(one, list | tuple | set) and all(isinstance(value, str) for value in one)
        for one in sets
    ):
        raise InputError("Synonyms are a file, or lists of text such as [['car', 'auto']].")
    rows = [(at, value.strip()) for at, one in enumerate(sets) for value in one if value.strip()]
    return pl.DataFrame(rows, {"set": pl.Int64, "value": pl.String}, orient="row")


def _read(path: FilePath) -> list[list[str]]:
    file = locate(path)
    delimiter = file.delimiter if isinstance(file, File) else None
    text = read_utf8(replace(file, delimiter=None) if isinstance(file, File) else file)
    lines = [
        line for line in text.decode().splitlines(keepends=True) if not line.startswith(("#", '"#'))
    ]
    with reading(file):
        try:
            if Path(file).name in _WORDNET_FILES:
                return [_synset(line) for line in lines if line[:1].isdigit()]
            delimiter = delimiter or delimiter_of(lines[:TOP_ROWS], ",")
            rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
            sets = [row for row in rows if len(row) > 1]
        except InputError:
            raise
        except (ValueError, IndexError, csv.Error):
            raise InputError("a line is damaged, or has an unmatched quote. Mend it.") from None
        if not sets:
            raise InputError("no line has two synonyms. Put commas between a line's values.")
    return sets


def _synset(line: str) -> list[str]:
    """The fourth word counts the members in hexadecimal, and a sense number follows each.

    >>> _synset("00000001 06 n 02 cable_car 0 car(a) 4 000 | a cabin on a rope")
    ['cable car', 'car']
    """
    words = line.split()
    members = words[4 : 4 + 2 * int(words[3], 16) : 2]
    return [member.partition("(")[0].replace("_", " ") for member in members]
