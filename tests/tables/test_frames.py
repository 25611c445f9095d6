import subprocess
import sys
from datetime import UTC, date, datetime, time

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from samewise.core.errors import InputError
from samewise.tables import (
    as_text,
    free_name,
    read_table,
    require_columns,
    row_ids,
    stack,
    to_kind_of,
    with_columns_like,
)

BIG = 9007199254740993
KINDS = [pd.DataFrame, pl.DataFrame, pa.table]


@pytest.mark.parametrize("kind", KINDS)
def test_results_come_back_in_the_callers_kind(kind):
    source = kind({"id": ["007", "7"], "n": [1, BIG]})
    frame = read_table(source)
    assert frame.rows() == [("007", 1), ("7", BIG)]

    wider = with_columns_like(source, frame, pl.DataFrame({"cluster_id": [1, 2]}))
    assert type(wider) is type(source)
    assert read_table(wider).rows() == [("007", 1, 1), ("7", BIG, 2)]
    assert len(source.columns) == 2

    at = datetime(2020, 1, 2, 3, tzinfo=UTC)
    result = pl.DataFrame(
        {"n": [BIG, None], "s": [None, "x"], "l": [["a"], ["b"]], "at": [at, None]}
    ).with_columns(day=date(2020, 1, 2), flag=pl.Series([True, None]))
    converted = to_kind_of(result, source)
    assert type(converted) is type(source)
    assert read_table(converted).rows() == result.rows()


def test_a_path_gets_polars():
    frame, added = pl.DataFrame({"a": [1]}), pl.DataFrame({"b": [2]})
    assert to_kind_of(frame, "t.csv") is frame
    assert with_columns_like("t.csv", frame, added).to_dicts() == [{"a": 1, "b": 2}]


def test_an_awkward_pandas_frame_is_read_exactly_and_returned_untouched():
    source = pd.DataFrame(
        {
            "id": ["007", 7, BIG],
            0: pd.array([BIG, None, 1], dtype="Int64"),
            "mixed": np.array([np.int64(BIG), 0.5, np.nan], dtype=object),
            "kind": pd.Categorical(["a", None, "a"]),
            "born": pd.to_datetime(["2020-01-02", None, "1850-01-02"]).as_unit("s"),
        },
        index=[5, 5, 1],
    )
    before = source.copy()
    frame = read_table(source)
    assert frame.to_dict(as_series=False) == {
        "id": ["007", "7", str(BIG)],
        "0": [BIG, None, 1],
        "mixed": [str(BIG), "0.5", None],
        "kind": ["a", None, "a"],
        "born": [datetime(2020, 1, 2), None, datetime(1850, 1, 2)],
    }
    wider = with_columns_like(source, frame, pl.DataFrame({"cluster_id": ["x", "y", "z"]}))
    assert wider.pop("cluster_id").tolist() == ["x", "y", "z"]
    pd.testing.assert_frame_equal(wider, before)
    pd.testing.assert_frame_equal(source, before)


def test_pandas_needs_no_pyarrow():
    code = (
        "import sys; sys.modules['pyarrow'] = None\n"
        "import pandas as pd; from samewise.tables import read_table, to_kind_of\n"
        "source = pd.DataFrame({'a': ['x', None], 'n': pd.array([1, None]), 'f': [0.5, 1]})\n"
        "print(to_kind_of(read_table(source), source).equals(source))"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"True"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "named 'a'"),
        (pa.table([[1], [2]], names=["a", "a"]), "named 'a'"),
        ([1, 2], "list is not a table"),
    ],
)
def test_a_bad_frame_is_refused(source, cause):
    with pytest.raises(InputError, match=cause):
        read_table(source)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([7.0, 1e18, 0.5, np.nan, np.inf], ["7", "1000000000000000000", "0.5", None, "inf"]),
        ([BIG], [str(BIG)]),
        ([date(2020, 1, 2)], ["2020-01-02"]),
        ([datetime(2020, 1, 2), datetime(2020, 1, 2, 3)], ["2020-01-02", "2020-01-02T03:00:00"]),
        ([time(3, 4)], ["03:04:00"]),
        ([[1.0, 2.5], []], ["1, 2.5", None]),
        ([{"street": "Elm", "flat": None, "number": 3}], ["Elm, 3"]),
        ([b"abc", b"\xff"], ["abc", "ff"]),
        ([None], [None]),
    ],
)
def test_as_text(values, expected):
    text = as_text(pl.Series("x", values))
    assert (text.name, text.dtype, text.to_list()) == ("x", pl.String, expected)


def test_stack_alters_no_cell():
    first = pl.DataFrame({"id": [BIG], "n": [1], "tags": [["a"]]})
    second = pl.DataFrame({"tags": ["b"], "id": [0.5], "n": [2], "late": [True]})
    assert stack([first, second]).rows() == [(str(BIG), 1, '["a"]', None), ("0.5", 2, "b", True)]


def test_free_name_prefixes_until_the_name_is_free():
    assert free_name("x", ["y"]) == "x"
    assert free_name("x", ["x", "samewise_x"]) == "samewise_samewise_x"


@pytest.mark.parametrize(
    ("columns", "named", "expected"),
    [
        ({"ID": ["007", "7"]}, None, ("ID", ["007", "7"])),
        ({"id": [1, 2], "key": [5, 6]}, "key", ("key", [5, 6])),
        ({"id": ["a", " "]}, None, (None, [1, 2])),
        ({"key": [5, 6]}, None, (None, [1, 2])),
    ],
)
def test_row_ids(columns, named, expected):
    name, ids = row_ids(pl.DataFrame(columns), named)
    assert (name, ids.to_list()) == expected


@pytest.mark.parametrize(
    ("ids", "cause"),
    [
        (["a", "a"], "repeats .*, such as 'a'"),
        (["a", ""], "blank.*row 2"),
        ([1.0, np.nan], "blank"),
    ],
)
def test_a_named_id_must_be_unique_and_complete(ids, cause):
    with pytest.raises(InputError, match=cause):
        row_ids(pl.DataFrame({"key": ids}), "key")


def test_an_unknown_column_suggests_and_lists_the_real_ones():
    with pytest.raises(InputError, match=r"'surnam'\. Did you mean 'Surname'\?.*'id', 'Surname'"):
        require_columns(pl.DataFrame({"id": [1], "Surname": ["x"]}), ["id", "surnam"])
