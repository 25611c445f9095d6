"""Tables at the edge of what the verbs take: each gives a result or a plain refusal."""

import polars as pl
import pytest

import samewise
from samewise import InputError

NAMES = ["Ann Lee", "Ann Lee", "Bob Ray", "Anne Lee"]
TABLES = {
    "empty": pl.DataFrame(schema={"name": pl.String}),
    "one row": pl.DataFrame({"name": ["Ann"]}),
    "blank": pl.DataFrame({"name": [None] * 4, "city": [""] * 4}),
    "only ids": pl.DataFrame({"id": [1, 2, 3, 4]}),
    "headers like patterns": pl.DataFrame({"^a$": NAMES, "*": list("xyxx"), "": NAMES}),
}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_every_row_reaches_the_merged_records(table, tmp_path):
    report = tmp_path / "report.html"
    assert samewise.dedupe(table, report=report).merged["rows"].sum() == len(table)
    for right in (table, table.clear()):
        merged = samewise.link(table, right, report=report).merged
        assert merged["rows"].sum() == len(table) + len(right)


def test_a_rule_on_a_header_like_a_pattern_is_explained():
    why = samewise.explain(TABLES["headers like patterns"], pair=(1, 3), must_agree="^a$")
    assert why.table.select("part", "left", "right").row(-1) == ("rule", "Ann Lee", "Bob Ray")


def test_a_learner_refuses_further_left_tables_that_it_would_not_read():
    table = pl.DataFrame({"name": NAMES})
    with pytest.raises(InputError, match="one left table"):
        samewise.ActiveLearner([table, table], table)


def test_a_model_of_places_can_measure_variants():
    table = pl.DataFrame({"name": NAMES})
    labels = pl.DataFrame({"left_id": [1, 1], "right_id": [4, 3], "match": ["yes", "no"]})
    model = samewise.train(table, labels=labels, method="zheng").model
    assert samewise.harden(table, "name", model=model).table["name"][2] == "Bob Ray"


def test_lists_written_as_text_hold_the_items_that_real_ones_do():
    written = samewise.itemsets(pl.DataFrame({"k": ["[1.0, true]", "[1, null]"]}), exact=True)
    assert written.text.rows() == samewise.itemsets([["1", "true"], ["1"]], exact=True).text.rows()


def test_a_written_list_with_half_a_character_is_plain_text():
    found = samewise.itemsets(pl.DataFrame({"k": [r'["\ud800"]']}), exact=True)
    assert found.text["itemset"].to_list() == [r'{["\ud800"]}']


def test_new_records_are_left_whole_if_the_mined_ones_were():
    mined = pl.DataFrame({"who": ["Lee, Ann", "Ann, Lee"] * 2, "likes": ["tea", "jam"] * 2})
    found = samewise.predict(mined, mined.select("who"), separator="", exact=True)
    assert found.text["value"].to_list() == ["tea", "jam"] * 2


@pytest.mark.parametrize(
    "numbers", [["1 ", "2 ", "3 ", "4 "], ["\u0661", "\u0662", "\u0663", "\u0664"]]
)
def test_serial_numbers_are_ignored_however_they_are_written(numbers):
    result = samewise.dedupe(pl.DataFrame({"no": numbers, "name": NAMES}))
    assert result.summary.details["Ignored"] == "no"


def test_a_header_cannot_act_on_a_terminal():
    result = samewise.dedupe(pl.DataFrame({"name\x1b[2J": NAMES}))
    assert r"name\x1b[2J" in repr(result) and r"name\x1b[2J" in repr(result.model)
