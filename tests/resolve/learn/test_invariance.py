"""Changes to a table that should not change its result. benchmarks/invariance.py has real sets."""

from random import Random

import numpy as np
import polars as pl
import pytest

import samewise
from samewise.synthetic.corruptions import typo

TOLERANCE = 0.02
ROWS = 3000


@pytest.fixture(scope="module", params=["mailing", "businesses"])
def case(request):
    table, truth = samewise.generate(request.param, rows=ROWS, seed=11)
    return table, truth, f1(table, truth)


def f1(table, truth):
    return samewise.evaluate(samewise.dedupe(table), truth.join(table, on="id", how="semi")).f1


@pytest.mark.parametrize(
    "noise",
    [
        lambda rng: rng.choice(["open", "paid", "late", "void"], ROWS),
        lambda rng: rng.gamma(2, 50, ROWS).round(2),
        lambda rng: np.datetime64("2019-01-01") + rng.integers(0, 2000, ROWS),
        lambda rng: [f"B{number:05}" for number in rng.integers(0, 10**5, ROWS)],
    ],
    ids=["status", "number", "date", "code"],
)
def test_an_irrelevant_column(case, noise):
    table, truth, before = case
    wider = table.with_columns(pl.Series("extra", noise(np.random.default_rng(0))))
    assert f1(wider, truth) == pytest.approx(before, abs=TOLERANCE)


def test_headers_that_say_nothing(case):
    table, truth, before = case
    bare = table.rename({name: f"c{at}" for at, name in enumerate(table.columns) if name != "id"})
    assert f1(bare, truth) == pytest.approx(before, abs=TOLERANCE)


def test_a_sixth_of_the_entities(case):
    table, truth, before = case
    sixth = table.filter(truth["entity"].rank("dense") % 6 == 0)
    assert f1(sixth, truth) == pytest.approx(before, abs=TOLERANCE)


def test_a_huge_entity_is_one_and_leaves_the_rest_alone(case):
    table, truth, before = case
    rng, row = Random(0), table.drop_nulls().row(0, named=True)
    columns = [name for name in table.columns if name != "id"]
    copies = [
        row | {name: typo(rng, row[name]) for name in rng.sample(columns, 2)} | {"id": ROWS + at}
        for at in range(1, 1501)
    ]
    found = samewise.dedupe(pl.concat([table, pl.DataFrame(copies, table.schema)])).table
    assert samewise.evaluate(found.head(ROWS), truth).f1 == pytest.approx(before, abs=TOLERANCE)
    assert found.tail(len(copies))["cluster_id"].unique_counts().max() >= 0.99 * len(copies)


def test_one_row_an_entity_is_left_alone(case):
    table, truth, _ = case
    found = samewise.dedupe(table.filter(truth["entity"].is_first_distinct())).table
    assert found["cluster_id"].is_duplicated().mean() < 0.005


@pytest.mark.parametrize("kept", [1, 2, 20, None], ids=["all", "half", "few", "none"])
def test_a_link_is_precise_either_way_round_however_many_have_partners(case, kept):
    table, truth, _ = case
    entity = truth["entity"]
    first, number = entity.is_first_distinct(), entity.rank("dense")
    partnered = (number % kept == 0) if kept else number < 0
    clean = table.filter(first & (partnered | ~entity.is_duplicated()))
    copies, entities = table.filter(~first), dict(truth.rows())
    one, other = (samewise.link(*sides).table for sides in ((clean, copies), (copies, clean)))
    right = [entities[a] == entities[b] for a, b in one.select("left_id", "right_id").rows()]
    assert right.count(False) <= max(0.1 * len(right), 0.005 * copies.height)
    assert sum(right) >= 0.9 * partnered.filter(~first).sum()
    assert abs(one.height - other.height) <= max(TOLERANCE * one.height, 5)
