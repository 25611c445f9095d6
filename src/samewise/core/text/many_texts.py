"""`Texts` in a Polars column."""

from collections.abc import Callable, Mapping, Sequence
from typing import Self

import polars as pl

from samewise.core.arrays import Bools, Floats, Ints, Strings
from samewise.core.text.packed import Packed, pack
from samewise.core.text.texts import Forms, Texts


class ManyTexts(Texts):
    def __init__(self, column: pl.Series) -> None:
        self._column = column.alias("text")

    def _of(self, column: pl.Series) -> Self:
        return type(self)(column)

    def _select(self, expression: pl.Expr) -> Self:
        return self._of(self._column.to_frame().select(expression).to_series())

    def __len__(self) -> int:
        return len(self._column)

    def to_list(self) -> Sequence[str | None]:
        return self._column.to_list()

    def to_series(self) -> pl.Series:
        return self._column

    def to_numpy(self) -> Strings:
        return self._column.to_numpy()

    def head(self, characters: int) -> Self:
        return self._of(self._column.str.slice(0, characters))

    def normalise(self) -> Self:
        return self._of(self._column.str.normalize("NFKC"))

    def lower(self) -> Self:
        return self._of(self._column.str.to_lowercase())

    def strip(self) -> Self:
        return self._of(self._column.str.strip_chars())

    def between(self, before: str, after: str) -> Self:
        return self._of(before + self._column + after)

    def replace(self, old: str, new: str) -> Self:
        return self._of(self._column.str.replace_all(old, new, literal=True))

    def sub(self, pattern: str, new: str) -> Self:
        return self._of(self._column.str.replace(pattern, new))

    def sub_all(self, pattern: str, new: str) -> Self:
        return self._of(self._column.str.replace_all(pattern, new))

    def respell(self, pattern: str, spell: Callable[[str], str]) -> Self:
        text = self._column
        found = text.filter(text.str.contains(pattern)).str.extract_all(pattern).explode().unique()
        changes = {old: new for old in found.drop_nulls() if (new := spell(old)) != old}
        return self._of(text.str.replace_many(changes)) if changes else self

    def replace_words(self, forms: Forms) -> Self:
        # Doubled spaces give each word its own two borders, so that neighbours are both replaced.
        spaced = self.replace(" ", "  ").between(" ", " ").to_series()
        changes = {f" {old.replace(' ', '  ')} ": f" {new} " for old, new in forms.of.items()}
        return self._of(spaced.str.replace_many(changes, leftmost=True)).replace("  ", " ").strip()

    def extract(self, pattern: str, group: int = 1) -> Self:
        return self._of(self._column.str.extract(pattern, group))

    def where(self, keep: Bools, others: Texts | None = None) -> Self:
        rest = None if others is None else pl.lit(others.to_series())
        return self._select(pl.when(pl.Series(keep)).then("text").otherwise(rest))

    def blank(self, pattern: str) -> Self:
        return self._select(pl.when(~pl.col("text").str.contains(pattern)).then("text"))

    def contains(self, pattern: str) -> Bools:
        return self._column.str.contains(pattern).fill_null(False).to_numpy(writable=True)

    def any(self, pattern: str) -> bool:
        return self._column.str.contains(pattern).any()

    def is_ascii(self) -> bool:
        return (self._column.str.len_bytes() == self._column.str.len_chars()).all()

    def numbers(self) -> Floats:
        return self._column.cast(pl.Float64, strict=False).to_numpy()

    def look_up(self, table: Mapping[str, int]) -> Ints:
        return self._column.replace_strict(table, default=0, return_dtype=pl.Int64).to_numpy()

    def find_all(self, pattern: str) -> tuple[Ints, Self]:
        return self._flat(self._column.str.extract_all(pattern))

    def words(self) -> tuple[Ints, Self]:
        return self._flat(self._column.replace("", None).str.split(" "))

    def _flat(self, lists: pl.Series) -> tuple[Ints, Self]:
        return lists.list.len().fill_null(0).to_numpy(), self._of(lists.explode().drop_nulls())

    def pack(self) -> Packed:
        return pack(self._column)

    def take(self, places: Ints | slice) -> Self:
        return self._of(self._column[places])

    def distinct(self, *, ordered: bool = False) -> Self:
        return self._of(self._column.unique(maintain_order=ordered).drop_nulls())

    def sort(self) -> Self:
        return self._of(self._column.sort())

    def places(self, among: Texts) -> Ints:
        places = self._column.cast(pl.Enum(among.to_series()), strict=False).to_physical()
        return places.cast(pl.Int32).fill_null(-1).to_numpy()
