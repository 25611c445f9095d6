"""Parquet, and GeoParquet where a table has shapes."""

import io
import json
from typing import IO, Any

import polars as pl

from samewise.core.errors import InputError
from samewise.tables.footers import unpacked_bytes
from samewise.tables.geometry import geometry_column, is_geometry, metadata_of
from samewise.tables.limits import MAX_LEVELS, check_unpacked, check_width, too_deep


def read_parquet(data: bytes) -> pl.DataFrame:
    try:
        _check_size(data)
        frame = pl.read_parquet(data)
        geo = pl.read_parquet_metadata(io.BytesIO(data)).get("geo")
    except (
        OSError,
        LookupError,
        StopIteration,
        pl.exceptions.PolarsError,
        pl.exceptions.PanicException,
    ) as error:
        raise InputError(
            "it is damaged or not Parquet. Export it again, or correct its ending."
        ) from error
    if geo is None:
        return frame
    try:
        described = {name: dict(said) for name, said in json.loads(geo)["columns"].items()}
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise InputError("its GeoParquet metadata is damaged. Export it again.") from error
    return pl.DataFrame(
        {c.name: _shapes(c, described[c.name]) if c.name in described else c for c in frame}
    )


def write_parquet(frame: pl.DataFrame, file: IO[bytes]) -> None:
    columns = {column.name: _description(column) for column in frame if is_geometry(column)}
    geo = {"version": "1.1.0", "primary_column": next(iter(columns), None), "columns": columns}
    frame.write_parquet(file, metadata={"geo": json.dumps(geo)} if columns else None)


def _check_size(data: bytes) -> None:
    schema = pl.read_parquet_schema(io.BytesIO(data))
    check_width(len(schema))
    if max(map(_levels, schema.values()), default=0) > MAX_LEVELS:
        raise too_deep()
    cure = "If that is right, read it with Polars and pass the frame."
    check_unpacked(unpacked_bytes(data), len(data), cure)


def _levels(dtype: object) -> int:
    if isinstance(dtype, pl.Struct):
        return 1 + max((_levels(field.dtype) for field in dtype.fields), default=0)
    return 1 + _levels(dtype.inner) if isinstance(dtype, pl.List | pl.Array) else 0


def _shapes(column: pl.Series, described: dict[str, Any]) -> pl.Series:
    if column.alias("").ext.storage().dtype != pl.Binary:
        raise InputError(
            f"its column {column.name!r} has the geometry encoding {described.get('encoding')!r}. "
            "Export it with the WKB encoding."
        )
    return geometry_column(column, described)


def _description(column: pl.Series) -> dict[str, Any]:
    metadata = metadata_of(column)
    if metadata.get("crs") == "OGC:CRS84":  # The default, which GeoParquet says by silence.
        del metadata["crs"]
    return {"encoding": "WKB", "geometry_types": [], **metadata}
