import json
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import samewise
from samewise.core.errors import InputError
from samewise.resolve.config import Config
from samewise.resolve.job import dedupe_job
from samewise.resolve.merge import merger_of
from samewise.tables import as_text, read_table, write_table


def merge(table, entity=None, **settings):
    """Merge rows whose entities are given: by default they are all one."""
    table = pl.DataFrame(table)
    entity = np.ones(table.height, int) if entity is None else np.asarray(entity)
    return merger_of(dedupe_job([table], Config(**settings), None)).merge(entity).table


def record(table, *rules, **settings):
    return merge(table, merge=rules, **settings).row(0, named=True)


@pytest.mark.parametrize(
    ("column", "cells", "kept"),
    [
        ("name", ["Jon Ash", "JOHN ASH", "Jonathan Ash", "John Ash"], "John Ash"),
        ("name", ["J. Ash", "Jo Ash"], "Jo Ash"),
        ("name", ["N/A", "N/A", None, " ", "Ash"], "Ash"),
        ("name", [None, "N/A"], "N/A"),
        ("name", [None, None], None),
        ("street", ["1 Oak St", "1 Oak Street"], "1 Oak Street"),
        ("phone", ["212-555-0100", "(212) 555 0100", "+1 212 555 0199"], "(212) 555 0100"),
        ("code", [" 007 ", " 007 ", "8"], " 007 "),
        ("size", [9007199254740993, None], 9007199254740993),
        ("tags", [["a", "b"], None], ["a", "b"]),
        ("^a.*$", ["x", None], "x"),
    ],
)
def test_the_default_keeps_the_usual_then_the_fullest_value_as_written(column, cells, kept):
    assert record({column: cells})[column] == kept


def test_a_typo_loses_to_a_word_that_other_rows_have():
    names = ["Ash Bakeery", "Ash Bakery", "Elm Bakery", "Elm Bakery"]
    assert merge({"name": names}, [1, 1, 2, 2])["name"].to_list() == ["Ash Bakery", "Elm Bakery"]


CUSTOMER = {
    "id": ["a", "b", "c", "d"],
    "name": ["Al Ash", "Al Ash", "Alan J Ash", "Alan Ash"],
    "email": ["old@x.org", "old@x.org", "new@x.org", None],
    "system": ["shop", "shop", "shop", "crm"],
    "updated": ["1/2/2020", "13/01/2020", "02/03/2021", "2022-01-01T10:00:00Z"],
}


@pytest.mark.parametrize(
    ("rules", "name_from", "email_from"),
    [
        (["newest:updated"], "d", "c"),
        (["oldest:updated"], "b", "b"),
        (["name=complete", "oldest:updated"], "c", "b"),
        (["newest:updated", "email=frequent"], "d", "a"),
        (["prefer:system=crm", "newest:updated"], "d", "c"),
        (["name=prefer:system=CRM", "frequent", "oldest:updated"], "d", "b"),
    ],
)
def test_rules_choose_among_the_rows_that_have_a_value(rules, name_from, email_from):
    merged = record(CUSTOMER, *rules)
    assert (merged["name_from"], merged["email_from"]) == (name_from, email_from)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("longest", "not a rule"),
        ("nam=frequent", "Did you mean 'name'"),
        ("newest:when", "no column 'when'"),
        ("newest:name", "is no date or number"),
        ("newest:seen", "'01/02/2020' starts with the day or the month"),
        ("prefer:system=erp", "prefers no row"),
    ],
)
def test_bad_rules_are_named(rule, message):
    with pytest.raises(InputError, match=message):
        record(CUSTOMER | {"seen": ["01/02/2020", "03/01/2020", None, "04/04/2020"]}, rule)


def test_an_address_comes_whole_from_one_row():
    merged = record(
        {
            "street": ["1 Oak Street", "1 Oak St", "9 Elm Road", None],
            "zip": [None, None, "20002", "20002"],
            "billing_city": [None, None, "Bath", "Bath"],
        }
    )
    assert (merged["street"], merged["zip"]) in [("1 Oak Street", None), ("9 Elm Road", "20002")]
    assert merged["billing_city"] == "Bath"


def test_a_position_is_the_most_central_of_the_precise_ones():
    latitudes = ["48.8", "48.85011", "48.85021", "48.85991", "48.85032", "0"]
    merged = record({"lat": latitudes, "lon": ["2.3", *(f"2.3000{n}" for n in "1234"), "0"]})
    assert (merged["lat"], merged["lon"], merged["lat_from"]) == ("48.85021", "2.30002", 3)


def test_a_point_that_many_places_share_is_the_last_choice():
    table = {"lat": [48.123456] * 6 + [48.2001], "lon": [2.123456] * 6 + [2.2001]}
    assert merge(table, [1, 2, 3, 4, 5, 5, 5])["lat"][4] == 48.2001


def test_yellow_pages_give_the_text_and_gps_the_position():
    table = {
        "name": ["Galaxies Cafe", "Galaxies Coffee House", "Galaxies Coffee House"],
        "address": ["1 Oak St", "3 Oak Street", "3 Oak Street"],
        "kind": ["yp", "gps", "gps"],
        "lat": [47.612345, 47.61, 47.61],
        "lon": [-122.312345, -122.31, -122.31],
    }
    merged = record(table, yellow_pages="kind=yp")
    assert [merged[n] for n in ("name", "address", "lat")] == ["Galaxies Cafe", "1 Oak St", 47.61]


@pytest.mark.parametrize("shape", ["mailing", "places"])
def test_each_value_is_its_rows_own_whatever_the_order(shape):
    table, truth = samewise.generate(shape, rows=600, duplicates=0.6)
    entity = truth["entity"].rank("dense").to_numpy()
    merged = merge(table, entity)
    assert merged["rows"].sum() == 600
    for name in table.columns:
        origins = merged.join(
            table.with_columns(entity=entity), left_on=f"{name}_from", right_on="id", coalesce=False
        )
        assert origins.height == merged[name].count()
        assert origins[name].equals(origins[f"{name}_right"])
        assert (origins["cluster_id"] == origins["entity"]).all()
    order = np.random.default_rng(0).permutation(600)
    assert merge(table[order], entity[order]).equals(merged)
    values = table.columns[1:]
    assert merge(table[order][values], entity[order])[values].equals(
        merge(table[values], entity)[values]
    )


def test_the_users_columns_keep_their_names():
    merged = merge({"rows": ["1"], "a": ["x"], "a_from": ["y"]})
    assert merged.select("rows", "a_from", "samewise_rows", "samewise_a_from").row(0) == (
        "1",
        "y",
        1,
        1,
    )


SHOPS = {
    "name": ["Norvale Tools", "Ashby Books", "NORVALE TOOLS LTD"],
    "lat": [51.5, 52.25, 51.500012],
    "lon": [-0.125, -1.5, -0.125012],
}
LISTED = {
    "id": ["x", "y"],
    "Shop": ["Ashby Books Ltd", "Keel Marine"],
    "phone": ["020 7946 0000", None],
    "wkt": ["POINT (-1.500011 52.250011)", "POINT (-4 50)"],
}


def features(path):
    return json.loads(path.read_bytes())["features"]


def test_dedupe_gives_and_writes_merged_records(tmp_path):
    rows, merged, config = (tmp_path / n for n in ("rows.geojson", "merged.geojson", "c.toml"))
    result = samewise.dedupe(
        pd.DataFrame(SHOPS), output=rows, merged=merged, merge="complete", save_config=config
    )
    assert result.merged["name"].tolist() == ["NORVALE TOOLS LTD", "Ashby Books"]
    assert pickle.loads(pickle.dumps(result)).merged.equals(result.merged)
    assert Config.load(config).merge == ("complete",)
    assert [f["properties"]["cluster_id"] for f in features(rows)] == [1, 2, 1]
    assert features(rows)[1]["geometry"] == {"type": "Point", "coordinates": [-1.5, 52.25]}
    assert features(merged)[0]["geometry"]["coordinates"] == [-0.125012, 51.500012]


def test_a_link_merges_its_matches_and_keeps_the_other_rows(tmp_path):
    links, merged = tmp_path / "links.geojson", tmp_path / "merged.geojson"
    labels = pl.DataFrame({"left_id": [2], "right_id": ["x"], "match": ["yes"]})
    result = samewise.link(
        pl.DataFrame(SHOPS), pl.DataFrame(LISTED), labels=labels, output=links, merged=merged,
        merge="name=prefer:left", yellow_pages="left",
    )  # fmt: skip
    assert result.merged.select("left_ids", "right_ids", "name", "phone_from").rows() == [
        ([1], [], "Norvale Tools", None),
        ([2], ["x"], "Ashby Books", "right:x"),
        ([3], [], "NORVALE TOOLS LTD", None),
        ([], ["y"], "Keel Marine", None),
    ]
    assert features(links)[0]["geometry"]["coordinates"] == [-1.5, 52.25]
    assert features(merged)[1]["geometry"]["coordinates"] == [-1.500011, 52.250011]


def test_shapes_pass_through_dedupe(tmp_path):
    source, output, merged = (tmp_path / n for n in ("in.geojson", "out.geojson", "m.parquet"))
    line = {"type": "LineString", "coordinates": [[2, 48], [2.5, 48.5]]}
    given = [{"type": "Feature", "properties": {"name": "Canal"}, "geometry": line}]
    source.write_text(json.dumps({"features": given}))
    samewise.dedupe(source, output=output, merged=merged)
    assert features(output)[0]["geometry"] == line
    assert list(features(output)[0]["properties"]) == ["name", "cluster_id", "confidence"]
    assert read_table(merged)["geometry"].equals(read_table(source)["geometry"])


def test_a_record_from_a_table_with_no_shapes_gets_a_point(tmp_path):
    samewise.dedupe(pl.DataFrame(SHOPS), output=(shops := tmp_path / "shops.geojson"))
    left = read_table(shops).select("name", "geometry")
    merged = samewise.link(left, pl.DataFrame(LISTED)).merged
    assert as_text(merged["geometry"])[-1] == "POINT (-4 50)"


def test_unsound_outputs_stop_the_job_before_it_starts(tmp_path, monkeypatch):
    monkeypatch.delattr("samewise.api.resolving.resolve")
    write_table(pl.DataFrame(CUSTOMER), source := tmp_path / "in.csv")
    for options, message in [
        ({"output": tmp_path / "out.geojson"}, "needs positions"),
        ({"merged": tmp_path / "out.geojson"}, "needs positions"),
        ({"merged": source}, "one of the inputs"),
        ({"merged": tmp_path / "out.csv", "output": tmp_path / "out.csv"}, "another output"),
        ({"merge": "best"}, "not a rule"),
    ]:
        with pytest.raises(InputError, match=message):
            samewise.dedupe(source, **options)


def test_no_rows_merge_to_no_records():
    assert merge(pl.DataFrame(SHOPS).clear()).height == 0
