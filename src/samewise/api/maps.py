"""The shape that each row of a result has when it is written as GeoJSON."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import polars as pl

from samewise.core.errors import InputError
from samewise.core.locations import FilePath
from samewise.geo.positions import geometry_of, position_columns
from samewise.records import Field, position_of
from samewise.resolve.merge import Merged
from samewise.tables import check_output, free_name, geometry_in, is_geometry, is_map


@dataclass(frozen=True)
class Shapes:
    wkb: pl.Series | None = None  # For each row of the inputs; None if no output needs it.
    columns: tuple[tuple[str, ...], ...] = ()  # Where each input has it from.

    @classmethod
    def of(
        cls,
        tables: Sequence[pl.DataFrame],
        fields: Sequence[Field],
        outputs: Iterable[FilePath | None],
    ) -> "Shapes":
        """Raise `InputError` if one of the `outputs` is a map and the tables have no position."""
        maps = [path for path in outputs if path is not None and is_map(path)]
        if not maps:
            return cls()
        field = position_of(fields)
        found = [_shapes(t, field.side(side) if field else ()) for side, t in enumerate(tables)]
        check_output(maps[0], placed=any(columns for columns, _ in found))
        return cls(pl.concat(wkb for _, wkb in found), tuple(columns for columns, _ in found))

    def for_rows(self, result: pl.DataFrame) -> pl.Series | None:
        """For a result that has the input's rows."""
        return None if self.wkb is None else self._named([self.wkb], result, [""])

    def for_links(self, result: pl.DataFrame, rows: pl.DataFrame) -> pl.Series | None:
        """The left row's shape, or the right row's where it has none."""
        if self.wkb is None:
            return None
        sides = [self.wkb.gather(rows["left"]), self.wkb.gather(rows["right"])]
        return self._named(sides, result, ["left_", "right_"])

    def for_records(self, merged: Merged) -> pl.Series | None:
        """The shape of the row that gave each record its position."""
        if self.wkb is None:
            return None
        sides = zip(merged.rows, self.columns, strict=True)
        shapes = [self.wkb.gather(rows[columns[0]]) for rows, columns in sides if columns]
        return self._named(shapes, merged.table, [""] * len(self.columns))

    def _named(
        self, choices: Sequence[pl.Series], result: pl.DataFrame, prefixes: Sequence[str]
    ) -> pl.Series:
        """Name the shapes after the column that they repeat, so that it is not a property too."""
        shapes = pl.select(pl.coalesce(choices)).to_series()
        prefix, columns = next((p, c) for p, c in zip(prefixes, self.columns, strict=True) if c)
        name = prefix + columns[0]
        repeated = name in result.columns and is_geometry(result[name])
        return shapes.alias(name if repeated else free_name("geometry", result.columns))


def _shapes(table: pl.DataFrame, compared: tuple[str, ...]) -> tuple[tuple[str, ...], pl.Series]:
    """A table's own geometry if it is in degrees, or else its position."""
    own = geometry_in(table)
    if own is not None and compared and own.name not in compared:
        with suppress(InputError):
            return (own.name,), geometry_of(table, [own.name])
    columns = compared or (
        (own.name,) if own is not None else position_columns(table, table.columns)
    )
    return columns, geometry_of(table, columns)
