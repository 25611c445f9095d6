"""Every shape of input gives the same baskets."""

import gzip
from random import Random

import numpy as np
import pandas as pd
import polars as pl
import pytest

from samewise import InputError
from samewise.mining.baskets.reading import read_baskets
from samewise.records.cells import split_cells

LISTS = [["green tea", "milk"], ["milk", "jam", "green tea"], ["jam"]]
ITEMS = ["green tea", "jam", "milk"]


def contents(baskets):
    texts = baskets.texts.to_list()
    rows = np.split(baskets.items, baskets.offsets[1:-1])
    return [sorted(texts[item] for item in row) for row in rows]


@pytest.mark.parametrize(
    "source",
    [
        LISTS,
        tuple(map(set, LISTS)),
        [np.array(basket) for basket in LISTS],
        [[*basket, basket[0], None, " ", float("nan")] for basket in LISTS],
        pd.Series(LISTS),
        pl.Series(LISTS),
        iter(LISTS),
        pl.DataFrame({"id": [5, 6, 7], "things": LISTS}),
        pd.DataFrame({"things": LISTS}),
        pl.DataFrame({"things": ["; ".join(basket) for basket in LISTS]}),
        pl.DataFrame({"things": list(map(str, LISTS))}),
        pl.DataFrame({item: [item in basket for basket in LISTS] for item in ITEMS}),
        pl.DataFrame({item: [str(int(item in basket)) for basket in LISTS] for item in ITEMS}),
        pl.DataFrame({"id": [5, None, 6, 7], "things": [LISTS[0], None, *LISTS[1:]]}),
        pl.DataFrame({"Order ID": [9, 3, 1], "thing": LISTS}).explode("thing"),
    ],
)
def test_shapes_in_memory(source):
    assert contents(read_baskets(source)) == list(map(sorted, LISTS))


@pytest.mark.parametrize("mark", [",", ", ", "\t", ";", "|"])
@pytest.mark.parametrize("name", ["b.txt", "b.DAT.gz"])
def test_files_with_a_basket_a_line(tmp_path, mark, name):
    data = ("\ufeff" + "\r\n\r\n".join(map(mark.join, LISTS)) + "\r\n").encode()
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
    baskets = read_baskets(tmp_path / name)
    assert contents(baskets) == list(map(sorted, LISTS))
    assert baskets.ids.to_list() == [1, 3, 5]


def test_numbers_in_a_line_are_names(tmp_path):
    (tmp_path / "b.dat").write_text("1  02 3 \n3\n")
    assert contents(read_baskets(tmp_path / "b.dat")) == [["02", "1", "3"], ["3"]]


@pytest.mark.parametrize("extra", [[], [7, "7"], ["a\0b"]])
def test_lists_of_many_distinct_strings(extra):
    rng = Random(0)
    words = ["".join(rng.choices("abé漢", k=rng.randint(1, 14))) for _ in range(80_000)]
    lists = [words[at : at + rng.randrange(40)] for at in range(0, len(words), 10)] + [extra]
    assert contents(read_baskets(lists)) == [sorted(set(map(str, basket))) for basket in lists]


@pytest.mark.parametrize(
    ("cells", "items"),
    [
        (["Smith, John", "Jones, Ann"], ["Smith, John", "Jones, Ann"]),
        (["1,200", "200", "200,200"], ["1,200", "200", "200,200"]),
        (["4.0", "", "-12"], [4.0, -12.0]),
        (["007", "7"], ["007", "7"]),
        (["1.1", "1.10"], ["1.1", "1.10"]),
        ([2**60, 2**60 + 1], [str(2**60), str(2**60 + 1)]),
        (["[draft]", "[final]"], ["[draft]", "[final]"]),
    ],
)
def test_single_values_are_not_cut_or_altered(cells, items):
    assert split_cells(pl.Series(cells)).items.to_list() == items


def test_the_same_value_in_two_fields_is_two_items():
    baskets = read_baskets(pl.DataFrame({"from": ["Oslo", "Rome"], "to": ["Rome", None]}))
    assert (baskets.items.tolist(), baskets.bounds.tolist()) == ([0, 2, 1], [0, 2, 3])


def test_a_named_basket_column_gathers_scattered_rows():
    table = pl.DataFrame({"who": ["b", "a", "b"], "sku": [1, 2, 3], "price": [1, 1, 1]})
    baskets = read_baskets(table, ["sku"], basket="who")
    assert (baskets.ids.to_list(), contents(baskets)) == (["b", "a"], [["1", "3"], ["2"]])


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (["tea", "milk"], {}, "not a list of items"),
        ([[["tea"]]], {}, "not text or a number"),
        (LISTS, {"fields": ["skills"]}, "no columns"),
        ("missing.txt", {}, "Check the path"),
        (pl.DataFrame({"skills": ["a"]}), {"fields": ["skill"]}, "Did you mean"),
        (pl.DataFrame({"who": [None], "sku": ["a"]}), {"basket": "who"}, "blank in 1"),
        (pl.DataFrame({"id": [1]}), {}, "no column but its id"),
    ],
)
def test_bad_input_is_refused(source, options, cause):
    with pytest.raises(InputError, match=cause):
        read_baskets(source, **options)
