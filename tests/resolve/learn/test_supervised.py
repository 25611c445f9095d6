"""Learning from many labels: trees, word weights and macro-edits."""

import json

import numpy as np
import polars as pl
import pytest

import samewise
from samewise.core.arrays import Pairs
from samewise.kinds import Kind
from samewise.records.field import Field
from samewise.records.records import intern
from samewise.resolve.learn.forest import Forest, boost
from samewise.resolve.learn.runner_up import TopTwo
from samewise.resolve.learn.trees import TreeScorer
from samewise.resolve.learn.word_weights import (
    DROPPED,
    KEPT,
    REWRITTEN,
    WordWeights,
    find_steps,
    weigh_steps,
)


def named(texts):
    return intern([pl.DataFrame({"name": texts})], [Field(kind=Kind.NAME, columns=("name",))])


@pytest.mark.parametrize("seed", range(20))
def test_steps_are_the_shared_and_unshared_words(seed):
    rng = np.random.default_rng(seed)
    words = ["ash", "birch", "cedar", "elm", "fir", "oak", "yew"]
    a, b = (rng.permutation(words)[: rng.integers(1, 6)].tolist() for _ in range(2))
    records = named([" ".join(a), " ".join(b)])
    steps = find_steps(records, records.of_row[:1], records.of_row[1:])
    found = {
        (kind, *(tuple(records.vocabulary[int(w)] for w in half if w >= 0) for half in halves))
        for kind, halves in zip(steps.kind, steps.words.reshape(-1, 2, 3), strict=True)
    }
    expected = {(KEPT if word in a and word in b else DROPPED, (word,), ()) for word in a + b}
    own = tuple(w for w in a if w not in b), tuple(w for w in b if w not in a)
    if 0 < max(map(len, own)) <= 3:
        expected.add((REWRITTEN, *own))
    assert found == expected


def test_word_weights_learn_which_differences_matter_and_carry_to_another_table():
    def pairs_of(stems):
        endings = [("pro", "professional"), ("upgrade", ""), ("red", "blue"), ("boxed", "")]
        records = named(
            [f"{s}{n}x {e}" for s in stems for n, two in enumerate(endings) for e in two]
        )
        return records, find_steps(records, records.of_row[::2], records.of_row[1::2])

    records, steps = pairs_of([f"item{n}" for n in range(30)])
    match = np.tile([True, False, False, True], 30)
    learned = WordWeights.fit(records, steps, match, np.zeros(120), np.ones(120, bool))
    rewrites = {(a, b): weight for kind, a, b, weight in learned.entries if kind == REWRITTEN}
    assert rewrites["pro", "professional"] > 0.5
    records, steps = pairs_of(["other"])
    total = weigh_steps(learned.table(records), steps, 4).sum(axis=0)
    assert np.sign(total).tolist() == [1, -1, -1, 1]


@pytest.fixture(scope="module")
def grown():
    cases = np.random.default_rng(0).normal(size=(1500, 5)).astype(np.float32)
    match = cases[:, 0] * cases[:, 1] > 0
    return boost(cases[:1000], match[:1000], np.zeros(1000), seed=0), cases[1000:], match[1000:]


def test_trees_learn_what_no_line_can(grown):
    forest, cases, match = grown
    assert np.mean((forest.predict(cases) > 0) == match) > 0.9


def test_the_kernel_walks_the_trees(grown):
    forest, cases, _ = grown

    def leaf(node, case):
        if forest.feature[node] < 0:
            return forest.value[node]
        above = float(case[forest.feature[node]]) > forest.value[node]
        return leaf((forest.above if above else forest.below)[node], case)

    expected = [sum(leaf(root, case) for root in forest.roots) for case in cases[:20]]
    assert forest.predict(cases[:20]) == pytest.approx(expected)
    assert Forest.join([forest, forest], 0.5).predict(cases[:20]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("part", "value"), [("roots", 10**6), ("feature", 5), ("below", 0), ("above", 10**6)]
)
def test_trees_that_would_loop_or_leave_their_arrays_are_refused(grown, part, value):
    saved = grown[0].to_dict()
    saved[part][0] = value
    with pytest.raises(ValueError, match="damaged"):
        Forest.from_dict(saved, 5)


def test_a_runner_up_is_the_best_other_pair():
    rng = np.random.default_rng(0)
    pairs = Pairs(rng.integers(0, 8, 30, np.int32), rng.integers(8, 20, 30, np.int32)).distinct()
    scores = rng.integers(0, 6, len(pairs)).astype(float)
    expected = [
        [
            max(np.delete(scores, at)[np.delete(side, at) == side[at]], default=-1)
            for at in range(len(pairs))
        ]
        for side in (pairs.left, pairs.right)
    ]
    assert TopTwo.of(20, pairs, scores, -1).runners_up(pairs).tolist() == expected


@pytest.mark.parametrize("link", [False, True])
def test_many_labels_train_trees_that_beat_no_labels_on_a_new_table(link, tmp_path):
    def tables(seed):
        table, truth = samewise.generate(
            "households", rows=2500, noise=2.5, duplicates=0.4, seed=seed
        )
        table = table.drop("email", "phone").join(truth, on="id", maintain_order="left")
        return ([table.head(1250), table.tail(1250)] if link else [table]), truth

    path, (known, _), (new, truth) = tmp_path / "model.json", tables(1), tables(2)
    trained = samewise.train(*known, entity="entity", output=path).model
    assert isinstance(trained.scorer, TreeScorer)
    new = [table.drop("entity") for table in new]
    resolve, sides = (
        (samewise.link, dict(zip(("left", "right"), new, strict=True)))
        if link
        else (samewise.dedupe, {})
    )
    result = resolve(*new, model=path)
    assert result.table.equals(resolve(*new, model=trained).table)
    taught, untaught = (samewise.evaluate(r, truth, **sides).f1 for r in (result, resolve(*new)))
    assert taught > untaught

    saved = json.loads(path.read_bytes())
    saved["scorer"]["forest"]["feature"][0] = 10**6
    path.write_text(json.dumps(saved))
    with pytest.raises(samewise.InputError, match="damaged"):
        resolve(*new, model=path)
