"""The README and docs/: examples run, links lead somewhere, and the reference is complete.

Each page's blocks run in order, in a copy of the folder that `samewise demo` makes. What follows a
block's language is either `not-run`, for one that needs a server, a cluster or the reader's own
files and so is only parsed, or the name of a file to save the block as. A benchmark's command is
not run either, but its script must exist.
"""

import gc
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
from typer.main import get_command

import samewise
from samewise.engines.store import file as store
from samewise.resolve import config, model
from samewise.ui.cli import main
from samewise.ui.cli.commands import app

ROOT = Path(__file__).parents[1]
README, REFERENCE = ROOT / "README.md", ROOT / "docs/reference.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\S*) ?(\S*)\n(.*?)^```$", re.M | re.S)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def read(page):
    return page.read_text(encoding="utf-8")


def run(words):
    """Run a command in this process, since a new one takes a second to start."""
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as stop:
        patch.setattr(sys, "argv", words)
        main()
    gc.enable()
    assert stop.value.code == 0, shlex.join(words)


def run_in_shell(line):
    command = f'samewise() {{ {shlex.quote(sys.executable)} -m samewise "$@"; }}; {line}'
    environment = os.environ | {"PYTHONPATH": str(Path(samewise.__file__).parents[1])}
    subprocess.run(["bash", "-e", "-o", "pipefail", "-c", command], env=environment, check=True)


@pytest.fixture(scope="module")
def commands():
    run(["samewise", "--version"])  # The commands join the application when it starts.
    return get_command(app)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("samewise.ui.cli.demo._ROWS", 600)  # Some fifty jobs run on these files.
        run(["samewise", "demo", str(folder)])
    return folder


@each_page
def test_the_examples_run(page, demo, commands, tmp_path, monkeypatch):
    shutil.copytree(demo, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    names = {"input": lambda prompt: "no"}
    for language, mark, code in BLOCK.findall(read(page)):
        assert language in ("sh", "python", "toml", "csv", "json", "text", "mermaid"), code
        if mark not in ("", "not-run"):
            Path(mark).write_text(code, encoding="utf-8")
        elif language == "python":
            compiled = compile(code, page.name, "exec")
            if not mark:
                exec(compiled, names)
        elif language == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                follow(line, commands, parse_only=bool(mark))


def follow(line, commands, parse_only):
    words = shlex.split(line, comments=True)
    plain = words[:1] == ["samewise"] and {"|", "<", ">", "&&", "&"}.isdisjoint(words)
    if script := re.match(r"python (benchmarks/\S+)", line):
        assert (ROOT / script[1]).is_file()
    elif plain and parse_only:
        commands.commands[words[1]].make_context(words[1], words[2:])
    elif plain:
        run(words)
    elif words and not parse_only:
        run_in_shell(line)


def links(page):
    """The file and the anchor of each link within the project."""
    for target in re.findall(r"\]\(([^)]+)\)", BLOCK.sub("", read(page))):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.+)", BLOCK.sub("", read(page)), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_every_link_leads_somewhere(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.is_file() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - {file for file, _ in links(README)} == {README}


def test_ci_runs_the_test_command_of_the_readme():
    (command,) = (code for _, _, code in BLOCK.findall(read(README)) if "pytest" in code)
    assert f'"{command.strip()}"' in read(ROOT / ".ci/run")


def test_the_reference_has_just_the_commands_and_options_that_there_are(commands):
    text = read(REFERENCE)
    assert set(re.findall(r"^\| `samewise (\w+)", text, re.M)) == set(commands.commands)
    options = {
        name
        for command in (commands, *commands.commands.values())
        for parameter in command.params
        for name in (*parameter.opts, *parameter.secondary_opts)
        if name.startswith("--")
    }
    assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text)) == options | {"--help"}


def test_the_tables_of_options_are_as_declared():
    with_tables = runpy.run_path(str(ROOT / "docs/options.py"))["with_tables"]
    assert read(REFERENCE) == with_tables(read(REFERENCE)), "Run: python docs/options.py"


def test_the_reference_has_every_public_name_kind_and_setting(commands):
    text = read(REFERENCE)
    names = {*samewise.__all__, *samewise.Kind, *(field.name for field in fields(samewise.Config))}
    assert names - set(commands.commands) - set(re.findall(r"`(\w+)`", text)) == set()
    for name, module in {"Config": config, "Model": model, "Store": store}.items():
        assert f"| {name} | {module.VERSION} |" in text
