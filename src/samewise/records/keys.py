"""Find the key that two tables share, such as a customer number."""

from collections.abc import Sequence
from itertools import product

import polars as pl

from samewise.core.text.folding import fold, header_words
from samewise.kinds import Column, Kind
from samewise.kinds.column import SEVERAL_WORDS
from samewise.records.alignment import align_fields
from samewise.records.choice import Choice
from samewise.records.field import Field
from samewise.tables import as_text

_MIN_UNIQUE = 0.95  # Distinct values for each cell, in at least one of the tables.
_MIN_SHARED = 0.2  # Of the distinct values of the table that has fewer.
_ROWS_CHECKED = 500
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
            shown = _borne_out(tables, (left.name, right.name), others)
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


def _borne_out(
    tables: Sequence[pl.DataFrame], keys: tuple[str, str], others: Sequence[list[Column]]
) -> bool:
    """Whether rows with one key have more in common in some column than their neighbours do."""
    left, right = (
        pl.DataFrame(
            {"key": as_text(table[key])}
            | {f"{side}{at}": as_text(table[c.name]) for at, c in enumerate(own)}
        ).drop_nulls("key")
        for table, key, own, side in zip(tables, keys, others, "lr", strict=True)
    )
    joined = left.join(right, on="key")
    joined = joined.bottom_k(_ROWS_CHECKED, by=[pl.col("key").hash(0), *joined.columns])
    joined = joined.sort(pl.col("key").hash(0), *joined.columns).unique(
        "key", keep="first", maintain_order=True
    )
    words = {name: fold(joined[name]).str.extract_all(r"\w+") for name in joined.columns[1:]}

    def meeting(a: pl.Series, b: pl.Series) -> float:
        return float((a.list.set_intersection(b).list.len() > 0).sum()) / len(a)

    return len(joined) > 0 and any(
        meeting(a, b) - meeting(a, pl.concat([b[1:], b[:1]])) >= _MIN_GAIN
        for a, b in product(*([w for name, w in words.items() if name[0] == side] for side in "lr"))
    )
