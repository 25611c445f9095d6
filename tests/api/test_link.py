"""`link` from Python."""

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import samewise
from samewise import InputError

LEFT = {"id": ["007", "7"], "shop": ["Norvale Tools", "Ashby Books"]}
RIGHT = {"id": [9007199254740993, 5], "name": ["Ashby Books Ltd", "Keel Marine"]}


def pairs(left, right, **options):
    table = samewise.link(pl.DataFrame(left), pl.DataFrame(right), **options).table
    return table.select("left_id", "right_id").rows()


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_match_holds_both_rows_unchanged(kind):
    table = samewise.link(kind(LEFT), kind(RIGHT)).table
    assert type(table) is type(kind(LEFT))
    found = pl.DataFrame(table)
    assert found.columns == ["left_id", "right_id", "probability", "left_shop", "right_name"]
    assert found.drop("probability").rows() == [
        ("7", 9007199254740993, "Ashby Books", "Ashby Books Ltd")
    ]


@pytest.mark.parametrize(("left", "right"), [(0, 5), (5, 0), (0, 0)])
def test_an_empty_side_matches_nothing(people, left, right):
    assert pairs(people.head(left), people.head(right)) == []


@pytest.mark.parametrize("other", [["Keel Marine", "Ashby Books"], ["N/A", None]])
def test_a_blank_side_matches_nothing(other):
    assert pairs({"name": ["", "N/A"]}, {"name": other}) == []


@pytest.mark.parametrize("header", ["", "*", "^a$", "left_id", "probability"])
def test_any_header_serves(header):
    left, right = {header: LEFT["shop"]}, {header: RIGHT["name"]}
    assert pairs(left, right) == [(2, 1)]
    assert pairs(left, right, must_agree=[header]) == []


def test_one_name_column_meets_first_and_last():
    left = {"first": ["Robert", "Mary", "Ian"], "last": ["Hale", "Okafor", "Wu"]}
    assert pairs(left, {"name": ["Mary Okafor", "Hale, Robert", "Zed Po"]}) == [(1, 2), (2, 1)]


def test_columns_that_one_side_lacks_are_kept(people):
    left, right = people.head(200).select("id", "last_name", "phone"), people.tail(200)
    result = samewise.link(left, right)
    assert result.table.height > 0
    assert "right_email" in result.table.columns
    assert "email on the right only" in str(result.summary)


def test_a_column_called_id_that_is_not_the_id_stays_and_is_not_scored():
    left = pl.DataFrame(LEFT | {"ref": ["a", "b"]})
    result = samewise.link(left, pl.DataFrame(RIGHT), id="ref", right_id="id")
    assert result.table.select("samewise_left_id", "left_id").rows() == [("b", "7")]
    truth = pl.DataFrame({"id": ["a", "b", "9007199254740993", "5"], "entity": list("xyyz")})
    sides = {"left": left, "right": pl.DataFrame(RIGHT), "id": "ref", "right_id": "id"}
    assert samewise.evaluate(result, truth, **sides).f1 == 1


@pytest.mark.parametrize(
    ("free", "lefts", "rights", "count"),
    [("both", 2, 2, 2), ("left", 1, 2, 2), ("right", 2, 1, 2), ("neither", 2, 2, 4)],
)
def test_duplicate_free_limits_the_partners(free, lefts, rights, count):
    twins = {"name": ["Keel Marine"] * 2}
    found = pairs(twins, twins, duplicate_free=free)
    assert [len(set(side)) for side in zip(*found, strict=True)] == [lefts, rights]
    assert len(found) == count


def test_must_agree_follows_a_column_to_its_partner():
    left = {"name": ["Keel Marine"] * 2, "country": ["France", "Spain"]}
    right = {"name": ["Keel Marine", "Ashby Books"], "land": ["spain", "france"]}
    assert pairs(left, right, must_agree="country") == [(2, 1)]


def test_row_order_changes_nothing(people):
    left, right = people.head(200), people.tail(200)
    assert set(pairs(left.reverse(), right.reverse(), threads=1)) == set(pairs(left, right))


def test_tables_with_nothing_in_common_are_refused():
    with pytest.raises(InputError, match="Pair them in a config"):
        pairs({"name": ["Keel Marine"]}, {"price": ["3.50"]})


def test_a_column_that_is_empty_on_one_side_is_ignored_there_only(people):
    left = people[::2].with_columns(city=pl.lit(None, pl.String))
    details = samewise.link(left, people[1::2]).summary.details
    assert details["Ignored"] == "city on the left only"
    assert "city on the right only" in details["Compared"]
