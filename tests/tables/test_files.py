import gzip
import json
import os
import stat
import subprocess
import sys
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from samewise.core.errors import InputError
from samewise.tables import (
    as_text,
    check_output,
    check_writable,
    read_table,
    replacing,
    write_table,
)

ENDINGS = [".csv", ".tsv", ".csv.gz", ".tsv.gz", ".parquet", ".jsonl", ".jsonl.gz", ".xlsx"]
BIG = 9007199254740993
PEOPLE = pl.DataFrame({"id": ["007", "7"], "name": ["Zoë, Jr", None]})
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")


def saved(folder, name, data):
    (folder / name).write_bytes(data)
    return folder / name


def workbook(folder, *sheets):
    with xlsxwriter.Workbook(folder / "t.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return folder / "t.xlsx"


def round_trip(frame, path):
    write_table(frame, path)
    return read_table(path)


@pytest.mark.parametrize("ending", ENDINGS)
def test_text_survives_every_format(tmp_path, ending):
    cells = ["007", "7", str(BIG), "1.50", "N/A", " x ", 'a "b",\tc', "two\r\nlines", "東京", None]
    cells += ["=1+1", "{=A1}", "https://example.com", "<r>&</r>", "_x0041_", "TRUE", "2020-01-02"]
    frame = pl.DataFrame({'the "id"': cells, "*": cells[::-1], "^a.*$": cells})
    assert round_trip(frame, tmp_path / f"t{ending}").to_dict(as_series=False) == frame.to_dict(
        as_series=False
    )


@pytest.mark.parametrize("ending", ENDINGS)
def test_typed_cells_read_the_same_from_every_format(tmp_path, ending):
    frame = pl.DataFrame(
        {
            "id": [7, BIG, None],
            "share": [0.1 + 0.2, 2.5, None],
            "small": pl.Series([0.1, None, 0.5], dtype=pl.Float32),
            "price": [Decimal("1.25"), None, Decimal("12345678901234567.89")],
            "flag": [True, False, None],
            "born": [date(1850, 1, 2), date(1990, 3, 4), None],
            "bytes": [b"ab", b"\xff", None],
        }
    )
    back = round_trip(frame, tmp_path / f"t{ending}")
    for column in frame:
        expected = as_text(column).to_list()
        assert [t and t.removesuffix(" 00:00:00") for t in as_text(back[column.name])] == expected


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_flat_formats_hold_lists_as_json_and_times_as_iso(tmp_path, ending):
    at = datetime(2020, 1, 2, 3, 4, tzinfo=UTC)
    frame = pl.DataFrame({"tags": [["a, b", "c"]], "at": [at], "took": [timedelta(hours=1)]})
    assert round_trip(frame, tmp_path / f"t{ending}").rows() == [
        ('["a, b", "c"]', "2020-01-02T03:04:00+00:00", "PT1H")
    ]


@pytest.mark.parametrize("ending", [".csv", ".parquet", ".xlsx"])
def test_a_table_with_no_rows_keeps_its_columns(tmp_path, ending):
    assert_frame_equal(round_trip(PEOPLE.clear(), tmp_path / f"t{ending}"), PEOPLE.clear())


cells = st.none() | st.text(',"\n\r\t; a', max_size=4)


@settings(deadline=None, max_examples=60)
@given(st.lists(st.tuples(cells, cells), max_size=4))
def test_any_cells_survive_csv(tmp_path_factory, rows):
    frame = pl.DataFrame(rows, schema={"x": pl.String, "y": pl.String}, orient="row")
    assert round_trip(frame, tmp_path_factory.getbasetemp() / "any.csv").rows() == [
        row for row in rows if any(cell and cell.strip() for cell in row)
    ]


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffid,name\n007,"Zoë, Jr"\n7,\n',
        'id,name\r\n007,"Zoë, Jr"\r\n7,\r\n',
        'id,name\n007,"Zoë, Jr"\n7,',
        '\n\nid,name\n\n007,"Zoë, Jr"\n  \n7,\n\n\n',
        'id,name,\n007,"Zoë, Jr",\n7,,\n',
    ],
)
def test_csv_as_people_save_it(tmp_path, text):
    assert_frame_equal(read_table(saved(tmp_path, "T.CSV", text.encode())), PEOPLE)


def test_a_blank_line_in_one_column_is_an_empty_cell(tmp_path):
    assert read_table(saved(tmp_path, "t.csv", b"a\n1\n\n2\n"))["a"].to_list() == ["1", None, "2"]


def test_a_saved_pandas_index_may_have_no_name(tmp_path):
    assert read_table(saved(tmp_path, "t.csv", b",a\n0,x\n")).to_dicts() == [{"": "0", "a": "x"}]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("t.csv", b"", "empty"),
        ("t.csv", b"a,b,c\n1,2,3\n4,5\n", "line 3 has 2"),
        ("t.csv", b'a,b,c\n"1,1",2\n', "line 2 has 2"),
        ("t.csv", b"\na,b\n1,2,3\n", "line 3 has 3"),
        ("t.csv", b"Customers\na,b\n1,2\n", "title"),
        ("t.csv", b"Customers,\na,b\n1,2\n", "title"),
        ("t.csv", b'a,b\n1,"x\n2,"y"', "line 2 has an unmatched quote"),
        ("t.csv", b'a,b\n1,"Jo "J" Lee"\n', "line 2 has an unmatched quote"),
        ("t.csv", b'a,b\n1,"x\n2,y\n', "line 2 has an unmatched quote"),
        ("t.csv", "a\nПривет\n".encode("cp1251"), "::encoding="),
        ("t.csv", "a\nZoë\nRené\n".encode() + b"Jos\xe9", "line 4 is not utf-8"),
        ("t.csv", bytes(range(256)), "not look like text"),
        ("t.csv.gz", gzip.compress(b"a\n1\n")[:-6], "cut short"),
        ("t.jsonl", b'{"a": 1}\n{"a": \n', "line 2 is not valid JSON"),
        ("t.jsonl", b'[{"a": 1}]\n', "line 1 is not a JSON object"),
        ("t.jsonl", b'{"a": 1, "a": 2}\n', "named 'a'"),
        ("t.parquet", b"a,b\n1,2\n", "not Parquet"),
        ("t.xlsx", b"a,b\n1,2\n", "not a workbook"),
        ("t.doc", b"a,b\n1,2\n", "no known format"),
    ],
)
def test_a_bad_file_gets_one_line_that_names_it_and_the_cause(tmp_path, name, data, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read_table(saved(tmp_path, name, data))
    assert name in str(caught.value)
    assert "\n" not in str(caught.value)


def test_paths_are_literal(tmp_path):
    assert_frame_equal(round_trip(PEOPLE, tmp_path / "t[1].parquet"), PEOPLE)
    with pytest.raises(InputError, match="no such file"):
        read_table(tmp_path / "*.parquet")


def test_json_lines_may_mix_types_and_add_keys_late(tmp_path):
    rows = [{"id": 7, "n": 0.5, "tags": ["a"], "odd": [1, "x"]}] * 200
    rows += [{"id": "007", "n": BIG, "late": True, "huge": 10**30, "text": "a\u2028b"}]
    lines = "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    frame = read_table(saved(tmp_path, "t.jsonl", lines.encode()))
    assert frame.row(0) == ("7", "0.5", ["a"], '[1, "x"]', None, None, None)
    assert frame.row(-1) == ("007", str(BIG), None, None, True, str(10**30), "a\u2028b")


def test_a_workbook_column_is_typed_only_if_no_cell_is_lost(tmp_path):
    header = ["id", "count", "lat", "flag", "born", "at", "empty"]
    first = ["007", 1, 0.1234567890123, True, date(1990, 3, 4), time(3, 4)]
    second = [7, 2, "N/A", 2, date(1991, 3, 4), time(5, 6)]
    frame = read_table(workbook(tmp_path, [[], header, first, [], second], []))
    assert frame.columns == header
    assert frame.rows() == [
        ("007", 1, "0.1234567890123", "true", date(1990, 3, 4), time(3, 4), None),
        ("7", 2, "N/A", "2", date(1991, 3, 4), time(5, 6), None),
    ]


@pytest.mark.parametrize(
    ("sheets", "cause"),
    [
        ([[]], "empty"),
        ([[["Customers"], ["a", "b"], [1, 2]]], "title"),
        ([[["a"], [1]], [["b"], [2]]], "2 sheets hold data"),
    ],
)
def test_an_unclear_workbook_is_refused(tmp_path, sheets, cause):
    with pytest.raises(InputError, match=cause):
        read_table(workbook(tmp_path, *sheets))


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (pl.DataFrame({"n": pl.int_range(1_048_576, eager=True)}), "1,048,575 rows"),
        (pl.DataFrame({"note": ["x", "x" * 32_768]}), "Row 2 of column 'note'"),
    ],
)
def test_a_result_too_big_for_a_sheet_leaves_the_old_output(tmp_path, frame, cause):
    out = saved(tmp_path, "out.xlsx", b"old")
    with pytest.raises(InputError, match=cause):
        write_table(frame, out)
    assert out.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [out]


def test_no_path_means_csv_on_standard_output(capsys):
    write_table(PEOPLE, None)
    assert capsys.readouterr().out == 'id,name\n007,"Zoë, Jr"\n7,\n'


def test_an_interrupted_write_leaves_the_old_output(tmp_path):
    out = saved(tmp_path, "model", b"old")
    with pytest.raises(KeyboardInterrupt), replacing(out) as temporary:
        temporary.write_bytes(b"new")
        raise KeyboardInterrupt
    assert out.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [out]


@posix_only
def test_outputs_keep_usual_permissions_and_links(tmp_path):
    plain, out, link = saved(tmp_path, "plain", b""), tmp_path / "out.csv", tmp_path / "link.csv"
    write_table(PEOPLE, out)
    assert out.stat().st_mode == plain.stat().st_mode
    out.chmod(0o600)
    link.symlink_to(out)
    write_table(PEOPLE.head(1), link)
    assert stat.S_IMODE(out.stat().st_mode) == 0o600
    assert read_table(out).height == 1


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("out.doc", "no known format"),
        ("absent/out.csv", "folder does not exist"),
        ("folder", "is a folder"),
        ("folder/../in.csv", "one of the inputs"),
    ],
)
def test_a_bad_output_is_refused_before_any_work(tmp_path, name, cause):
    (tmp_path / "folder").mkdir()
    inputs = [PEOPLE, None, saved(tmp_path, "in.csv", b"a\n")]
    with pytest.raises(InputError, match=cause):
        check_output(tmp_path / name, inputs)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a folder that not even root can write")
def test_a_folder_that_takes_no_file_is_refused():
    with pytest.raises(InputError, match="no file can be made"):
        check_writable("/proc/any.ending", [])


def test_csv_needs_no_other_table_library(tmp_path):
    code = (
        "import sys; from samewise.tables import read_table, write_table\n"
        "write_table(read_table(sys.argv[1]), sys.argv[1])\n"
        "print(*{'pandas', 'pyarrow', 'fastexcel', 'xlsxwriter', 'chardet', 'clevercsv'}"
        " & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, saved(tmp_path, "t.csv", b"a\n1\n")]
    assert subprocess.check_output(command).strip() == b""
