"""The source files that go into a compiled function, and their hash."""

import hashlib
import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]

_IMPORT = re.compile(r"^ *from (\.+|daifugo_env\.)([\w.]*) import (\w*)", re.MULTILINE)


def sources(file: Path) -> set[Path]:
    """Return a module's file, and all of this package that it imports, directly or not."""
    found = set()
    waiting = [file]
    while waiting:
        path = waiting.pop()
        if path not in found:
            found.add(path)
            waiting += _imports(path)
    return found


@cache
def sources_hash(file: Path) -> str:
    """Return a hash of a module's `sources`, which is the same wherever the package is installed."""
    texts = sorted(map(_text, sources(file)))
    return hashlib.sha256("".join(texts).encode()).hexdigest()[:24]


@cache
def _text(file: Path) -> str:
    # As text, so that the line endings of a checkout on Windows make no difference.
    return file.read_text(encoding="utf-8")


@cache
def _imports(file: Path) -> list[Path]:
    """Return the files of this package that a module names in `from ... import`."""
    files = []
    for start, module, name in _IMPORT.findall(_text(file)):
        base = file.parents[len(start) - 1] if start.startswith(".") else PACKAGE
        target = base.joinpath(*module.split("."))
        candidates = [target / f"{name}.py", target / "__init__.py", target.with_suffix(".py")]
        files.append(next(path for path in candidates if path.is_file()))
    return files
