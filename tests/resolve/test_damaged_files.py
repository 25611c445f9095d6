"""A model or config file with any part changed is refused, or else it works."""

import json
import tomllib
from contextlib import suppress

import duckdb
import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import samewise
from samewise import Config, InputError, Kind, Model

NUMBERS = [0, 1, -1, -2, 2, 255, 2**31, 2**52, 2**63 - 1, 0.5, 1e-300, 1e5, 1e29, -1e29, 1e300]
WORDS = ["", " ", "x", "id", "\0", "^.*$", "*", "萧", "zheng", "marlin", "sum", "trees", *Kind]
ANY_TOML = [*NUMBERS, *map(str, WORDS), float("nan"), float("inf"), True, [], [[]], [0], ["x"], {}]
ANY_JSON = [*ANY_TOML, None, 10**400, "\ud800"]
SETTINGS = [
    *("sorted:0", "sorted:99999999999999999999", "sorted:nan", "canopies:0,0", "canopies:nan,1"),
    *("nearby:inf", "nearby:0", "exact:", "exact:name+name", "newest:name", "prefer:", "name="),
]
fuzzing = settings(
    max_examples=50,
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
    phases=["generate"],
)


def changed(part, rng, values):
    """A copy in which one part, at any depth, is replaced, dropped, repeated or moved."""
    if not (isinstance(part, dict | list) and part) or rng.random() < 0.05:
        alike = [v for v in values if isinstance(v, str) == isinstance(part, str)]
        if type(part) in (int, float):
            alike += [part + 1, part - 1, -part, part * 2] * 3
        return rng.choice(alike if rng.random() < 0.8 else values)
    keys = list(part) if isinstance(part, dict) else range(len(part))
    sizes = [len(str(part[key])) ** 0.3 for key in keys]
    part, key, other = part.copy(), *rng.choices(keys, sizes, k=2)
    match rng.randrange(20):
        case 0:
            del part[key]
        case 1:
            part[key], part[other] = part[other], part[key]
        case 2 if isinstance(part, list):
            part.append(part[key])
        case 2:
            part[rng.choice([v for v in values if isinstance(v, str)])] = part[key]
        case _:
            part[key] = changed(part[key], rng, values)
    return part


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


@pytest.fixture(scope="module")
def places(folder):
    table, truth = samewise.generate("places", rows=200, seed=1)
    (folder / "tree.csv").write_text("category,parent\nFood,\nCafe,Food\nBakery,Food\n")
    return table.join(truth, on="id").sort("entity", "id")


@pytest.fixture(scope="module", params=["linear", "trees", "marlin", "sum", "places", "zheng"])
def saved(request, people, truth, learned, trained, labels, places, folder):
    """A few rows, with duplicates among them, and a model for them as its file holds it."""
    name, tree = request.param, folder / "tree.csv"
    table = people.join(truth, on="id").sort("entity", "id")
    if name in ("linear", "trees"):
        result = learned if name == "linear" else trained
    elif name in ("marlin", "sum"):
        result = samewise.train(people, labels=labels, method=name)
    elif name == "places":
        table, result = places, samewise.dedupe(places.drop("entity"), categories=tree)
    else:
        table, result = (
            places,
            samewise.train(places, entity="entity", method=name, categories=tree),
        )
    result.model.save(folder / "model.json")
    assert result.model.scorer.name == name.replace("places", "linear")
    return table.drop("entity").head(30), json.loads((folder / "model.json").read_bytes())


def assert_sound(result, table):
    assert result.table["id"].equals(table["id"])
    assert result.table["confidence"].drop_nulls().is_between(0, 1).all()
    assert str(result.summary).encode()


def fuzz(saved, values, use):
    """Nothing but `InputError` may be raised, and some changes must get through."""
    worked = []

    @fuzzing
    @given(st.randoms(use_true_random=True))
    def attempt(rng):
        with suppress(InputError):
            use(changed(saved, rng, values))
            worked.append(True)

    attempt()
    assert 0 < len(worked) < fuzzing.max_examples


def test_a_changed_model_is_refused_or_works(saved, tmp_path):
    table, model = saved

    def use(model):
        (path := tmp_path / "model.json").write_text(json.dumps(model))
        assert_sound(result := samewise.dedupe(table, model=path), table)
        assert str(samewise.explain(result, pair=tuple(table["id"][:2])))

    fuzz(model, ANY_JSON, use)


def test_half_a_character_in_a_model_is_refused(learned, tmp_path):
    model = learned.model.to_dict() | {"trees": {"categories": {"cafe": ["\ud800"]}}}
    (path := tmp_path / "model.json").write_text(json.dumps(model))
    with pytest.raises(InputError, match="damaged"):
        Model.load(path)


@pytest.fixture(scope="module")
def config(places, folder):
    table = places.drop("entity").head(30)
    samewise.dedupe(
        table,
        save_config=folder / "config.toml",
        threshold=0.6,
        candidates=["default", "sorted:3", "canopies", "nearby:100"],
        categories=folder / "tree.csv",
        yellow_pages="source=yellow page",
        must_agree=["phone"],
        must_differ=["source"],
        merge=["complete"],
        merged=folder / "merged.csv",
    )
    return table, tomllib.loads((folder / "config.toml").read_text(encoding="utf-8"))


def test_a_changed_config_is_refused_or_works(config, folder):
    table, saved = config

    def use(saved):
        text = tomli_w.dumps(saved) if isinstance(saved, dict) else str(saved)
        (path := folder / "config.toml").write_text(text, encoding="utf-8")
        assert_sound(samewise.dedupe(table, config=path, merged=folder / "merged.csv"), table)

    fuzz(saved, [*ANY_TOML, *SETTINGS, *table.columns], use)


def test_a_config_runs_no_query(people, tmp_path):
    duckdb.connect(tmp_path / "shop.db").close()
    tree = f"duckdb:///{tmp_path}/shop.db::query=COPY (SELECT 1) TO '{tmp_path}/written.csv'"
    (path := tmp_path / "config.toml").write_text(tomli_w.dumps({"categories": tree}))
    with pytest.raises(InputError, match="names a database"):
        samewise.dedupe(people, config=path)
    assert not (tmp_path / "written.csv").exists()
    Config(categories=tree, threshold=0.6).save(path)
    assert Config.load(path) == Config(threshold=0.6)
