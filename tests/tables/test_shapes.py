import json

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import shapely

from samewise.core.errors import InputError
from samewise.geo.positions import position_columns, read_positions
from samewise.tables import check_output, read_table, write_table

SQUARE = {"type": "Polygon", "coordinates": [[[2, 48], [4, 48], [4, 50], [2, 50], [2, 48]]]}
FEATURES = [
    {"type": "Feature", "properties": properties, "geometry": geometry}
    for properties, geometry in [
        ({"name": "Café\u2028\n", "n": 1}, {"type": "Point", "coordinates": [0.1 + 0.2, 48.5, 9]}),
        ({"name": "Park", "n": None}, SQUARE),
        ({"name": None, "n": 9007199254740993}, None),
    ]
]


def geojson(path, features=FEATURES, **more):
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features} | more))
    return path


def geoparquet(path, **described):
    geo = {"version": "1.0.0", "primary_column": "geom"}
    geo["columns"] = {"geom": {"encoding": "WKB", "geometry_types": ["Point"]} | described}
    table = pa.table({"name": ["a", "b"], "geom": [shapely.Point(2, 48).wkb, None]})
    pq.write_table(table.replace_schema_metadata({"geo": json.dumps(geo)}), path)
    return path


def positions(table):
    return read_positions(table, position_columns(table, table.columns))


@pytest.mark.parametrize("ending", [".geojson", ".geojsonl", ".geojson.gz", ".parquet"])
def test_features_come_back_exactly(tmp_path, ending):
    write_table(read_table(geojson(tmp_path / "in.geojson")), tmp_path / f"via{ending}")
    write_table(read_table(tmp_path / f"via{ending}"), tmp_path / "out.geojson")
    assert json.loads((tmp_path / "out.geojson").read_bytes())["features"] == FEATURES


@pytest.mark.parametrize("ending", [".csv", ".jsonl", ".xlsx"])
def test_other_formats_hold_shapes_as_text(tmp_path, ending):
    write_table(read_table(geojson(tmp_path / "in.geojson")), tmp_path / f"out{ending}")
    table = read_table(tmp_path / f"out{ending}")
    assert table["geometry"][1] == "POLYGON ((2 48, 4 48, 4 50, 2 50, 2 48))"
    assert positions(table)[:2].ravel() == pytest.approx([48.5, 0.3, 49, 3])


def test_feature_ids_and_shapes_give_way_to_properties(tmp_path):
    feature = FEATURES[1] | {"id": "way/7"}
    assert read_table(geojson(tmp_path / "a.geojson", [feature]))["id"].to_list() == ["way/7"]
    feature["properties"] = {"id": 1, "geometry": "square"}
    table = read_table(geojson(tmp_path / "a.geojson", [feature]))
    assert table.columns == ["feature_id", "id", "geometry", "samewise_geometry"]


@pytest.mark.parametrize("features", [[], [FEATURES[1] | {"properties": {}}]])
def test_no_features_and_no_properties(tmp_path, features):
    write_table(read_table(geojson(tmp_path / "in.geojson", features)), tmp_path / "out.geojson")
    assert json.loads((tmp_path / "out.geojson").read_bytes())["features"] == features


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1 is not valid JSON"),
        ("[1]", "holds no features"),
        ('{"features": [7]}', "item 1 is not a GeoJSON feature"),
        ('{"type": "Feature", "geometry": {"type": "Blob"}}', "geometry of feature 1"),
        ("\n".join(map(json.dumps, FEATURES)), r"line 2 .*\.geojsonl"),
    ],
)
def test_bad_geojson_is_named(tmp_path, text, message):
    (tmp_path / "in.geojson").write_text(text)
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / "in.geojson")


def test_points_written_loosely(tmp_path):
    points = [["2.5", "48"], [None, None], [float("nan"), 48]]
    features = [FEATURES[0] | {"geometry": {"type": "Point", "coordinates": p}} for p in points]
    shapes = read_table(geojson(tmp_path / "in.geojson", features))["geometry"]
    assert shapes.to_list() == [shapely.Point(2.5, 48).wkb, None, None]


def test_geoparquet_keeps_its_shapes_and_coordinate_system(tmp_path):
    crs = {"type": "GeographicCRS", "name": "ETRS89"}
    table = read_table(geoparquet(tmp_path / "in.parquet", crs=crs, edges="spherical"))
    assert positions(table)[0].tolist() == [48, 2]
    write_table(table.rename({"geom": "left_geom"}), tmp_path / "out.parquet")
    written = pq.ParquetFile(tmp_path / "out.parquet")
    geo = json.loads(written.metadata.metadata[b"geo"])
    assert geo["primary_column"] == "left_geom"
    assert geo["columns"]["left_geom"].items() >= {"crs": crs, "edges": "spherical"}.items()
    assert written.read()["left_geom"].to_pylist() == [shapely.Point(2, 48).wkb, None]


def test_a_projected_system_is_named_even_if_its_numbers_are_small(tmp_path):
    path = geoparquet(tmp_path / "in.parquet", crs={"type": "ProjectedCRS", "name": "UTM 31N"})
    with pytest.raises(InputError, match=r"'geom' seem projected.*UTM 31N"):
        positions(read_table(path))


def test_a_table_with_no_shapes_is_no_map(tmp_path):
    with pytest.raises(InputError, match="GeoJSON needs positions"):
        check_output(tmp_path / "out.geojson")
    with pytest.raises(InputError, match="GeoJSON needs positions"):
        write_table(pl.DataFrame({"a": [1]}), tmp_path / "out.geojson")
    assert not list(tmp_path.iterdir())
