"""The mining verbs and commands, as users call them."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import samewise
from samewise import InputError
from samewise.evaluation.rule_accuracy import cross_validate_rules
from samewise.evaluation.significance import paired_p_value
from samewise.mining.baskets.reading import read_baskets
from samewise.mining.query import Query
from samewise.synthetic.baskets import dirty_baskets
from samewise.ui.cli import demo, main
from samewise.variants.settings import variant_settings

SHOP = [["tea", "milk"]] * 4 + [["Tea", "milk"], ["tea"], ["milk"], ["milk"], ["jam"], []]


@pytest.fixture(scope="module")
def postings():
    return dirty_baskets(1500)


def sides(result):
    return result.text.select("antecedent", "consequent").rows()


def test_a_rule_is_reported_once_with_its_variants_and_both_supports():
    found = samewise.rules(SHOP, min_confidence=0.8, columns=["jaccard", "odds_ratio"])
    assert found.table.to_dicts() == [
        {
            "antecedent": [{"field": "item", "value": "tea", "variants": ["Tea"]}],
            "consequent": [{"field": "item", "value": "milk", "variants": []}],
            **{"count": 5, "support": 0.5, "exact_count": 4, "exact_support": 0.4},
            "confidence": pytest.approx(5 / 6),
            "lift": pytest.approx(5 / 6 / 0.7),
            "leverage": pytest.approx(0.5 - 0.6 * 0.7),
            "conviction": pytest.approx(0.3 * 6),
            **{"antecedent_support": 0.6, "consequent_support": 0.7},
            **{"jaccard": 5 / 8, "odds_ratio": 5 * 2 / (1 * 2)},
        }
    ]
    assert found.records(0) == [1, 2, 3, 4, 5]


def test_softapriori_reports_every_spelling_and_no_rule_between_them():
    baskets = [["python", "sql"], ["phython", "sql"], ["python", "phython"]]
    found = samewise.rules(baskets, method="softapriori", max_length=2)
    assert sorted(sides(found)) == [
        ("{phython (python)}", "{sql}"),
        ("{python (phython)}", "{sql}"),
        ("{sql}", "{phython (python)}"),
        ("{sql}", "{python (phython)}"),
    ]


def test_numbers_read_as_ranges_and_long_text_as_shared_words():
    table = pl.DataFrame(
        {"price": [10, 11, 500], "blurb": ["robots dream of robots", "robots dream robots", "x"]}
    )
    measure = {"price": "numbers:0.9", "blurb": "cosine:0.6"}
    found = samewise.rules(table, min_count=2, measure=measure, consequent="price=*")
    assert sides(found) == [("{blurb=[dream robots(2)]}", "{price=10..11}")]


def test_weighted_support_counts_a_variant_by_its_degree():
    found = samewise.itemsets(
        [["tea"], ["tea"], ["chai"]], measure=(lambda a, b: 0.75, 0.7), weighted=True
    )
    assert found.text.select("itemset", "count").rows() == [("{tea (chai)}", 2.75)]


@pytest.mark.parametrize(("held", "records"), [(7, 100), (5, 6), (1, 3), (29, 100)])
def test_a_support_or_confidence_at_the_minimum_is_kept(held, records):
    baskets, share = [["a", "b"]] * held + [["a"]] * (records - held), held / records
    assert len(samewise.rules(baskets, exact=True, min_support=share, min_confidence=share)) == 2
    assert len(samewise.rules(baskets, exact=True, min_support=share + 1e-9)) == 0


def test_one_long_basket_stops_at_the_limit():
    baskets = [list(range(40)), *[[0, 1]] * 9]
    with pytest.raises(InputError, match=r"more than 10,000,000 .* maximum length"):
        samewise.rules(baskets, min_count=1)
    assert len(samewise.itemsets(baskets, min_count=1, max_length=2)) == 40 + 780
    with pytest.raises(InputError, match="more than 1,000 "):
        samewise.rules(baskets, min_count=1, max_length=2, min_confidence=0, limit=1000)


@pytest.mark.parametrize("verb", ["rules", "itemsets"])
def test_an_empty_result_names_a_support_that_works(postings, verb):
    mine = getattr(samewise, verb)
    empty = mine(postings, min_support=0.9)
    works = empty.workable_support
    assert empty.table.is_empty() and empty.text.is_empty()
    assert f"support of {works}" in str(empty.summary)
    assert mine(postings, min_support=works).table.schema == empty.table.schema
    assert (
        len(mine(postings, min_support=works)) > len(mine(postings, min_support=works * 1.02)) == 0
    )


def test_significance_passes_a_planted_rule_and_none_by_chance():
    held = np.random.default_rng(0).random((500, 25)) < 0.3
    held[:, 1] |= held[:, 0]
    table = pd.DataFrame(held).add_prefix("i")
    assert len(samewise.rules(table, exact=True, max_length=2, min_confidence=0.3)) > 100
    found = samewise.rules(table, exact=True, max_length=2, min_confidence=0.3, significance=0.05)
    assert sorted(sides(found)) == [("{i0}", "{i1}"), ("{i1}", "{i0}")]
    assert isinstance(found.table, pd.DataFrame) and found.table["p_adjusted"].max() < 1e-9


def test_sorting_keeps_each_rule_with_its_measures(postings):
    plain = samewise.rules(postings, max_consequent=2).frame
    ranked = samewise.rules(postings, max_consequent=2, sort_by="leverage").frame
    assert ranked["leverage"].is_sorted(descending=True)
    assert sorted(map(str, ranked.rows())) == sorted(map(str, plain.rows()))
    assert samewise.rules(postings, top=3, sort_by="leverage", max_consequent=2).frame.equals(
        ranked[:3]
    )


def test_row_order_does_not_matter(postings):
    assert samewise.rules(postings).frame.equals(samewise.rules(postings[::-1]).frame)


def test_frames_for_mlxtend():
    rule = samewise.rules(SHOP, min_confidence=0.8).to_mlxtend().iloc[0]
    assert (rule["antecedents"], rule["antecedent support"]) == (frozenset(["tea"]), 0.6)
    sets = samewise.itemsets(SHOP, min_length=2).to_mlxtend()
    assert sets.to_dict("records") == [{"support": 0.5, "itemsets": frozenset(["tea", "milk"])}]


def test_prediction_for_new_records_in_unseen_spellings():
    known = pl.DataFrame({"has": ["soy, rice", "rice, soy", "feta"], "cuisine": ["jp", "jp", "gr"]})
    new = pl.DataFrame({"id": ["x", "y", "z"], "has": ["SOY, salt", "feta", "salt"]})
    found = samewise.predict(known, new, consequent="cuisine=*")
    assert found.text.select("id", "field", "value", "antecedent").rows() == [
        ("x", "cuisine", "jp", "{has=soy}"),
        ("y", "cuisine", "gr", "{has=feta}"),
    ]
    assert samewise.rules(SHOP).predict([["TEA"], ["tea", "Milk"]]).table["value"].to_list() == [
        "milk"
    ]


def test_soft_rules_recall_more_of_dirty_records(postings):
    queries = [Query(min_support=0.05)]
    folds = cross_validate_rules(read_baskets(postings), variant_settings(), queries)
    soft, hard, hardened = (folds.filter(arm=arm) for arm in ("soft", "hard", "hardened"))
    assert soft["items"].sum() == sum(len(set(basket)) for basket in postings)
    assert min(soft["recall"].mean(), hardened["recall"].mean()) > hard["recall"].mean()
    assert paired_p_value(soft["recall"], hard["recall"]) < 0.05


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"min_support": 5}, "use min_count"),
        ({"min_support": 0.1, "min_count": 2}, "only one"),
        ({"min_confidence": float("nan")}, "from 0 to 1"),
        ({"top": 0}, "whole number"),
        ({"sort_by": "lyft"}, "no measure"),
        ({"consequent": "mlk"}, "Did you mean 'milk'"),
        ({"exact": True, "method": "softapriori"}, "Leave one out"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        samewise.rules(SHOP, **options)


def test_commands(tmp_path, monkeypatch, capfd):
    def run(command):
        monkeypatch.setattr(sys, "argv", ["samewise", *command.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, capfd.readouterr().out

    monkeypatch.chdir(tmp_path)
    Path("shop.csv").write_text("basket,item\n1,tea\n1,milk\n2,Tea\n2,milk\n3,tea\n")
    assert "\n{milk},{tea (Tea)},2," in run("rules shop.csv")[1]
    assert run("itemsets shop.csv --maximal -o out.jsonl") == (0, "")
    assert json.loads(Path("out.jsonl").read_text())["itemset"][1]["variants"] == ["Tea"]
    assert "\n3,item,milk," in run("predict shop.csv")[1]
    assert run("rules shop.csv -o shop.csv") == (2, "")


def test_the_demo_finds_rules_that_exact_mining_undercounts(tmp_path):
    demo._rules(tmp_path / "postings.csv", tmp_path / "rules.csv")
    found = pl.read_csv(tmp_path / "rules.csv")
    assert (found["count"] > found["exact_count"]).all() and len(found) > 100
