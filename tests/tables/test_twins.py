"""A file as people save it gives what its clean twin gives, or a message with the option."""

import csv
import io
import re
from datetime import date

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import samewise
from samewise import File, InputError
from samewise.geo.hierarchy import Hierarchy
from samewise.records.synonyms import read_synonyms
from samewise.resolve.labels.ledger import Ledger
from samewise.tables import read_table
from samewise.tables.quoting import delimiters_between_cells

PEOPLE = [
    ["id", "name", "city", "paid"],
    ["007", "Zoë Müller", "Köln", "1,5"],
    ["7", 'Smith, John "Jo"', "two\nlines", ""],
    ["8", "José García; Jr", "Málaga", "2,25"],
]


def text_of(rows, delimiter=",", end="\n", **style):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator=end, **style).writerows(rows)
    return out.getvalue()


def padded(cell, rows):
    return [cell, *[""] * (len(rows[0]) - 1)]


STYLES = {
    "semicolons": lambda rows: text_of(rows, ";").encode(),
    "tabs": lambda rows: text_of(rows, "\t").encode(),
    "bars": lambda rows: text_of(rows, "|").encode(),
    "mark": lambda rows: text_of(rows).encode("utf-8-sig"),
    "Excel's Unicode": lambda rows: text_of(rows, "\t", "\r\n").encode("utf-16"),
    "unmarked UTF-16": lambda rows: text_of(rows).encode("utf-16-be"),
    "Windows": lambda rows: text_of(rows, ";", "\r\n").encode("cp1252"),
    "old Mac": lambda rows: text_of(rows, end="\r", quoting=csv.QUOTE_ALL).encode(),
    "hint": lambda rows: f"sep=;\n{text_of(rows, ';')}".encode(),
    "title": lambda rows: f"Our list, 2026\n\n{text_of(rows, ';')}".encode(),
    "padded title": lambda r: text_of([padded("Our list", r), padded("", r), *r]).encode(),
    "empty rows": lambda r: text_of([*r[:2], padded("", r), [], *r[2:], padded(" ", r)]).encode(),
    "joined files": lambda rows: text_of([*rows[:2], rows[0], *rows[2:]]).encode(),
    "spaced header": lambda r: text_of([[f"{name} " for name in r[0]], *r[1:]]).encode(),
    "spaced cells": lambda r: text_of(r, "\a", quoting=1).replace("\a", ", ").encode(),
    "spare column": lambda rows: text_of([[*row, ""] for row in rows]).encode(),
}


@pytest.fixture
def saved(tmp_path):
    def saved(data, name="t.csv"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return tmp_path / name

    return saved


def grid(source):
    frame = read_table(source)
    return [frame.columns, *map(list, frame.fill_null("").rows())]


@pytest.mark.parametrize("style", STYLES)
def test_a_table_reads_as_its_twin(saved, style):
    assert grid(saved(STYLES[style](PEOPLE))) == PEOPLE


@pytest.mark.parametrize("style", STYLES)
def test_trees_and_mappings_read_as_their_twins(saved, style):
    tree = [["Category", "Parent"], ["Food", ""], ["Café", "Food"], ["Bäckerei", "Food"]]
    clean = Hierarchy.read(saved(text_of(tree), "clean.csv"))
    assert Hierarchy.read(saved(STYLES[style](tree))).parents == clean.parents
    mapping = [["Value", "Usual"], [" Muller", "Müller"], ["Jose", "José "]]
    names = pl.DataFrame({"name": ["Muller", "Jose"]})
    hardened = samewise.harden(names, "name", mapping=saved(STYLES[style](mapping)))
    assert hardened.table["name"].to_list() == ["Müller", "José"]


@pytest.mark.parametrize("style", STYLES)
def test_labels_read_as_their_twin(saved, people, trained, style):
    pairs = [["Left ID", "RIGHT_ID", "Match"], ["1", "2", "No"], ["3", "4", "YES"]]
    scored = samewise.score(people, pairs=saved(STYLES[style](pairs)), model=trained.model)
    assert scored.table.select("left_id", "right_id").rows() == [("1", "2"), ("3", "4")]


@pytest.mark.parametrize(
    "style", ["semicolons", "tabs", "mark", "Excel's Unicode", "Windows", "old Mac"]
)
def test_synonyms_and_baskets_read_as_their_twins(saved, style):
    sets = [["café", "coffee shop", "bistro"], ["müsli", "granola"], ["café", "müsli"]]
    assert read_synonyms(saved(STYLES[style](sets))).equals(read_synonyms(sets))
    lines = saved(STYLES[style](sets).replace(b'"', b""), "t.txt")
    found, expected = (samewise.itemsets(one, exact=True).text for one in (lines, sets))
    assert found.equals(expected)


def test_a_review_keeps_a_files_delimiter_and_will_not_drop_its_title(saved):
    ledger = Ledger(saved("a;b\nZoë;2\n".encode("utf-16")), pl.DataFrame())
    ledger.write(ledger.read())
    assert ledger.content() == "a;b\nZoë;2\n".encode("utf-8-sig")
    with pytest.raises(InputError, match="would be lost"):
        Ledger(saved("Mine\n\nleft,right\n1,2\n"), pl.DataFrame()).read()


def test_other_spellings_of_values_give_the_same_clusters(saved, people, truth):
    entity = truth["entity"].rank("dense").cast(pl.Int64)
    clean = people.with_columns(
        paid=(entity * 7919 % 900_000 / 100 + 0.25).round(2).cast(pl.String),
        joined=(entity * 37 % 9000 + 10_000).cast(pl.Date),
    )
    local = clean.with_columns(
        pl.col("paid").str.replace(".", ",", literal=True),
        pl.col("joined").dt.to_string("%d.%m.%Y"),
        last_name=" " + pl.col("last_name").str.to_uppercase() + " ",
    ).rename(str.upper)
    files = saved(clean.write_csv(), "a.csv"), saved(local.write_csv(separator=";"), "b.csv")
    one, other = (samewise.dedupe(file).table["cluster_id"] for file in files)
    assert one.equals(other)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Łukasz Wałęsa", "Jiří Dvořák", "Żaneta Woźniak", "Tomáš Čech"]),
        ("cp1251", ["Иван Петров", "Мария Смирнова"]),
        ("cp1253", ["Γιώργος Παπάς", "Μαρία Νικολάου"]),
        ("cp1256", ["محمد علي", "فاطمة الزهراء"]),
        ("cp932", ["山田太郎", "鈴木花子", "タナカ"]),
        ("gbk", ["张伟", "北京市朝阳区", "杭州西湖酒店"]),
        ("big5", ["陳志明", "林淑芬", "台北市"]),
        ("cp949", ["김민준", "이서연", "서울특별시"]),
    ],
)
def test_a_short_file_in_another_script_is_read_only_by_name(saved, encoding, names):
    rows = [["id", "name"], *([str(at), name] for at, name in enumerate(names))]
    path = saved(text_of(rows).encode(encoding))
    with pytest.raises(InputError, match="::encoding="):
        read_table(path)
    assert grid(f"{path}::encoding={encoding}") == rows


@pytest.mark.parametrize(
    ("data", "option", "value", "expected"),
    [
        ("a\nЯн\n".encode("cp1251"), "encoding", "cp1251", [["a"], ["Ян"]]),
        ("a\n张伟\n".encode("gbk"), "encoding", "gbk", [["a"], ["张伟"]]),
        ("x, y;n\nLee, A;2\n", "delimiter", ";", [["x, y", "n"], ["Lee, A", "2"]]),
        ("List,\na,b\n1,2\n", "header_row", 2, [["a", "b"], ["1", "2"]]),
        ("G,,H\na,b,c\n1,2,3\n", "header_row", 2, [["a", "b", "c"], ["1", "2", "3"]]),
        ("x\na;b\nc;d\n", "header_row", 1, [["x"], ["a;b"], ["c;d"]]),
        ("a,,c\nx,y,z\n", "header_row", 1, [["a", "column_2", "c"], ["x", "y", "z"]]),
    ],
)
def test_an_unclear_file_names_the_option_that_settles_it(saved, data, option, value, expected):
    path = saved(data)
    with pytest.raises(InputError, match=f"::{option}="):
        read_table(path)
    assert grid(f"{path}::{option}={value}") == grid(File(path, **{option: value})) == expected


@pytest.mark.parametrize(
    "rows",
    [
        [["id", "items"], ["1", "a;b;c"], ["2", "d;e;f"], ["3", "g;h;i"]],
        [["items"], ["a|b"], ["c|d"], ["e|f"]],
        [["items"], ["a;b"], ["c;d;e"], ["f"]],
        [["name"], ["Ann"], [""], ["Lee; Bo"]],
        [["address"], ["1 High St, Leeds, UK"], ["2 Low Rd, York, UK"]],
        [["size|colour", "n", "note"], ["S", "1", "x"], ["M|red", "2", "y"]],
        [["", "2020", "2021"], ["a", "1", "2"]],
    ],
)
def test_lists_in_cells_do_not_mislead(saved, caplog, rows):
    assert grid(saved(text_of(rows).replace('""\n', "\n"))) == rows
    assert not caplog.text


def test_unquoted_commas_in_one_column_are_not_taken_for_a_title(saved):
    for text in ("name\nLee, Ann\nKo, Bo\n", "address\n1 High St, Leeds, UK\n2 Low Rd, York, UK\n"):
        with pytest.raises(InputError, match="header_row"):
            read_table(saved(text))


def test_whatever_is_skipped_or_renamed_is_told(saved, caplog):
    path = saved("Clients\n\nid,tel,tel,,n\n1,2,3,4,5\n,,,,\nTotal,,,,5\n")
    assert grid(path)[0] == ["id", "tel", "tel_2", "column_4", "n"]
    for said in ("t.csv", "'Clients'", "1 empty row", "'tel_2'", "'Total'"):
        assert said in caplog.text


@settings(deadline=None, max_examples=150, derandomize=True)
@given(st.lists(st.sampled_from([*'a," \n', "\r\n", "a,a\n"]), max_size=12).map("".join))
def test_no_cell_is_shifted_or_lost(tmp_path_factory, body):
    path = tmp_path_factory.getbasetemp() / "odd.csv"
    path.write_bytes(f"x,y\n1,2\n{body}".encode())
    try:
        found = grid(File(path, header_row=1))[2:]
    except InputError:
        return
    expected = [row for row in csv.reader(io.StringIO(body, "")) if "".join(row).strip()]
    assert found == [row[:2] if row[2:] == [""] else row for row in expected]


@settings(deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["a", ",", ",", "\n", '"', ',"a,""",', "," * 63]), max_size=20))
def test_quotes_are_checked_as_the_grammar_says(pieces):
    text, cell = "".join(pieces), r'("([^"]|"")*"|[^",\n]*)'
    valid = re.fullmatch(rf"{cell}([,\n]{cell})*", text)
    expected = re.sub(r'"[^"]*"', "", text).count(",") if valid else None
    assert delimiters_between_cells(text.encode(), ",") == expected


def test_a_workbook_as_people_keep_it(tmp_path):
    path = tmp_path / "book.xlsx"
    rows = [["id", "born"], [123456789012345, date(1990, 3, 4)], [7, date(1991, 5, 6)]]
    sheets = {"Read me": [["About"], ["Ask Ann"]], "March": [[], ["Clients"], [], *rows]}

    def save():
        with xlsxwriter.Workbook(path, {"default_date_format": "d/m/yy"}) as book:
            for name, lines in sheets.items():
                sheet = book.add_worksheet(name)
                for at, line in enumerate(lines):
                    sheet.write_row(at, 1, line)

    save()
    assert grid(path) == rows
    sheets["April"] = rows[:2]
    save()
    with pytest.raises(InputError, match="::sheet=March"):
        read_table(path)
    assert grid(File(path, sheet="march", header_row=4)) == rows
    both = samewise.dedupe([File(path, sheet="March"), f"{path}::sheet=April"]).table
    assert both["source"].str.extract("=(.*)").to_list() == ["March", "March", "April"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("::sheet=A", "no use here"),
        ("::tab=A", "no option 'tab'"),
        ("::header_row=x", "number from 1"),
        ("::header_row=9", "empty from line 9"),
        ("::encoding=klingon", "no encoding"),
        ("::delimiter=;;", "one ASCII character"),
    ],
)
def test_a_bad_option_is_refused(saved, options, cause):
    with pytest.raises(InputError, match=cause):
        read_table(str(saved("a,b\n1,2\n")) + options)


def test_options_survive_a_saved_config_and_a_field_prefix(saved, tmp_path):
    tree = File(saved("Tree,\ncategory,parent\nCafe,Food\n"), header_row=2)
    samewise.Config(categories=tree).save(tmp_path / "c.toml")
    assert str(samewise.Config.load(tmp_path / "c.toml").files["categories"]) == str(tree)
    words = saved("чай/tea\n".encode("cp1251"), "s.txt")
    drinks = pl.DataFrame({"drink": ["tea", "tea", "чай"]})
    synonyms = f"drink={words}::encoding=cp1251::delimiter=/"
    assert set(samewise.harden(drinks, "drink", synonyms=synonyms).table["drink"]) == {"tea"}


@pytest.mark.parametrize("odd", ["^a$", "*", ""])
def test_any_header_serves_every_verb(saved, tmp_path, people, labels, odd):
    whole = [people["last_name"].alias(odd), *people.drop("last_name")]
    path = saved(pl.DataFrame({column.name: column for column in whole}).write_csv())
    out = tmp_path / "out.parquet"
    result = samewise.dedupe(path, output=out, must_agree=[odd], review=tmp_path / "r.csv")
    assert result.table.columns[0] == read_table(out).columns[0] == odd
    assert odd in result.merged.columns
    assert odd in samewise.dedupe([path, path]).table.columns
    assert f"left_{odd}" in samewise.link(path, path, merged=tmp_path / "m.csv").table.columns
    model = samewise.train(path, labels=labels).model
    assert samewise.score(path, pairs=labels, model=model).table.height == labels.height
    assert samewise.harden(path, [odd]).table.columns[0] == odd
    assert len(samewise.rules(path, field=[odd, "state"], min_count=2))


def test_stacked_files_must_have_their_positions_the_same_way_round(saved):
    shops = [[f"Shop {n}", f"48.85{n}1", f"2.35{n}7"] for n in range(9)]
    one = saved(text_of([["name", "lat", "lon"], *shops]), "one.csv")
    other = saved(text_of([["name", "lon", "lat"], *shops]), "other.csv")
    with pytest.raises(InputError, match=r"swapped in .*one\.csv.* or in .*other\.csv"):
        samewise.dedupe([one, other])
