"""The kernels' cache on disk, seen from new processes."""

import os
import subprocess
import sys

import numpy as np
import pytest

from samewise.core.kernels import kernel

SOURCES = {
    "numbers_": "import numpy as np\nSTEP = 1\nTABLE = np.array([10])",
    "inner": "from numbers_ import STEP\n@inlined\ndef step(n): return n + STEP",
    "middle": "from inner import step\n@called\ndef twice(n): return 2 * step(n)",
    "outer": "from middle import twice\nfrom numbers_ import TABLE\n"
    "@kernel\ndef total(n): return twice(n) + TABLE[0]",
}
PROGRAM = """
from samewise.core.kernels import on_first_compile
from outer import total
with on_first_compile(lambda: print("compiled")):
    print(total(0))
"""


@kernel
def count_and_fail(counts):
    counts[0] += 1
    raise ValueError("On purpose")


@pytest.fixture
def run(tmp_path):
    for name, source in SOURCES.items():
        header = "from samewise.core.kernels import called, inlined, kernel\n"
        (tmp_path / f"{name}.py").write_text(header + source)
    (tmp_path / "main.py").write_text(PROGRAM)

    def run():
        command = [sys.executable, "-B", tmp_path / "main.py"]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output(command, env=environment, text=True).split()

    return run


def test_a_kernel_compiles_once_and_again_when_another_file_that_it_uses_changes(run, tmp_path):
    assert run() == ["compiled", "12"]
    assert run() == ["12"]
    for name, old, new, total in [
        ("numbers_", "STEP = 1", "STEP = 2", "14"),
        ("numbers_", "[10]", "[20]", "24"),
        ("inner", "n + STEP", "n - STEP", "16"),
    ]:
        path = tmp_path / f"{name}.py"
        path.write_text(path.read_text().replace(old, new))
        assert run() == ["compiled", total]


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_cache_is_compiled_again_once(run, tmp_path, ending, kept):
    run()
    (file,) = (tmp_path / "cache").rglob(f"*.{ending}")
    file.write_bytes(file.read_bytes()[: int(kept * file.stat().st_size)])
    assert run() == ["compiled", "12"]
    assert run() == ["12"]


def test_a_kernel_that_fails_is_not_run_again():
    counts = np.zeros(1)
    with pytest.raises(ValueError, match="On purpose"):
        count_and_fail(counts)
    assert counts.tolist() == [1]
