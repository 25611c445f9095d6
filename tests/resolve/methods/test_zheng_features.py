import math
from collections import Counter
from itertools import combinations

import numpy as np
import polars as pl
import pytest

import samewise
from samewise.geo.categories import category_paths
from samewise.geo.hierarchy import Hierarchy
from samewise.resolve.config import Config
from samewise.resolve.job import dedupe_job, link_job
from samewise.resolve.methods.zheng.addresses import parse_addresses
from samewise.resolve.methods.zheng.features import PlaceFeatures
from samewise.resolve.methods.zheng.terms import Lexicon, learn_lexicon, names_of, split_names
from samewise.resolve.run import make_records, prepare

PLACES, _ = samewise.generate("places", rows=400, seed=3)


def features(table, pairs, **settings):
    job = dedupe_job([pl.DataFrame(table)], Config(**settings), None)
    records, _ = make_records(job)
    left, right = records.of_row[np.array(pairs).T]
    return PlaceFeatures.of(records, job.listings, learn_lexicon(records)).compare(left, right)


def terms(names, known=None):
    split, _ = split_names(pl.Series(names), known or Lexicon())
    return split.group_by("name", maintain_order=True).agg("term")["term"].to_list()


def test_s1_and_s2_follow_the_equations():
    names = ["Galaxies Cafe", "Galaxies Coffee House", "Espresso Darer", "Espresso Diana"]
    names += ["Blue Cafe Cafe", "Espresso House", "Coffee Cafe"]
    bags = [set(name.split()) for name in names]
    holders = Counter(word for bag in bags for word in bag)
    idf = {word: math.log(len(names) / count) for word, count in holders.items()}
    pairs = list(combinations(range(len(names)), 2))
    expected = [
        (sum(map(idf.get, bags[a] & bags[b])), max(map(idf.get, bags[a] ^ bags[b])))
        for a, b in pairs
    ]
    assert features({"name": names}, pairs)[:, :2] == pytest.approx(np.array(expected))


def test_words_that_keep_together_are_one_term():
    names = ["hong kong cafe", "hong kong bank", "old hong kong", "old cafe", "bank cafe"]
    assert terms(names)[:3] == [["hong kong", "cafe"], ["hong kong", "bank"], ["old", "hong kong"]]
    assert terms(["hong kong tea"], Lexicon(joins={"hong kong": 10})) == [["hong kong", "tea"]]


@pytest.mark.parametrize(
    ("word", "others"),
    [("有限公司", "金木水火土日月山"), ("ラメン", "あいうえおかきく"), ("กาแฟ", "ขคงจชซดต")],
)
def test_names_without_spaces_are_segmented(word, others):
    table = pl.DataFrame({"name": [a + b + word for a, b in combinations(others, 2)]})
    names = names_of(make_records(dedupe_job([table], Config(), None))[0])
    assert {own[-1].replace(" ", "") for own in terms(names)} == {word}


@pytest.mark.parametrize(
    ("address", "steps"),
    [
        ("92 Water St, New York, NY 10005-3511", ("100", "10005", "water st", "92")),
        ("12345 Main Street", (None, None, "main st", "12345")),
        ("Suite 4, 207 Queens Quay W M5J 1A7", ("m5j", "m5j1a7", "queens quay", "207")),
        ("10 Downing Street, London SW1A 2AA", ("sw1a", "sw1a2aa", "downing st", "10")),
        ("#02-10, 1 Jelebu Rd 077743", ("077", "077743", "jelebu rd", "1")),
        ("Torweg 5, 10115 Berlin", ("101", "10115", "torweg", "5")),
        ("宁围街道飞虹路1087-1097号", (None, None, "飞 虹 路", "1087")),
        (None, (None,) * 4),
    ],
)
def test_addresses_are_parsed(address, steps):
    blank = pl.Series([None], dtype=pl.String)
    assert parse_addresses(pl.Series([address], dtype=pl.String), blank).row(0) == steps


STREETS = {
    "name": ["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak"],
    "address": [
        "79 Beaver St, NY 10005",
        "81 Beaver Street",
        "92 Water St, NY 10005",
        "5 Bond St, NY 10012",
        "1 Court St, NY 11201",
        "1 Court St, NY 11201",
    ],
    "origin": ["YP"] * 5 + ["POI"],
    "lat": [40.7050, 40.7051, 40.7040, 40.7270, 40.6930, 40.70501],
    "lon": [-74.0090, -74.0088, -74.0080, -73.9940, -73.9910, -74.00901],
}
FROM_FIRST = [(0, other) for other in range(1, 6)]


def test_s3_places_yellow_pages_by_address_and_others_by_position():
    assert features(STREETS, FROM_FIRST)[:, 2].tolist() == [3, 2, 1, 0, 0]
    assert features(STREETS, FROM_FIRST, yellow_pages="origin=yp")[:, 2].tolist() == [3, 2, 1, 0, 4]


def test_s3_uses_a_city_structure(tmp_path):
    file = tmp_path / "city.csv"
    file.write_text(
        "name,parent\nManhattan,New York\nBrooklyn,New York\n"
        "10005,Manhattan\n10012,Manhattan\n11201,Brooklyn\n"
    )
    found = features(STREETS, FROM_FIRST, city_structure=file, yellow_pages="origin=YP")
    assert found[:, 2].tolist() == [3, 3, 2, 1, 3]


@pytest.mark.parametrize("between", [";", " > "])
def test_s4_is_the_lowest_shared_category(between):
    paths = ["fun/food/thai", "fun/food/thai", "fun/food/greek", "fun/cinema", "school/primary"]
    table = {"name": STREETS["name"], "category": [p.replace("/", between) for p in paths] + [None]}
    assert features(table, FROM_FIRST)[:, 3].tolist() == [3, 2, 1, 0, -1]


def test_lists_of_categories_are_looked_up_in_the_tree():
    tree = Hierarchy({"cafe": ("food", "leisure"), "bar": ("food",), "beer wine": ("food",)})
    cells = ["Bars; Cafes", "cafe;bar", "Beer, Wine", "Bars, Pets"]
    cafe, bar = {("food", "cafe"), ("leisure", "cafe")}, {("food", "bar")}
    expected = [cafe | bar, cafe | bar, {("food", "beer wine")}, bar | {("pet",)}]
    assert list(map(set, category_paths(cells, tree))) == expected


@pytest.mark.parametrize("link", [False, True])
def test_nearby_gives_just_the_pairs_that_pass_the_three_insights(link):
    table = PLACES.filter(pl.col("lat").cast(float) != 0).select("name", "category", "lat", "lon")
    config = Config(candidates=("nearby:3000",))
    job = (
        link_job(table[::2], table[1::2], config, None)
        if link
        else dedupe_job([table], config, None)
    )
    ready = prepare(job)
    records, cells = ready.records, pl.concat(job.tables)["category"]
    stems = [{word[:4] for word in name.split()} for name in names_of(records)]
    tops = [cell and cell.split(" > ")[0] for cell in cells.gather(records.first_row)]
    expected = {
        (a, b)
        for a, b in combinations(range(len(records)), 2)
        if stems[a] & stems[b]
        and records.geo.neighbours.metres([a], [b]) <= 3000
        and (tops[a] == tops[b] or None in (tops[a], tops[b]))
        and (not link or records.side[a] != records.side[b])
    }
    found = zip(ready.candidates.left, ready.candidates.right, strict=True)
    assert {(a, b) for a, b in found if a != b} == expected != set()


def test_nearby_spans_two_taxonomies_the_date_line_and_missing_positions():
    left = {"name": ["Keel Diner", "Ashby Books"], "category": ["food > diner", "shop > books"]}
    left |= {"lat": [-16.8, -16.7], "lon": [179.9999, 179.9]}
    right = {"name": ["Keel", "Ashby Books"], "category": ["eat > grill", "retail > media"]}
    right |= {"lat": [-16.8, None], "lon": [-179.9999, None]}
    job = link_job(pl.DataFrame(left), pl.DataFrame(right), Config(candidates=("nearby",)), None)
    ready = prepare(job)
    rows = ready.candidates.through(ready.records.first_row)
    assert set(zip(rows.left, rows.right, strict=True)) == {(0, 2), (1, 3)}
