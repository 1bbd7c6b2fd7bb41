"""Compiled code on disk.

Numba's own cache notices a change to a function's file but not to a callee's, and loads a damaged file as it
is, which can crash the process. Here a file's name is a hash of all that went into it, and its content has a
checksum. Whatever is wrong with a file or its folder, the function is compiled again.
"""

import hashlib
import pickle
import re
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core import caching, compiler, serialize

from .files import write_atomically

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(rb"^ *from (\.+|daifugo_env\.)([\w.]*) import (\w*)", re.MULTILINE)
_TOOLS = sys.version, numba.__version__, llvmlite.__version__, np.__version__
_UNUSED_SECONDS = 90 * 86_400
_CHECKSUM_SIZE = hashlib.sha256().digest_size


class DiskCache(caching.NullCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        with suppress(OSError):
            content = (path := self._path(signature, context)).read_bytes()
            with suppress(OSError):
                path.touch()  # which keeps it from being pruned
            checksum, payload = content[:_CHECKSUM_SIZE], content[_CHECKSUM_SIZE:]
            if checksum == hashlib.sha256(payload).digest():
                return compiler.CompileResult._rebuild(context, *pickle.loads(payload))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        assert not result.library.has_dynamic_globals, (
            "a constant array over 1 MB would be kept as an address"
        )
        payload = serialize.dumps(result._reduce())
        with suppress(OSError):
            path = self._path(signature, result.target_context)
            write_atomically(path, hashlib.sha256(payload).digest() + payload)
            _prune(path.parent)

    def _path(self, signature: Any, context: Any) -> Path:
        if (folder := cache_folder()) is None:
            raise PermissionError
        function, options = self._function, (numba.config.OPT, numba.config.BOUNDSCHECK)
        code = function.__module__, _digest(Path(function.__code__.co_filename)), signature
        key = hashlib.sha256(repr((code, _TOOLS, options, context.codegen().magic_tuple())).encode())
        return folder / f"{function.__name__}-{key.hexdigest()[:24]}.nbc"


@cache
def cache_folder() -> Path | None:
    """None if it cannot be written."""
    folder = Path(numba.config.CACHE_DIR or platformdirs.user_cache_path("daifugo-env"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


@cache
def _prune(folder: Path) -> None:
    """Remove what no install has loaded for months, once in each run that compiles."""
    for path in folder.glob(f"*-{'[0-9a-f]' * 24}.nbc"):
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                path.unlink()


def sources(file: Path) -> set[Path]:
    """A module, and all of this package that it imports, directly or not."""
    found, waiting = set(), [file]
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += _imports(path)
    return found


@cache
def _digest(file: Path) -> str:
    return hashlib.sha256(b"".join(sorted(map(_source, sources(file))))).hexdigest()


@cache
def _source(file: Path) -> bytes:
    return file.read_bytes()


@cache
def _imports(file: Path) -> list[Path]:
    files = []
    for start, module, name in _IMPORT.findall(_source(file)):
        base = file.parents[len(start) - 1] if start.startswith(b".") else _PACKAGE
        target = base.joinpath(*module.decode().split("."))
        candidates = target / f"{name.decode()}.py", target / "__init__.py", target.with_suffix(".py")
        files.append(next(path for path in candidates if path.is_file()))
    return files
