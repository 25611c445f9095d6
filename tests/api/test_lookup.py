"""Looking records up in a table, and in a store as in a table."""

import pandas as pd
import polars as pl
import pytest

import samewise
from samewise import InputError, lookup

FIRMS = ["Norvale Tools", "Ashby Books", "Keel Marine", "Keel Marine", "Ashby Bakery"]


@pytest.fixture(scope="module")
def lists():
    """A clean list, the other rows, and each of those rows' entry or None."""
    table, truth = samewise.generate(rows=3000, seed=2)
    listed = truth["entity"].is_first_distinct() & (truth["entity"].hash(0) % 10 > 0)
    entries = dict(truth.filter(listed).select("entity", "id").rows())
    return (
        table.filter(listed),
        table.filter(~listed),
        list(map(entries.get, truth.filter(~listed)["entity"])),
    )


@pytest.fixture(scope="module")
def store(lists, tmp_path_factory):
    path = tmp_path_factory.mktemp("lookup") / "list.db"
    samewise.index(lists[0], output=path, duplicate_free=True)
    return path


def agreement(ours, theirs):
    return sum(str(a) == str(b) for a, b in zip(ours, theirs, strict=True)) / len(theirs)


def test_every_row_comes_back_in_order_with_its_match(lists):
    reference, records, truth = lists
    found = lookup(reference, records).table
    assert found.select(records.columns).equals(records)
    assert found.columns[records.width :][:3] == ["match_id", "probability", "match_first_name"]
    assert agreement(found["match_id"], truth) > 0.95
    matched = found.drop_nulls("match_id").join(reference, left_on="match_id", right_on="id")
    assert matched["match_street"].equals(matched["street_right"])


def test_a_low_threshold_gives_the_nearest_from_the_likeliest_down(lists):
    reference, records, _ = lists
    found = lookup(reference, records, limit=5, threshold=0)
    assert {len(own) for own in found.matches} == {5}
    assert found.table["id"].to_list() == records["id"].to_numpy().repeat(5).tolist()
    chances = [[match.probability for match in own] for own in found.matches]
    assert all(own == sorted(own, reverse=True) for own in chances)


def test_entries_are_never_merged_and_many_rows_may_name_one():
    found = lookup(FIRMS, ["keel marine ltd", "NORVALE TOOLS", "Norvale Tols", None], limit=2)
    assert found.table["match_id"].to_list() == [3, 4, 1, 1, None]
    assert found.ambiguous == [True, False, False, False]
    assert "3 of 4 records matched" in str(found.summary)


def test_the_reference_may_have_an_id_that_the_records_lack(tmp_path):
    reference = pl.DataFrame({"sku": list("abcde"), "name": FIRMS})
    records = pd.Series(["Ashby Books Ltd"], index=[7], name="firm")
    found = lookup(reference, records, id="sku", output=tmp_path / "out.csv").table
    assert found.loc[7, ["match_id", "match_name"]].tolist() == ["b", "Ashby Books"]
    assert pl.read_csv(tmp_path / "out.csv").columns == list(found.columns)


@pytest.mark.parametrize("empty", [0, 1])
def test_an_empty_table_matches_nothing(empty):
    tables = [pl.DataFrame({"name": FIRMS})] * 2
    tables[empty] = tables[0].clear()
    found = lookup(*tables, limit=2, threshold=0).table
    assert (found.height, found["match_id"].count()) == (tables[1].height, 0)


@pytest.mark.parametrize(
    ("unmatched", "ids"),
    [
        ("left", [(1, None), (2, 1)]),
        ("right", [(2, 1), (None, 2)]),
        ("both", [(1, None), (2, 1), (None, 2)]),
    ],
)
def test_a_link_can_be_an_outer_join(unmatched, ids):
    left, right = pl.DataFrame({"id": [1, 2], "name": FIRMS[:2]}), ["Ashby Books Ltd", "Oxmoor Inn"]
    found = samewise.link(left, right, unmatched=unmatched).table
    assert found.select("left_id", "right_id").rows() == ids
    assert found["right_value"].is_null().equals(found["right_id"].is_null())
    truth = pl.DataFrame(
        {"id": [1, 2, 1, 2], "side": ["left"] * 2 + ["right"] * 2, "entity": list("abbc")}
    )
    assert samewise.evaluate(found, truth).f1 == 1


@pytest.mark.parametrize("columns", [None, ["email", "phone"], ["phone"], ["last_name", "street"]])
def test_a_store_answers_a_file_as_link_does(lists, store, columns):
    reference, records, _ = lists
    records = records.select("id", *columns) if columns else records
    links = samewise.link(reference, records).table.sort("probability")
    partner = dict(links.select("right_id", "left_id").rows())
    found = lookup(store, records).table["match_id"]
    assert agreement(found, [partner.get(id) for id in records["id"]]) >= 0.99


@pytest.mark.parametrize("columns", [["email", "phone"], ["email"], ["last_name", "birth_date"]])
def test_single_records_are_found_by_one_or_two_columns(lists, store, columns):
    known, strangers = lists[0].drop_nulls(columns)[:40], samewise.generate(rows=60, seed=9)[0]
    with samewise.Store(store) as opened:
        found = [opened.lookup(record).matches[0] for record in known[columns].to_dicts()]
        assert agreement([own and own[0].id for own in found], known["id"]) >= 0.95
        assert sum(map(bool, opened.lookup(strangers[columns]).matches)) <= 2


def test_a_store_pairs_other_headers_by_their_values(lists, store):
    rows = lists[0].drop_nulls()[:30]
    asked = rows.select(Surname="last_name", Tel="phone")
    whole = rows.select(who=pl.format("{}, {}", "last_name", "first_name"), where="street")
    for records in (asked, whole):
        found = lookup(store, records)
        assert agreement(found.table["match_id"], rows["id"]) >= 0.95
        assert "_name" in found.summary.details["Paired"]


def test_a_list_that_is_free_of_duplicates_stays_so(tmp_path):
    path, rows = tmp_path / "firms.db", pl.DataFrame({"id": list("abcde"), "name": FIRMS})
    samewise.index(rows, output=path, duplicate_free=True)
    samewise.add(path, [{"id": "d", "name": "KEEL MARINE"}, {"id": "f", "name": "Ashby Books"}])
    for _ in range(2):
        assert samewise.export(path).table["cluster_id"].to_list() == [1, 2, 3, 4, 5, 2]
        samewise.refit(path)


def test_a_column_that_was_blank_is_compared_after_a_refit_unless_it_was_ignored(people, tmp_path):
    blank = {name: pl.lit(None, pl.String) for name in ("email", "phone")}
    samewise.index(people[:100].with_columns(**blank), output=tmp_path / "s.db", ignore="phone")
    samewise.add(tmp_path / "s.db", people[100:])
    details = samewise.refit(tmp_path / "s.db").summary.details
    assert "email" in details["Compared"] and details["Ignored"] == "phone"


@pytest.mark.parametrize("count", [5, 150])
def test_a_rule_on_a_column_that_the_records_lack_forbids_nothing(people, tmp_path, count):
    samewise.index(people, output=tmp_path / "s.db", must_agree="state")
    assert (
        lookup(tmp_path / "s.db", people.drop("state")[:count]).table["match_id"].count()
        >= 0.97 * count
    )


def test_a_store_refuses_the_options_of_a_table(store):
    with pytest.raises(InputError, match="does not take on"):
        lookup(store, ["Ann"], on="name")


def test_names_alone_are_not_lost_among_the_references_other_columns():
    places = samewise.generate("places", rows=3000, duplicates=0, seed=4)[0]
    links = samewise.link(places, places.select("name").drop_nulls()[:150]).table
    same = links["left_name"].str.to_lowercase() == links["right_name"].str.to_lowercase()
    assert links["right_id"].n_unique() > 130 and same.mean() > 0.8
