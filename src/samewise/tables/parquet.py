"""Parquet, and GeoParquet where a table has shapes."""

import io
import json
from typing import IO, Any

import polars as pl

from samewise.runtime.errors import InputError
from samewise.tables.geometry import geometry_column, is_geometry, metadata_of


def read_parquet(data: bytes) -> pl.DataFrame:
    try:
        frame = pl.read_parquet(data)
        geo = pl.read_parquet_metadata(io.BytesIO(data)).get("geo")
    except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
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
