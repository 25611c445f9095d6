import json
import re
from html.parser import HTMLParser

import numpy as np
import polars as pl
import pytest

import samewise
from samewise.geo.globe import EARTH_RADIUS_M, points_of
from samewise.pages.report.choosing import highest
from samewise.pages.report.mapping import mapping_page
from samewise.pages.report.plan import flattened
from samewise.resolve.summary import Summary
from samewise.ui.cli import main

MARKUP = "</script><script>document.title='run'</script><!--<img src=x>"
LIMIT = 5_000_000
KINDS = [pl.DataFrame.clone, pl.DataFrame.to_pandas, pl.DataFrame.to_arrow, pl.DataFrame.lazy]


def data_of(path):
    text = path.read_text(encoding="utf-8")
    return json.loads(re.search(r'id="data">(.*?)</script>', text, re.S)[1])


def groups_of(data, name):
    return next(chosen["groups"] for chosen in data["selections"] if chosen["name"] == name)


def plain(runs):
    return "".join(text for text, _ in runs)


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "report.html"


def test_a_dedupe_report_agrees_with_the_result(people, path):
    result = samewise.dedupe(people, report=path)
    data = data_of(path)
    clusters = result.table.group_by("cluster_id").agg(pl.len(), pl.col("confidence").min())
    several = clusters.filter(pl.col("len") > 1)
    bars = {bar["size"]: bar["count"] for bar in data["sizes"]}
    assert sum(bars.values()) == len(clusters)
    assert bars["2"] == len(clusters.filter(len=2))
    assert data["threshold"] == result.model.threshold
    assert f"{sum(map(sum, data['scores'].values())):,} pairs" in result.summary.details["Searched"]

    doubtful = groups_of(data, "Most doubtful")
    lowest = sorted(several["confidence"])[: len(doubtful)]
    assert [group["score"] for group in doubtful] == pytest.approx(lowest, abs=1e-4)
    assert groups_of(data, "Largest")[0]["size"] == several["len"].max()
    rows = {str(row["id"]): row for row in result.table.iter_rows(named=True)}
    for group in doubtful:
        members = [rows[id] for id in group["ids"]]
        assert {row["cluster_id"] for row in members} == {group["cluster"]}
        assert members[0]["confidence"] == pytest.approx(group["score"], abs=1e-4)
        for field, cells in zip(data["fields"], group["cells"], strict=True):
            assert list(map(plain, cells)) == [str(row[field["name"]] or "") for row in members]
    for group in groups_of(data, "Near misses"):
        assert group["clusters"] == [rows[id]["cluster_id"] for id in group["ids"]]
        assert len(set(group["clusters"])) == 2


def test_a_link_report_agrees_with_the_result(people, path):
    left, right = people[::2], people[1::2]
    links = samewise.link(left, right, report=path).table
    data = data_of(path)
    linked = {(str(a), str(b)): p for a, b, p, *_ in links.iter_rows()}
    shown = {tuple(group["ids"]): group["score"] for group in groups_of(data, "Most doubtful")}
    assert shown == pytest.approx(linked, abs=1e-4)
    assert not any(tuple(group["ids"]) in linked for group in groups_of(data, "Near misses"))
    unmatched = {bar["of"]: bar["count"] for bar in data["sizes"] if bar["size"] == "0"}
    assert unmatched == {
        "left rows": len(left) - links["left_id"].n_unique(),
        "right rows": len(right) - links["right_id"].n_unique(),
    }


def test_a_field_of_noise_matters_least(people, labels, path):
    noise = np.random.default_rng(0).choice(["red", "green", "blue"], len(people))
    samewise.dedupe(people.with_columns(colour=noise), labels=labels, report=path)
    weights = {field["name"]: field["weight"] for field in data_of(path)["fields"]}
    assert abs(weights["colour"]) < 0.5 < 2 < max(weights.values())


@pytest.mark.parametrize(
    "names", [[], ["Keel Marine"], [None, None], ["Keel Marine"] * 30, ["Keel", "Ashby Books"]]
)
def test_the_smallest_tables_have_reports(names, path):
    table = pl.DataFrame({"name": names}, {"name": pl.String})
    for verb, tables in ((samewise.dedupe, [table]), (samewise.link, [table, table])):
        result = verb(*tables, report=path)
        assert result.summary.headline in Parsed(path.read_text(encoding="utf-8")).texts
        assert result.summary.headline in Parsed(result._repr_html_()).texts


def test_a_report_is_checked_before_the_work(tmp_path):
    table = tmp_path / "missing.csv"
    for options, cause in [
        ({"report": tmp_path / "report.csv"}, "End its name in .html"),
        ({"report": tmp_path / "no" / "report.html"}, "folder does not exist"),
        ({"report": tmp_path / "a.html", "save_config": tmp_path / "a.html"}, "another output"),
    ]:
        with pytest.raises(samewise.InputError, match=cause):
            samewise.dedupe(table, **options)
    assert not list(tmp_path.iterdir())


def test_a_report_names_no_folder_and_holds_no_ignored_column(people, tmp_path, path):
    people.with_columns(secret=pl.format("open sesame {}", "id")).write_csv(tmp_path / "people.csv")
    samewise.dedupe(tmp_path / "people.csv", must_differ="secret", report=path)
    text = path.read_text(encoding="utf-8")
    assert "people.csv" in text
    assert tmp_path.name not in text
    assert "open sesame" not in text


def test_long_cells_in_many_columns_stay_under_the_limit(path):
    random = np.random.default_rng(0)
    words = ["".join(word) for word in random.choice(list("abcdefgh"), (500, 4))]
    columns = {
        f"{at}{'<' * 2000}": [("<" * 60).join(random.choice(words, 5)) for _ in range(40)] * 8
        for at in range(22)
    }
    samewise.dedupe(pl.DataFrame(columns), report=path)
    assert LIMIT / 3 < path.stat().st_size < LIMIT
    assert groups_of(data_of(path), "Most doubtful")
    assert "the 2 that mattered least" in path.read_text(encoding="utf-8")


def test_a_mapping_too_large_keeps_every_reason_and_says_what_is_missing(path):
    count = 20_000
    mapping = pl.DataFrame({"count": range(count)}).with_columns(
        field=pl.lit("city"),
        value=pl.format("{}" + "<" * 500, "count"),
        usual=pl.lit("<" * 500),
        usual_count=count,
        why=pl.when(pl.col("count") < 3).then(pl.lit("typo")).otherwise(pl.lit("formatting")),
        similarity=1.0,
    )
    mapping_page(Summary(headline=""), mapping).write(path, [])
    counts = [row[3] for row in data_of(path)["rows"]]
    assert counts == [0, 1, 2, *range(count - len(counts) + 3, count)]
    assert path.stat().st_size < LIMIT
    assert f"{count - len(counts):,} of the 20,000 variants" in path.read_text(encoding="utf-8")


def test_the_highest_are_those_of_a_stable_sort():
    random = np.random.default_rng(0)
    for size in range(40):
        values = random.integers(0, 5, size)
        assert highest(values, 7).tolist() == sorted(range(size), key=lambda at: -values[at])[:7]


def test_a_map_keeps_distances_and_bearings_from_its_first_point():
    random = np.random.default_rng(0)
    for degrees in random.uniform([-89, -180], [89, 180], (50, 2, 2)):
        (a, b), apart = np.radians(degrees[:, 0]), np.radians(degrees[1, 1] - degrees[0, 1])
        way = EARTH_RADIUS_M * np.arccos(
            np.sin(a) * np.sin(b) + np.cos(a) * np.cos(b) * np.cos(apart)
        )
        bearing = np.arctan2(
            np.sin(apart) * np.cos(b), np.cos(a) * np.sin(b) - np.sin(a) * np.cos(b) * np.cos(apart)
        )
        expected = [0, 0, way * np.sin(bearing), way * np.cos(bearing)]
        assert flattened(points_of(degrees)).ravel() == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("kind", KINDS)
def test_a_notebook_shows_cells_and_headers_as_text(kind):
    table = kind(pl.DataFrame({"<b>": [MARKUP, MARKUP, "Keel Marine"], "long": "x" * 10_000}))
    for result in (samewise.dedupe(table), samewise.link(table, table)):
        html = result._repr_html_()
        assert MARKUP in Parsed(html).texts
        assert not {"script", "img", "b"} & set(Parsed(html).tags)
        assert len(html) < 5000


@pytest.mark.parametrize("kind", KINDS)
def test_a_notebook_shows_the_mapping(kind):
    table = kind(pl.DataFrame({"city": [MARKUP, MARKUP, MARKUP.upper()]}))
    page = Parsed(samewise.harden(table, "city", separator="")._repr_html_())
    assert {MARKUP, MARKUP.upper(), "formatting"} <= set(page.texts)
    assert "script" not in page.tags


def test_the_commands_write_reports(people, tmp_path, path, monkeypatch):
    table, output = tmp_path / "people.csv", tmp_path / "out.csv"
    people.write_csv(table)
    for verb, *rest in (["dedupe"], ["link", table], ["harden", "--field", "city"], ["rules"]):
        arguments = [verb, table, *rest, "-o", output, "--report", path]
        monkeypatch.setattr("sys.argv", ["samewise", *map(str, arguments)])
        with pytest.raises(SystemExit, match="0"):
            main()
        assert f"<title>samewise {verb} people.csv" in path.read_text(encoding="utf-8")


def test_a_report_holds_each_rule_with_its_measures_and_variants(path):
    baskets = [["Tea", "milk"], ["tea", "milk", "jam"], ["tea", "jam"], ["bread"]]
    found = samewise.rules(baskets, columns="p_value", report=path)
    data = data_of(path)
    assert len(data["rules"]) == len(found)
    for (left, right, *numbers), rule in zip(data["rules"], found.frame.to_dicts(), strict=True):
        for ranks, side in ((left, "antecedent"), (right, "consequent")):
            items = [data["items"][str(rank)] for rank in ranks]
            assert items == [item | {"more": 0} for item in rule.pop(side)]
        measures = dict(zip(data["measures"], map(float, numbers), strict=True))
        assert measures == pytest.approx(rule, rel=1e-5)


def test_of_too_many_rules_the_best_by_each_measure_are_kept(path):
    held = np.random.default_rng(0).random((300, 14)) < 0.7
    baskets = [np.flatnonzero(row).astype(str).tolist() for row in held]
    found = samewise.rules(baskets, exact=True, report=path)
    data = data_of(path)
    assert f"{len(found) - 5000:,} of the {len(found):,} rules" in path.read_text(encoding="utf-8")
    for name in ("support", "confidence", "lift"):
        shown = sorted(rule[2 + data["measures"].index(name)] for rule in data["rules"])
        assert shown[-1000:] == pytest.approx(sorted(found.frame[name])[-1000:], rel=1e-5)


def test_rules_of_long_items_stay_under_the_limit(path):
    baskets = [[f"{at}{side}" + "<" * 400 for side in "ab"] for at in range(2000)]
    samewise.rules(baskets, exact=True, min_count=1, report=path)
    assert LIMIT / 2 < path.stat().st_size < LIMIT
    assert len(data_of(path)["rules"]) < 4000


@pytest.mark.parametrize("verb", ["rules", "itemsets", "predict"])
def test_a_notebook_shows_the_first_of_what_was_mined(verb):
    baskets = [["<img>", *"abcd"]] * 30 + [list("abcd")] * 15
    result = getattr(samewise, verb)(baskets, exact=True, require="<img>")
    page = Parsed(result._repr_html_())
    assert result.summary.headline in page.texts
    assert page.tags.count("tr") == 11
    assert "<img>" in "".join(page.texts)
    assert "img" not in page.tags
