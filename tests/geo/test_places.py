import numpy as np
import polars as pl
import pytest

import samewise
from samewise.geo.globe import metres_between, points_of
from samewise.geo.spatial_neighbours import NEIGHBOURS, RANKS, survey
from samewise.kinds import Kind
from samewise.records.field import Field
from samewise.records.records import intern

METRE = 1 / 111_195


@pytest.fixture(scope="module")
def town():
    return samewise.generate("places", rows=1500, seed=2)


def place(name, address, category, north_m=0, east_m=0, at=(47.611234, -122.334321), **more):
    position = {"lat": at[0] + north_m * METRE, "lon": at[1] + east_m * METRE * 1.5}
    cells = {"name": name, "address": address, "category": category, "city": "Seattle"}
    return cells | {axis: f"{degrees:.6f}" for axis, degrees in position.items()} | more


FAR_APART = [(47.611234 + step / 200, -122.334321) for step in range(20)]
PAIRS = {
    "a generic word": (True, ("Galaxies Cafe", "Galaxies Coffee House"), "Food > Cafe", {}),
    "a word reformed": (
        True, ("Seattle Premium Outlets", "Seattle Premier Outlet Mall"), "Retail > Mall", {}
    ),
    "another script": (True, ("北京饭店", "Beijing Fandian"), "Food > Restaurant", {}),
    "an abbreviation": (True, ("Orvane Natl. Hosp.", "Orvane National Hospital"), None, {}),
    "a number in words": (True, ("Junction Nine", "Junction9"), "Retail > Mall", {}),
    "no position": (True, ("Tamberlane Books",) * 2, None, {"lat": None, "lon": None}),
    "null island": (True, ("Quillfeather Toys",) * 2, None, {"lat": "0", "lon": "0"}),
    "a rare word": (False, ("Espresso Darer", "Espresso Diana"), "Food > Cafe", {}),
    "look-alike": (False, ("Sunshine Day Coffee", "Sunny Day Coffee"), "Food > Cafe", {"door": 8}),
    "a part": (False, ("Kestrel Central Station", "Kestrel Central Station Cafe"), None, {}),
    "an annex": (False, ("Hotel Marlowe", "Hotel Marlowe Car Park"), None, {}),
    "a branch": (False, ("Bolt Burgers",) * 2, "Food > Restaurant", {"door": 500, "north_m": 700}),
}  # fmt: skip


@pytest.fixture(scope="module")
def clusters(town):
    rows = []
    for number, (case, (_, names, category, change)) in enumerate(PAIRS.items()):
        door, street, at = 110 + 13 * number, f"Ar{'bdfgklmnprst'[number]}ley", FAR_APART[number]
        second = {"north_m": 15} | change
        next_door = door + second.pop("door", 0)
        rows += [
            place(names[0], f"{door} {street} Street", category, at=at, id=f"{case} 1"),
            place(names[1], f"{next_door} {street} St", category, at=at, id=f"{case} 2", **second),
        ]
    table = pl.concat([town[0], pl.DataFrame(rows)], how="diagonal_relaxed")
    return dict(samewise.dedupe(table).table.select("id", "cluster_id").rows())


@pytest.mark.parametrize("case", PAIRS)
def test_pairs_inside_a_realistic_table(clusters, case):
    assert (clusters[f"{case} 1"] == clusters[f"{case} 2"]) == PAIRS[case][0]


def f1(table, truth):
    return samewise.evaluate(samewise.dedupe(table), truth).f1


def turned_to(table, latitude, longitude):
    """The same places, on a globe turned so that the first of them is at another position."""
    from scipy.spatial.transform import Rotation

    points = points_of(table.select(pl.col("lat", "lon").cast(pl.Float64)).to_numpy())
    known, target = ~np.isnan(points[:, 0]), points_of(np.array([[latitude, longitude]]))
    points[known] = Rotation.align_vectors(target, points[known][:1])[0].apply(points[known])
    x, y, z = points.T
    degrees = {"lat": np.arctan2(z, np.hypot(x, y)), "lon": np.arctan2(y, x)}
    return table.with_columns(
        pl.Series(n, np.degrees(d)).fill_nan(None) for n, d in degrees.items()
    )


@pytest.mark.parametrize("centre", [(90, 0), (-17, 180)], ids=["pole", "date line"])
def test_the_result_is_the_same_anywhere_on_earth(town, centre):
    table = town[0].select("id", "name", "lat", "lon")
    here, there = (f1(turned_to(table, *at), town[1]) for at in ((40, 10), centre))
    assert here > 0.75
    assert there == pytest.approx(here, abs=0.04)  # The learner draws other samples.


def test_positions_all_off_by_half_a_kilometre_still_link(town):
    table, truth = town
    first = truth["entity"].is_first_distinct()
    left, right = table.filter(first), table.filter(~first)
    shifted = right.with_columns(pl.col("lat").cast(pl.Float64) + 500 * METRE)
    results = [samewise.link(left, side) for side in (right, shifted)]
    plain, moved = (samewise.evaluate(r, truth, left=left, right=right).f1 for r in results)
    assert moved > plain - 0.04 > 0.88
    few = shifted.head(8)  # Too few to show the shift themselves.
    again = samewise.link(left, few, model=results[1].model).table
    assert again["right_id"].n_unique() >= 7


def records_of(rows):
    fields = [
        Field(kind=Kind.NAME, columns=("name",)),
        Field(kind=Kind.ADDRESS, columns=("address",)),
        Field(kind=Kind.POSITION, columns=("lat", "lon")),
    ]
    return intern([pl.DataFrame(rows)], fields)


def test_a_point_shared_by_a_town_is_weak_but_one_shared_by_a_mall_is_not():
    town = [place(f"Shop {n}", f"{n} Elm Road", None) for n in range(1, 13)]
    mall = [place(f"Stall {n}", f"Unit {n}, 40 Oak Road", None, 900) for n in range(1, 13)]
    records = records_of(town + mall)
    uncertainty_m = records.geo.neighbours.uncertainty_m[records.of_row]
    assert (uncertainty_m[:12] > 1000).all()
    assert (uncertainty_m[12:] == 0).all()


def test_local_counts_of_words_equal_a_plain_count(town):
    records = records_of(town[0])
    texts = np.append(records.texts, "")[records.codes[:, :2]]
    words = [{*name.split(), *address.split()} for name, address in texts]
    for record in np.flatnonzero(records.codes[:, 0] >= 0):
        near = records.geo.neighbours.nearest[record]
        near = [n for n in near if n >= 0 and records.codes[n, 0] != records.codes[record, 0]]
        name = records.texts[records.codes[record, 0]].split()
        expected = [sum(word in words[n] for n in near) for word in name]
        assert records.geo.discount.doc_freq[record, : len(name)].tolist() == expected


def test_counts_of_closer_records_follow_the_true_ones():
    rng = np.random.default_rng(0)
    degrees = rng.normal([48, 11], 0.02, (3000, 2))
    points, around = (
        points_of(degrees),
        survey(degrees, np.zeros(3000, np.float32), 0.0, np.ones(3000, int)),
    )
    records = np.arange(0, 3000, 30, dtype=np.int32)
    apart = np.sort([metres_between(points, points[[record]]) for record in records])
    for record, metres in zip(records, apart, strict=True):
        found = metres_between(points[around.nearest[record]], points[[record]])
        assert found == pytest.approx(metres[1 : NEIGHBOURS + 1], abs=0.2)
    for rank in (3, 12, 100, RANKS[-1]):
        error = around.log_count(records, apart[:, rank]) - np.log(rank)
        assert np.median(np.abs(error)) < 0.35


def test_a_large_table_is_searched_sparingly_with_little_loss(town, monkeypatch):
    full = samewise.dedupe(town[0])
    monkeypatch.setattr("samewise.geo.blocking._MANY_PLACES", 100)
    sparing = samewise.dedupe(town[0])
    assert samewise.evaluate(sparing, town[1]).f1 > samewise.evaluate(full, town[1]).f1 - 0.03
    assert len(sparing.run.probability) < len(full.run.probability) / 2


@pytest.mark.parametrize("rows", [0, 1, 2])
@pytest.mark.parametrize("blank", [(), ("name",), ("lat", "lon"), ("name", "address")])
def test_next_to_nothing_is_no_error(rows, blank):
    fields = {"name": ("name",), "address": ("address",), "position": ("lat", "lon")}
    config = samewise.Config(
        fields=tuple(Field(kind=Kind(kind), columns=columns) for kind, columns in fields.items())
    )
    table = pl.DataFrame([place("Keel", "1 Elm St", "x"), place("Ash", "9 Oak St", "y", 900)])
    table = table.with_columns(pl.lit(None, pl.String).alias(name) for name in blank).head(rows)
    assert samewise.dedupe(table, config=config).table["cluster_id"].n_unique() == rows
