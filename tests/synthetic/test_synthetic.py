import os
import subprocess
import sys

import polars as pl
import pytest

from samewise.core.errors import InputError
from samewise.synthetic.shapes import SHAPES, generate


def labelled(shape, **options):
    records, truth = generate(shape, **options)
    return records.join(truth, on="id", maintain_order="left")


def entities_sharing(table, *columns):
    """How many entities agree on `columns` with some other entity."""
    shared = table.drop_nulls(columns).filter(pl.col("entity").n_unique().over(columns) > 1)
    return shared["entity"].n_unique()


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("rows", [0, 1, 2, 20, 301])
def test_every_size_has_exactly_its_rows_and_the_same_text_columns(shape, rows):
    records, truth = generate(shape, rows=rows)
    assert len(records) == records["id"].n_unique() == rows
    assert records.schema == dict.fromkeys(generate(shape, rows=5)[0].columns, pl.String)
    assert truth.columns == ["id", "entity"]
    assert truth["id"].equals(records["id"])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("duplicates", "entities"), [(0, 200), (0.25, 150), (0.999, 1)])
def test_duplicates_is_the_share_of_extra_copies(shape, duplicates, entities):
    assert generate(shape, rows=200, duplicates=duplicates)[1]["entity"].n_unique() == entities


@pytest.mark.parametrize("shape", SHAPES)
def test_without_noise_rows_are_equal_exactly_when_their_entities_are(shape):
    table = labelled(shape, noise=0).drop("id")
    assert table.n_unique() == table.drop("entity").n_unique() == table["entity"].n_unique()


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("noise", [1, 3, 100])
def test_noise_makes_copies_differ(shape, noise):
    table = labelled(shape, noise=noise).drop("id")
    assert table.n_unique() > table["entity"].n_unique()


def test_the_seed_decides_the_tables_and_the_hash_seed_does_not():
    script = (
        "from samewise.synthetic.shapes import SHAPES, generate\n"
        "print(ascii([t.rows() for shape in SHAPES for t in generate(shape, rows=200)]))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": hash_seed}
        )
        for hash_seed in "12"
    )
    assert first == second
    assert not generate(seed=1)[0].equals(generate(seed=2)[0])


def test_copies_are_not_next_to_each_other():
    entity = generate()[1]["entity"]
    assert (entity == entity.shift()).sum() < 10


def test_a_zip_decides_city_state_and_area_code():
    table = labelled("mailing", rows=5000, noise=0)
    places = table.select("zip", "city", "state", pl.col("phone").str.head(3))
    assert places.n_unique() == places["zip"].n_unique()


def test_surnames_have_a_common_head_and_a_long_tail():
    counts = labelled("mailing", rows=5000, duplicates=0, noise=0)["last_name"].unique_counts()
    assert 25 < counts.max() < 100
    assert (counts == 1).sum() > 1000


def test_most_people_in_households_have_relatives():
    table = labelled("households", duplicates=0, noise=0)
    assert entities_sharing(table, "last_name", "street", "phone") > 800


def test_businesses_include_chains_and_shared_buildings():
    table = labelled("businesses", duplicates=0, noise=0)
    assert entities_sharing(table, "name", "website") > 50
    assert entities_sharing(table, "street", "zip") > 30


@pytest.mark.parametrize(("shape", "largest"), [("text", 25), ("giant", 200)])
def test_large_clusters_are_varied(shape, largest):
    assert labelled(shape).drop("id").unique()["entity"].unique_counts().max() > largest


def test_misplaced_values_land_in_other_columns():
    assert generate("misplaced")[0]["phone"].str.contains("@").sum() > 10
    assert generate("mailing")[0]["phone"].str.contains("@").sum() == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shape": "round"}, "mailing, households"),
        ({"rows": -1}, "rows"),
        ({"rows": 2.5}, "rows"),
        ({"duplicates": 1}, "duplicates"),
        ({"duplicates": float("nan")}, "duplicates"),
        ({"noise": -1}, "noise"),
        ({"noise": "loud"}, "noise"),
        ({"seed": None}, "seed"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(InputError, match=message):
        generate(**options)


def test_places_include_chains_malls_and_parts():
    table = labelled("places", rows=3000, duplicates=0, noise=0)
    assert entities_sharing(table, "name", "website") > 100
    buildings = table.with_columns(pl.col("address").str.replace(r" Suite \d+", ""))
    assert buildings.group_by("address", "postcode").len()["len"].max() > 10
    names = set(table["name"])
    assert sum(f"{name} Cafe" in names for name in names) > 3


def test_an_address_says_where_a_place_is():
    table = labelled("places", rows=3000, duplicates=0, noise=0)
    spans = table.group_by("address", "postcode").agg(
        pl.col("lat", "lon").cast(float).max() - pl.col("lat", "lon").cast(float).min()
    )
    assert max(spans["lat"].max(), spans["lon"].max()) < 0.002


def test_recorded_positions_are_better_than_geocoded_ones():
    table = labelled("places", rows=5000).with_columns(pl.col("lat").cast(float))
    spread = (pl.col("lat").max() - pl.col("lat").min()).alias("spread")
    copies = table.group_by("source", "entity").agg(spread, pl.col("lat").count())
    usual = dict(
        copies.filter(pl.col("lat") > 1).group_by("source").agg(pl.median("spread")).rows()
    )
    assert 0 < 2 * usual["gps"] < usual["yellow page"]
    geocoded = table.filter(pl.col("source") == "yellow page")
    assert geocoded["lat"].null_count() > 50
    assert (
        geocoded.drop_nulls("lat")
        .group_by("lat", "lon")
        .agg(pl.col("address").n_unique())["address"]
        .max()
        > 10
    )
