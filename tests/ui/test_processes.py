"""Pipes, signals and limits, which show only in a process of their own."""

import gzip
import json
import os
import signal
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from functools import partial

import polars as pl
import pytest
import xlsxwriter

from samewise import InputError
from samewise.tables import check_output, read_table, write_table
from samewise.tables.footers import unpacked_bytes

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's pipes and limits")
TABLE = pl.DataFrame({"id": ["007", "7"], "name": ["Zoë", None]})


def test_a_command_sits_in_a_pipeline(tmp_path):
    script = (
        'set -eu; "$0" -m samewise generate --rows 5000 -o /dev/stdout | tee "$1" | '
        '"$0" -m samewise harden - --field city --mapping <(echo value,usual) -o - | head -n 1'
    )
    command = ["bash", "-c", script, sys.executable, tmp_path / "all.csv"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.stdout[:14], done.stdout.count("\n"), done.stderr) == ("id,first_name,", 1, "")


@pytest.mark.parametrize("options", ["", "::format=parquet", "::format=jsonl.gz", "::format=xlsx"])
def test_every_format_passes_through_a_pipe(options):
    reading, writing = os.pipe()
    write_table(TABLE, f"/dev/fd/{writing}{options}")
    os.close(writing)
    assert read_table(f"/dev/fd/{reading}{options}").equals(TABLE)
    os.close(reading)


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_not_replaced_under_another_name(tmp_path, link):
    write_table(TABLE, tmp_path / "in.csv")
    link(tmp_path / "in.csv", tmp_path / "out.csv")
    for output, source in (("out", "in"), ("in", "out")):
        with pytest.raises(InputError, match="one of the inputs"):
            check_output(tmp_path / f"{output}.csv", [f"{tmp_path / source}.csv::header_row=1"])


@contextmanager
def started(command, **options):
    options |= {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A background job ignores it.
    with subprocess.Popen(command, preexec_fn=heeding, **options) as process:
        try:
            yield process
        finally:
            process.kill()


STUCK = """
import hashlib, sys
from samewise.ui.cli import main
from samewise.ui.cli.commands import app
from samewise.tables import replacing

@app.command()
def stuck(path: str):
    with replacing(path) as temporary:
        temporary.write_text("half")
        print("writing", flush=True)
        hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)  # Compiled, deaf and many minutes long.

main()
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_long_compiled_call_and_leaves_nothing(tmp_path, number):
    (out := tmp_path / "out.csv").write_text("old")
    with started([sys.executable, "-c", STUCK, "stuck", out]) as process:
        assert process.stdout.readline() == b"writing\n"
        process.send_signal(number)
        assert process.communicate(timeout=60) == (b"", b"")
    assert process.returncode == 128 + number
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(out, "old")]


def test_a_command_that_waits_for_ctrl_c_ends_well(tmp_path):
    (tmp_path / "t.csv").write_text("shop\nNorvale Tools\nKeel Marine\nNorvale Tool\n")
    command = [sys.executable, "-m", "samewise", "review", "t.csv", "--labels", "l.csv"]
    with started(command, cwd=tmp_path) as process:
        assert process.stdout.readline().startswith(b"Review at")
        process.send_signal(signal.SIGINT)
        assert b"'l.csv' holds 0" in process.communicate(timeout=60)[1]
    assert process.returncode == 0


def oversized(folder):
    """Write files that pass a limit, and yield each with what its refusal must say."""

    def saved(name, data):
        (folder / name).write_bytes(data)
        return folder / name

    yield saved("zeros.csv.gz", gzip.compress(b"0" * 2**24) * 1000), "unpacks to over 500 MB"
    yield saved("cell.csv", b"a\n" * 99 + b"x" * 50_000_001), "row 99 of column 'a' holds a cell"
    yield saved("line.csv", b"x" * 50_000_001), "over 50 MB"
    yield saved("wide.csv", b"a," * 2_000_000), "the limit is 50,000"
    for depth in (40, 100_000):
        yield saved(f"{depth}.jsonl", b'{"a":' + b"[" * depth + b"]" * depth + b"}"), "32 levels"
    keys = "\n".join(json.dumps({f"k{n}": 1}) for n in range(20_000))
    yield saved("sparse.jsonl", keys.encode()), "100,000,000 cells"
    with xlsxwriter.Workbook(folder / "corner.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "a")
        sheet.write("XFD1048576", "stray")
    yield folder / "corner.xlsx", "1,048,576 rows by 16,384 columns"
    with zipfile.ZipFile(folder / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" ")
        archive.infolist()[0].file_size = 2**31 - 1  # As a real one says, without the wait.
    yield folder / "packed.xlsx", "unpacks to over"
    nulls = pl.concat([pl.DataFrame({"a": pl.repeat(None, 10**7, dtype=pl.Int8, eager=True)})] * 26)
    nulls.write_parquet(folder / "nulls.parquet", row_group_size=10**7, statistics=False)
    yield folder / "nulls.parquet", "unpacks to over"
    deep = pl.DataFrame({"a": [1]})
    for _ in range(40):
        deep = deep.select(a=pl.struct("a"))
    deep.write_parquet(folder / "deep.parquet")
    yield folder / "deep.parquet", "32 levels"


CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
from samewise import InputError
from samewise.tables import read_table

for path in sys.argv[1:]:
    try:
        print(read_table(path).shape)
    except InputError as error:
        print(error)
"""


def test_each_limit_is_refused_under_a_cap_on_time_and_memory(tmp_path):
    paths, causes = zip(*oversized(tmp_path), strict=True)
    few_threads = os.environ | {"POLARS_MAX_THREADS": "2"}
    said = subprocess.check_output([sys.executable, "-c", CAPPED, *paths], env=few_threads)
    for line, cause in zip(said.decode().splitlines(), causes, strict=True):
        assert cause in line


def test_a_parquet_footer_is_read_as_pyarrow_reads_it(tmp_path):
    import pyarrow.parquet as pq

    words = [f"word {n}" for n in range(4000)]
    frame = pl.DataFrame({"a": words, "b": [[w] for w in words], "c": [n / 7 for n in range(4000)]})
    for pyarrow in (False, True):
        frame.write_parquet(path := tmp_path / "t.parquet", row_group_size=200, use_pyarrow=pyarrow)
        footer = pq.read_metadata(path)
        groups = [footer.row_group(at) for at in range(footer.num_row_groups)]
        expected = sum(g.column(at).total_uncompressed_size for g in groups for at in range(3))
        assert unpacked_bytes(path.read_bytes()) == expected
