import json

import numpy as np
import pytest

import samewise
from samewise.core.arrays import Pairs
from samewise.core.threads import thread_limit
from samewise.records.guessing import infer_fields
from samewise.records.records import intern
from samewise.resolve.learn.labelled import Labelled
from samewise.resolve.methods.marlin import (
    _random_others,
    field_similarities,
    learn_marlin,
    learn_sum,
)

TABLE, TRUTH = samewise.generate(rows=150, duplicates=0.5, seed=2)
FIELDS = infer_fields(TABLE, TABLE.columns[1:])


def every_pair(records):
    pairs = Pairs(*(side.astype(np.int32) for side in np.triu_indices(len(records), 1)))
    entity = TRUTH["entity"].to_numpy()[records.first_row]
    return pairs, entity[pairs.left] == entity[pairs.right]


@pytest.fixture(scope="module")
def case():
    records = intern([TABLE], FIELDS)
    pairs, match = every_pair(records)
    return records, pairs, match, Labelled(pairs[match][::2], match[match][::2])


@pytest.mark.parametrize("learn", [learn_marlin, learn_sum])
def test_half_of_the_duplicates_teach_it_the_rest(case, learn):
    records, pairs, match, labelled = case
    log_odds = learn(records, labelled, link=False).scorer.log_odds(records, pairs)
    assert np.mean(log_odds[match][1::2] > 0) > 0.9
    assert np.mean(log_odds[~match] > 0) < 0.05


@pytest.mark.parametrize("learn", [learn_marlin, learn_sum])
def test_scores_survive_saving_refitting_and_any_number_of_threads(case, learn):
    records, pairs, _, labelled = case
    scorer = learn(records, labelled, link=False).scorer
    expected = scorer.log_odds(records, pairs)
    loaded = type(scorer).from_dict(json.loads(json.dumps(scorer.to_dict(FIELDS))), FIELDS)
    assert np.array_equal(loaded.log_odds(records, pairs[::7]), expected[::7])
    with thread_limit(1):
        assert learn(records, labelled, link=False).scorer.to_dict(FIELDS) == loaded.to_dict(FIELDS)


def test_sum_ranks_pairs_by_their_summed_similarities(case):
    records, pairs, _, labelled = case
    scorer = learn_sum(records, labelled, link=False).scorer
    sums = field_similarities(records, pairs, scorer.measures)[:, :, 0].sum(axis=1)
    assert np.corrcoef(sums, scorer.log_odds(records, pairs))[0, 1] == pytest.approx(1)


def test_pairs_labelled_as_different_score_lower_for_it(case):
    records, pairs, match, labelled = case
    before = learn_marlin(records, labelled, link=False).scorer.log_odds(records, pairs)
    close = ~match & (before >= np.sort(before[~match])[-20])
    told = close | labelled.pairs.holds(pairs)
    scorer = learn_marlin(records, Labelled(pairs[told], match[told]), link=False).scorer
    assert scorer.log_odds(records, pairs[close]).mean() < before[close].mean() - 1


def test_random_pairs_of_a_link_cross_the_tables_and_avoid_the_duplicates():
    records = intern([TABLE[:75], TABLE[75:]], [field.on_both_sides() for field in FIELDS])
    pairs, match = every_pair(records)
    duplicates = pairs[match & (records.side[pairs.left] < records.side[pairs.right])]
    others = _random_others(records, duplicates, link=True)
    assert len(others) == len(duplicates) and not duplicates.holds(others).any()
    assert np.all(records.side[others.left] < records.side[others.right])


@pytest.mark.parametrize("learn", [learn_marlin, learn_sum])
def test_labels_of_one_kind_are_refused_when_nothing_shows_the_other(case, learn):
    records, pairs, match, _ = case
    with pytest.raises(samewise.InputError, match="learns from duplicates"):
        learn(records, Labelled(pairs[~match][:5], np.zeros(5, bool)), link=False)
    with pytest.raises(samewise.InputError, match="needs records that differ"):
        learn(records, Labelled(pairs, np.ones(len(pairs), bool)), link=False)


@pytest.mark.parametrize(
    "damage", [{"bias": float("nan")}, {"weights": [[1.0]]}, {"measures": []}, {"measures": [[{}]]}]
)
def test_a_damaged_scorer_is_refused(people, labels, damage, tmp_path):
    saved = samewise.train(people, labels=labels[::10], method="marlin").model.to_dict()
    (tmp_path / "model").write_text(json.dumps(saved | {"scorer": saved["scorer"] | damage}))
    with pytest.raises(samewise.InputError, match="damaged"):
        samewise.Model.load(tmp_path / "model")
