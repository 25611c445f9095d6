"""Clean values and their words as numbers, apart from how common a table makes each of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from samewise.core.arrays import Floats, Ints, Numbers, offsets_of
from samewise.core.text.few_texts import joined
from samewise.core.text.texts import Texts
from samewise.geo.context import intern_positions
from samewise.kinds import FieldType
from samewise.records.field import Field
from samewise.similarity.words import Interned


@dataclass(frozen=True, kw_only=True)
class Numbered(Interned):
    fields: tuple[Field, ...]

    @classmethod
    def of(
        cls, fields: Sequence[Field], values: Sequence[Texts], columns: Sequence[Ints], rows: int
    ) -> Self:
        """Each field has its sorted distinct `values`, and a column of places in them or -1."""
        bounds = offsets_of(np.array([len(own) for own in values], np.int64))
        codes = np.empty((rows, len(fields)), np.int32)
        for at, column in enumerate(columns):
            codes[:, at] = column
        np.add(codes, bounds[:-1].astype(np.int32), out=codes, where=codes >= 0)
        every = joined(values)
        lengths, words = every.words()
        vocabulary = words.distinct(ordered=True)
        return cls(
            fields=tuple(fields),
            codes=codes,
            bounds=bounds,
            values=every,
            word_starts=offsets_of(lengths),
            word_ids=words.places(vocabulary).copy(),
            vocabulary=vocabulary,
        )

    @classmethod
    def of_rows(
        cls, fields: Sequence[Field], cleaned: Sequence[Texts], degrees: Floats | None = None
    ) -> Self:
        """Number the rows that `clean_rows` gave, with their `degrees` if a field is a position."""
        values, columns = [], []
        for field, texts in zip(fields, cleaned, strict=True):
            if field.type.spatial:
                assert degrees is not None
                own, column = intern_positions(degrees)
            else:
                own = sorted_values(texts, field.type)
                column = texts.places(own)
            values.append(own)
            columns.append(column)
        return cls.of(fields, values, columns, len(cleaned[0]))


@dataclass(frozen=True, kw_only=True)
class TermCounts:
    """What a whole table says of the values and words of some `Numbered` rows, in their order."""

    records: int  # The distinct ones of the table.
    counts: Ints  # The records that hold each value.
    spans: Floats  # float32 (values, 2), as in `Records`. Only ordered fields need them.
    word_counts: Numbers  # A record counts as often as it holds the word.

    @classmethod
    def of(cls, numbered: Numbered) -> Self:
        """That of a table whose distinct records are just these rows."""
        codes, bounds = numbered.codes, numbered.bounds
        counts = np.bincount(codes[codes >= 0], minlength=len(numbered.values))
        each = np.repeat(counts, np.diff(numbered.word_starts))
        below = offsets_of(counts)
        start, stop = (np.repeat(below[at], np.diff(bounds)) for at in (bounds[:-1], bounds[1:]))
        spans = (np.stack([below[:-1], below[1:]]) - start) / np.maximum(stop - start, 1)
        return cls(
            records=len(codes),
            counts=counts,
            spans=np.ascontiguousarray(spans.T, np.float32),
            word_counts=np.bincount(numbered.word_ids, each, len(numbered.vocabulary)),
        )


def sorted_values(cleaned: Texts, kind: FieldType) -> Texts:
    values = cleaned.distinct().sort()
    if kind.order == "number":
        return values.take(np.argsort(values.numbers(), kind="stable"))
    return values
