import numpy as np
import polars as pl
import pytest

import samewise
from samewise.core.arrays import Pairs
from samewise.records.guessing import infer_fields
from samewise.records.records import intern
from samewise.resolve.blocking.second_pass import neighbours_of_neighbours
from samewise.resolve.blocking.sorted_keys import choose_keys, information_of
from samewise.resolve.blocking.sources import find_candidates


def search(table):
    records = intern([table], infer_fields(table, [c for c in table.columns if c != "id"]))
    return records, find_candidates(
        records, choose_keys(information_of(records), records.fields), link=False
    )


def as_set(pairs):
    return set(zip(pairs.left.tolist(), pairs.right.tolist(), strict=True))


@pytest.mark.parametrize("shape", ["mailing", "households", "businesses", "misplaced"])
def test_nearly_every_true_pair_is_a_candidate(shape):
    table, truth = samewise.generate(shape, rows=2000, seed=1)
    records, pairs = search(table)
    rows = table.join(truth, on="id", maintain_order="left").select("entity", record=records.of_row)
    true = rows.join(rows, on="entity").filter(pl.col("record") < pl.col("record_right"))
    wanted = set(true.select("record", "record_right").rows())
    assert len(wanted & as_set(pairs)) >= 0.98 * len(wanted) > 0


def test_pairs_stay_bounded_when_every_row_shares_most_values():
    rows = 3000
    table = pl.DataFrame({"name": [f"Corner Shop {n}" for n in range(rows)]})
    _, pairs = search(table.with_columns(city=pl.lit("Leeds"), street=pl.lit("1 High Street")))
    assert len(pairs) <= 30 * rows


def test_two_copies_that_share_nothing_meet_through_a_third():
    table = pl.DataFrame({"a": ["ashby", "ashby", None], "b": ["keel", None, "keel"]})
    records, _ = search(table)
    whole, first, second = records.of_row
    known = Pairs(np.int32([whole, whole]), np.int32([first, second]))
    found = neighbours_of_neighbours(records, known, 1.0).distinct()
    assert as_set(found) == {(min(first, second), max(first, second))}
    assert len(neighbours_of_neighbours(records, known, 99.0)) == 0


def test_distinct_pairs_are_the_sorted_set():
    left, right = np.random.default_rng(0).integers(0, 8, (2, 100), np.int32)
    pairs = Pairs(left, right).distinct()
    expected = sorted({(min(a, b), max(a, b)) for a, b in zip(left, right, strict=True)})
    assert list(zip(pairs.left, pairs.right, strict=True)) == expected
    assert pairs.holds(Pairs(right, left)).all()
    assert not pairs.holds(Pairs(left + 8, right)).any()
