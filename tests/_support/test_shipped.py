"""Shipped code, on a small package and an archive of its own. So a stale real one fails nothing."""

import os
import pickle
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from llvmlite import binding as llvm

from daifugo_env._support import shipped
from daifugo_env.engine import calls
from scripts.bitcode.portable import check_names_no_folder, check_symbols

ROOT = Path(__file__).parents[2]
CALLER = """
import numpy
from daifugo_env._support.compiling import entry
from .callee import number

@entry
def answer(numbers):
    return number() + numbers.view(numpy.int64)[0]  # an error of `view` names one of Numba's files
"""
CALLEE = "from daifugo_env._support.compiling import compiled\n\n@compiled\ndef number():\n    return {}\n"
START = """
import numpy, pathlib
from daifugo_env._support import shipped
from small.caller import answer
shipped.ARCHIVE = pathlib.Path("small.zip")
numbers = numpy.array([2**40], "uint64")
"""
MAKE = """
from scripts.bitcode import archive, portable
portable.leave_files_out_of_errors()
answer(numbers)
archive.write_archive([answer], shipped.ARCHIVE)
"""
CALL = "print(answer(numbers) - 2**40, 'loaded' if answer.stats.cache_hits else 'compiled')"


def run(folder, code=CALL, **variables):
    variables |= {"NUMBA_CACHE_DIR": "cache", "PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path])}
    command = [sys.executable, "-c", START + code]
    return subprocess.check_output(command, cwd=folder, env=os.environ | variables, text=True).strip()


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    (folder / "small").mkdir()
    (folder / "small" / "caller.py").write_text(CALLER, newline="\n")
    (folder / "small" / "callee.py").write_text(CALLEE.format(1), newline="\n")
    run(folder, MAKE)
    return folder


@pytest.fixture
def install(made, tmp_path):
    """The small package in another folder, with its archive and no cache."""
    ignored = shutil.ignore_patterns("cache", "__pycache__")
    return shutil.copytree(made, tmp_path / "install", ignore=ignored)


def test_it_is_loaded_in_place_of_compiling_and_then_cached(install):
    assert run(install) == "1 loaded"
    (install / "small.zip").unlink()
    assert run(install) == "1 loaded"


def test_it_serves_a_windows_checkout_with_no_cache(install):
    (install / "small" / "callee.py").write_text(CALLEE.format(1), newline="\r\n")
    (install / "cache").touch()  # which cannot become a folder
    assert run(install) == "1 loaded"


def test_it_serves_another_system_than_it_was_made_on(install, monkeypatch):
    monkeypatch.syspath_prepend(install)  # as unpickling imports the function's module
    with zipfile.ZipFile(install / "small.zip") as archive:
        [member] = archive.namelist()
        name, bitcode, *description = pickle.loads(archive.read(member))
    module = llvm.parse_bitcode(bitcode)
    module.triple = "riscv64-unknown-freebsd"
    module.data_layout = "e-m:o-i64:64-n32:64-S128"
    with zipfile.ZipFile(install / "small.zip", "w") as archive:
        archive.writestr(member, pickle.dumps((name, module.as_bitcode(), *description)))
    assert run(install) == "1 loaded"


def test_a_changed_callee_is_compiled(install):
    (install / "small" / "callee.py").write_text(CALLEE.format(22))
    assert run(install) == "22 compiled"


def test_other_arguments_are_compiled(install):
    assert run(install, "numbers = numbers.view('uint32')\n" + CALL) == "1 compiled"


def test_a_check_of_bounds_is_compiled(install):
    assert run(install, NUMBA_BOUNDSCHECK="1") == "1 compiled"


@pytest.mark.parametrize(
    "damage", [lambda whole: whole[:400] + bytes(9) + whole[409:], lambda whole: whole[:-99]]
)
def test_a_damaged_archive_is_passed_over(install, damage):
    archive = install / "small.zip"
    archive.write_bytes(damage(archive.read_bytes()))
    assert run(install) == "1 compiled"


def test_the_archive_counts_as_shipped_only_if_it_is_whole_and_all_current(tmp_path, monkeypatch):
    def verdict(*members, damaged=False):
        with zipfile.ZipFile(shipped.ARCHIVE, "w") as archive:
            for member in members:
                archive.writestr(member, "content")
        if damaged:
            shipped.ARCHIVE.write_bytes(shipped.ARCHIVE.read_bytes().replace(b"content", b"contest"))
        return shipped.is_shipped.__wrapped__()

    monkeypatch.setattr(shipped, "ARCHIVE", tmp_path / "archive.zip")
    assert not shipped.is_shipped.__wrapped__()
    current = shipped.member_name(calls.hide.py_func, ())
    module, sources, function = current.split("/")
    assert verdict(current)
    assert not verdict(current, damaged=True)
    assert not verdict(current, f"{module}/older/{function}")
    assert not verdict(f"{module}_gone/{sources}/{function}")
    assert not verdict(f"{current}-on-another-system")


@pytest.mark.parametrize("symbol", ["PyLong_FromLong", "exp10", "llvm.x86.sse2.pause"])
def test_what_only_some_systems_have_is_not_shipped(symbol):
    bitcode = llvm.parse_assembly(f"declare void @{symbol}()").as_bitcode()
    with pytest.raises(ValueError, match=f"answer needs {symbol}"):
        check_symbols(bitcode, "answer")


def test_a_local_folder_is_not_shipped():
    with pytest.raises(ValueError, match="answer names the folder"):
        check_names_no_folder(b"raised in " + bytes(Path(sys.prefix, "lib")), "answer")
