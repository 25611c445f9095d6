import os
import secrets
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path
from urllib.parse import quote

import polars as pl
import pytest

import samewise
from samewise import Database, InputError
from samewise.core.locations import locate
from samewise.tables import as_text, check_output, drivers, read_table, write_table
from samewise.ui.cli import main

SECRET = secrets.token_hex(8)
PASSWORD = f"a@b/{SECRET}:?#"
SHOPS = pl.DataFrame(
    {"id": ["007", "7", "8"], "shop": ["Norvale Tools", "Keel Marine", "NORVALE TOOLS LTD"]}
)


@pytest.fixture(scope="module")
def postgres():
    """The URL of a server of our own on loopback, which asks for a password."""
    debian = os.pathsep.join(map(str, Path("/usr/lib/postgresql").glob("*/bin")))
    initdb = shutil.which("initdb") or shutil.which("initdb", path=debian)
    assert initdb, "These tests need PostgreSQL's server programs."
    user = "nobody" if os.geteuid() == 0 else None  # The server refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        Path(folder, "password").write_text(PASSWORD)
        Path(folder, "password").chmod(0o644)

        def run(program, *options):
            command = [Path(initdb).resolve().with_name(program), "-D", "data", *options]
            subprocess.run(command, cwd=folder, user=user, check=True)

        run("initdb", "-U", "ann", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "-N")
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        run("pg_ctl", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F", "start")
        try:
            yield f"postgresql://ann:{PASSWORD}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture(params=["sqlite", "duckdb", pytest.param("postgres", marks=pytest.mark.database)])
def url(request, tmp_path):
    """An empty database."""
    if request.param != "postgres":
        return f"{request.param}:///{tmp_path}/a shop #1.db"
    import psycopg

    server, name = request.getfixturevalue("postgres"), f"d{secrets.token_hex(4)}"
    with psycopg.connect(Database(server).url, password=PASSWORD, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return server.removesuffix("postgres") + name


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["samewise", *words])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, "".join(capfd.readouterr())

    return run


def test_values_and_names_survive(url):
    frame = pl.DataFrame(
        {
            'a "b"; --': ["007", "it's\n\\N", None],
            "100%s ?": [9007199254740993, -1, None],
            "select": [0.1 + 0.2, 2.0, None],
            "^a$": [date(1850, 1, 2), None, date(2020, 3, 4)],
            "*": [Decimal("12345678901234567.89"), None, Decimal("1.25")],
            "東京": [datetime(2020, 1, 2, 3, 4, tzinfo=UTC), None, None],
            "bytes": [b"\xff", b"", None],
            "huge": pl.Series([2**64 - 1, 0, None], dtype=pl.UInt64),
        }
    )
    table = Database(url, table='"My.""odd"" table; %s"')
    write_table(frame, table)
    back = read_table(table)
    assert back.columns == frame.columns
    assert [as_text(c).to_list() for c in back] == [as_text(c).to_list() for c in frame]


def test_names_that_a_database_would_confuse_are_numbered(url):
    write_table(pl.DataFrame({"": [1], "Name": [2], "name": [3]}), f"{url}::table=t")
    assert read_table(f"{url}::table=t").columns == ["column_1", "Name", "name_2"]
    twice = read_table(f"{url}::query=SELECT 'a%' AS x, CAST(2 AS TEXT) AS x")
    assert twice.to_dicts() == [{"x": "a%", "x_2": "2"}]


def test_the_commands_read_and_write_tables(url, run, tmp_path):
    write_table(SHOPS, f"{url}::table=shops")
    shops, some = f"{url}::table=shops", f"{url}::query=SELECT * FROM shops WHERE id = '7'"
    commands = {
        "found": ["dedupe", shops, some, "--save-config", "c.toml", "--save-model", "m.json"],
        "linked": ["link", shops, some, "--merged", f"{url}::table=merged"],
        "hard": ["harden", shops, "--field", "shop"],
        "sets": ["itemsets", shops, "--field", "shop", "--separator", " "],
    }
    for name, command in commands.items():
        code, said = run(*command, "-o", f"{url}::table={name}")
        assert code == 0, said
        assert SECRET not in said + read_table(f"{url}::table={name}").write_csv()
    found = read_table(f"{url}::table=found").sort("source", "id")
    assert found["cluster_id"].to_list() == [2, 1, 2, 1]
    assert not any(SECRET.encode() in file.read_bytes() for file in tmp_path.iterdir())


def test_a_table_is_never_replaced_and_that_is_known_first(url):
    write_table(SHOPS, f"{url}::table=shops")
    with pytest.raises(InputError, match="never replaced"):
        samewise.dedupe("no such file.csv", output=f"{url}::table=shops")
    with pytest.raises(InputError, match="never replaced"):
        write_table(SHOPS.head(1), f"{url}::table=shops")
    with pytest.raises(InputError, match="another output"):
        samewise.dedupe(SHOPS, output=f"{url}::table=new", merged=f"{url}::table=new")
    with pytest.raises(InputError, match="database says"):
        read_table(f"{url}::query=DELETE FROM shops RETURNING id")
    with pytest.raises(InputError, match=r"include 'shops'\.$"):
        read_table(url)
    assert read_table(f"{url}::table=shops").equals(SHOPS)


def test_an_interrupted_write_leaves_no_table(url, monkeypatch, tmp_path):
    driver = drivers.driver_of(Database(url))
    insert = driver.insert

    def interrupted(*given):
        insert(*given)
        raise KeyboardInterrupt

    for name in ("first", "second"):  # In a new file, and in one that exists.
        before = set(tmp_path.iterdir())
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(driver, "insert", interrupted)
            write_table(SHOPS, Database(url, table=name))
        assert set(tmp_path.iterdir()) == before
        write_table(SHOPS, Database(url, table=name))


@pytest.mark.parametrize("scheme", ["sqlite", "duckdb"])
def test_no_file_is_made_or_harmed_by_mistake(tmp_path, scheme):
    with pytest.raises(InputError, match="no such file"):
        read_table(f"{scheme}:///{tmp_path}/gone.db::table=t")
    with pytest.raises(InputError, match="folder does not exist"):
        check_output(f"{scheme}:///{tmp_path}/gone/new.db::table=t")
    check_output(f"{scheme}:///{tmp_path}/new.db::table=t")
    assert not list(tmp_path.iterdir())
    SHOPS.write_csv(tmp_path / "t.csv")
    with pytest.raises(InputError, match="database says"):
        check_output(f"{scheme}:///{tmp_path}/t.csv::table=new")
    write_table(SHOPS, source := f"{scheme}:///{tmp_path}/shop.db::table=t")
    with pytest.raises(InputError, match="one of the inputs"):
        samewise.dedupe(source, save_model=tmp_path / "shop.db")


def test_sqlite_may_mix_types_in_a_column(tmp_path):
    connection = sqlite3.connect(tmp_path / "t.db")
    connection.executescript("CREATE TABLE t (id); INSERT INTO t VALUES (7), ('007'), (2.5)")
    connection.close()
    ids = read_table(f"sqlite:///{tmp_path}/t.db::table=t")["id"]
    assert ids.to_list() == ["7", "007", "2.5"]


@pytest.mark.database
def test_postgres_types_and_schemas(postgres):
    query = """SELECT 'NaN'::numeric, 1e60::numeric + 1, gen_random_uuid(), '{"a": [1]}'::jsonb,
        ARRAY['x'], '10.0.0.1'::inet, '1 day'::interval, '10:00+02'::timetz, int4range(1, 5)"""
    row = read_table(f"{postgres}::query={query}")
    assert as_text(row.to_series(1))[0] == str(10**60 + 1)
    write_table(row, f"{postgres}::table=public.odd")
    assert read_table(f"{postgres}::table=odd").shape == (1, 9)
    with pytest.raises(InputError, match="63 bytes"):
        check_output(f"{postgres}::table={'n' * 64}")
    with pytest.raises(InputError, match="schema"):
        check_output(f"{postgres}::table=gone.t")


@pytest.mark.database
def test_no_message_report_or_config_shows_the_password(postgres, run, tmp_path):
    write_table(pl.DataFrame({"category": ["Tools"], "parent": ["Shops"]}), f"{postgres}::table=c")
    write_table(SHOPS.with_columns(category=pl.lit("Tools")), shops := f"{postgres}::table=s")
    bare = Database(postgres).url
    wrong = postgres.replace(SECRET, f"{SECRET}x")
    for words in (
        ["dedupe", f"{wrong}::table=s"],
        ["dedupe", f"{bare}?password=x{SECRET}::table=s"],
        ["dedupe", f"{postgres}::table=gone"],
        ["dedupe", f"{postgres}?colour=red::table=s"],
        ["dedupe", shops.replace("postgresql", "mysql")],
        ["dedupe", shops, shops, "--yellow-pages", "none"],
        ["link", shops, shops, shops],
        [shops],
        ["harden", shops, "--field", "shop", "--synonyms", shops],
        ["review", shops, "--labels", shops],
        *(
            ["dedupe", shops, f"--{option}", shops]
            for option in ("labels", "categories", "config", "model", "save-model", "report", "id")
        ),
    ):
        code, said = run(*words)
        assert (code, SECRET in said) == (2, False), said
    result = samewise.dedupe(
        [shops, f"{bare}?password={quote(PASSWORD)}::query=TABLE s"],
        categories=f"{postgres}::table=c",
        save_config=tmp_path / "c.toml",
        save_model=tmp_path / "m.json",
        report=tmp_path / "r.html",
    )
    written = [file.read_text() for file in tmp_path.iterdir()]
    assert SECRET not in f"{result.config}{result.summary}{result.table.write_csv()}{written}"


@pytest.mark.parametrize(
    ("given", "shown", "password"),
    [
        ("postgresql://u:p%40w@h:5/d", "postgresql://u@h:5/d", "p@w"),
        ("postgresql://u@x:p@w/?@h/d", "postgresql://u@x@h/d", "p@w/?"),
        ("postgresql://h:5/d?password=p@w&user=u@x", "postgresql://h:5/d?user=u@x", "p@w"),
        ("postgresql://[::1]:5/d", "postgresql://[::1]:5/d", None),
        ("sqlite:///C:/me@home/a.db", "sqlite:///C:/me@home/a.db", None),
    ],
)
def test_a_password_is_kept_apart(given, shown, password):
    database = locate(given)
    assert (str(database), database.secrets.get("password")) == (shown, password)
    assert "p@w" not in repr(database)


def test_a_missing_driver_names_its_extra(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    with pytest.raises(InputError, match=r"samewise\[duckdb\]"):
        check_output(f"duckdb:///{tmp_path}/t.db::table=t")
