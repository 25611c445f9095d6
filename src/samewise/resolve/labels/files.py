"""Read and write tables of pairs: left_id, right_id and, in labels, match."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike

import numpy as np
import polars as pl

from samewise.core.arrays import Ints, Pairs, Strings
from samewise.core.errors import InputError
from samewise.core.locations import Source, locate
from samewise.resolve.cluster.answers import Answers
from samewise.resolve.labels.names import Names
from samewise.tables import added_column, as_text, plain_headers, read_table, require_columns

_SIDES = ("left", "right")
_WORDS = {
    "yes": ("yes", "y", "1", "1.0", "true"),
    "no": ("no", "n", "0", "0.0", "false"),
    "unsure": ("unsure",),
}
_MEANINGS = {word: meaning for meaning, words in _WORDS.items() for word in words}


@dataclass(frozen=True)
class Judged:
    """The lines of a labels table that hold an answer. One whose match is blank does not."""

    lines: Ints
    pairs: Pairs
    meanings: Strings  # yes, no or unsure.

    @classmethod
    def of(cls, frame: pl.DataFrame, names: Names) -> "Judged":
        """`frame` is as `plain_lines` gives it."""
        meanings = _meanings(frame)
        judged = meanings.is_not_null()
        pairs = _rows(frame.filter(judged), names)
        return cls(judged.arg_true().to_numpy(), pairs, meanings.drop_nulls().to_numpy())


def read_pairs(source: Source, names: Names) -> Pairs:
    """The rows that each line names, in order."""
    frame = plain_lines(source)
    with blaming("pairs", source):
        return _rows(frame, names)


def read_answers(sources: Sequence[Source], names: Names, entity: Ints) -> Answers:
    found = []
    for source in sources:
        frame = plain_lines(source)
        with blaming("labels", source):
            found.append(Judged.of(frame, names))
    return gathered(found, entity)


def gathered(tables: Sequence[Judged], entity: Ints) -> Answers:
    yes, no, unsure = (
        Pairs.join(own.pairs[own.meanings == meaning] for own in tables).distinct()
        for meaning in _WORDS
    )
    return Answers(yes=yes[yes.left != yes.right], no=no, unsure=unsure, entity=entity)


def holds_answers(source: Source) -> bool:
    """Whether anything is written in the table's match column."""
    frame = plain_lines(source)
    return "match" in frame.columns and _words(frame["match"]).is_not_null().any()


def labels_frame(
    names: Names, pairs: Pairs, match: Sequence[str | None] | None = None, *, marked: bool = False
) -> pl.DataFrame:
    """Labels for `pairs` of rows, each with a `match` of yes, no, unsure or blank (the default).

    Rows that go by number get their fingerprints, as all do if `marked`.
    """
    ends = list(zip(_SIDES, names, (pairs.left, pairs.right), strict=True))
    columns = {f"{side}_id": own.of(rows) for side, own, rows in ends}
    columns["match"] = pl.Series([None] * len(pairs) if match is None else match, dtype=pl.String)
    for side, own, rows in ends:
        if own.numbered or marked:
            columns[f"{side}_row_fingerprint"] = own.fingerprints(rows)
    return pl.DataFrame(columns)


def plain_lines(source: Source) -> pl.DataFrame:
    """The table under plain headers, less its empty lines."""
    frame = plain_headers(read_table(source))
    filled = np.zeros(frame.height, bool)
    for column in frame:
        filled |= _words(column).is_not_null().to_numpy()
    return frame.filter(filled) if frame.width else frame


def _rows(frame: pl.DataFrame, names: Names) -> Pairs:
    ends = []
    for side, own in zip(_SIDES, names, strict=True):
        ids = added_column(frame, f"{side}_id") or f"{side}_id"
        require_columns(frame, [ids])
        marks = added_column(frame, f"{side}_row_fingerprint")
        ends.append((own, frame[ids], frame[marks] if marks else None))
    if names[0] is not names[1]:
        return Pairs(*(own.find(ids, marks) for own, ids, marks in ends))
    # One look-up for both sides, so that an id means the same one of several identical rows.
    blank = pl.Series([None] * frame.height, dtype=pl.String)
    rows = names[0].find(
        pl.concat([as_text(ids).alias("id") for _, ids, _ in ends]),
        pl.concat([as_text(blank if marks is None else marks).alias("id") for *_, marks in ends]),
    )
    return Pairs(rows[: frame.height], rows[frame.height :])


def _words(column: pl.Series) -> pl.Series:
    return as_text(column).str.strip_chars().str.to_lowercase().replace("", None)


def _meanings(frame: pl.DataFrame) -> pl.Series:
    if "match" not in frame.columns:
        _refuse_misnamed_answers(frame)
        return pl.Series(["yes"] * frame.height, dtype=pl.String)
    words = _words(frame["match"])
    if len(odd := words.filter(~words.is_in(list(_MEANINGS)))):
        raise InputError(
            f"The match {odd[0]!r} is not an answer. "
            "Write yes, no or unsure, 1 or 0, true or false, or leave it blank."
        )
    return words.replace(_MEANINGS)


def _refuse_misnamed_answers(frame: pl.DataFrame) -> None:
    """With no match column every pair is a yes, which must not befall pairs marked otherwise."""
    if not {"left_id", "right_id"} <= set(frame.columns):
        return  # That is the error to report.
    for name in frame.columns:
        if name and not name.removeprefix("samewise_").startswith((*_SIDES, "probability")):
            raise InputError(
                f"There is no column 'match', and {name!r} may hold the answers. "
                "Rename it to match, or remove it if every pair is a match."
            )


@contextmanager
def blaming(what: str, source: Source) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        path = f" {str(locate(source))!r}" if isinstance(source, str | PathLike) else ""
        raise InputError(f"In the {what}{path}: {error}") from None
