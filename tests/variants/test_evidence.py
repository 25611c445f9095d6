"""What the default joins, and what it leaves alone."""

import random
import string

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

import samewise
from samewise.core.text.packed import pack
from samewise.mining.baskets.reading import read_baskets
from samewise.variants.finding import find_variants
from samewise.variants.settings import VariantSettings
from samewise.variants.single_edits import find_single_edits


def joined(records):
    baskets = read_baskets(records)
    spellings = baskets.texts[find_variants(baskets, VariantSettings()).usual]
    return {a: b for a, b in zip(baskets.texts, spellings, strict=True) if a != b}


def column(counts):
    return [[value] for value, count in counts.items() for _ in range(count)]


@settings(deadline=None, derandomize=True, max_examples=60, database=None)
@given(st.sets(st.text("abя", min_size=1, max_size=5), min_size=1, max_size=30))
def test_slips_are_all_pairs_one_edit_apart(values):
    values, every = sorted(values), np.arange(len(values))
    edits = find_single_edits(pack(pl.Series(values)), every, every)
    found = [(values[a], values[b]) for a, b in zip(edits.variant, edits.source, strict=True)]
    assert found == [(a, b) for a in values for b in values if OSA.distance(a, b) == 1]


@pytest.mark.parametrize(
    ("common", "rare"), [(5, 1), (100, 1), (20, 2), (50, 3), (100, 10), (1000, 5)]
)
def test_typos_are_joined_and_lookalikes_are_not(common, rare):
    typos = {"phython": "python", "machin learning": "machine learning", "Моксва": "Москва"}
    others = {"potatoes": "tomatoes", "malt": "salt", "batter": "butter", "mssql": "mysql"}
    pairs = typos | others
    counts = dict.fromkeys(pairs, rare) | dict.fromkeys(pairs.values(), common)
    assert joined(column(counts)) == typos


@pytest.mark.parametrize(
    "pair",
    [
        ("item 12", "item 13"),
        ("item 12", "item 1 2"),
        ("type A", "type B"),
        ("vitamin", "vitamin c"),
        ("size xl", "size xxl"),
        ("grade III", "grade I/II"),
        ("Henry VIII", "Henry VII"),
        ("1.5 litres", "15 litres"),
        ("5 degrees", "-5 degrees"),
        ("5 mg tablet", ".5 mg tablet"),
        ("plank 6'", 'plank 6"'),
        ("rooms 1-2", "rooms 12"),
        ("100", "(100)"),
        ("7", "007"),
        ("python2", "python3"),
        ("C", "C++"),
        ("C#", "C++"),
        ("blood AB", "blood AB-"),
        ("SKU-10432", "SKU-10423"),
        ("x7Kp2q", "x7kP2q"),
        ("GOOG", "GOOGL"),
        ("ann.lee@example.org", "annlee@example.org"),
        ("Maria", "Marina"),
        ("Mario Rossi", "Maria Rossi"),
        ("Daniel Smith", "Daniela Smith"),
        ("北京市朝阳区", "北京市朝阴区"),
        ("محمد", "محمود"),
        ("Thủy", "Thúy"),
        ("año", "ano"),
        ("Ireland", "Iceland"),
        ("grapeseed oil", "rapeseed oil"),
        ("Testing", "TestNG"),
        ("Lead Teacher", "Headteacher"),
        ("Lakewood", "Hazelwood"),
        ("milk chocolate", "chocolate milk"),
        ("London to Paris", "Paris to London"),
        ("Acme Tools Inc", "Acme Tools GmbH"),
        ("Denver", "Denver CO"),
        ("Support Analyst", "Support Analyst II"),
        ("Engineer", "Engineer (Civil)"),
        ("Court", "CT"),
        ("12 oz", "12 lb"),
        ("yes", "?"),
        ("?", "-"),
    ],
)
def test_a_rare_neighbour_is_not_enough(pair):
    assert joined(column({pair[0]: 30, pair[1]: 1})) == {}


@pytest.mark.parametrize(
    "pair",
    [
        ("New York", " new  york "),
        ("PL/SQL", "plsql"),
        ("USA", "U.S.A."),
        ("São Paulo", "SAO PAULO"),
        ("Crème", "Cre\u0300me"),
        ("McDonald's", "McDonalds™"),
        ("NY", "ny"),
        ("東京 都", "東京都"),
        ("ABC 123", "ＡＢＣ　１２３"),
    ],
)
def test_formatting_is_joined_however_common(pair):
    assert joined(column({pair[0]: 11, pair[1]: 10})) == {pair[1]: pair[0]}


@pytest.mark.parametrize(
    ("usual", "variant", "why"),
    [
        ("Marlow & Finch", "Marlow &amp; Finch", "formatting"),
        ("Marlow", "Mar\u2060low\u200e", "formatting"),
        ("Marlow & Finch", "Marlow and Finch", "wording"),
        ("The Lantern Press", "Lantern Press, The", "wording"),
        ("Northgate Academic", "Northgate Academic Ltd.", "wording"),
        ("Acme Tools Ltd", "Acme Tools Limited", "wording"),
        ("St. Louis", "Saint Louis", "wording"),
        ("12 oz", "12.0 ounce", "wording"),
        ("1.5 l", "1.50 Litres", "wording"),
        ("Sales Manager", "Manager, Sales", "order"),
        ("plain low-fat yogurt", "low-fat plain yogurt", "order"),
        ("New York City", "NYC", "acronym"),
        ("Machine Learning", "Machine Learning (ML)", "qualifier"),
        ("Acme Tools, Inc.", "Acme Tools, Inc. - North Branch", "qualifier"),
        ("12 oz", "12 oz. Can", "qualifier"),
        ("department of public health", "departmnet of pubilc health", "typo"),
        ("Philadelphia", "Filadelfia", "typo"),
    ],
)
def test_what_a_careful_person_would_join(usual, variant, why):
    (row,) = samewise.harden([usual] * 12 + [variant]).mapping.to_dicts()
    assert (row["value"], row["usual"], row["why"]) == (variant, usual, why)
    assert 0.8 <= row["probability"] <= 1


def test_a_letter_that_a_scan_keeps_getting_wrong_is_seen_through():
    towns = ["elba", "wedowee", "florence", "greenville", "decatur", "sheffield", "centre"]
    scanned = {town.replace("e", "c"): town for town in towns}
    assert joined(column(dict.fromkeys(towns, 20) | dict.fromkeys(scanned, 1))) == scanned


def test_a_spelling_with_stray_spaces_is_never_the_usual_one():
    assert samewise.harden(["Panama "] * 3 + ["Panama"]).table["value"].to_list() == ["Panama"] * 4


def test_two_common_values_are_two_things():
    assert joined(column({"python": 50, "phython": 20})) == {}


def test_values_that_share_records_are_two_things():
    assert joined([["python"]] * 50 + [["phython"]] * 4) == {"phython": "python"}
    assert joined([["python"]] * 46 + [["phython", "python"]] * 4) == {}
    assert joined([["a", "A"], ["a", "b"], ["A", "b"]] * 5) == {}


def test_a_typo_keeps_the_company_of_its_source():
    records = [["dessert", "cake", "cream"]] * 40 + [["sand", "camel", "dune"]] * 40
    assert joined([*records, *[["dessevt", "cake", "cream"]] * 4]) == {"dessevt": "dessert"}
    assert joined([*records, *[["dessevt", "sand", "camel"]] * 4]) == {}


def test_a_word_that_other_values_use_is_no_typo():
    counts = {"grapeseed oil": 40, "grapseed oil": 1, "olive oil": 9, "corn oil": 9}
    assert joined(column(counts)) == {"grapseed oil": "grapeseed oil"}
    assert joined(column(counts | {f"grapseed {n}": 9 for n in ("meal", "hull", "cake")})) == {}


def test_a_typo_of_either_of_two_values_goes_to_neither():
    assert joined(column({"statistical": 40, "statisticas": 40, "statisticax": 1})) == {}


def test_an_ending_counts_only_in_lists_that_show_it_to_be_regular():
    stems = [f"{a}{b}ot" for a in ("carr", "shall", "apric") for b in ("", "ank", "uzzl", "immer")]
    records = [
        [stem + ending, f"dish {at}"] for at, stem in enumerate(stems) for ending in ("", "", "s")
    ]
    assert joined(records) == {f"{stem}s": stem for stem in stems}
    assert joined(records[:3]) == {}
    assert joined([record[:1] for record in records]) == {}


@pytest.mark.parametrize("length", [3, 4, 5])
def test_random_codes_have_no_variants(length):
    rng = random.Random(length)
    codes = ["".join(rng.choices(string.ascii_lowercase, k=length)) for _ in range(8000)]
    drawn = rng.choices(codes, [1 / rank for rank in range(1, 8001)], k=40_000)
    assert joined([[code] for code in drawn]) == {}


def test_planted_typos_are_repaired_in_any_row_order():
    rng = random.Random(0)
    syllables = [a + b for a in "bdgklmnprst" for b in "aeiou"]
    words = sorted({"".join(rng.choices(syllables, k=4)) for _ in range(300)})
    records, answers = [rng.sample(words, 3) for _ in range(2000)], {}
    for record in records[:100]:
        word, at = record[0], rng.randrange(8)
        record[0] = word[:at] + rng.choice(["", "x", "x" + word[at]]) + word[at + 1 :]
        answers[record[0]] = word
    found = joined(records)
    assert found.items() <= answers.items() and len(found) >= 0.9 * len(answers)
    assert joined([record[::-1] for record in reversed(records)]) == found
