import os
import subprocess
import sys
from pathlib import Path

import grimp
import pytest

import daifugo_env
from daifugo_env._support.cache import _prune
from daifugo_env._support.sources import sources

PACKAGE = Path(daifugo_env.__file__).parent
MODULE = """
from daifugo_env._support.compiling import entry
from .callee import number

@entry
def answer():
    return number()
"""
CALLEE = "from daifugo_env._support.compiling import compiled\n\n@compiled\ndef number():\n    return {}\n"


@pytest.fixture
def run(tmp_path):
    """Calls a compiled function in a new process. Gives its answer, and whether the cache had it."""
    (tmp_path / "small").mkdir()
    (tmp_path / "small" / "caller.py").write_text(MODULE)
    (tmp_path / "small" / "callee.py").write_text(CALLEE.format(1))
    code = "from small.caller import answer; print(answer(), len(answer.stats.cache_hits))"
    variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    return lambda: subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=variables, text=True
    )


def test_a_change_to_a_callee_is_compiled(run, tmp_path):
    assert [run(), run()] == ["1 0\n", "1 1\n"]
    (tmp_path / "small" / "callee.py").write_text(CALLEE.format(2))
    assert run() == "2 0\n"


def test_a_damaged_file_is_compiled_again(run, tmp_path):
    run()
    (file,) = (tmp_path / "cache").iterdir()
    whole = file.read_bytes()
    for damaged in (whole[: len(whole) // 2], whole[:400] + bytes(200) + whole[600:]):
        file.write_bytes(damaged)
        assert run() == "1 0\n"
    assert run() == "1 1\n"
    file.unlink()
    file.mkdir()  # which can be neither read nor replaced, even by root
    assert run() == "1 0\n"


def test_the_key_covers_all_that_compiled_code_imports():
    graph = grimp.build_graph("daifugo_env", exclude_type_checking_imports=True, cache_dir=None)

    def name(path):
        return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")

    with_entries = [
        path for path in PACKAGE.rglob("*.py") if "\n@entry\n" in path.read_text(encoding="utf-8")
    ]
    assert len(with_entries) > 5
    for path in with_entries:
        assert graph.find_upstream_modules(name(path)) <= set(map(name, sources(path)))


def test_code_that_nothing_has_used_for_months_is_pruned(run, tmp_path):
    run()
    (used,) = tmp_path.rglob("*.nbc")
    unused, foreign = used.with_name(f"gone-{'0' * 24}.nbc"), used.with_name("another.nbc")
    for path in (used, unused, foreign):
        path.touch()
        os.utime(path, (0, 0))
    run()
    _prune(used.parent)
    assert set(used.parent.iterdir()) == {used, foreign}
