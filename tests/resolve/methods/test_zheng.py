import json

import numpy as np
import polars as pl
import pytest

import samewise
from samewise.evaluation.zheng import Rule, Scores, Study
from samewise.resolve.config import Config
from samewise.resolve.job import dedupe_job, link_job
from samewise.resolve.learn.forest import bag
from samewise.resolve.run import make_records

TABLE, TRUTH = samewise.generate("places", rows=1500, seed=1)
KNOWN = TABLE.join(TRUTH, on="id")
OTHER, OTHER_TRUTH = samewise.generate("places", rows=800, seed=2)
SHOPS = pl.DataFrame({"name": ["Keel", "Ashby"], "category": ["Coffee Shops", "kiosk"]})


@pytest.fixture(scope="module")
def trained():
    return samewise.train(KNOWN, entity="entity", method="zheng", yellow_pages="source=yellow page")


@pytest.fixture
def tree(tmp_path):
    file = tmp_path / "tree.csv"
    file.write_text("category,parent\nfood,\ndrinks,food\ncoffee_shop,drinks\n")
    return file


def test_a_saved_model_dedupes_and_links_other_tables(trained, tmp_path):
    trained.model.save(file := tmp_path / "model.json")
    result = samewise.dedupe(OTHER, model=file)
    assert result.table.equals(samewise.dedupe(OTHER, model=trained.model).table)
    assert samewise.evaluate(result, OTHER_TRUTH).f1 > 0.8
    said = samewise.dedupe(OTHER, model=file, yellow_pages="source=yellow page")
    assert said.table.equals(result.table)
    assert result.summary.details["Searched"].endswith("by nearby")
    left, right = OTHER[::2], OTHER[1::2]
    links = samewise.link(left, right, model=file, yellow_pages="left")
    assert samewise.evaluate(links, OTHER_TRUTH, left=left, right=right).f1 > 0.75


def test_scores_do_not_depend_on_the_order_of_rows(trained):
    pairs = OTHER_TRUTH.join(OTHER_TRUTH, on="entity").select(left_id="id", right_id="id_right")
    tables = (OTHER, OTHER.reverse())
    first, second = (samewise.score(t, pairs=pairs, model=trained.model).table for t in tables)
    assert first.equals(second)


def test_branches_far_apart_never_match(trained):
    one = OTHER.drop_nulls()[0]
    far = one.with_columns(id=pl.lit("far"), lat=pl.lit("10.5"))
    pairs = pl.DataFrame({"left_id": one["id"], "right_id": ["far"]})
    scores = samewise.score(pl.concat([OTHER, far]), pairs=pairs, model=trained.model)
    assert scores.table["probability"].item() == 0


@pytest.mark.parametrize("rows", [0, 1, 30])
@pytest.mark.parametrize(
    "blank", [[], ["lat", "lon"], ["name"], ["address", "city", "postcode", "category"]]
)
def test_a_model_copes_with_small_and_blank_tables(trained, rows, blank):
    table = OTHER[:rows].with_columns(pl.lit(None, pl.String).alias(name) for name in blank)
    assert samewise.dedupe(table, model=trained.model).table.height == rows


def test_it_beats_both_baselines_on_balanced_candidates():
    table, truth = samewise.generate("places", rows=6000, seed=4)
    config = Config(entity="entity", method="zheng")
    study = Study.of(dedupe_job([table.join(truth, on="id")], config, None))
    train, test = study.deal(800, seed=0)
    assert not set(train) & set(test)
    assert study.match[test].mean() == 0.5
    assert study.candidate[~study.match].all()
    baselines = (study.exact_match(test), study.rule_based(train, test)[0])
    assert study.bagged_trees(train, test).accuracy > max(own.accuracy for own in baselines)


def test_the_grid_search_finds_a_rule_that_parts_the_pairs():
    edits, metres = np.array([4, 0, 5, 0]), np.array([0, 250, 0, 350])
    assert Rule.search(edits, metres, np.array([True, True, False, False])) == (5, 300)
    said, match = np.array([[1, 1, 0, 0, 0], [1, 0, 1, 1, 0]], bool)
    assert Scores.of(said, match) == pytest.approx((1 / 2, 1 / 3, 1 / 3, 1 / 2, 2 / 5))


def test_out_of_bag_votes_have_not_seen_their_labels():
    rng = np.random.default_rng(0)
    noise, match = rng.random((400, 4), np.float32), rng.random(400) < 0.5
    forest, unseen = bag(noise, match)
    assert ((forest.predict(noise) > 0.5) == match).mean() > 0.9
    assert ((unseen > 0.5) == match).mean() < 0.6


def test_a_damaged_model_is_refused(trained, tmp_path):
    trained.model.save(file := tmp_path / "model.json")
    saved = json.loads(file.read_text(encoding="utf-8"))
    file.write_text(json.dumps(saved | {"trees": {"categories": {"a": ["b"], "b": ["a"]}}}))
    with pytest.raises(samewise.InputError, match="damaged"):
        samewise.dedupe(OTHER, model=file)


def test_a_category_tree_is_compared_kept_and_never_shown(tree, tmp_path):
    model, config = tmp_path / "model.json", tmp_path / "job.toml"
    twice = pl.concat([SHOPS, SHOPS])
    result = samewise.dedupe(twice, categories=tree, save_model=model, save_config=config)
    assert result.table["category"].equals(twice["category"])
    with pytest.raises(samewise.InputError, match=r"tree\.csv"):
        samewise.dedupe(SHOPS, config=config, output=tree)
    tree.unlink()
    records, _ = make_records(dedupe_job([SHOPS], Config(), samewise.Model.load(model)))
    assert {"food drink coffee shop", "kiosk"} < set(records.texts)


def test_a_config_finds_its_tree_beside_it(tree):
    (config := tree.with_name("job.toml")).write_text('categories = "tree.csv"')
    assert Config.load(config).files == {"categories": samewise.File(str(tree))}


def test_yellow_pages_are_named_by_a_value_a_file_or_a_side():
    def of_files(choice):
        return dedupe_job([SHOPS, SHOPS], Config(yellow_pages=choice), None, (), ["a.csv", "b.csv"])

    assert of_files(None).listings.yellow is None
    assert of_files("./b.csv").listings.yellow.tolist() == [False, False, True, True]
    by_value = of_files("category=Kiosk")
    assert by_value.listings.yellow.tolist() == [False, True, False, True]
    assert [field.label for field in by_value.fields] == ["name"]
    by_side = link_job(SHOPS, SHOPS, Config(yellow_pages="left"), None)
    assert by_side.listings.yellow.tolist() == [True, True, False, False]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "zheng"}, "some of each"),
        ({"yellow_pages": "right"}, "COLUMN=VALUE"),
        ({"yellow_pages": "category=bank"}, "No row has 'bank'"),
        ({"candidates": "nearby:0"}, "METRES"),
        ({"categories": "a,b\nx,y"}, "column `parent`"),
        ({"categories": "category,parent\nx,y\ny,x"}, "is a loop"),
        ({"city_structure": "name,parent\nx,y"}, "each address"),
    ],
)
def test_bad_input_is_refused(options, message, tree):
    for name in options.keys() & {"categories", "city_structure"}:
        tree.write_text(options[name])
        options = {name: tree}
    with pytest.raises(samewise.InputError, match=message):
        samewise.dedupe(SHOPS, **options)


def test_the_papers_examples_inside_a_table():
    names = [
        ("Galaxies Cafe", "Galaxies Coffee House"),
        ("Seattle Premium Outlets", "Seattle Premier Outlet Mall"),
        ("Espresso Darer", "Espresso Diana"),
        ("Sunshine Day Coffee", "Sunny Day Coffee"),
    ]
    table, truth = samewise.generate("places", rows=5000, seed=1)
    model = samewise.train(table.join(truth, on="id"), entity="entity", method="zheng").model
    spots = table.drop_nulls().filter(pl.col("lat").cast(float) != 0)
    added = [
        spots[at].with_columns(
            id=pl.lit(name),
            name=pl.lit(name),
            address=pl.lit("14 Pine St" if at > 1 and second else "10 Pine St"),
            category=pl.lit("Retail > Mall" if at == 1 else "Food > Cafe"),
        )
        for at, pair in enumerate(names)
        for second, name in enumerate(pair)
    ]
    pairs = pl.DataFrame(names, schema=["left_id", "right_id"], orient="row")
    scores = samewise.score(pl.concat([table, *added]), pairs=pairs, model=model)
    assert scores.table["match"].to_list() == [1, 1, 0, 0]
