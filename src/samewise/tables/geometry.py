"""Columns of shapes: WKB in GeoArrow's extension type, which carries the coordinate system.

The type survives joins and filters, so whoever writes a table can tell its shapes from its bytes.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import polars as pl

_WKB = "geoarrow.wkb"
_KEPT = ("crs", "edges", "epoch", "orientation")  # What still holds of any subset of the rows.
_BATCH = 50_000  # A shape costs far more memory as an object than as bytes.


def is_geometry(column: pl.Series) -> bool:
    return isinstance(column.dtype, pl.Extension) and column.dtype.ext_name() == _WKB


def geometry_in(frame: pl.DataFrame) -> pl.Series | None:
    return next(filter(is_geometry, frame), None)


def geometry_column(wkb: pl.Series, metadata: Mapping[str, Any] | None = None) -> pl.Series:
    """Mark a column of bytes as shapes. With no `crs`, they are in longitude and latitude."""
    given = {"crs": "OGC:CRS84"} | dict(metadata or {})
    kept = {key: given[key] for key in _KEPT if key in given}
    bare = wkb.alias("").ext.storage().cast(pl.Binary)
    return bare.ext.to(pl.Extension(_WKB, pl.Binary, json.dumps(kept))).alias(wkb.name)


def metadata_of(column: pl.Series) -> dict[str, Any]:
    assert isinstance(column.dtype, pl.Extension)
    given = json.loads(column.dtype.ext_metadata() or "{}")
    return {key: given[key] for key in _KEPT if key in given}


def projection_of(column: pl.Series) -> str | None:
    """The name of the column's coordinate system, if it is said to be a flat one."""
    crs = metadata_of(column).get("crs") if is_geometry(column) else None
    if isinstance(crs, dict) and crs.get("type") in ("ProjectedCRS", "EngineeringCRS"):
        return str(crs.get("name"))
    return None


def shapes_in(column: pl.Series) -> Iterator[Any]:
    """Yield arrays of Shapely shapes from WKB, hexadecimal WKB or WKT: None where unreadable."""
    import numpy as np
    import shapely

    cells = column.alias("").ext.storage()
    for start in range(0, max(len(cells), 1), _BATCH):
        batch = cells.slice(start, _BATCH)
        with np.errstate(invalid="ignore"):  # An empty point is stored as NaN.
            if batch.dtype == pl.String:
                batch = batch.str.strip_chars().str.replace(r"(?i)^SRID=\d+;", "")
                packed = batch.str.contains("^0[01]").fill_null(False).to_numpy()
                shapes = np.full(len(batch), None)
                for read, rows in ((shapely.from_wkb, packed), (shapely.from_wkt, ~packed)):
                    shapes[rows] = read(batch.to_numpy()[rows], on_invalid="ignore")
            else:
                shapes = shapely.from_wkb(batch.to_numpy(), on_invalid="ignore")
        yield shapes


def from_shapes(name: str, shapes: Any, metadata: Mapping[str, Any] | None = None) -> pl.Series:
    return geometry_column(_packed([shapes]).alias(name), metadata)


def as_wkb(column: pl.Series) -> pl.Series:
    """Any column that `shapes_in` reads, as plain bytes."""
    cells = column.alias("").ext.storage()
    return cells if cells.dtype == pl.Binary else _packed(shapes_in(cells))


def points_as_wkb(xy: Any) -> pl.Series:
    """A point for each row of an array of x and y, or null where they are NaN."""
    import numpy as np
    import shapely

    batches = np.array_split(xy, len(xy) // _BATCH + 1)
    return _packed(np.where(np.isnan(b[:, 0]), np.array(None), shapely.points(b)) for b in batches)


def _packed(batches: Iterable[Any]) -> pl.Series:
    import shapely

    return pl.concat(
        pl.Series("", shapely.to_wkb(shapes, flavor="iso").tolist(), pl.Binary)
        for shapes in batches
    )


def wkt_of(column: pl.Series) -> pl.Series:
    """The shapes as text. Bytes that are no shape are shown in hexadecimal."""
    import shapely

    batches = (shapely.to_wkt(shapes, rounding_precision=-1) for shapes in shapes_in(column))
    text = pl.concat(pl.Series("", batch.tolist(), pl.String) for batch in batches)
    if text.null_count() > column.null_count():
        text = text.fill_null(column.alias("").ext.storage().bin.encode("hex"))
    return text.alias(column.name)
