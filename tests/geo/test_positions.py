import numpy as np
import polars as pl
import pytest
import shapely

from samewise.core.errors import InputError
from samewise.geo.axes import check_same_way_round
from samewise.geo.positions import position_columns, read_positions

NOWHERE = [np.nan, np.nan]


def around(latitude, longitude, rows=50):
    return np.random.default_rng(0).normal([latitude, longitude], 0.02, (rows, 2))


def table_of(degrees, names=("lat", "lon")):
    return pl.DataFrame(dict(zip(names, np.transpose(degrees), strict=True))).cast(pl.String)


def guess(table):
    return position_columns(table, table.columns)


def read(table):
    return read_positions(table, guess(table))


def assert_degrees(found, expected):
    np.testing.assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize(
    "names",
    [
        ("lat", "lng"),
        ("LATITUDE", "LONGITUDE"),
        (" Lattitude ", "Longtitude"),
        ("decimalLatitude", "decimalLongitude"),
        ("stop_lat", "stop_lon"),
        ("geolat", "geolong"),
        ("Latitude (N)", "Longitude (E)"),
        ("Breitengrad", "Längengrad"),
        ("Breite", "Länge"),
        ("latitud", "longitud"),
        ("Широта", "Долгота"),
        ("纬度", "经度"),
        ("위도", "경도"),
        ("Y", "X"),
        ("POINT_Y", "POINT_X"),
        ("ycoord", "xcoord"),
    ],
)
def test_headers_in_many_spellings(names):
    assert guess(table_of(around(48.8, 2.3), names).select(reversed(names))) == names


@pytest.mark.parametrize(
    "columns",
    [
        {"lat": ["1.5", "2"], "long description": ["Red chair", "Blue chair"]},
        {"lat": ["1.5", "2"], "long term debt": ["10.5", "20"]},
        {"lat": ["a", "b"], "long": ["yes", "no"]},
        {"lat": [None, ""], "lon": ["N/A", None]},
        {"x": ["12.5", "30"], "y": ["40.25", "18"]},
        {"Breite": ["45,5", "60"], "Länge": ["120", "80,5"]},
        {"size_x": [12.54321, 30.12345], "size_y": [40.25432, 18.98765]},
        {"x": [0.123456, -1.234567], "y": [0.654321, 1.987654]},
        {"x": [583960.12345, 583961.54321], "y": [4507523.12345, 4507524.54321]},
        {"location": ["3,14", "7,25"]},
        {"location": ["Paris, France", "12, High Street"]},
        {"sizes": ["12.5, 30.5", "8.25, 11.75"]},
        {"price": ["1,234.56", "12,345.67"]},
        {"name": ["Point (Reyes)", "Point (Loma 2)"]},
        {"hash": ["01" + "ab" * 31, "00" + "cd" * 31]},
    ],
)
def test_other_columns_are_not_taken(columns):
    assert guess(pl.DataFrame(columns)) == ()


def test_of_several_positions_the_fullest_is_taken_whole():
    table = pl.DataFrame(
        {
            "old_lat": [1.5, None],
            "new_lon": [3.5, 4.5],
            "old_lon": [2.5, None],
            "new_lat": [5.5, 6.5],
        }
    )
    assert guess(table) == ("new_lat", "new_lon")


@pytest.mark.parametrize(
    ("latitude", "longitude"),
    [
        (" -33.875 ", "+151.25"),
        ("-33,875", "151,25"),
        ("−33.875°", "151.25 °"),
        ("'-33.875", "1.5125e2"),
        ("33.875 S", "e151.25"),
        ("33°52'30\"S", "151°15'E"),
        ("S 33º 52′ 30.0″", "E 151° 15,0’"),
        ("-33 52 30", "151:15:00"),
        ("33d52m30S", "151-15-00E"),
        ("(33.875)", "１５１．２５"),
        ("33.875-", "151.25"),
        ("151.25E", "33.875S"),
    ],
)
def test_angles_as_people_type_them(latitude, longitude):
    assert_degrees(read(pl.DataFrame({"lat": [latitude], "lon": [longitude]})), [[-33.875, 151.25]])


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("location", "-33.875,151.25"),
        ("Coordinates", "(-33.875, 151.25)"),
        ("gps", "-33,875; 151,25"),
        ("gps", "-33,875, 151,25"),
        ("gps", "-33,875,151,25"),
        ("gps", "-33.875 151.25"),
        ("latlng", "33°52'30\"S 151°15'00\"E"),
        ("position", "S33.875 E151.25"),
        ("lon_lat", "151.25, -33.875"),
        ("coordinates", [151.25, -33.875]),
        ("latlng", [-33.875, 151.25]),
        ("place", {"lng": 151.25, "lat": -33.875}),
        ("place", {"type": "Point", "coordinates": [151.25, -33.875]}),
        ("bbox", {"xmin": 151.0, "ymin": -34.0, "xmax": 151.5, "ymax": -33.75}),
        ("anything", "POINT (151.25 -33.875)"),
        ("anything", "SRID=4326;point z(151.25 -33.875 12)"),
        ("anything", "POLYGON ((151 -34, 151.5 -34, 151.5 -33.75, 151 -33.75, 151 -34))"),
        ("geom", shapely.Point(151.25, -33.875).wkb_hex),
        ("geom", shapely.Point(151.25, -33.875).wkb),
    ],
)
def test_one_column_holds_both(header, cell):
    assert_degrees(read(pl.DataFrame({header: [cell, None]})), [[-33.875, 151.25], NOWHERE])


def test_stacked_files_each_keep_their_own_kind_of_position():
    files = [table_of([[1.5, 2.5]]), pl.DataFrame({"wkt": ["POINT (4 3)"]})]
    files.append(table_of([[5.5, 6.5]], ("Latitude", "Longitude")))
    assert_degrees(read(pl.concat(files, how="diagonal")), [[1.5, 2.5], [3, 4], [5.5, 6.5]])


def test_each_place_has_one_spelling():
    found = read(table_of([[10, 180], [10, -180], [10, 350], [90, 45], [-90, -45], [0, 5]]))
    assert_degrees(found, [[10, -180], [10, -180], [10, -10], [90, 0], [-90, 0], [0, 5]])


def test_odd_cells_are_missing_however_often_a_code_repeats():
    odd = [("0", "0"), ("?", "2"), ("48", None), ("inf", "2"), ("48°75'", "2"), ("4N", "2S")]
    odd += [("488566", "2"), ("120.5", "30.1"), *[("-999", "-999")] * 200]
    table = pl.concat([table_of(around(48, 2)), pl.DataFrame(odd, ["lat", "lon"], orient="row")])
    assert_degrees(read(table), [*around(48, 2), *[NOWHERE] * len(odd)])


@pytest.mark.parametrize(
    ("degrees", "cause"),
    [
        (around(120.2, 30.2), "swapped"),
        (np.concatenate([around(-122, 47, 10), around(2, 48, 40)]), "swapped"),
        (around(-74, 40.7), "swapped.*Antarctica"),
        (around(4_507_523, 583_960), "projected"),
    ],
)
def test_errors_name_cause_and_cure(degrees, cause):
    with pytest.raises(InputError, match=rf'{cause}.*columns = \["lat", "lon"\], kind = "ignore"'):
        read(table_of(degrees))


def test_a_config_can_say_that_places_are_in_antarctica():
    assert_degrees(read_positions(table_of(around(-71, 35)), ["lat", "lon"]), around(-71, 35))


def test_named_columns_that_hold_no_position_are_refused():
    with pytest.raises(InputError, match=r"No row has a position in 'city', such as 'Oslo'"):
        read_positions(pl.DataFrame({"city": ["Oslo"]}), ["city"])


def test_tables_swapped_against_each_other_are_refused():
    paris, names = around(48.8, 2.3), ["the left table", "the right table"]
    for other in (paris, around(51.5, -0.1), np.full((3, 2), np.nan)):
        check_same_way_round([paris, other], names)
    check_same_way_round([around(30.5, 30.6), around(30.6, 30.5)], names)
    with pytest.raises(InputError, match=r"swapped in the left .* \(48.8, 2.3\).*\(2.3, 48.8\)"):
        check_same_way_round([paris, paris[:, ::-1]], names)
