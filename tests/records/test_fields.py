"""Cleaning, the guessing of kinds, and the pairing of two tables' columns."""

import uuid

import numpy as np
import polars as pl
import pytest

from samewise import Kind
from samewise.core.text.few_texts import texts_of
from samewise.kinds.registry import type_named
from samewise.records.choice import choose_columns
from samewise.records.guessing import complete_fields
from samewise.records.placeholders import blank_placeholders

SHOPS = ["Norvale Tools", "Ashby Books", "Keel Marine"]
UUIDS = [str(uuid.uuid5(uuid.NAMESPACE_OID, str(n))) for n in range(6)]


def cleaned(kind, cells):
    return type_named(kind).cleaned(texts_of(cells))[0].to_list()


def kinds(*tables):
    frames = [pl.DataFrame(table) for table in tables]
    choice = choose_columns(frames, (), (), [set()] * len(frames))
    fields = complete_fields(frames, [], choice, "other")[0]
    return {f.label: (*f.type.refines, f.kind)[0] for f in fields}  # Before the thing is known.


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        ("name", ["Café Zoë", "CAFE ZOE LTD.", "The Cafe Zoe", " cafe  zoe "]),
        ("name", ["Smith & Sons", "Smith &amp; Sons", "Smith and Sons, Inc"]),
        ("name", ["O'Brien", "O’Brien", "OBRIEN"]),
        ("name", ["Иван Петров", "ИВАН ПЕТРОВ", "Ivan Petrov"]),
        ("name", ["Γιώργος", "ΓΙΩΡΓΟΣ"]),
        ("name", ["مُحَمَّد", "محمد"]),
        ("name", ["ヤマダ", "ﾔﾏﾀﾞ"]),
        ("text", ["size 7", "Size 07", "size 7.0"]),
        ("address", ["12 North Elm Street", "12 N. Elm St"]),
        ("code", ["02134", "2134", "2134.0", "٢١٣٤"]),
        ("code", ["SW1A 1AA", "sw1a1aa"]),
        ("phone", ["(614) 364-3093", "+1 614.364.3093", "6143643093.0", "614-364-3093 ext: 12"]),
        ("phone", ["+44 (0)20 7946 0958", "020 7946 0958", "fax 020 / 7946 0958"]),
        ("phone", ["364-3093 / 364-1111", "364 3093 or 364 1111", "3643093; 3641111"]),
        ("url", ["https://www.example.com/", "example.com", "http://EXAMPLE.com/index.html"]),
        ("number", ["1,234.50", "$1234.5", "1.234,50 €", "1 234,5", "1'234.5"]),
        ("number", ["-5", "-$5.00", "−5"]),
        ("number", ["1.234.567", "1,234,567", "1234567"]),
        ("date", ["1980-03-25", "25/03/1980", "3/25/80", "25th March 1980", "Mar 25, 1980"]),
        (
            "date",
            ["19800325", "1980年3月25日", "25MAR1980", "1980-03-25T10:30:00", "Tue 25.3.1980"],
        ),
        ("date", ["1980-10-04", "4. Oktober 1980", "4 de octubre de 1980", "4 ottobre 1980"]),
    ],
)
def test_spellings_of_one_value_clean_alike(kind, cells):
    values = set(cleaned(kind, cells))
    assert len(values) == 1
    assert None not in values


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        ("name", ["Ann West", "Ann W", "Nat"]),
        ("name", ["Galaxy S8", "Galaxy S8+", "C", "C#", "C++"]),
        ("name", ["北京", "背景", "राम", "रमा", "ข้าว", "ขาว", "カラス", "ガラス", "김", "금"]),
        ("text", ["1.05 kg", "1.5 kg", "v2.0.1", "v2.1", "10.000 m", "10 m"]),
        ("address", ["1 Elm St, Aurora CO", "1 Elm St, Aurora NV"]),
        ("number", ["1.5", "2.5", "1,6", "16", "-16", "1.05"]),
        ("date", ["March 1980", "April 1980", "1980", "4 Mai 1980", "4 Dezember 1980"]),
    ],
)
def test_different_values_stay_different(kind, cells):
    assert len(set(cleaned(kind, cells)) - {None}) == len(cells)


@pytest.mark.parametrize("kind", list(Kind))
def test_words_for_no_value_are_blank(kind):
    cells = ["", "  ", "N/A", "n.a.", "NULL", "-", "?", "Unknown", "not available", None]
    assert set(cleaned(kind, cells)) == {None}


@pytest.mark.parametrize(
    ("kind", "cell"),
    [
        ("phone", "000-000-0000"),
        ("phone", "+1 999 999 9999"),
        ("phone", "4.47123E+11"),
        ("code", "9.78014E+12"),
        ("code", "00000"),
        ("date", "0000-00-00"),
        ("number", "0.00"),
    ],
)
def test_fillers_and_rounded_numbers_are_blank(kind, cell):
    assert cleaned(kind, [cell]) == [None]


def test_an_ambiguous_cell_is_read_as_its_column_is():
    assert cleaned("date", ["03/04/1980", "12/25/1990"])[0] == "19800304"
    assert cleaned("date", ["03/04/1980", "25/12/1990"])[0] == "19800403"
    assert cleaned("number", ["1.234", "2,50"])[0] == "1234"
    assert cleaned("number", ["1.234", "2.50"])[0] == "1.234"


def test_a_common_value_is_a_placeholder_unless_its_rows_share_a_name():
    phones = np.r_[np.zeros(200), np.arange(1, 801)].astype(np.int32)
    strangers = np.arange(1000, dtype=np.int32)
    both = [type_named("phone"), type_named("name")]
    assert (blank_placeholders([phones, strangers], both)[0] == -1).sum() == 200
    assert (blank_placeholders([phones, phones], both)[0] == phones).all()


@pytest.mark.parametrize(
    ("header", "cells", "kind"),
    [
        ("Surname", ["Hale", "Okafor"], "name"),
        ("Real estate name", ["Elm Court", "The Grange"], "name"),
        ("contact", ["Robert Hale", "Mary Okafor"], "name"),
        ("Title", ["Mr", "Mrs.", "Dr"], "text"),
        ("Tournament", ["Open", "Masters"], "text"),
        ("Last order status", ["paid", "late"], "text"),
        ("City name", ["Leeds", "York"], "text"),
        ("Origin", ["Peru", "Kenya"], "text"),
        ("Modified title", ["Red Dawn", "Blue Dusk"], "name"),
        ("File name", [f"report {letter}.csv" for letter in "abcdefgh"], "name"),
        ("notes", ["word " * 30], "long_text"),
        ("x", ["1980-03-04", "4 March 1981"], "date"),
        ("x", ["1980년 3월 4일", "1981. 3. 4."], "date"),
        ("Year", [str(year) for year in range(1950, 2000)], "date"),
        ("price", ["$1,200.50", "$3"], "number"),
        ("Phone number", ["6143643093"], "phone"),
        ("x", ["(614) 364-3093", "+44 20 7946 0958"], "phone"),
        ("Email address", ["a@example.com", "b@example.org"], "email"),
        ("x", ["https://example.com/a", "www.example.org"], "url"),
        ("x", ["12 Elm Street", "4 Mill Road"], "address"),
        ("Postcode", ["SW1A 1AA", "LS1 4DY"], "code"),
        ("House number", ["1", "2", "4"], "code"),
        ("Passport no", ["X1234567", "K7654321"], "code"),
        ("customer_id", ["C17", "C17", "C903"], "code"),
        ("customer_id", ["C17", "C250", "C903"], "ignore"),
        ("Unnamed: 0", ["0", "1", "2"], "ignore"),
        ("x", [str(n) for n in range(100, 150)], "ignore"),
        ("token", UUIDS, "ignore"),
        ("Source", ["crm", "web", "crm"], "ignore"),
        ("x", ["a.csv", "b.csv", "a.csv"], "ignore"),
        ("createdAt", ["2020-01-01", "2020-01-02"], "ignore"),
        ("cluster_id", ["1", "1", "2"], "ignore"),
        ("x", ["N/A", ""], "ignore"),
    ],
)
def test_kind_is_guessed_from_header_and_cells(header, cells, kind):
    assert kinds({"name": ["Keel"] * len(cells), header: cells})[header] == kind


def test_a_title_is_a_name_except_beside_a_person():
    titles = {"Title": ["Head of Sales", "Engineer"]}
    assert kinds(titles)["Title"] == "name"
    assert kinds(titles | {"Last name": ["Hale", "Wu"]})["Title"] == "text"


def test_varied_text_stands_in_for_a_missing_name():
    table = {"a": ["Leeds"] * 6, "b": [f"{shop} {n}" for shop in SHOPS for n in "XY"]}
    assert kinds(table) == {"a": "text", "b": "name"}


def test_columns_pair_up_across_different_headers(people):
    right = people.tail(200).select(
        Tel="phone",
        Town="city",
        Born="birth_date",
        Customer=pl.concat_str("first_name", "last_name", separator=" "),
    )
    paired = {
        "first_name + last_name = Customer",
        "phone = Tel",
        "city = Town",
        "birth_date = Born",
    }
    assert paired <= kinds(people.head(200), right).keys()


def test_row_keys_link_only_if_the_tables_share_some():
    left = {"name": SHOPS, "uuid": UUIDS[:3]}
    assert kinds(left, {"name": SHOPS, "uuid": UUIDS[3:]})["uuid"] == "ignore"
    assert kinds(left, {"name": SHOPS, "uuid": UUIDS[1:4]})["uuid"] == "code"
