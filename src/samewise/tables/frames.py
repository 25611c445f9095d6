"""The caller's pandas, Polars or Arrow table, in and out.

pandas is converted a column at a time, because Polars' own conversion needs PyArrow, refuses
mixed columns, and on the way back rounds integers that stand beside a null.
"""

import sys
from typing import Any

import polars as pl

from samewise.core.errors import InputError
from samewise.core.locations import Source
from samewise.tables.geometry import (
    from_shapes,
    geometry_in,
    is_geometry,
    metadata_of,
    shapes_in,
    wkt_of,
)
from samewise.tables.headers import check_distinct
from samewise.tables.values import column_of

_UNNAMED = "value"


def as_table(source: Any) -> Any:
    """A table of one column for a Series or a list of strings. Any other `source` as it is."""
    pandas = sys.modules.get("pandas")
    if isinstance(source, pl.Series):
        return source.alias(source.name or _UNNAMED).to_frame()
    if pandas is not None and isinstance(source, pandas.Series):
        return source.to_frame(_UNNAMED if source.name is None else source.name)
    if isinstance(source, list | tuple) and source:
        texts = all(cell is None or isinstance(cell, str) for cell in source)
        return pl.DataFrame({_UNNAMED: source}, {_UNNAMED: pl.String}) if texts else source
    return source


def read_frame(source: Any) -> pl.DataFrame:
    """Return `source` as a Polars frame. A pandas index is not a column."""
    if isinstance(source, pl.LazyFrame):
        source = source.collect()
    if isinstance(source, pl.DataFrame):
        objects = [column for column in source if column.dtype == pl.Object]
        return source.with_columns(column_of(column.name, column.to_list()) for column in objects)
    if _is_pandas(source):
        names = [str(name) for name in source.columns]
        check_distinct(names)
        return pl.DataFrame(
            {name: _from_pandas(name, source.iloc[:, i]) for i, name in enumerate(names)}
        )
    if _is_arrow(source):
        check_distinct(source.column_names)
        return pl.DataFrame(source)
    raise InputError(
        f"A {type(source).__name__} is not a table. "
        "Pass a file's path, or a pandas, Polars or Arrow table."
    )


def to_kind_of(frame: pl.DataFrame, source: Source) -> Any:
    """Return `frame` as the kind of table that `source` is; as Polars if that is a path."""
    if _is_pandas(source):
        columns = {column.name: _to_pandas(column) for column in frame}
        if "geopandas" in sys.modules and (shapes := geometry_in(frame)) is not None:
            return sys.modules["geopandas"].GeoDataFrame(columns, geometry=shapes.name)
        return sys.modules["pandas"].DataFrame(columns)
    if _is_arrow(source):
        return frame.to_arrow()
    return frame


def with_columns_like(source: Source, frame: pl.DataFrame, added: pl.DataFrame) -> Any:
    """Return a new table: the caller's own, untouched, with the columns of `added` at its right.

    `frame` is `read_table(source)`, and `added` has a row for each of its rows. A column whose
    name `frame` has takes that one's place.
    """
    table: Any = source
    if _is_pandas(source):
        table = table.copy(deep=False)
        for column in added:
            values = _to_pandas(column)
            if column.name not in frame.columns:
                table[column.name] = values
                continue
            at = frame.get_column_index(column.name)
            if table.dtypes.iloc[at] == "category":
                values = values.astype("category")
            table.isetitem(at, values)
        return table
    if _is_arrow(source):
        for column in added:
            if column.name in frame.columns:
                at = frame.get_column_index(column.name)
                field = table.schema.field(at)
                table = table.set_column(at, field, column.to_arrow().cast(field.type))
            else:
                table = table.append_column(column.name, column.to_arrow())
        return table
    return (source if isinstance(source, pl.DataFrame) else frame).with_columns(added)


def _is_pandas(source: object) -> bool:
    pandas = sys.modules.get("pandas")  # Whoever holds such a table has imported its library.
    return pandas is not None and isinstance(source, pandas.DataFrame)


def _is_arrow(source: object) -> bool:
    arrow = sys.modules.get("pyarrow")
    return arrow is not None and isinstance(source, arrow.Table | arrow.RecordBatch)


def _from_pandas(name: str, column: Any) -> pl.Series:
    import numpy as np

    if column.dtype.name == "geometry":
        crs = column.array.crs
        return from_shapes(name, np.asarray(column.array), {"crs": crs and crs.to_json_dict()})
    if isinstance(column.array, sys.modules["pandas"].arrays.ArrowExtensionArray):
        return pl.Series(name, column.array.__arrow_array__())
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return pl.Series(name, column.to_numpy(), nan_to_null=True)
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "mM":
        unit = "ms" if column.dt.unit == "s" else column.dt.unit  # Polars has no unit of seconds.
        return pl.Series(name, column.dt.as_unit(unit).to_numpy())
    cells = zip(column.astype(object).tolist(), column.isna().tolist(), strict=True)
    values = [None if missing else value for value, missing in cells]
    boxed = (np.number, np.bool_, np.str_, np.ndarray)
    return column_of(name, [v.tolist() if isinstance(v, boxed) else v for v in values])


def _to_pandas(column: pl.Series) -> Any:
    """An array with no index, so that pandas places its values by position."""
    pandas, dtype = sys.modules["pandas"], column.dtype
    if is_geometry(column):
        if "geopandas" not in sys.modules:
            return _to_pandas(wkt_of(column))
        shapes = [shape for batch in shapes_in(column) for shape in batch]
        return sys.modules["geopandas"].GeoSeries(shapes, crs=metadata_of(column).get("crs")).array
    if (dtype.is_integer() or dtype == pl.Boolean) and column.has_nulls():
        return pandas.array(column.to_list())
    if dtype.is_integer() or dtype.is_float() or dtype in (pl.Boolean, pl.Duration):
        return column.to_numpy(writable=True)
    if isinstance(dtype, pl.Datetime):
        moments = pandas.array(column.to_numpy(writable=True))
        return (
            moments.tz_localize("UTC").tz_convert(dtype.time_zone) if dtype.time_zone else moments
        )
    return pandas.Series(column.to_list()).array
