import polars as pl
import pytest

import samewise


@pytest.fixture(scope="module")
def data():
    table, truth = samewise.generate("households", rows=1500, noise=2.5, duplicates=0.4, seed=3)
    return table.drop("email", "phone"), truth


def ask(learner, truth, count):
    entity = dict(truth.rows())
    for _ in range(count):
        left, right = learner.next_pairs().select("left_id", "right_id").row(0)
        learner.answer(left, right, entity[left] == entity[right])
    return learner.labels


def test_ten_answers_do_no_harm_and_sixty_help(data):
    table, truth = data
    learner = samewise.ActiveLearner(table)
    none, ten, sixty = (
        samewise.evaluate(samewise.dedupe(table, labels=labels), truth).f1
        for labels in (None, ask(learner, truth, 10), ask(learner, truth, 50))
    )
    assert ten >= none - 0.005
    assert sixty > none + 0.01
    assert len(learner.labels) == 60
    assert 15 <= (learner.labels["match"] == "yes").sum() <= 45


def test_a_batch_is_varied_and_not_all_of_one_answer(data):
    table, _ = data
    batch = samewise.ActiveLearner(table.head(750), table.tail(750)).next_pairs(10)
    assert batch["left_id"].n_unique() == batch["right_id"].n_unique() == 10
    assert batch["left_id"].is_in(table.head(750)["id"].to_list()).all()
    assert 3 <= (batch["probability"] > 0.5).sum() <= 7
    assert batch["match"].is_null().all()


def test_unsure_is_not_asked_again_and_undo_asks_again(data):
    learner = samewise.ActiveLearner(data[0])
    first = learner.next_pairs().select("left_id", "right_id").row(0)
    doubt = learner.in_doubt
    learner.answer(*first, "unsure")
    assert learner.in_doubt == doubt - 1
    assert first not in learner.next_pairs(20).select("left_id", "right_id").rows()
    learner.answer(*first, "no")
    assert learner.labels["match"].to_list() == ["no"]
    learner.undo()
    learner.undo()
    assert learner.next_pairs().select("left_id", "right_id").row(0) == first
    with pytest.raises(samewise.InputError, match="no answer to undo"):
        learner.undo()


def test_a_new_learner_carries_on_from_the_labels(data):
    table, truth = data
    learner = samewise.ActiveLearner(table)
    labels = ask(learner, truth, 8)
    resumed = samewise.ActiveLearner(table.reverse(), labels=labels)
    assert resumed.next_pairs(3).equals(learner.next_pairs(3))


def test_a_contradiction_is_named_and_not_recorded():
    learner = samewise.ActiveLearner(pl.DataFrame({"name": ["Ash Ltd", "Ashe Tools", "Ash Tool"]}))
    learner.answer(1, 2, True)
    learner.answer(2, 3, True)
    with pytest.raises(samewise.InputError, match="'1' = '2' = '3'"):
        learner.answer(1, 3, False)
    assert len(learner.labels) == 2
    assert learner.next_pairs(5).is_empty()


@pytest.mark.parametrize("rows", [0, 1])
def test_a_table_with_no_pairs_has_no_questions(data, rows):
    assert samewise.ActiveLearner(data[0].head(rows)).next_pairs(3).is_empty()
