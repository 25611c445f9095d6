"""The model file."""

import json

import polars as pl
import pytest

import samewise
from samewise import Config, Field, InputError, Kind, Model
from samewise.records.frequencies import MIN_REMEMBERED


@pytest.fixture
def path(learned, tmp_path):
    learned.model.save(tmp_path / "model.json")
    return tmp_path / "model.json"


def test_a_saved_model_repeats_the_run(people, learned, path):
    assert samewise.dedupe(people, model=path).table.equals(learned.table)
    assert samewise.dedupe(people, model=path, config=learned.config).table.equals(learned.table)


def test_a_saved_model_repeats_a_link(people, path):
    left, right = people.head(200), people.tail(200).rename({"phone": "Tel"}).drop("email")
    first = samewise.link(left, right, save_model=path)
    assert samewise.link(left, right, model=path).table.equals(first.table)


def test_a_model_serves_another_table(path):
    table, truth = samewise.generate(rows=300, seed=2)
    assert samewise.evaluate(samewise.dedupe(table, model=path), truth).f1 > 0.9


@pytest.mark.parametrize("rows", [0, 1, 5])
def test_a_model_serves_a_tiny_table(path, rows):
    table = samewise.generate(rows=100, duplicates=0, seed=3)[0].head(rows).drop("id")
    copies = table.with_columns(email=pl.lit(None, pl.String))
    found = samewise.dedupe(pl.concat([table, copies]), model=path).table
    assert found["cluster_id"].to_list() == list(range(1, rows + 1)) * 2
    links = samewise.link(table, copies, model=path).table
    assert links.select("left_id", "right_id").rows() == [(n, n) for n in range(1, rows + 1)]


def test_a_model_holds_only_common_values(people, path):
    saved = json.loads(path.read_text(encoding="utf-8"))["frequencies"]
    counts = [count for table in (*saved["values"], saved["words"]) for count in table.values()]
    assert min(counts) >= MIN_REMEMBERED
    assert people["phone"].drop_nulls()[0][-4:] not in str(saved)


def test_a_model_needs_its_columns_and_kinds(people, path):
    with pytest.raises(InputError, match=r"the model needs.*'phone'"):
        samewise.dedupe(people.drop("phone"), model=path)
    for kind in (Kind.CODE, Kind.IGNORE):
        config = Config(fields=(Field(kind=kind, columns=("phone",)),))
        with pytest.raises(InputError, match="A model fixes the fields"):
            samewise.dedupe(people, model=path, config=config)


@pytest.mark.parametrize("data", [b"", b"[]", b"{}", b'{"format": "samewise mo', b"\x80\x04K\x01."])
def test_another_file_is_refused(path, data):
    path.write_bytes(data)
    with pytest.raises(InputError, match="not a samewise model"):
        Model.load(path)


@pytest.mark.parametrize("part", ["fields", "threshold", "scorer", "frequencies"])
@pytest.mark.parametrize("damage", [None, "x", -1, [], {"x": 1}])
def test_a_damaged_part_is_refused(path, part, damage):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {part: damage}))
    with pytest.raises(InputError, match="damaged"):
        Model.load(path)


def test_a_newer_version_asks_for_an_upgrade(path):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"version": 99}))
    with pytest.raises(InputError, match="Upgrade"):
        Model.load(path)


def test_a_model_that_saw_no_match_is_refused_rather_than_match_nothing(people):
    clean = samewise.generate(rows=300, duplicates=0)[0]
    with pytest.raises(samewise.InputError, match="nothing matched"):
        samewise.dedupe(people, model=samewise.dedupe(clean).model)
