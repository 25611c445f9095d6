"""GeoJSON (RFC 7946): a row for each feature, and a column for each property."""

import io
import json
import math
import re
from typing import IO, Any

import polars as pl

from samewise.core.errors import InputError
from samewise.tables.columns import free_name
from samewise.tables.geometry import from_shapes, shapes_in
from samewise.tables.json_lines import frame_of, parse_json, read_objects, write_json_lines

_CURE = "Save it as a GeoJSON FeatureCollection, or as .geojsonl with one feature a line."


def read_geojson(data: bytes, *, lines: bool) -> pl.DataFrame:
    """The features' own ids come first, as `id`, and their shapes last, as `geometry`."""
    # RFC 8142 puts a record separator before each feature.
    features, crs = (read_objects(data.replace(b"\x1e", b"")), {}) if lines else _collection(data)
    for number, feature in enumerate(features, 1):
        if not (
            isinstance(feature, dict)
            and feature.get("type") == "Feature"
            and isinstance(feature.get("properties") or {}, dict)
        ):
            raise InputError(f"item {number:,} is not a GeoJSON feature. {_CURE}")
    rows = [feature.get("properties") or {} for feature in features]
    names = {name for row in rows for name in row}
    ids = [feature.get("id") for feature in features]
    if any(id not in (None, row.get("id")) for id, row in zip(ids, rows, strict=True)):
        name = free_name("feature_id", names) if "id" in names else "id"
        rows = [{name: id} | row for id, row in zip(ids, rows, strict=True)]
    geometry = from_shapes(free_name("geometry", names), _shapes(features), crs)
    return pl.DataFrame({column.name: column for column in (*frame_of(rows), geometry)})


def write_geojson(
    frame: pl.DataFrame, file: IO[bytes], geometry: pl.Series, *, lines: bool
) -> None:
    """Write a feature a line. If `geometry` is named as a column is, it stands for that column."""
    import shapely

    properties = pl.DataFrame({c.name: c for c in frame if c.name != geometry.name})
    file.write(b"" if lines else b'{"type":"FeatureCollection","features":[\n')
    done = 0
    for shapes in shapes_in(geometry):
        objects = io.BytesIO()
        write_json_lines(properties.slice(done, len(shapes)), objects)
        rows = objects.getvalue().splitlines() or [b"{}"] * len(shapes)
        for row, shape in zip(rows, shapely.to_geojson(shapes), strict=True):
            done += 1
            end = b"\n" if lines or done == len(geometry) else b",\n"
            parts = (row, (shape or "null").encode(), end)
            file.write(b'{"type":"Feature","properties":%b,"geometry":%b}%b' % parts)
    file.write(b"" if lines else b"]}\n")


def _collection(data: bytes) -> tuple[list[Any], dict[str, Any]]:
    """The features, and the coordinate system that files from before the RFC may name."""
    try:
        whole = parse_json(data.decode())
    except json.JSONDecodeError as error:
        raise InputError(
            f"line {error.lineno:,} is not valid JSON ({error.msg}). {_CURE}"
        ) from None
    if isinstance(whole, dict) and whole.get("type") == "Feature":
        return [whole], {}
    if not (isinstance(whole, dict) and isinstance(whole.get("features"), list)):
        raise InputError(f"it holds no features. {_CURE}")
    named = re.search(r"EPSG:(?:[\d.]*:)?(\d+)", str(whole.get("crs")))
    if named is None or named[1] == "4326":
        return whole["features"], {}
    return whole["features"], {"crs": f"EPSG:{named[1]}"}


def _shapes(features: list[Any]) -> Any:
    import numpy as np
    import shapely

    texts = np.array([json.dumps(feature.get("geometry")) for feature in features], object)
    shapes = shapely.from_geojson(texts, on_invalid="ignore")
    for at in np.flatnonzero(shapely.is_missing(shapes) & (texts != "null")):
        try:
            shapes[at] = _loose_point(features[at]["geometry"])
        except (TypeError, ValueError, KeyError):
            raise InputError(
                f"the geometry of feature {at + 1:,} is not valid: {texts[at][:80]}. "
                "Mend it, or make it null."
            ) from None
    return shapes


def _loose_point(geometry: Any) -> Any:
    """Scripts often write a point's numbers as text, and an unknown one as null or NaN."""
    import shapely

    if geometry["type"] != "Point":
        raise ValueError(geometry)
    x, y, *z = (math.nan if cell in (None, "") else float(cell) for cell in geometry["coordinates"])
    return shapely.Point(x, y, *z) if math.isfinite(x + y) else None
