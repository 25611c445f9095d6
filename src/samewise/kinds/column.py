"""A column as the types see it when they are asked whether they recognise it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from samewise.core.text.folding import fold, header_phrase
from samewise.kinds.base import FieldType
from samewise.kinds.registry import in_guessing_order
from samewise.tables.text import as_text

SAMPLE_SIZE = 2000
SEVERAL_WORDS = 1.5  # The mean from which a column's values are more than one word.

_KEY = r"\b(id|key|pk|index|idx|row|rowid|uuid|guid|no|nr|num|number|unnamed|ref)\b|^$"
_UUID = r"^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$"
LASTING_NUMBER = (
    r"phone|\b(house|street|flat|apt|unit|part|model|social|soc|ssn|passport|licen[cs]e|tax|vat"
    r"|national|nhs|zip|postal|isbn|ean|upc)\b"
)


@dataclass(frozen=True)
class Column:
    """A column's header and cells, with the statistics that guesses are made from."""

    name: str
    cells: pl.Series

    @classmethod
    def of(cls, table: pl.DataFrame, name: str) -> "Column":
        return cls.joined([name], as_text(table[name]))

    @classmethod
    def joined(cls, names: Sequence[str], cells: pl.Series) -> "Column":
        """The `cells` of several columns that are read as one."""
        cells = cells.alias("cell").drop_nulls()
        return cls(" ".join(names), cells.filter(cells != ""))

    @cached_property
    def distinct(self) -> pl.Series:
        return self.cells.unique()

    @cached_property
    def written(self) -> pl.Series:
        """Distinct values, picked by their hashes so that row order plays no part."""
        frame = self.distinct.to_frame("cell")
        return frame.bottom_k(SAMPLE_SIZE, by=pl.col("cell").hash(0))["cell"]

    @cached_property
    def sample(self) -> pl.Series:
        return fold(self.written).drop_nulls()

    @cached_property
    def words(self) -> float:
        """The mean number of words in a value."""
        return float(self.sample.str.count_matches(r"\S+").sum()) / len(self.sample)

    @cached_property
    def pieces(self) -> Counter[str]:
        """How often each word, cut to four characters at most, occurs in the sample."""
        pieces = self.sample.str.slice(0, 200).str.extract_all(r"\p{Han}|[\p{L}\p{M}]{1,4}|\d{1,4}")
        return Counter(pieces.explode().drop_nulls().to_list())

    def share(self, pattern: str) -> float:
        """The share of the sample that holds a match."""
        return float(self.sample.str.contains(pattern).sum()) / len(self.sample)

    def headed(self, pattern: str) -> bool:
        """Whether the header, as lower-case words with spaces between, holds a match."""
        return re.search(pattern, header_phrase(self.name)) is not None

    @cached_property
    def type(self) -> FieldType:
        return next(k for k in in_guessing_order() if not k.refines and k.recognises(self))

    @cached_property
    def compared_type(self) -> FieldType:
        """The type of a column that the user wants compared, unless it is empty."""
        kinds = (kind for kind in in_guessing_order() if kind.compared and not kind.refines)
        return next(k for k in kinds if k.recognises(self)) if len(self.sample) else self.type

    def is_headed_as_key(self) -> bool:
        return self.headed(_KEY) and not self.headed(LASTING_NUMBER)

    def is_row_key(self) -> bool:
        """Whether this is an identifier that no two rows share, so that it cannot join any."""
        unique = self.type.may_number_rows and len(self.distinct) == len(self.cells)
        return unique and (self.is_headed_as_key() or self.share(_UUID) > 0.9)
