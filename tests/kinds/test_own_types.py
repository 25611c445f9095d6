"""A type of the user's own, through every way in."""

import json
import os
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import samewise
from samewise import Config, Field, FieldType, InputError
from samewise.kinds import registry


class Mailbox(FieldType):
    name = "mailbox"
    shared_by = "one"

    def clean(self, cells):
        return cells.str.to_lowercase().str.replace(r"\+[^@]*@", "@")

    def compare(self, left, right):
        users = [side.str.extract(r"^([^@]*)") for side in (left, right)]
        return (users[0] == users[1]).cast(pl.Float32) * 0.9


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setattr(registry, "_types", dict(registry._types))
    samewise.register(Mailbox)


def config():
    return Config(fields=(Field(columns=("email",), kind="mailbox"),))


def variant(**members):
    samewise.register(type("Variant", (Mailbox,), members))


@pytest.fixture(scope="module")
def table(people):
    """Four rows of one person, who has three ways to write an address and one that is not hers."""
    row = people.drop_nulls().head(1).with_columns(last_name=pl.lit("Quillfeather"))
    emails = ["ada@one.org", "Ada+newsletters@one.org", "ada@elsewhere.net", "adb@one.org"]
    rows = [
        row.with_columns(id=pl.lit(f"x{at}"), email=pl.lit(email))
        for at, email in enumerate(emails)
    ]
    return pl.concat([people, *rows], how="vertical_relaxed")


def email_step(result, other):
    steps = samewise.explain(result, pair=("x0", other)).table
    return steps.filter(name="email").row(0, named=True)


def test_its_cleaner_and_comparator_give_the_evidence(table):
    result = samewise.dedupe(table, config=config())
    assert "email (mailbox)" in str(result.summary)
    tagged, moved, stranger = (email_step(result, id)["contribution"] for id in ("x1", "x2", "x3"))
    assert tagged > moved > stranger
    usual = samewise.dedupe(table)
    assert email_step(usual, "x2")["contribution"] < email_step(usual, "x3")["contribution"]
    assert_frame_equal(result.table.select(table.columns), table)


def test_it_can_recognise_its_columns(table):
    assert "mailbox" not in str(samewise.dedupe(table).summary)
    variant(recognises=lambda self, column: column.headed("email") and column.share("@") > 0.8)
    assert "email (mailbox)" in str(samewise.dedupe(table).summary)


def test_a_model_holds_its_name_and_needs_it_registered(table, tmp_path):
    model, settings = tmp_path / "model.json", tmp_path / "config.toml"
    learned = samewise.dedupe(table, config=config(), save_model=model, save_config=settings)
    assert "mailbox" in [field["kind"] for field in json.loads(model.read_text())["fields"]]
    assert_frame_equal(samewise.dedupe(table, model=model).table, learned.table, abs_tol=2e-4)
    del registry._types["mailbox"]
    for saved in ({"model": model}, {"config": settings}):
        with pytest.raises(InputError, match=r"'mailbox' is not a kind.*Register"):
            samewise.dedupe(table, **saved)


def test_a_store_cleans_and_compares_by_it(table, tmp_path):
    samewise.index(
        table.filter(~pl.col("id").is_in(["x1", "x2", "x3"])),
        config=config(),
        output=(path := tmp_path / "store.db"),
    )
    found = samewise.lookup(path, table.tail(4), threshold=0.001)
    same, tagged, moved, stranger = (matches[0] for matches in found.matches)
    assert same.id == tagged.id == "x0"
    assert tagged.reasons == same.reasons
    assert dict(moved.reasons)["email"] > dict(stranger.reasons)["email"]
    del registry._types["mailbox"]
    with pytest.raises(InputError, match="'mailbox' is not a kind"):
        samewise.lookup(path, table.tail(1))


def test_it_links_and_learns_from_labels(people, labels):
    linked = samewise.link(people[::2], people[1::2], config=config())
    trained = samewise.train(people, labels=labels, config=config())
    assert linked.table.height > 20
    for result in (linked, trained):
        assert "mailbox" in [field.kind for field in result.model.fields]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"clean": lambda self, cells: cells.head(1)}, "`clean` of 'mailbox'"),
        ({"clean": lambda self, cells: cells.str.len_chars()}, "`clean` of 'mailbox'"),
        ({"compare": lambda self, left, right: [0.5]}, "`compare` of 'mailbox'"),
        ({"compare": lambda self, left, right: [50] * len(left)}, "`compare` of 'mailbox'"),
        ({"compare": lambda self, left, right: [None] * len(left)}, "`compare` of 'mailbox'"),
        ({"name": "email"}, "built in"),
        ({"name": "two words"}, "with a name"),
        ({"shared_by": "few"}, "one, site or many"),
    ],
)
def test_a_faulty_type_is_named(people, members, message):
    with pytest.raises(InputError, match=message):
        variant(**members)
        samewise.dedupe(people, config=config())


def test_the_command_finds_it_by_an_entry_point(people, tmp_path):
    (tmp_path / "boxes.py").write_text(
        "import samewise\nclass Mailbox(samewise.FieldType):\n    name = 'mailbox'\n"
    )
    (info := tmp_path / "boxes-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: boxes\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[samewise.kinds]\nmailbox = boxes:Mailbox\n")
    people.write_csv(tmp_path / "people.csv")
    config().save(tmp_path / "config.toml")
    done = subprocess.run(
        [sys.executable, "-m", "samewise", "dedupe", "people.csv", "--config", "config.toml"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(Path(samewise.__file__).parents[1])},
        capture_output=True,
        text=True,
    )
    assert "email (mailbox)" in done.stderr
