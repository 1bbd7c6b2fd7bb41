"""Compiled code on disk.

Numba's own cache notices a change to a function's file but not to a callee's, and loads a damaged file as it
is, which can crash the process. Here a file's name is a hash of all that went into it, and its content has a
checksum. Whatever is wrong with a file or its folder, the function is compiled again.
"""

import hashlib
import pickle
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
from .shipped import SETTINGS, shipped_code
from .sources import sources_hash

_TOOLS = sys.version, numba.__version__, llvmlite.__version__, np.__version__
_UNUSED_SECONDS = 90 * 86_400
_CHECKSUM_SIZE = hashlib.sha256().digest_size


class DiskCache(caching.NullCache):  # type: ignore[misc]
    """Where Numba looks for an entry's code before it compiles: in the cache, and then in what is shipped."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Return the function as compiled for these types of arguments, or None if it must be compiled."""
        context.refresh()
        path = self._path(signature, context)
        code = _read(path) if path else None
        if code is None:
            code = shipped_code(self._function, signature, context.codegen())
            if code is None:
                return None
            if path:
                _write(path, code)
        return compiler.CompileResult._rebuild(context, *code)

    def save_overload(self, signature: Any, result: Any) -> None:
        """Keep what has just been compiled for these types of arguments."""
        assert not result.library.has_dynamic_globals, (
            "a constant array over 1 MB would be kept as an address"
        )
        if path := self._path(signature, result.target_context):
            _write(path, result._reduce())

    def _path(self, signature: Any, context: Any) -> Path | None:
        """Return the file for these types of arguments, or None if there is no cache."""
        folder = cache_folder()
        if folder is None:
            return None
        function = self._function
        code = (function.__module__, sources_hash(Path(function.__code__.co_filename)), signature)
        processor = context.codegen().magic_tuple()
        key = hashlib.sha256(repr((code, _TOOLS, SETTINGS, processor)).encode())
        return folder / f"{function.__name__}-{key.hexdigest()[:24]}.nbc"


def _read(path: Path) -> tuple[Any, ...] | None:
    """Return the compiled code in a file, or None if the file is missing or damaged."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        path.touch()  # which keeps it from being pruned
    checksum = content[:_CHECKSUM_SIZE]
    payload = content[_CHECKSUM_SIZE:]
    if checksum != hashlib.sha256(payload).digest():
        return None
    return pickle.loads(payload)


def _write(path: Path, code: tuple[Any, ...]) -> None:
    payload = serialize.dumps(code)
    with suppress(OSError):
        write_atomically(path, hashlib.sha256(payload).digest() + payload)
        _prune(path.parent)


@cache
def cache_folder() -> Path | None:
    """Return the folder of the cache, or None if it cannot be written."""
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
