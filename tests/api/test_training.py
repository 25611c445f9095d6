"""`train` and `score`, the estimates from held-out labels, review files and the methods."""

import subprocess
import sys

import numpy as np
import polars as pl
import pytest

import samewise
from samewise import InputError, Model
from samewise.resolve.learn.held_out import HeldOut


def test_scores_come_in_order_and_never_read_the_answers(people, labels, trained):
    asked = pl.concat([labels.reverse(), labels.head(3)])
    scores = samewise.score(
        people, pairs=asked.with_columns(match=pl.lit("?")), model=trained.model
    )
    assert scores.table.columns == ["left_id", "right_id", "probability", "match"]
    assert scores.table.select("left_id", "right_id").equals(asked.drop("match"))
    assert (scores.table["match"] == asked["match"].cast(pl.Int64)).mean() > 0.97


def test_a_score_does_not_depend_on_what_else_is_asked(people, labels, trained):
    every, few = (
        samewise.score(people, pairs=p, model=trained.model) for p in (labels, labels[::40])
    )
    assert every.table[::40].equals(few.table)
    assert samewise.score(people, pairs=labels.clear(), model=trained.model).table.height == 0


def test_score_gives_the_probability_that_link_does(people):
    left, right = people.head(200), people.tail(200)
    linked = samewise.link(left, right)
    scores = samewise.score(left, right, pairs=linked.table, model=linked.model).table
    assert scores["probability"].to_list() == pytest.approx(linked.table["probability"].to_list())


def test_a_saved_model_gives_the_same_scores_in_a_new_process(people, labels, trained, tmp_path):
    people.write_csv(tmp_path / "people.csv")
    labels.write_csv(tmp_path / "pairs.csv")
    trained.model.save(tmp_path / "model.json")
    command = "score people.csv --pairs pairs.csv --model model.json -o scores.csv"
    subprocess.run([sys.executable, "-m", "samewise", *command.split()], cwd=tmp_path, check=True)
    here = samewise.score(people, pairs=labels, model=trained.model).table
    assert pl.read_csv(tmp_path / "scores.csv", schema=here.schema).equals(here)
    assert Model.load(tmp_path / "model.json").held_out == trained.model.held_out


def test_score_names_the_cause(people, labels, trained, tmp_path):
    with pytest.raises(InputError, match=r"the model needs.*'phone'"):
        samewise.score(people.drop("phone"), pairs=labels, model=trained.model)
    with pytest.raises(InputError, match="'nobody' is not in the table"):
        samewise.score(
            people, pairs=labels.with_columns(left_id=pl.lit("nobody")), model=trained.model
        )
    trained.model.save(path := tmp_path / "model.json")
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(InputError, match="cut short"):
        samewise.score(people, pairs=labels, model=path)


def test_training_takes_repeats_and_chains_that_clusters_could_not_obey(people):
    a, b, c = people["id"][:3]
    chain = pl.DataFrame({"left_id": [a, b, a], "right_id": [b, c, c], "match": [1, 1, 0]})
    assert samewise.train(people, labels=[chain, chain]).table["match"].to_list() == [
        "yes",
        "yes",
        "no",
    ]
    with pytest.raises(InputError, match="nothing to train on"):
        samewise.train(people, labels=chain.clear())


def test_estimates_count_the_held_out_pairs_from_the_threshold_up():
    rng = np.random.default_rng(0)
    probability = rng.random(500)
    match = rng.random(500) < probability
    held_out = HeldOut.of(probability, match)
    for threshold in (0.1, 0.5, 0.93):
        found = match[probability >= threshold]
        assert held_out.at(threshold) == pytest.approx((found.mean(), found.sum() / match.sum()))
    chosen = held_out.at(held_out.threshold_for(0.8))
    others = [held_out.at(step) for step, _, _ in held_out.counts]
    assert chosen.precision >= 0.8
    assert chosen.recall == max(other.recall for other in others if other.precision >= 0.8)
    with pytest.raises(InputError, match=r"No threshold reaches a precision of 0\.9.*best is"):
        HeldOut.of(probability, ~match).threshold_for(0.9)


def test_a_least_precision_needs_no_labels():
    table, truth = samewise.generate(rows=2000, noise=3, seed=2)
    table = table.select("id", "first_name", "last_name", "city")
    usual, careful = (samewise.dedupe(table, min_precision=least) for least in (None, 0.93))
    assert careful.config.threshold > usual.config.threshold
    precision = [samewise.evaluate(result, truth).precision for result in (usual, careful)]
    assert precision[0] < precision[1] > 0.93
    with pytest.raises(InputError, match="No threshold is expected to reach"):
        samewise.dedupe(table, min_precision=0.99999)


def test_a_least_precision_chooses_the_threshold(people, trained):
    result = samewise.dedupe(people, model=trained.model, config=trained.config, min_precision=0.99)
    assert result.config.threshold == trained.model.held_out.threshold_for(0.99)
    assert "pairs like the labelled ones" in str(result.summary)
    with pytest.raises(InputError, match="one or the other"):
        samewise.dedupe(people, threshold=0.5, min_precision=0.9)


@pytest.mark.parametrize("ids", [["id"], []])
def test_a_review_file_filled_in_is_labels(people, learned, tmp_path, ids):
    table, first, second = (
        people.select(*ids, pl.exclude("id")),
        tmp_path / "1.csv",
        tmp_path / "2.csv",
    )
    options = {"model": learned.model, "review_low": 0.001, "review_high": 0.9999}
    plain = samewise.dedupe(table, review=first, **options)
    review = pl.read_csv(first, infer_schema=False)
    assert review.height > 2
    assert review["match"].is_null().all()
    assert review["probability"].cast(float).is_between(0.001, 0.9999).all()
    assert {"left_phone", "right_phone"} < set(review.columns)
    assert ("left_row_fingerprint" in review.columns) == (not ids)
    assert samewise.dedupe(table, labels=first, model=learned.model).table.equals(plain.table)

    review.with_columns(match=pl.Series(["no", "unsure"] + [None] * (review.height - 2))).write_csv(
        first
    )
    again = samewise.dedupe(table, labels=first, review=second, **options)
    assert again.summary.details["Labels"] == "1 no, 1 unsure"
    assert pl.read_csv(second, infer_schema=False).equals(review[2:])
    with pytest.raises(InputError, match="holds answers"):
        samewise.dedupe(table, review=first)


def test_a_band_must_rise_and_have_a_file(people, tmp_path):
    with pytest.raises(InputError, match="must rise"):
        samewise.dedupe(people, review=tmp_path / "r.csv", review_low=0.7, review_high=0.3)
    with pytest.raises(InputError, match="needs a review file"):
        samewise.dedupe(people, review_low=0.1)


@pytest.mark.parametrize("method", ["marlin", "sum"])
def test_a_model_remembers_its_method(people, truth, labels, tmp_path, method):
    path = tmp_path / "model.json"
    samewise.train(people, labels=labels, method=method, output=path)
    result = samewise.dedupe(people, model=path)
    assert result.summary.details["Method"] == method
    scores = samewise.score(people, pairs=labels, model=path).table
    cluster = dict(result.table.select("id", "cluster_id").rows())
    accuracy = samewise.evaluate(result, truth)
    assert accuracy.recall > 0.85  # The threshold gives up a tenth of the labelled duplicates.
    assert accuracy.precision > 0.5
    true = scores.filter(labels["match"] & (scores["match"] == 1))
    assert {cluster[a] == cluster[b] for a, b, *_ in true.rows()} == {True}

    a, b, _ = labels.row(0)
    no = pl.DataFrame({"left_id": [a], "right_id": [b], "match": [0]})
    parted = samewise.dedupe(people, model=path, labels=no).table
    assert parted.filter(pl.col("id").is_in([a, b]))["cluster_id"].n_unique() == 2
    with pytest.raises(InputError, match=f"The model's method is {method}"):
        samewise.dedupe(people, model=path, method="default")
    with pytest.raises(InputError, match="cannot estimate precision"):
        samewise.dedupe(people, model=path, min_precision=0.9)
    with pytest.raises(InputError, match="learns from duplicates"):
        samewise.dedupe(people, method=method)
