from itertools import combinations, product
from statistics import fmean

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samewise.core.errors import InputError
from samewise.evaluation import evaluate_result

labels = st.integers(0, 2)
TRUTH = pl.DataFrame({"id": ["a", "b", "c", "d"], "entity": [1, 1, 1, 2]})


def links(*pairs):
    return pl.DataFrame(list(pairs), schema=["left_id", "right_id"], orient="row")


def assert_matches_definition(accuracy, records, found, true):
    def group(record, pairs):
        return {record}.union(*(pair for pair in pairs if record in pair))

    def bcubed(pairs):
        return fmean(len(group(r, found) & group(r, true)) / len(group(r, pairs)) for r in records)

    correct = len(found & true)
    assert (accuracy.found_pairs, accuracy.true_pairs) == (len(found), len(true))
    assert (accuracy.correct_pairs, accuracy.records) == (correct, len(records))
    claimed = len(found) + len(true)
    assert accuracy.f1 == pytest.approx(2 * correct / claimed if claimed else 1)
    assert accuracy.bcubed_precision == pytest.approx(bcubed(found))
    assert accuracy.bcubed_recall == pytest.approx(bcubed(true))


@settings(deadline=None, max_examples=50)
@given(st.lists(st.tuples(st.none() | labels, labels), min_size=1, max_size=8))
def test_clusters_agree_with_the_definition(rows):
    clusters, entities = zip(*rows, strict=True)
    ids = range(len(rows))
    truth = pl.DataFrame({"id": map(str, ids), "entity": entities}).reverse()
    accuracy = evaluate_result(pl.DataFrame({"id": ids, "cluster_id": clusters}), truth)
    pairs = list(combinations(ids, 2))
    found = {(a, b) for a, b in pairs if clusters[a] == clusters[b] and clusters[a] is not None}
    true = {(a, b) for a, b in pairs if entities[a] == entities[b]}
    assert_matches_definition(accuracy, ids, found, true)


@settings(deadline=None, max_examples=50)
@given(st.lists(labels, min_size=6, max_size=6), st.lists(st.tuples(labels, labels), max_size=6))
def test_links_between_tables_that_share_ids_agree_with_the_definition(entities, pairs):
    sides = ["left"] * 3 + ["right"] * 3
    truth = pl.DataFrame({"id": [0, 1, 2] * 2, "entity": entities, "side": sides})
    found = {(a, b + 3) for a, b in pairs}
    true = {(a, b) for a, b in product(range(3), range(3, 6)) if entities[a] == entities[b]}
    assert_matches_definition(evaluate_result(links(*pairs), truth), range(6), found, true)


def test_only_left_right_pairs_are_true_once_the_sides_are_known():
    result = links(("a", "c"))
    unknown = evaluate_result(result, TRUTH)
    known = evaluate_result(
        result, TRUTH, left_ids=pl.Series(["a", "b"]), right_ids=pl.Series(["c", "d"])
    )
    assert (unknown.true_pairs, known.true_pairs) == (3, 2)
    assert "sides are unknown" in str(unknown)
    assert "precision 1.0000  recall 0.5000  F1 0.6667" in str(known)


def test_our_prefixed_column_wins_and_a_named_id_is_used():
    result = pl.DataFrame(
        {"key": TRUTH["id"], "cluster_id": [1, 2, 3, 4], "samewise_cluster_id": [1, 1, 1, 2]}
    )
    assert evaluate_result(result, TRUTH, id="key").f1 == 1


def test_an_empty_result_of_an_empty_table_is_perfect():
    accuracy = evaluate_result(pl.DataFrame({"id": [], "cluster_id": []}), TRUTH.clear())
    assert (accuracy.records, accuracy.f1, accuracy.bcubed_f1) == (0, 1, 1)


def test_pair_counts_do_not_overflow():
    table = pl.select(id=pl.int_range(100_000), entity=0, cluster_id=0)
    assert evaluate_result(table, table).correct_pairs == 100_000 * 99_999 // 2


@pytest.mark.parametrize(
    ("result", "truth", "cause"),
    [
        (pl.DataFrame({"id": ["z"], "cluster_id": [1]}), TRUTH, "lacks 1 .* such as 'z'"),
        (pl.DataFrame({"cluster_id": [1]}), TRUTH, "row numbers"),
        (links(("a", "z")), TRUTH, "right ids, such as 'z'"),
        (links(("a", "a")), TRUTH, "both sides"),
        (TRUTH, TRUTH, "output of dedupe or link"),
        (links(), TRUTH.drop("entity"), "no column 'entity'"),
        (links(), TRUTH.with_columns(entity=None), "entity is blank"),
        (links(), TRUTH.with_columns(id=pl.lit("a")), "'a' more than once"),
        (links(), TRUTH.with_columns(side=pl.lit("top")), "not 'top'"),
    ],
)
def test_mistakes_are_named(result, truth, cause):
    with pytest.raises(InputError, match=cause):
        evaluate_result(result, truth)
