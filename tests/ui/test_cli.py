"""The command: in this process where that serves, since a new one takes a second to start."""

import os
import re
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from typer.main import get_command

import samewise
from samewise.ui.cli import main
from samewise.ui.cli.commands import app

SHOPS = "id,shop,city\n007,Norvale Tools,Leeds\n7,Keel Marine,Leeds\n8,NORVALE TOOLS LTD,Leeds\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path("shops.csv").write_text(SHOPS)

    def run(command):
        monkeypatch.setattr(sys, "argv", ["samewise", *command.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capfd.readouterr()

    return run


def test_rows_go_to_standard_output_and_the_summary_to_standard_error(run):
    code, out, err = run("dedupe shops.csv")
    assert code == 0
    assert [line.rsplit(",", 2)[0] for line in out.splitlines()] == SHOPS.splitlines()
    assert "3 rows are 2 distinct things" in err


@pytest.mark.parametrize("ending", ["tsv", "csv.gz", "parquet", "jsonl", "xlsx"])
def test_every_format_goes_out_and_in(run, ending):
    assert run(f"dedupe shops.csv -o out.{ending}")[:2] == (0, "")
    out = run(f"link shops.csv out.{ending} --duplicate-free neither")[1]
    assert out.splitlines()[1].startswith("007,007,")


def test_several_files_are_named_in_the_output(run):
    Path("more.csv").write_text("id,shop\n7,Keel Marine Ltd\n")
    assert run("dedupe shops.csv more.csv --across-sources -o out.csv")[0] == 0
    found = pl.read_csv("out.csv").select("source", "cluster_id").rows()
    assert found == [("shops.csv", 1), ("shops.csv", 2), ("shops.csv", 3), ("more.csv", 2)]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("dedupe gone.csv", "no such file"),
        ("dedupe shops.csv --id city", "repeat"),
        ("dedupe shops.csv --id key", "no column 'key'"),
        ("dedupe shops.csv --config gone.toml", "gone.toml"),
        ("dedupe shops.csv --model shops.csv", "not a samewise model"),
        ("dedupe shops.csv --save-model gone/model.json", "does not exist"),
        ("dedupe shops.csv --save-config shops.csv", "one of the inputs"),
        ("dedupe shops.csv --save-model out.csv", "another output"),
        ("dedupe out.csv", "one of the inputs"),
        ("link shops.csv gone.csv", "no such file"),
        ("link shops.csv shops.csv --right-id city", "repeat"),
        ("link shops.csv shops.csv --must-agree zip", "no column 'zip'"),
        ("generate cats", "cats"),
    ],
)
def test_a_mistake_gets_one_line_and_spares_the_output(run, command, message):
    Path("out.csv").write_text("earlier")
    code, out, err = run(f"{command} -o out.csv")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert Path("out.csv").read_text() == "earlier"


def test_a_new_process_repeats_the_run_under_any_hash_seed(run):
    run("generate --rows 300 -o in.csv --truth truth.csv")
    run("dedupe in.csv -o out.csv --save-model model.json --save-config config.toml")
    assert run("evaluate out.csv --truth truth.csv")[1].startswith("Pairwise  precision")
    for seed, options in enumerate(["--threads 1", "--model model.json --config config.toml"]):
        command = [sys.executable, "-m", "samewise", "dedupe", "in.csv", *options.split()]
        environment = os.environ | {"PYTHONHASHSEED": str(seed)}
        out = subprocess.run(command, env=environment, capture_output=True, check=True).stdout
        assert out == Path("out.csv").read_bytes()


def test_the_demo_runs_once_in_a_folder(run):
    code, out, _ = run("demo here")
    assert code == 0
    assert out.count("Pairwise") == 3
    assert "Exact mining finds" in out
    assert pl.read_csv("here/linked.csv").height > 0
    assert set(pl.read_csv("here/labels.csv")["match"]) == {"yes", "no"}
    assert "open here/report.html" in out and Path("here/report.html").exists()
    assert run("demo here")[0] == 2


def test_train_and_score_and_labels(run):
    Path("labels.csv").write_text("left_id,right_id,match\n007,8,yes\n7,8,no\n")
    code, out, err = run("train shops.csv --labels labels.csv --labels labels.csv -o model.json")
    assert (code, out) == (0, "")
    assert "1 yes, 1 no" in err
    code, out, _ = run("score shops.csv --pairs labels.csv --model model.json")
    assert [line.split(",")[::3] for line in out.splitlines()[1:]] == [["007", "1"], ["7", "0"]]
    code, _, err = run("dedupe shops.csv --labels labels.csv --review r.csv --candidates sorted")
    assert code == 0
    assert Path("r.csv").read_text().startswith("left_id,right_id,match,probability,left_shop,")
    code, _, err = run("dedupe shops.csv --labels labels.csv -o labels.csv")
    assert code == 2
    assert "one of the inputs" in err


def test_the_help_lists_every_command_by_job(run):
    _, out, _ = run("--help")
    listed = re.findall(r"^  ([a-z]+)  ", out, re.M)
    assert listed[0] == "demo"
    assert sorted(listed) == sorted(get_command(app).commands)
    assert "...\n" not in out.partition("\n")[2]


def test_the_version_is_printed(run):
    assert run("--version") == (0, f"samewise {samewise.__version__}\n", "")


@pytest.mark.parametrize(("typed", "offered"), [("ded", "dedupe"), ("link --thres", "--threshold")])
def test_a_shell_can_complete_commands_and_options(run, monkeypatch, typed, offered):
    monkeypatch.setenv("_SAMEWISE_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"samewise {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert run("")[:2] == (0, f"{offered}\n")


def test_help_waits_for_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "samewise", "--help"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert imported & {"typer", "numba", "numpy", "polars", "fastapi", "pyspark"} == {"typer"}
