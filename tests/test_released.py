"""What a release saved opens whole, and gives what it gave then. See released/make.py."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import polars as pl
import pytest

import samewise

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("released/*/config.toml.gz"))
MODELS = dict.fromkeys(("linear", "trees", "marlin"), "people") | dict.fromkeys(
    ("places", "zheng"), "places"
)


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name, autouse=True)
def released(request, tmp_path, monkeypatch):
    for file in request.param.iterdir():
        (tmp_path / file.stem).write_bytes(gzip.decompress(file.read_bytes()))
    monkeypatch.chdir(tmp_path)


def as_written(path):
    return pl.read_csv(path, infer_schema=False)


@pytest.mark.parametrize(("model", "table"), MODELS.items())
def test_a_model_scores_as_it_did_and_after_being_saved_again(model, table):
    samewise.Model.load(f"{model}.json").save("again.json")
    then = pl.read_csv(f"{model}_scores.csv")
    for path in (f"{model}.json", "again.json"):
        now = samewise.score(f"{table}.csv", pairs=f"{table}_pairs.csv", model=path).table
        assert now["probability"].to_list() == pytest.approx(then["probability"], abs=0.002)


def test_a_config_keeps_every_setting():
    config = samewise.Config.load("config.toml")
    assert (config.id, config.threshold, config.thing) == ("id", 0.49, "person")
    assert (config.must_agree, config.candidates) == (("state",), ("default", "exact:zip"))
    assert config.merge == ("phone=frequent", "complete")
    assert len(config.keys) == 21 and config.keys[0] == ("street", "last_name")
    assert config.fields[2] == samewise.Field(kind=samewise.Kind.ADDRESS, columns=("street",))
    result = samewise.dedupe("people.csv", config="config.toml")
    assert result.config == config
    assert samewise.evaluate(result, "people_truth.csv").f1 > 0.9


def test_labels_are_obeyed():
    result = samewise.dedupe("people.csv", labels="labels.csv")
    assert result.summary.details["Labels"] == "9 yes, 2 no, 1 unsure"
    cluster = dict(result.table.select("id", "cluster_id").rows())
    for left, right, match in as_written("labels.csv").filter(pl.col("match") != "unsure").rows():
        assert (cluster[left] == cluster[right]) == (match == "yes")


def test_a_mapping_makes_the_same_replacements():
    hardened = samewise.harden("skills.csv", "skills", mapping="mapping.csv").table
    assert hardened.equals(as_written("hardened.csv"))
    assert not hardened.equals(as_written("skills.csv"))


@pytest.mark.parametrize("name", ["people", "places"])
def test_a_store_keeps_its_rows_ids_and_history(name):
    samewise.export(f"{name}.db", output="rows.csv", changes="changes.csv")
    assert as_written("rows.csv").equals(as_written(f"{name}_export.csv"))
    assert as_written("changes.csv").equals(as_written(f"{name}_changes.csv"))
    assert set(as_written("changes.csv")["change"]) == {"merged", "split", "removed"}


@pytest.mark.parametrize("name", ["people", "places"])
def test_a_store_finds_what_it_found(name):
    then = pl.read_csv(f"{name}_found.csv")
    now = samewise.lookup(f"{name}.db", f"{name}.csv").table
    found = then["cluster_id"].is_not_null()
    assert now["cluster_id"].filter(found).to_list() == then["cluster_id"].filter(found).to_list()
    assert now["cluster_id"].count() <= 1.01 * found.sum()


@pytest.mark.parametrize("name", ["people", "places"])
def test_a_store_still_grows_and_obeys_its_labels(name):
    with closing(sqlite3.connect(f"{name}.db")) as db:
        labels = db.execute(
            "SELECT a.id, b.id, same FROM labels"
            " JOIN rows AS a ON a.number = low JOIN rows AS b ON b.number = high"
        ).fetchall()
    with samewise.Store(f"{name}.db") as store:
        store.add(as_written(f"{name}.csv")[150:])
        store.refit()
        cluster = dict(store.export().table.select("id", "cluster_id").rows())
    assert len(cluster) == 599
    assert sorted((same, cluster[a] == cluster[b]) for a, b, same in labels) == [(0, 0), (1, 1)]
