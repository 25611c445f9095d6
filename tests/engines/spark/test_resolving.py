import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import samewise
from samewise.kinds import registry
from samewise.resolve.learn.linear import LinearScorer
from samewise.resolve.learn.trees import TreeScorer

pytestmark = pytest.mark.spark


@pytest.fixture(scope="module")
def messy():
    """With exact copies, blank rows, a placeholder, numbers, and a value that most rows have."""
    rows, truth = samewise.generate(rows=2400, seed=3)
    luck = np.random.default_rng(0).random(rows.height)
    rows = rows.with_columns(
        phone=pl.when(luck < 0.1).then(pl.lit("020 7946 0000")).otherwise("phone"),
        city=pl.when(truth["entity"].hash() % 5 > 0).then(pl.lit("Ashby")).otherwise("city"),
        **{"credit.limit": (truth["entity"].hash() % 700).cast(pl.Int64) * 15},
    )
    extra = pl.concat([rows.head(40), rows.clear(3)]).with_columns(
        id=pl.format("x{}", pl.row_index())
    )
    entity = pl.concat([truth["entity"], truth["entity"].head(40), pl.Series(["a", "b", "c"])])
    rows = pl.concat([rows, extra])
    return rows, pl.DataFrame({"id": rows["id"], "entity": entity})


@pytest.fixture(scope="module")
def deduped(cluster, messy):
    result = samewise.dedupe(cluster.createDataFrame(messy[0].to_arrow()))
    return result, pl.DataFrame(result.table.toArrow())


def assert_same_clusters(found, expected):
    numbered = found.with_columns(pl.col("cluster_id").rank("dense").cast(pl.Int64))
    assert_frame_equal(numbered, expected, abs_tol=2e-4)


def test_dedupe_agrees_with_the_local_engine(messy, deduped):
    result, found = deduped
    local = samewise.dedupe(messy[0], model=result.model)
    assert_same_clusters(found, local.table)
    assert result.summary == local.summary
    assert result.config == local.config
    assert (found.with_row_index(offset=1).group_by("cluster_id").agg(pl.min("index")))[
        "index"
    ].sort().to_list() == sorted(set(found["cluster_id"]))


def test_a_sample_teaches_as_well_as_the_table(messy, deduped):
    rows, truth = messy
    local = samewise.dedupe(rows)
    assert deduped[0].model.frequencies == local.model.frequencies
    ours, theirs = (samewise.evaluate(t, truth=truth).f1 for t in (deduped[1], local.table))
    assert ours >= theirs - 0.01


def test_a_killed_executor_changes_nothing(spark, messy, deduped, tmp_path):
    marker = tmp_path / "killed"

    class Fatal(LinearScorer):
        """The first task to score with it kills its own executor."""

        def batch_log_odds(self, records, pairs):
            try:
                marker.touch(exist_ok=False)
            except FileExistsError:
                return super().batch_log_odds(records, pairs)
            parent = ["ps", "-o", "ppid=", "-p", str(os.getppid())]
            executor = int(subprocess.check_output(parent))
            assert b"ExecutorBackend" in Path(f"/proc/{executor}/cmdline").read_bytes()
            marker.write_text(str(executor))
            os.kill(executor, signal.SIGKILL)
            os._exit(1)

    result, expected = deduped
    model = replace(result.model, scorer=Fatal(**vars(result.model.scorer)))
    again = samewise.dedupe(spark.createDataFrame(messy[0].to_arrow()), model=model)
    assert_frame_equal(pl.DataFrame(again.table.toArrow()), expected)
    assert not Path(f"/proc/{int(marker.read_text())}").exists()


def test_a_model_with_trees_and_hard_rules(spark, messy, tmp_path):
    rows, truth = messy[0].with_columns(batch=pl.int_range(pl.len()) % 7), messy[1]
    model = samewise.train(rows.drop("batch").with_columns(truth["entity"]), entity="entity").model
    assert isinstance(model.scorer, TreeScorer)
    options = {"model": model, "must_differ": "batch", "must_agree": "city"}
    output = tmp_path / "out.parquet"
    samewise.dedupe(spark.createDataFrame(rows.to_arrow()), output=output, **options)
    found = pl.read_parquet(output / "*.parquet")
    assert_same_clusters(found, samewise.dedupe(rows, **options).table)


def test_the_command_links_through_spark_connect(cluster, connect_port, messy, tmp_path):
    left, right = messy[0][:900], messy[0][900:].drop("id")
    for name, table in (("left", left), ("right", right)):
        table.write_parquet(tmp_path / f"{name}.parquet")
    paths = [str(tmp_path / f"{name}.parquet") for name in ("left", "right", "out")]
    command = [sys.executable, "-m", "samewise", "link", *paths[:2], "-o", paths[2]]
    command += ["--engine", "spark", "--master", f"sc://127.0.0.1:{connect_port}"]
    command += ["--save-model", str(tmp_path / "model.json")]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

    local = samewise.link(left, right, model=tmp_path / "model.json")
    assert_frame_equal(pl.read_parquet(f"{paths[2]}/*.parquet"), local.table, abs_tol=0.005)
    assert local.summary.headline in done.stderr
    again = subprocess.run(command, capture_output=True, text=True)
    assert again.returncode == 2
    assert "it exists" in again.stderr


def test_an_empty_table_gives_an_empty_result(spark, messy):
    empty = spark.createDataFrame(messy[0].to_arrow()).limit(0)
    result = samewise.dedupe(empty)
    assert result.table.columns == [*messy[0].columns, "cluster_id", "confidence"]
    assert result.table.count() == 0
    assert samewise.link(empty, empty).table.count() == 0


def test_what_only_the_whole_table_shows_is_refused(spark):
    ids = [*range(5000), 17]
    frame = spark.createDataFrame(pl.DataFrame({"key": ids, "name": "Ann"}).to_arrow())
    with pytest.raises(samewise.InputError, match=r"'key' cannot be the id: .* 1 row"):
        samewise.dedupe(frame, id="key")


def test_positions_are_refused(spark):
    places = samewise.generate("places", rows=50)[0]
    with pytest.raises(samewise.InputError, match="does not compare positions"):
        samewise.dedupe(spark.createDataFrame(places.to_arrow()))


def test_a_type_of_the_users_own_reaches_the_executors(spark, messy, monkeypatch):
    monkeypatch.setattr(registry, "_types", dict(registry._types))

    @samewise.register
    class Mailbox(samewise.FieldType):
        name = "mailbox"
        shared_by = "one"

        def clean(self, cells):
            return cells.str.to_lowercase().str.replace("@.*", "")

        def compare(self, left, right):
            return (left.str.head(4) == right.str.head(4)).cast(pl.Float32) * 0.7

    config = samewise.Config(fields=(samewise.Field(columns=("email",), kind="mailbox"),))
    result = samewise.dedupe(spark.createDataFrame(messy[0].to_arrow()), config=config)
    local = samewise.dedupe(messy[0], model=result.model)
    assert "email (mailbox)" in str(result.summary)
    assert_same_clusters(pl.DataFrame(result.table.toArrow()), local.table)


def test_the_thing_its_conflicts_and_the_choice_of_columns_hold(spark, messy):
    homes = (
        messy[0].drop_nulls().unique("street", maintain_order=True).select("last_name", "street")
    )
    rows = pl.concat(
        homes.with_columns(first_name=pl.lit(given), note=pl.lit(note))
        for given, note in (("Peter", "a"), ("Laura", "a"), ("Pete", "b"))
    )
    frame = spark.createDataFrame(rows.to_arrow())
    found = samewise.dedupe(frame, ignore="note").table.toArrow()["cluster_id"].to_numpy()
    peter, laura, pete = found.reshape(3, -1)
    assert (peter == laura).mean() < 0.005 and (peter == pete).mean() > 0.95
    found = samewise.dedupe(frame, thing="household").table.toArrow()["cluster_id"].to_numpy()
    assert (np.ptp(found.reshape(3, -1), axis=0) == 0).mean() > 0.95


@pytest.mark.parametrize(
    ("left", "right", "options"),
    [
        (
            {"name": ["Дмитрий Чайковский", "Νίκος Καζαντζάκης", "سلمى عبد الرحمن"]},
            {"name": ["Dmitri Tchaikovsky", "Nikos Kazantzakis", "Salma Abdul Rahman"]},
            {},
        ),
        (
            {"kundennummer": ["K-17", "K-18", "K-19"], "ort": ["Kassel", "Kassel", "Fulda"]},
            {"kundennummer": ["K-17", "K-18", "K-19"], "umsatz": ["5", "7", "5"]},
            {},
        ),
        (
            {"vendor": ["Birch Paper", "Acme Tools", "Keel Marine"]},
            {"vendor": ["Northern Stationers", "ACME TOOLS LTD", "Keel Marine Inc"]},
            {"synonyms": "aliases.csv"},
        ),
    ],
    ids=["scripts", "a shared key", "synonyms"],
)
def test_what_the_kinds_know_holds_on_spark(cluster, left, right, options, tmp_path):
    (tmp_path / "aliases.csv").write_text("Birch Paper,Northern Stationers\n")
    tables = (cluster.createDataFrame(pl.DataFrame(own).to_arrow()) for own in (left, right))
    links = samewise.link(*tables, **{k: tmp_path / name for k, name in options.items()}).table
    assert sorted(map(tuple, links.select("left_id", "right_id").collect())) == [
        (1, 1),
        (2, 2),
        (3, 3),
    ]
