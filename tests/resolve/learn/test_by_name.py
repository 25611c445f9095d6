"""Lists of names, with no other column to check them."""

import polars as pl
import pytest

import samewise


@pytest.fixture(scope="module")
def firms():
    table, _ = samewise.generate("businesses", rows=1500, duplicates=0, noise=0, seed=5)
    return table["name"].drop_nulls().unique(maintain_order=True).to_list()


def listed(names):
    return pl.DataFrame({"name": names})


def mistyped(name):
    return name[:2] + name[3] + name[2] + name[4:]


def linked(left, right):
    links = samewise.link(listed(left), listed(right)).table
    return dict(links.select("left_name", "right_name").rows())


@pytest.mark.parametrize("partners", [10, 100, 200])
def test_mistyped_names_find_their_partners_and_leftovers_stay_over(firms, partners):
    wanted = {mistyped(name): name for name in firms[:partners]}
    found = linked([*wanted, *firms[-(200 - partners) or len(firms) :]], firms[:800])
    right = len(found.items() & wanted.items())
    assert right >= 0.85 * partners
    assert len(found) - right <= 2 + 0.3 * (200 - partners)


def test_many_rows_may_name_one_entry_of_the_list(firms):
    forms = (str.upper, mistyped, "{} Ltd".format, lambda name: f"{name[:-2]}{name[-1]}")
    wanted = {form(name): name for name in firms[:60] for form in forms}
    found = linked(list(wanted), firms[:600])
    assert len(found.items() & wanted.items()) >= 0.9 * len(wanted)


def test_a_long_messy_file_is_linked_to_a_short_list(firms):
    forms = (str.upper, mistyped, lambda name: name[:-1], lambda name: f"{name[:4]}x{name[4:]}")
    wanted = {form(name): name for name in firms[:40] for form in forms}
    found = linked([*wanted, *firms[500:530]], firms[:40])
    assert len(found.items() & wanted.items()) >= 0.9 * len(wanted) >= 0.85 * len(found)


def test_lists_that_share_nothing_get_next_to_no_links(firms):
    assert len(linked(firms[:300], firms[300:1000])) <= 6


def test_real_words_and_countries_are_no_slips_for_each_other():
    both = ["Peru", "Chile", "Kenya", "Japan", "Norway", "Turkey", "Brazil", "Canada"]
    left = ["Iceland", "Dominica", "Ethanol", "Portgual", "Russia"]
    right = ["Ireland", "Dominican Republic", "Methanol", "Portugal", "Russian Federation"]
    found = linked([*both, *left], [*both, *right])
    assert found.keys() - set(both) == {"Portgual", "Russia"}


@pytest.mark.parametrize(
    ("left", "right"),
    [("North Haverbrook", "South Haverbrook"), ("Ogdenville 12", "Ogdenville 37")],
)
def test_another_direction_or_number_is_another_thing(left, right):
    table = listed([left, right, left.upper(), "Shelbyville", "Capital City"])
    assert samewise.dedupe(table).table["cluster_id"].to_list() == [1, 2, 1, 3, 4]


def test_a_saved_model_of_names_links_as_the_run_did(firms, tmp_path):
    tables = listed([mistyped(name) for name in firms[:100]]), listed(firms[:500])
    first = samewise.link(*tables, save_model=tmp_path / "model.json")
    assert samewise.link(*tables, model=tmp_path / "model.json").table.equals(first.table)


def test_a_lone_row_is_not_sure_where_many_duplicates_are_missed():
    table, truth = samewise.generate(rows=2000, noise=3, seed=2)
    found = samewise.dedupe(table.select("first_name", "last_name", "city")).table
    alone = ~found["cluster_id"].is_duplicated()
    right = (~truth["entity"].is_duplicated()).filter(alone).mean()
    assert right < found["confidence"].filter(alone).max() < 0.95
