"""Find the key that two tables share, such as a customer number."""

from collections.abc import Sequence
from itertools import product

import polars as pl

from samewise.core.text.folding import header_words
from samewise.kinds import Column, Kind
from samewise.kinds.column import SEVERAL_WORDS
from samewise.records.alignment import align_fields
from samewise.records.anchors import gains
from samewise.records.choice import Choice
from samewise.records.field import Field

_MIN_UNIQUE = 0.95  # Distinct values for each cell, in at least one of the tables.
_MIN_SHARED = 0.2  # Of the distinct values of the table that has fewer.
_MIN_GAIN = 0.3  # In the share of rows that have a word in common, over rows paired by chance.
_HEADER = r"(nummer|nr|\bnumero|\bcod(e|igo|ice)|\bsku|\bupc|\bean|\bisbn|\basin)\b|编号|番号"
_OF_MANY = r"zip|post|phone|telefon|house|haus|street"
_ROW_NUMBERS = {"id", "index", "idx", "row", "rowid", "no", "nr", "unnamed", "key", "pk", ""}


def shared_keys(
    tables: Sequence[pl.DataFrame], columns: Sequence[list[Column]], choice: Choice
) -> list[Field]:
    """One at most. Two tables may each number their own rows, so other columns must bear it out."""
    keys = [[c for c in own if _may_be_key(c)] for own in columns]
    for left, right in product(*keys):
        if choice.explicit and (left.name, right.name) not in choice.pairs:
            continue
        unique = max(len(c.distinct) / len(c.cells) for c in (left, right)) >= _MIN_UNIQUE
        shared = left.distinct.is_in(right.distinct.implode()).sum()
        if not unique or shared < _MIN_SHARED * min(len(left.distinct), len(right.distinct)):
            continue
        others = [
            [c for c in own if c is not key and c.type.compared]
            for own, key in zip(columns, (left, right), strict=True)
        ]
        if any(field.columns and field.right_columns for field in align_fields(others)):
            couples = [(a.name, b.name) for a, b in product(*others)]
            found = gains(tables, (left.name, right.name), couples)
            shown = max(found.values(), default=0) >= _MIN_GAIN
        else:
            words = header_words(left.name)
            alike = words == header_words(right.name) and not _ROW_NUMBERS.issuperset(words)
            shown = alike or choice.explicit
        if shown:
            return [Field(kind=Kind.SERIAL, columns=(left.name,), right_columns=(right.name,))]
    return []


def _may_be_key(column: Column) -> bool:
    keyed = column.is_headed_as_key() or column.headed(_HEADER)
    single = len(column.sample) > 0 and column.words < SEVERAL_WORDS
    return keyed and single and not column.headed(_OF_MANY)
