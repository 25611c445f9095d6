"""The verb and the command that replace variants."""

import sys
from datetime import date
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from samewise import InputError, harden
from samewise.ui.cli import main

CITIES = ["Chicago"] * 6 + ["Chicgo", "CHICAGO", None, "", "Chico"]
HARD = ["Chicago"] * 8 + [None, "", "Chico"]
MAPPING = pl.DataFrame({"Value": ["Tea", "jamm"], "usual ": ["tea", "jam"]})


def test_only_the_variants_change():
    table = pl.DataFrame({"born": CITIES, "city": CITIES, "day": date(2020, 1, 2), "zip": "007"})
    result = harden(table, "city")
    assert_frame_equal(result.table, table.with_columns(city=pl.Series(HARD)))
    assert result.mapping.rows() == [
        ("city", "Chicgo", "Chicago", 1, 6, "typo", 0.857, pytest.approx(1, abs=0.01)),
        ("city", "CHICAGO", "Chicago", 1, 6, "formatting", 1.0, 1.0),
    ]
    assert "2 variants replaced, in 2 cells" in str(result)
    assert harden(result.table, "city").mapping.is_empty()
    assert harden(table, ["city", "born"]).table["born"].to_list() == HARD


def test_the_callers_frame_comes_back_in_kind():
    table = pd.DataFrame({"city": CITIES, 7: [1, "a"] * 5 + [None]}, index=range(22, 0, -2))
    before = table.copy()
    result = harden(table, "city")
    pd.testing.assert_frame_equal(result.table, table.assign(city=HARD))
    pd.testing.assert_frame_equal(table, before)
    assert isinstance(result.mapping, pd.DataFrame)
    arrow = pl.DataFrame({"city": CITIES, "n": 1}).to_arrow()
    assert harden(arrow, "city").table.to_pydict() == {"city": HARD, "n": [1] * 11}


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        ([["Tea", None, "tea"], [], None], None, [["tea", None, "tea"], [], None]),
        ([" Tea ;; Teas;jamm", None, ""], ";", [" tea ;; Teas;jam", None, ""]),
        (["Tea\t jamm ", "Tea"], " ", ["tea\t jam ", "tea"]),
        (["Tea, jamm", "jamm,Tea"], None, ["tea, jam", "jam,tea"]),
        (["Tea, jamm", "Tea"], "", ["Tea, jamm", "tea"]),
        (
            ['["Tea",  "a\\"b", 1]', "['jamm']", None],
            None,
            ['["tea",  "a\\"b", 1]', "['jam']", None],
        ),
    ],
)
def test_cells_keep_their_shape(cells, separator, expected):
    result = harden(pl.DataFrame({"^.*$": cells}), "^.*$", separator=separator, mapping=MAPPING)
    assert result.table.to_series().to_list() == expected


@pytest.mark.parametrize("kind", [pl.Categorical, pl.Enum(["Tea", "tea"]), pl.Array(pl.String, 1)])
def test_a_column_keeps_its_type(kind):
    cells = [["Tea"], ["tea"], ["tea"]] if kind == pl.Array else ["Tea", "tea", "tea"]
    table = pl.DataFrame({"drink": pl.Series(cells, dtype=kind)})
    assert_frame_equal(harden(table, "drink").table, table[[1, 1, 1]])


def test_numbers_change_only_when_asked_and_stay_as_written():
    table = pl.DataFrame({"text": ["10.50", "10.50", "9.90", "0"], "int": [10, 10, 9, 0]})
    assert_frame_equal(harden(table, table.columns).table, table)
    assert_frame_equal(harden(table, table.columns, measure="numbers").table, table[[0, 0, 0, 3]])


def test_other_columns_are_evidence():
    rows = [("Watertown", "NY", "US")] * 30 + [("Hamilton", "ON", "CA")] * 30
    for place, changes in ((("NY", "US"), 1), (("ON", "CA"), 0)):
        table = pl.DataFrame(
            [*rows, ("Waterdown", *place)], ["city", "state", "land"], orient="row"
        )
        assert len(harden(table, "city").mapping) == changes


@pytest.mark.parametrize("cells", [[], [None], ["one"], [" ", ""]])
def test_a_column_with_nothing_to_compare_is_unchanged(cells):
    table = pl.DataFrame({"a": cells}, {"a": pl.String})
    for options in ({}, {"method": "softapriori"}, {"mapping": MAPPING}):
        assert_frame_equal(harden(table, "a", **options).table, table)


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ({"value": ["a"]}, "needs the columns"),
        ({"value": ["a", "a"], "usual": ["b", "c"]}, "two usual spellings"),
        ({"value": ["a", "b"], "usual": ["b", "a"]}, "back again"),
        ({"field": ["other"], "value": ["a"], "usual": ["b"]}, "is for 'other'"),
        ({"value": ["1"], "usual": ["one"]}, "do not fit"),
    ],
)
def test_a_bad_mapping_is_named(mapping, message):
    with pytest.raises(InputError, match=message):
        harden(pl.DataFrame({"n": [1, 2]}), "n", mapping=pl.DataFrame(mapping))


def test_the_command_writes_a_mapping_and_applies_it_edited(tmp_path, monkeypatch, capfd):
    def run(command):
        monkeypatch.setattr(sys, "argv", ["samewise", "harden", "in.csv", *command.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capfd.readouterr()

    monkeypatch.chdir(tmp_path)
    text = "zip,city\n" + "007,Chicago\n" * 6 + "008,Chicgo\n009,CHICAGO\n010,Chi\n"
    Path("in.csv").write_text(text)
    assert run("--field city -o out.csv --save-mapping map.csv")[0] == 0
    hard = text.replace("Chicgo", "Chicago")
    assert Path("out.csv").read_text() == hard.replace("CHICAGO", "Chicago")

    edited = Path("map.csv").read_text().replace("CHICAGO,Chicago", "CHICAGO,")
    Path("map.csv").write_text(edited + "city,Chi,Chicgo,,,,,\ncity,Gone,Here,,,,,\n")
    code, out, err = run("--field city --mapping map.csv")
    assert (code, out) == (0, hard.replace("Chi\n", "Chicago\n")) and "'Gone'" in err

    for command, message in (
        ("--field cty", "Did you mean 'city'"),
        ("--field city -o in.csv", "one of the inputs"),
        ("--field city --mapping map.csv --save-mapping map.csv", "one of the inputs"),
        ("--field city --mapping map.csv --same Chi=Chicago", "as it stands"),
    ):
        code, _, err = run(command)
        assert code == 2 and message in err
    assert Path("in.csv").read_text() == text


def test_a_mapping_reaches_the_numbers_of_a_written_list():
    table = pl.DataFrame({"codes": ["[1, 2, 10]", '[3,"1"]']})
    mapping = pl.DataFrame({"value": ["1", "3"], "usual": ["2", "03"]})
    codes = harden(table, "codes", mapping=mapping).table["codes"]
    assert codes.to_list() == ["[2, 2, 10]", '["03","2"]']


def test_milliwatts_do_not_become_megawatts():
    table = pl.DataFrame({"power": ["5 MW"] * 20 + ["5 mW", "5 mL", "5 ml", "5 ml"]})
    assert harden(table, "power").mapping["value"].to_list() == ["5 mL"]


def test_a_reference_gives_the_usual_spellings_however_rare_they_are():
    towns = ["Chicago", "San Francisco", "New York", "Saint Louis", "Boston"]
    values = pd.Series(["CHICAGO"] * 3 + ["San Fransisco", "St Louis", "Boston", "Tulsa", None])
    result = harden(values, reference=towns)
    clean = ["Chicago"] * 3 + ["San Francisco", "Saint Louis", "Boston", "Tulsa"]
    assert result.table["value"].tolist()[:-1] == clean
    assert result.mapping["probability"].between(0.5, 1).all()
    with pytest.raises(InputError, match="needs a column 'value'"):
        harden(values, reference=pl.DataFrame({"town": towns, "state": "IL"}))
