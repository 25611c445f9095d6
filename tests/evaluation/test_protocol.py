import sys
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.stats import ttest_rel

import samewise
from samewise.core.arrays import Pairs
from samewise.evaluation.curves import Curve, closure_curve
from samewise.evaluation.folds import Trial, cross_validate, split_by_entity
from samewise.evaluation.plots import plot_trials
from samewise.evaluation.protocol import field_trial, record_trial
from samewise.measures import Jaccard, LearnedAffineGaps, Levenshtein
from samewise.resolve.methods.marlin import SumScorer


def points_by_definition(pairs, scores, entities):
    """Cluster afresh at every threshold."""
    truth, count = entities[pairs.left] == entities[pairs.right], len(entities)
    for threshold in np.unique(scores):
        kept = pairs[scores >= threshold]
        graph = coo_array((np.ones(len(kept)), (kept.left, kept.right)), shape=(count, count))
        _, cluster = connected_components(graph, directed=False)
        found = cluster[pairs.left] == cluster[pairs.right]
        yield (found & truth).sum() / found.sum(), (found & truth).sum() / truth.sum()


@pytest.mark.parametrize("seed", range(10))
def test_the_curve_is_that_of_clustering_at_every_threshold(seed):
    rng = np.random.default_rng(seed)
    pairs, entities = Pairs(*np.triu_indices(12, 1)), rng.integers(0, 4, 12)
    scores = rng.integers(0, 40, len(pairs))  # With ties.
    curve = closure_curve(pairs, scores, entities)
    expected = set(points_by_definition(pairs, scores, entities))
    assert set(zip(curve.precision, curve.recall, strict=True)) == expected
    assert curve.max_f == pytest.approx(max(2 * p * r / (p + r) for p, r in expected if r))


def test_precision_is_the_best_at_each_recall_or_beyond():
    curve = Curve(np.array([1.0, 0.5, 0.8, 0.2]), np.array([0.1, 0.3, 0.5, 0.9]))
    assert curve.interpolated().tolist() == [1.0] * 2 + [0.8] * 8 + [0.2] * 8 + [0.0] * 2


def test_each_row_is_tested_once_and_its_entity_is_never_trained_on():
    entities, folds = np.random.default_rng(0).integers(0, 60, 90), []
    cross_validate(entities, lambda fold: folds.append(fold) or np.zeros(len(fold.pairs)))
    assert sorted(row for fold in folds for row in fold.test) == list(range(90))
    for fold in folds:
        train = entities[fold.train]
        assert len(train) + len(fold.test) == 90 and not set(train) & set(entities[fold.test])
        true = [(a, b) for a, b in combinations(range(len(train)), 2) if train[a] == train[b]]
        assert list(zip(fold.duplicates.left, fold.duplicates.right, strict=True)) == true
    assert not np.array_equal(*(split_by_entity(entities, 10, seed) for seed in (0, 1)))


def trial_of(scores):
    return Trial(tuple(Curve(np.array([score]), np.array([score])) for score in scores))


def test_the_t_test_is_paired_and_one_tailed():
    better, worse = [0.9, 0.5, 0.75, 0.6], [0.8, 0.45, 0.76, 0.5]
    expected = ttest_rel(better, worse, alternative="greater").pvalue
    assert trial_of(better).p_value(better_than=trial_of(worse)) == pytest.approx(expected)
    assert trial_of(better).p_value(better_than=trial_of(better)) == 1


@pytest.fixture(scope="module")
def mailing():
    table, truth = samewise.generate(rows=240, duplicates=0.6, noise=1.5, seed=3)
    return table.drop("id"), truth["entity"]


def test_a_learned_measure_beats_a_fixed_one_on_a_field(mailing):
    table, entities = mailing
    fixed, learned = (
        field_trial(table["street"], entities, measure, folds=3)
        for measure in (Levenshtein(), LearnedAffineGaps())
    )
    assert learned.max_f > fixed.max_f > 0.5


@pytest.mark.parametrize(
    "options", [{}, {"look_alikes": True, "whole_record": True}, {"classifier": SumScorer}]
)
def test_whole_records_are_found_well(mailing, options):
    assert record_trial(*mailing, [LearnedAffineGaps()], folds=3, **options).max_f > 0.8


def test_entities_that_the_records_say_nothing_of_are_not_found(mailing):
    table, entities = mailing
    assert record_trial(table, entities.shuffle(seed=0), [Jaccard()], folds=3).max_f < 0.2


def test_too_few_duplicates_or_entities_are_named():
    values = pl.Series(["a", "b", "c"])
    with pytest.raises(samewise.InputError, match="10 folds of 1 entities"):
        field_trial(values, pl.Series([1, 1, 2]), Jaccard())
    with pytest.raises(samewise.InputError, match="3 rows and 2 entities"):
        field_trial(values, pl.Series([1, 1, None]), Jaccard())
    with pytest.raises(samewise.InputError, match="no recall"):
        closure_curve(Pairs(np.array([0]), np.array([1])), np.ones(1), np.array([1, 2]))


def test_a_plot_names_its_trials_or_says_what_to_install(tmp_path, monkeypatch):
    trials, path = {"Fixed costs": trial_of([0.5, 0.7])}, tmp_path / "plot.svg"
    plot_trials(trials, path)
    assert "Fixed costs" in path.read_text(encoding="utf-8")
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    with pytest.raises(samewise.InputError, match=r"samewise\[plots\]"):
        plot_trials(trials, path)
