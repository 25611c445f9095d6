"""The package as a user gets it: away from the checkout, and in a place that they cannot write."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

import samewise

pytestmark = pytest.mark.installed
CHECKOUT = Path(__file__).parents[3]
NOTICE = "Compiling for this machine"
UV = [sys.executable, "-m", "uv", "--quiet"]


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The checkout's files as they stand, committed."""
    folder = tmp_path_factory.mktemp("repository")
    listed = call("git", "ls-files", "-zco", "--exclude-standard", cwd=CHECKOUT).stdout
    for name in listed.split("\0"):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], ["commit", "-m", "All"]):
        call(*git, *step, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """Built from the source archive, so that must be whole too."""
    folder = tmp_path_factory.mktemp("dist")
    call(*UV, "build", "--python", sys.executable, "-o", folder, repository)
    return next(folder.glob("*.whl"))


class Installed:
    """A new environment with no extras, and a user who can write only to their home."""

    def __init__(self, folder, source):
        self.home, self.environment = folder / "home", folder / "environment"
        self.home.mkdir()
        self.options = {"cwd": self.home, "env": {"HOME": str(self.home), "LANG": "C.UTF-8"}}
        python = sys.executable
        if os.geteuid() == 0:  # Root can write anywhere, and others may not reach root's Python.
            shutil.chown(self.home, "nobody")
            python, self.options["user"] = "/usr/bin/python3", "nobody"
        call(*UV, "venv", "--python", python, self.environment)
        call(*UV, "pip", "install", "--link-mode=copy", "--python", self.environment, source)
        call("chmod", "-R", "a+rX,a-w", self.environment)
        self.program = self.environment / "bin" / "samewise"

    def run(self, words):
        return call(self.program, *words.split(), **self.options)

    def start(self, words):
        command = [self.program, *words.split()]
        return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **self.options)


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, repository, wheel):
    source = wheel if request.param == "wheel" else f"git+{repository.as_uri()}"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        installed = Installed(Path(folder), source)
        installed.demo = installed.run("demo .")
        yield installed


def test_the_wheel_holds_every_file_and_licence(wheel, repository):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
        info = f"samewise-{samewise.__version__}.dist-info"
        metadata = archive.read(f"{info}/METADATA").decode()
    source = repository / "src"
    assert {p.relative_to(source).as_posix() for p in source.rglob("*") if p.is_file()} <= names
    licences = re.findall(r"^License-File: (.*)", metadata, re.M)
    assert {Path(name).name for name in licences} == {"LICENSE", "LICENSES.txt"}
    assert {f"{info}/licenses/{name}" for name in licences} <= names


def test_the_demo_runs_and_compiles_once(installed):
    assert installed.run("--version").stdout == f"samewise {samewise.__version__}\n"
    assert "The data and the results are in" in installed.demo.stdout
    assert installed.demo.stderr.count(NOTICE) == 1
    assert NOTICE not in installed.run("demo again").stderr
    assert any(installed.home.rglob("*.nbc"))
    assert not any(installed.environment.rglob("*.nbc"))


def test_an_install_compiled_by_its_owner_serves_others(wheel):
    rows = "name\nNorvale Tools\nKeel Marine\nNORVALE TOOLS\n"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        installed = Installed(Path(folder), wheel)
        call("chmod", "-R", "u+w", installed.environment)
        owner = call(installed.program, "dedupe", "-", input=rows, env={"HOME": folder})
        assert NOTICE in owner.stderr
        call("chmod", "-R", "a+rX,a-w", installed.environment)
        for home in (installed.home, installed.environment):  # One that is writable, and one not.
            options = installed.options | {"env": {"HOME": str(home)}, "input": rows}
            other = call(installed.program, "dedupe", "-", **options)
            assert NOTICE not in other.stderr
            assert other.stdout == owner.stdout


def test_the_report_draws_its_charts(installed, page):
    installed.run("dedupe customers.csv -o out.csv --report report.html")
    page.goto((installed.home / "report.html").as_uri())
    expect(page.locator("#scores svg")).to_contain_text("Threshold")


def test_the_review_page_saves_an_answer(installed, page):
    with installed.start("review members.csv --labels answers.csv --no-browser") as server:
        try:
            page.goto(re.search(r"http://\S+", server.stdout.readline())[0])
            page.locator("main[aria-busy=false]").wait_for()
            page.keyboard.press("s")
            expect(page.locator("#progress")).to_contain_text("1 same")
        finally:
            server.kill()
    assert ",yes" in (installed.home / "answers.csv").read_text()


def test_a_user_who_can_write_nowhere_still_gets_a_result(installed):
    rows = "name\nNorvale Tools\nKeel Marine\nNORVALE TOOLS\n"
    options = installed.options | {"env": {"HOME": str(installed.environment)}, "input": rows}
    done = call(installed.program, "dedupe", "-", **options)
    assert "3 rows are 2 distinct things" in done.stderr
