"""`explain`, and the contributions and marks that it is made of."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

import samewise
from samewise import InputError, explain
from samewise.core.arrays import Pairs
from samewise.resolve.explain.marking import marked
from samewise.resolve.learn.forest import bag

PLACES, PLACE_TRUTH = samewise.generate("places", rows=600, seed=1)
SHOPS = pl.DataFrame({
    "shop": ["Norvale Tools", "Ashby Books", "NORVALE TOOLS LTD", "Keel Marine", "Norvale Tools"],
    "land": ["UK", "UK", "UK", "UK", "FR"],
})  # fmt: skip


def answers(*rows):
    return pl.DataFrame(rows, ["left_id", "right_id", "match"], orient="row")


def bracketed(left, right):
    return tuple("".join(f"[{t}]" if d else t for t, d in runs) for runs in marked(left, right))


def ready(result):
    return result.run.scorer, result.run.records, result.run.candidates


@pytest.fixture(scope="module", params=["linear", "trees", "marlin", "sum", "zheng"])
def scored(request, people, labels, learned, trained):
    """A table, and its clusters by each kind of scorer."""
    name, table = request.param, people
    if name == "zheng":
        table, known = PLACES, PLACES.join(PLACE_TRUTH, on="id")
        model = samewise.train(known, entity="entity", method=name).model
    elif name in ("marlin", "sum"):
        model = samewise.train(people, labels=labels, method=name).model
    else:
        model = (learned if name == "linear" else trained).model
    assert model.scorer.name == name
    return table, samewise.dedupe(table, model=model)


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("Jon Smith", "SMITH, John", ("Jon Smith", "SMITH, Jo[h]n")),
        ("1854-01-81", "18540101", ("1854-01-[8]1", "185401[0]1")),
        ("sony dsc w150 red", "Sony DSCW150", ("sony dsc w150 [red]", "Sony DSCW150")),
        ("Alpine", "Z-Line", ("[Alpine]", "[Z]-[Line]")),
        ("北京大学医院", "北京医院", ("北京[大学]医院", "北京医院")),
        ("Keel", None, ("Keel", "")),
    ],
)
def test_marks(left, right, expected):
    assert bracketed(left, right) == expected


@settings(deadline=None, derandomize=True)
@given(st.text("abİß北1 -\n\u0301", max_size=12), st.text("abİß北1 -\n", max_size=12))
def test_runs_give_the_texts_back(left, right):
    assert ["".join(text for text, _ in runs) for runs in marked(left, right)] == [left, right]
    assert not any(differs for runs in marked(left, left) for _, differs in runs)


def test_contributions_add_up_and_lean_the_way_that_the_values_do(scored):
    scorer, records, pairs = ready(scored[1])
    split = scorer.contributions(records, pairs)
    assert split.log_odds == pytest.approx(scorer.log_odds(records, pairs), abs=1e-4)
    few = scorer.contributions(records, pairs[5:8])
    assert few.fields == pytest.approx(split.fields[:, 5:8], abs=1e-4)
    assert scorer.contributions(records, pairs[:0]).fields.shape == (len(records.fields), 0)

    left, right = records.codes[pairs.left].T, records.codes[pairs.right].T
    assert not split.fields[(left < 0) & (right < 0)].any()
    names = np.array([[field.kind == "name"] for field in records.fields])
    assert (split.fields[names & (left == right) & (left >= 0)] > 0).mean() > 0.85
    assert split.fields[names & (left != right) & (left >= 0) & (right >= 0)].mean() < 0
    # The base is whatever the parts leave, so it is here that a part gone astray would show.
    assert split.base.std() < 0.35 * split.log_odds.std()


def test_credit_accounts_for_all_that_trees_predict():
    cases = np.random.default_rng(0).random((200, 3), np.float32)
    forest, _ = bag(cases, cases[:, 1] > 0.5)
    credit = forest.credit(cases)
    assert np.ptp(forest.predict(cases) - credit.sum(axis=0)) < 1e-9
    assert np.abs(credit).mean(axis=1).argmax() == 1


@pytest.mark.parametrize("link", [False, True])
def test_steps_add_up_to_what_score_gives(scored, link):
    table, result = scored
    tables = (table[::2], table[1::2]) if link else (table,)
    result = samewise.link(*tables, model=result.model) if link else result
    job, (_, records, pairs) = result.run.job, ready(result)
    by_chance = np.argsort(-result.run.probability)
    rows = job.rows_of(records, pairs[by_chance[[0, 30, 60, 120, -1]]])
    asked = job.pair_ids(Pairs.join([rows, Pairs(rows.left[:1], rows.right[-1:])]))
    scores = samewise.score(*tables, pairs=asked, model=result.model).table
    for left, right, probability, _ in scores.rows():
        why = explain(result, pair=(left, right))
        total = why.table["contribution"].sum()
        assert 1 / (1 + np.exp(-total)) == pytest.approx(probability, abs=2e-4)
        assert why.probability == pytest.approx(why.table["probability"][-1])
        if link:
            assert why.match == ((left, right) in result.table[:, :2].rows())
        else:
            clusters = result.table.filter(pl.col("id").is_in([left, right]))["cluster_id"]
            assert why.match == (clusters.n_unique() == 1)


def test_a_result_and_its_job_give_one_explanation(people, learned, labels):
    pair = labels.row(0)[:2]
    assert str(explain(people, pair=pair)) == str(explain(learned, pair=pair))


def test_a_chain_of_matches_joins_the_members_of_a_cluster(people, labels):
    result = samewise.dedupe(people, labels=labels.head(60), method="marlin")
    ids = result.table.select("id", "cluster_id")
    inside = ids.join(ids, on="cluster_id").filter(pl.col("id") < pl.col("id_right"))
    chains = {(a, b): explain(result, pair=(a, b)).chain for a, _, b in inside.rows()[::3]}
    assert max(map(len, chains.values())) > 1
    for (first, last), chain in chains.items():
        assert [first, *chain["right_id"]] == [*chain["left_id"], last]
        assert chain["probability"].min() >= result.model.threshold - 1e-4


def test_labels_settle_a_pair():
    result = samewise.dedupe(SHOPS, labels=answers((1, 3, "no"), (2, 4, "yes"), (4, 5, "yes")))
    no, yes, far = (explain(result, pair=pair) for pair in [(3, 1), (2, 4), (2, 5)])
    assert (no.match, no.table["remark"][-1]) == (False, "labelled no")
    assert (no.probability, yes.probability) == pytest.approx((0, 1), abs=1e-9)
    assert far.chain.rows() == [(2, 4, 1, True), (4, 5, 1, True)]


def test_a_rule_settles_a_pair_and_keeps_clusters_apart():
    why = explain(SHOPS, pair=(1, 5), must_agree="land")
    assert why.table.row(-1)[:4] == ("rule", "land", "UK", "FR")
    assert (why.match, why.compared, round(why.probability, 9)) == (False, False, 0)

    blank = SHOPS.with_columns(land=pl.Series(["UK", "UK", None, "UK", "FR"]))
    result = samewise.dedupe(
        blank, must_agree="land", labels=answers((1, 3, "yes")), threshold=0.01
    )
    assert "whose land must agree" in explain(result, pair=(3, 5)).summary.details["Cluster"]


@pytest.mark.parametrize(
    ("candidates", "said"),
    [("default", "nearest"), ("exact:id", "id differs"), ("sorted:2", "too far apart")],
)
def test_says_why_a_pair_was_not_compared(people, learned, candidates, said):
    pair = people["id"][0], people["id"][200]
    why = explain(people, pair=pair, model=learned.model, candidates=candidates)
    assert not why.compared
    assert said in why.summary.details["Search"]


def test_places_are_so_many_metres_apart():
    one = PLACES.drop_nulls()[0]
    moved = one.with_columns(id=pl.lit("far"), lat=(pl.col("lat").cast(float) + 0.01).cast(str))
    why = explain(pl.concat([PLACES, moved]), pair=(one["id"][0], "far"), candidates="nearby")
    position = why.table.row(by_predicate=pl.col("name") == "lat + lon", named=True)
    assert position["remark"] == "1,112 m apart"
    assert "reaches 500 m" in why.summary.details["Search"]


def test_a_better_rival_takes_the_link(people, learned):
    left = people.drop_nulls().head(40)
    worse = left[0].with_columns(id=pl.lit("worse"), **{left.columns[-1]: None})
    result = samewise.link(
        left, pl.concat([left, worse]), model=learned.model, duplicate_free="both"
    )
    why = explain(result, pair=(left["id"][0], "worse"))
    assert not why.match
    assert why.table.filter(name="rivals")["contribution"].item() < -1
    assert f"is linked to right {left['id'][0]}" in why.summary.details["Rivals"]


def test_cells_stay_text_and_marks_line_up(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    table = pd.DataFrame({
        "id": ["a\x1b[2J", "{b}"],
        "name\x07": ["北京大学医院", "北京医院"],
        "note": ["[bold]\x1b]0;x\x07\u202e\r" + " long" * 500, "\x9b31m"],
    })  # fmt: skip
    why = explain(table, pair=tuple(table["id"]))
    lines = f"{why}\n{why.summary}".split("\n")
    assert all(line.isprintable() for line in lines)
    assert max(map(cell_len, str(why).split("\n"))) <= 80
    at = next(at for at, line in enumerate(lines) if "大学" in line)
    assert lines[at + 1] == " " * cell_len(lines[at].partition("大")[0]) + "^^^^"
    assert "[bold]" in str(why)
    assert table["note"][0] in why.table["left"].tolist()


@pytest.mark.parametrize(
    ("pair", "said"),
    [((1, 9), "'9' is not in"), ((2, "2"), "two rows"), ("12", "two ids"), ((None, 1), "not in")],
)
def test_refuses_a_bad_pair(pair, said):
    with pytest.raises(InputError, match=said):
        explain(SHOPS, pair=pair)


def test_a_table_with_nothing_to_compare():
    why = explain(pl.DataFrame({"id": [1, 2], "note": ["", ""]}), pair=(1, 2))
    assert (why.match, why.probability < 0.01) == (False, True)


def test_blank_rows_have_only_a_start(scored):
    table, result = scored
    blanks = table.clear(2).with_columns(id=pl.Series(["x", "y"]))
    table = pl.concat([table.head(50), blanks], how="vertical_relaxed")
    steps = explain(table, pair=("x", "y"), model=result.model).table
    assert steps.filter(part="field")["contribution"].abs().sum() == 0
    assert steps["log_odds"].is_finite().all()


def test_refuses_what_a_result_cannot_answer(learned, trained):
    with pytest.raises(InputError, match="as it was made"):
        explain(learned, pair=(1, 2), threshold=0.9)
    with pytest.raises(InputError, match="dedupe"):
        explain(trained, pair=(1, 2))


def test_the_command(tmp_path):
    SHOPS.write_csv(tmp_path / "a.csv")
    SHOPS.write_csv(tmp_path / "b.csv")

    def run(arguments):
        command = [sys.executable, "-m", "samewise", "explain", *arguments.split()]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    done = run("a.csv b.csv --pair 2 2 -o steps.csv")
    assert done.stdout.startswith("Left 2 and right 2 are linked.")
    assert pl.read_csv(tmp_path / "steps.csv")["name"].head(2).to_list() == ["start", "shop"]
    assert "are both in" in run("a.csv b.csv --dedupe --pair a.csv:2 b.csv:2").stdout
    assert run("a.csv --pair 1 3 -o a.csv").returncode == 2
