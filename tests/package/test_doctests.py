"""The examples in the package's docstrings. Only modules that have one are imported."""

import ast
import doctest
import importlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def doctests_in(path):
    """Yield a file's doctests. Those of constants and fields count too, which `doctest` would not find."""
    source = path.read_text(encoding="utf-8")
    if ">>> " not in source:
        return
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            text = str(node.value.value)
            test = doctest.DocTestParser().get_doctest(text, {}, path.name, str(path), node.lineno - 1)
            if test.examples:
                yield test


def failures_of(test):
    """Run a doctest, and return the report of what differed."""
    report = []
    doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(test, out=report.append)
    return "".join(report)


def name_of(test):
    return f"{Path(test.filename).relative_to(ROOT).as_posix()}:{test.lineno + 1}"


DOCTESTS = [test for path in sorted(ROOT.glob("daifugo_env/**/*.py")) for test in doctests_in(path)]


@pytest.mark.parametrize("test", DOCTESTS, ids=name_of)
def test_an_example_prints_what_it_says_and_leaves_no_file(test, tmp_path, minari_folder, monkeypatch):
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    parts = Path(test.filename).relative_to(ROOT).with_suffix("").parts
    module = importlib.import_module(".".join(parts).removesuffix(".__init__"))
    test.globs = dict(vars(module))  # as `pytest --doctest-modules` runs it
    if failures := failures_of(test):
        pytest.fail(failures, pytrace=False)
    assert list(folder.iterdir()) == []
    assert not minari_folder.exists()


def test_a_wrong_example_fails_even_under_a_constant(tmp_path):
    path = tmp_path / "sums.py"
    path.write_text('TWO = 2\n""">>> 1 + 1\n3\n"""\ndef right():\n    """\n    >>> 1 + 1\n    2\n    """\n')
    wrong, right = map(failures_of, doctests_in(path))
    assert "Expected:\n    3\nGot:\n    2" in wrong
    assert right == ""
