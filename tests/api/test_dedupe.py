"""`dedupe` from Python."""

import random

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import samewise
from samewise import InputError

SHOPS = ["Norvale Tools", "Keel Marine", "NORVALE TOOLS LTD"]


def clusters(table, **options):
    table = pl.DataFrame(table) if isinstance(table, dict) else table
    return samewise.dedupe(table, **options).table["cluster_id"].to_list()


def groups(table):
    return set(map(frozenset, table.group_by("cluster_id").agg("id")["id"].to_list()))


@pytest.mark.parametrize("rows", [0, 1, 2, 20, 1000])
def test_no_match_is_invented(rows):
    table = samewise.generate(rows=1000, duplicates=0)[0].head(rows)
    result = samewise.dedupe(table)
    assert result.table.columns == [*table.columns, "cluster_id", "confidence"]
    assert result.table["cluster_id"].to_list() == list(range(1, rows + 1))
    assert "no duplicates" in str(result.summary)


def test_blank_rows_stay_apart():
    result = samewise.dedupe(pl.DataFrame({"a": [None, "", " "], "b": ["N/A"] * 3}))
    assert result.table["cluster_id"].to_list() == [1, 2, 3]
    assert "anything to compare" in str(result.summary)


def test_spellings_of_a_shop_group_without_its_neighbour():
    shops = ["Norvale Tools", "NORVALE TOOLS LTD", "Nor-vale Tools", "Norvale Bakery"]
    assert clusters({"shop": shops}) == [1, 1, 1, 2]


def test_shops_that_share_a_city_and_a_filler_phone_stay_apart():
    draw = random.Random(0)
    words = ["".join(draw.choices("abcdefghiklmnoprstuvw", k=7)) for _ in range(10_000)]
    names = [f"{a} {b}".title() for a, b in zip(words[::2], words[1::2], strict=True)]
    assert len(set(clusters({"name": names, "city": "Leeds", "phone": "000-000-0000"}))) == 5000


def test_placeholders_that_many_rows_share_join_nothing():
    table = samewise.generate(rows=1500, duplicates=0)[0]
    unknown = pl.int_range(pl.len()) % 2 == 0
    fillers = {"phone": "123-456-7890", "email": "none@example.com", "birth_date": "1900-01-01"}
    table = table.with_columns(
        pl.when(unknown).then(pl.lit(filler)).otherwise(name).alias(name)
        for name, filler in fillers.items()
    )
    assert len(set(clusters(table))) == table.height


def test_rows_come_back_unchanged_with_a_confidence(people, learned):
    assert learned.table.select(people.columns).equals(people)
    assert learned.table["confidence"].is_between(0, 1).all()
    assert learned.table["cluster_id"].n_unique() < people.height


@pytest.mark.parametrize("threads", [1, 3])
def test_row_order_and_threads_change_nothing(people, learned, threads):
    shuffled = people.sample(fraction=1, shuffle=True, seed=threads)
    assert groups(samewise.dedupe(shuffled, threads=threads).table) == groups(learned.table)


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.parametrize("copies", [1, 2])
def test_the_result_is_the_callers_kind_of_table(kind, copies):
    ids = [7, 8, 9007199254740993]
    table = kind({"id": ids, "shop": SHOPS})
    result = samewise.dedupe([table] * copies).table
    assert type(result) is type(table)
    assert pl.DataFrame(result)["id"].to_list() == ids * copies
    assert pl.DataFrame(result)["cluster_id"].to_list() == [1, 2, 1] * copies


@pytest.mark.parametrize("header", ["", "*", "^a$", "text", "cell", "a\nb"])
def test_any_header_serves(header, tmp_path):
    table = pl.DataFrame({header: SHOPS})
    assert clusters(table, output=tmp_path / "out.csv") == [1, 2, 1]
    assert samewise.dedupe(tmp_path / "out.csv").table["samewise_cluster_id"].to_list() == [1, 2, 1]
    assert clusters([table, table], must_agree=[header]) == [1, 2, 3] * 2
    assert clusters({header: list("abc"), "shop": SHOPS}, id=header) == [1, 2, 1]


def test_the_users_columns_are_never_overwritten():
    own = {"cluster_id": [9, 9, 8], "confidence": ["a", "b", "c"], "source": ["x", "x", "y"]}
    table = pl.DataFrame({"shop": SHOPS} | own)
    result = samewise.dedupe([table.head(1), table.tail(2)]).table
    assert result.select(table.columns).equals(table)
    assert result["samewise_cluster_id"].to_list() == [1, 2, 1]
    assert result["samewise_source"].to_list() == ["1", "2", "2"]


def test_files_may_share_ids_and_differ_in_headers():
    first = pl.DataFrame({"id": [1, 2], "first_name": ["Ian", "Mary"], "surname": ["Wu", "Okafor"]})
    second = pl.DataFrame({"id": [1, 2], "name": ["Mary Okafor", "Zed Pope"]})
    result = samewise.dedupe([first, second], id="id")
    assert result.table["cluster_id"].to_list() == [1, 2, 2, 3]
    truth = result.table.select("source", ID="id", Entity=pl.Series(list("abbc")))
    assert samewise.evaluate(result, truth).correct_pairs == 1


@pytest.mark.parametrize(
    "names",
    [
        ["Иван Петров", "ПЕТРОВ ИВАН", "Мария Сидорова"],
        ["Γιώργος Παπαδόπουλος", "ΓΙΩΡΓΟΣ ΠΑΠΑΔΟΠΟΥΛΟΣ", "Μαρία Νικολάου"],
        ["محمد أحمد", "مُحَمَّد احمد", "فاطمة علي"],
        ["राहुल शर्मा", "शर्मा, राहुल", "रोहित वर्मा"],
        ["สมชาย ใจดี", "สมชายใจดี", "สมหญิง รักไทย"],
        ["北京大学", "北京 大学", "南京大学"],
        ["ヤマダ商事", "ﾔﾏﾀﾞ商事", "ヤマト運輸"],
        ["김민준", "김 민준", "김민서"],
    ],
)
def test_every_script_is_compared(names):
    assert clusters({"name": names}) == [1, 1, 2]


@pytest.mark.parametrize("name", [("Bob", "Hale"), ("R.", "Hale"), ("Hale", "Robert")])
def test_nicknames_initials_and_swaps_match_but_a_relative_does_not(name):
    rows = [
        ("Robert", "Hale", "1980-03-24", "1 Elm Street"),
        (*name, "24 March 1980", "1 Elm St"),
        ("Mary", "Hale", "1983-01-09", "1 Elm Street"),
    ]
    table = pl.DataFrame(rows, ["first_name", "last_name", "dob", "street"], orient="row")
    assert clusters(table) == [1, 1, 2]


def test_must_agree_holds_even_through_a_blank():
    table = {"name": ["Keel Marine"] * 4, "country": ["uk", " UK", "fr", None]}
    uk, again, fr, _ = clusters(table, must_agree="country")
    assert uk == again != fr


def test_must_differ_keeps_identical_rows_of_one_source_apart():
    found = clusters({"name": ["Keel Marine"] * 3, "list": list("aab")}, must_differ="list")
    assert found[0] != found[1]
    assert found[2] in found[:2]


def test_across_sources_takes_one_row_a_table(people):
    result = samewise.dedupe([people.head(200), people.tail(200)], across_sources=True).table
    assert not result.select("cluster_id", "source").is_duplicated().any()
    assert result["cluster_id"].is_duplicated().any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"id": "city"}, "repeats .*, such as 'Leeds'"),
        ({"id": "shops"}, "Did you mean 'shop'"),
        ({"must_agree": "zip"}, "no column 'zip'"),
        ({"must_differ": "zip"}, "no column 'zip'"),
        ({"across_sources": True}, "several files"),
        ({"threshold": 1.5}, "at most 1"),
        ({"threads": 0}, "at least 1"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        clusters({"shop": SHOPS, "city": "Leeds"}, **options)
