"""A store stays whole through kills, a full disk and other writers, and old ones still open."""

import gzip
import random
import resource
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import polars as pl
import pytest

import samewise
from samewise import InputError
from samewise.engines.store import changing
from samewise.engines.store.file import VERSION

BATCH = 10
WRITER = f"""
import itertools, sys
import polars as pl
import samewise

store, rows = samewise.Store(sys.argv[1]), pl.read_parquet(sys.argv[2])
for step in itertools.count():
    batch = rows.sample({BATCH}, seed=step)
    store.add(batch.with_columns(id=f"{{sys.argv[3]}} {{step}}/" + pl.col("id")))
    print(step, flush=True)
"""


@pytest.fixture(scope="module")
def original(people, learned, tmp_path_factory):
    path = tmp_path_factory.mktemp("store") / "people.db"
    samewise.index(people[:200], output=path, model=learned.model)
    return path


@pytest.fixture
def path(original, tmp_path):
    return Path(shutil.copy(original, tmp_path))


def whole_table(path):
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        sizes = db.execute(
            "SELECT records, (SELECT count(*) FROM records), (SELECT count(DISTINCT record)"
            " FROM rows JOIN records ON record = records.number WHERE cluster > 0) FROM state"
        )
        assert len(set(sizes.fetchone())) == 1
    return samewise.export(path).table


def test_writers_killed_at_random_leave_whole_batches(path, people, tmp_path):
    people.write_parquet(tmp_path / "rows")
    command = [sys.executable, "-c", WRITER, path, tmp_path / "rows"]
    writers = {n: subprocess.Popen([*command, n], stdout=subprocess.PIPE, text=True) for n in "ab"}
    try:
        for name, writer in writers.items():
            assert writer.stdout.readline() == "0\n"
            time.sleep(random.uniform(0.1, 0.4))
            writer.kill()
            acknowledged = 1 + len(writer.stdout.readlines())
            ids = whole_table(path)["id"]
            batches = ids.filter(ids.str.starts_with(name)).str.extract("(.*)/").unique_counts()
            assert set(batches) == {BATCH} and len(batches) - acknowledged in (0, 1)
    finally:
        for writer in writers.values():
            writer.kill()
            writer.communicate()
    assert "200 new" in str(samewise.add(path, people[200:]))


@contextmanager
def room_for(size):
    """A write past `size` bytes of any file fails, as it does on a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_full_disk_keeps_none_of_the_batch(path, people):
    with samewise.Store(path) as store:
        store.add(people[200:210])
        before = whole_table(path)
        for more in (0, 5000, 100_000):
            size = Path(f"{path}-wal").stat().st_size + more
            with room_for(size), pytest.raises(InputError, match=r"free space.*Nothing was"):
                store.add(people[210:])
            assert whole_table(path).equals(before)
        assert store.add(people[210:]).table.height == 190


def test_an_erasure_that_ran_out_of_disk_is_finished_by_the_next(path, people):
    row = people.filter(pl.col("email").is_unique()).row(0, named=True)
    with room_for(path.stat().st_size * 3 // 4), pytest.raises(InputError, match="not yet erased"):
        samewise.remove(path, row["id"])
    assert whole_table(path).height == 199
    samewise.remove(path, [])
    assert all(row["email"].encode() not in file.read_bytes() for file in path.parent.iterdir())


def test_a_store_that_does_not_fit_on_the_disk_leaves_no_file(people, learned, original, tmp_path):
    with room_for(100_000), pytest.raises(InputError, match="free space"):
        samewise.index(people, output=tmp_path / "s", model=learned.model)
    assert list(tmp_path.iterdir()) == []


def test_during_an_add_lookups_see_the_old_rows_and_a_writer_waits(path, people, monkeypatch):
    monkeypatch.setattr("samewise.engines.store.file.WAIT_SECONDS", 0.05)
    recluster, seen = changing.recluster, []
    with samewise.Store(path) as store:
        before = store.lookup(people[200:220]).matches

        def settle_and_look(*arguments, **options):
            recluster(*arguments, **options)
            seen.append(store.lookup(people[200:220]).matches)
            with pytest.raises(InputError, match="when the other change has ended"):
                samewise.remove(path, people["id"][0])

        monkeypatch.setattr(changing, "recluster", settle_and_look)
        store.add(people[200:220])
        assert seen == [before] != [store.lookup(people[200:220]).matches]


def test_what_is_no_store_of_a_known_version_is_refused(path, tmp_path):
    (tmp_path / "text").write_text("id,name\n" * 100)
    (tmp_path / "empty").touch()
    (tmp_path / "cut").write_bytes(path.read_bytes()[:20_000])
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {VERSION + 1}")
    refusals = {"none": "no store", "text": "not a store", "empty": "not a store", "cut": "damaged"}
    for name, words in (refusals | {path.name: "Upgrade samewise"}).items():
        with pytest.raises(InputError, match=words):
            samewise.Store(tmp_path / name)


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_store_of_each_version_is_still_of_use(version, tmp_path):
    packed = Path(__file__).parents[2] / "stores" / f"version-{version}.db.gz"
    (tmp_path / "s").write_bytes(gzip.decompress(packed.read_bytes()))
    with samewise.Store(tmp_path / "s") as store:
        exported = store.export()
        table, (merge, *_) = exported.table, exported.changes.filter(change="merged").to_dicts()
        rows = table.drop("cluster_id", "confidence")
        assert table.height == 59 and store.successor(merge["cluster_id"]) == merge["successor"]
        assert store.lookup(rows).table["cluster_id"].equals(table["cluster_id"])
        store.add(rows.with_columns(id="copy " + pl.col("id")))
        with closing(sqlite3.connect(tmp_path / "s")) as db:
            # Rows must still clean to the stored records, and those to the stored terms.
            assert db.execute("SELECT max(number) < 60 FROM records").fetchone() == (1,)
            store.remove(store.export().table["id"])
            assert db.execute("SELECT sum(length(entries)) FROM terms").fetchone() == (0,)
