"""One default, with no labels, on every shape of table."""

from itertools import product

import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression

import samewise
from samewise.resolve.learn.regression import fit_logistic, sigmoid


@pytest.mark.parametrize(
    ("shape", "least"),
    {
        "mailing": 0.97,
        "households": 0.95,
        "businesses": 0.95,
        "text": 0.95,
        "giant": 0.95,
        "misplaced": 0.96,
    }.items(),
)
def test_each_shape_is_resolved(shape, least):
    table, truth = samewise.generate(shape, rows=2500, seed=7)
    assert samewise.evaluate(samewise.dedupe(table), truth).f1 >= least


@pytest.mark.parametrize("shape", ["mailing", "households", "businesses"])
def test_a_table_with_no_duplicates_is_left_nearly_alone(shape):
    table, _ = samewise.generate(shape, rows=2000, duplicates=0, seed=7)
    assert samewise.dedupe(table).table["cluster_id"].n_unique() >= 1996


def test_relatives_stay_apart_with_only_names_and_an_address():
    table, truth = samewise.generate("households", rows=2500, seed=7)
    thin = table.select("id", "first_name", "last_name", "street", "city")
    accuracy = samewise.evaluate(samewise.dedupe(thin), truth)
    assert accuracy.precision >= 0.9
    assert accuracy.recall >= 0.7


def test_link_probabilities_add_up_to_about_the_number_of_true_links():
    table, truth = samewise.generate(rows=3000, noise=2, seed=7)
    links = samewise.link(table.head(1500), table.tail(1500), threshold=0.02).table
    entity = dict(truth.rows())
    true = links["left_id"].replace_strict(entity) == links["right_id"].replace_strict(entity)
    assert links["probability"].sum() == pytest.approx(true.sum(), rel=0.12)
    assert true.filter(links["probability"] > 0.9).mean() > 0.97


def test_blank_rows_that_share_only_a_city_stay_apart():
    table = pl.DataFrame({"name": [None, None, "Zed Cafe", "Keel"], "city": ["Leeds"] * 4})
    assert samewise.dedupe(table).table["cluster_id"].to_list() == [1, 2, 3, 4]


@pytest.fixture
def cases():
    rng = np.random.default_rng(0)
    features = np.vstack([np.ones(4000), rng.normal(size=(2, 4000))], dtype=np.float32)
    return features, sigmoid(np.array([0.5, 2, -1]) @ features), rng.random(4000)


def fit(features, outcomes, signs=(0, 0, 0), **options):
    ones = np.ones(len(outcomes))
    return fit_logistic(
        features, outcomes * 1.0, weights=ones, ridge=np.ones(3), signs=np.array(signs), **options
    )


def test_regression_agrees_with_scikit_learn(cases):
    features, chance, luck = cases
    expected = LogisticRegression(fit_intercept=False).fit(features.T, luck < chance).coef_[0]
    assert fit(features, luck < chance) == pytest.approx(expected, abs=0.01)


def test_regression_keeps_signs(cases):
    features, chance, luck = cases
    found = fit(features, luck < chance, signs=(0, 1, 1))
    assert found[1] > 1
    assert found[2] == 0


def test_regression_sees_through_known_error_rates(cases):
    features, chance, luck = cases
    found = fit(features, luck < 0.1 + 0.7 * chance, rates=(0.1, 0.8))
    assert found == pytest.approx([0.5, 2, -1], abs=0.3)


def test_columns_that_say_nothing_about_identity_do_not_hide_duplicates():
    table, truth = samewise.generate(rows=800, seed=7)
    rng = np.random.default_rng(0)
    noise = {f"score {n}": rng.integers(1, 5 + n * n, 800) for n in range(30)}
    noise["last_order_date"] = np.datetime64("2020-01-01") + rng.integers(0, 1500, 800)
    assert samewise.evaluate(samewise.dedupe(table.hstack(pl.DataFrame(noise))), truth).f1 >= 0.95


def test_sizes_and_colours_of_a_product_stay_apart():
    parts = (["Shirt", "Jacket", "Boots", "Hat"], ["S", "M", "L", "XL"], ["Red", "Blue", "Black"])
    names = [" ".join(("Acme", *words)) for words in product(*parts)]
    table = pl.DataFrame({"product": names, "price": [10 + n // 12 for n in range(48)]})
    assert samewise.dedupe(table).table["cluster_id"].n_unique() == 48


def test_one_customer_with_thousands_of_rows_is_one_cluster():
    table = pl.DataFrame({"note": [f"call {n}" for n in range(3000)]}).with_columns(
        name=pl.lit("Acme Tools"), address=pl.lit("1 High St"), phone=pl.lit("0113 496 0123")
    )
    assert samewise.dedupe(table).table["cluster_id"].n_unique() == 1
