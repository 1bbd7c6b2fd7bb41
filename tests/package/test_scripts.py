"""`scripts/setup.sh`, with stand-ins for Python that note their calls."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PYTHON = """#!/bin/sh
case "$*" in
*version_info*) exit {too_new} ;;
*_base_executable* | *base_prefix*) printf %s "$0" ;;
*venv*) rm -rf "$4" && mkdir -p "$4/$(dirname {inside})" && cp "$0" "$4/{inside}" ;;
*"pip install"*) echo "installed by {name}" ;;
*) echo "ran $0" ;;
esac
"""
pytestmark = pytest.mark.skipif(os.name != "posix", reason="runs shell scripts")


@pytest.fixture
def run(tmp_path):
    for name in (
        "scripts/run",
        "scripts/setup.sh",
        "pyproject.toml",
        "daifugo_env/__init__.py",
        "training/examples/requirements.txt",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)

    def run(name, too_new=0, inside="bin/python"):
        (python := tmp_path / name).write_text(PYTHON.format(name=name, too_new=too_new, inside=inside))
        python.chmod(0o755)
        done = subprocess.run(
            [tmp_path / "scripts/run"],
            env=os.environ | {"PYTHON": str(python)},
            capture_output=True,
            text=True,
        )
        return done.stdout + done.stderr

    return run


def test_it_installs_again_only_for_another_python_or_version(run, tmp_path):
    assert "installed by one" in run("one")
    assert "installed" not in run("one")
    assert "installed by two" in run("two")
    (tmp_path / "daifugo_env/__init__.py").write_text('__version__ = "9"\n')
    assert "installed by two" in run("two")


def test_a_python_that_will_not_do_is_named_and_no_other_is_taken(run, tmp_path):
    assert f"needs Python 3.11 to 3.14, which {tmp_path}/new is not" in run("new", too_new=1)
    assert not (tmp_path / ".venv").exists()


def test_it_finds_python_where_windows_puts_it(run, tmp_path):
    assert f"ran {tmp_path}/.venv/Scripts/python.exe" in run("one", inside="Scripts/python.exe")
