"""The quick tests, which tests/conftest.py chooses."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
ONE_FILE = """
import pytest

@pytest.mark.slow
def test_long(): ...

@pytest.mark.parametrize("case", [1, 2])
def test_short(case): ...

def test_later(): ...
"""


def test_each_folder_of_the_package_has_tests_and_so_a_quick_one():
    folders = {path.parent.name for path in ROOT.glob("daifugo_env/*/__init__.py")}
    tested = {path.parent.name for path in ROOT.glob("tests/*/test_*.py")}
    assert folders
    assert folders <= tested


def test_quick_keeps_the_first_case_of_each_file_that_is_not_slow(tmp_path):
    shutil.copy(ROOT / "tests/conftest.py", tmp_path)
    (tmp_path / "test_a.py").write_text(ONE_FILE)
    (tmp_path / "test_b.py").write_text("def test_only(): ...")
    command = [sys.executable, "-m", "pytest", "--quick", "--collect-only", "--quiet"]
    listed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert listed.split("\n\n")[0].splitlines() == ["test_a.py::test_short[1]", "test_b.py::test_only"]
