"""How this package uses Numba: two decorators, a safe cache, and records with named fields."""

import hashlib
import inspect
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast, get_args

import numba
import numpy as np
import platformdirs
from numba.core import event

Ints = np.typing.NDArray[np.int64]
Floats = np.typing.NDArray[np.float32]
Flags = np.typing.NDArray[np.bool_]
Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent
# Without Numba's runtime nothing can allocate, and so no call pays for counting references.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: Function) -> Function:
    """For a function that only other compiled code calls. It is inlined into its callers."""
    dispatcher = numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
    return cast(Function, dispatcher)


def entry(function: Function) -> Function:
    """For a function that Python calls. It is cached on disk and releases the GIL. It checks no bounds."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    if not numba.config.DISABLE_JIT and (folder := _cache_folder()):
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher.enable_caching()
        finally:
            numba.config.CACHE_DIR = usual
    return cast(Function, dispatcher)


@cache
def _cache_folder() -> Path | None:
    """Numba notices a change to a function's own file, but not to a callee's: so the folder's name does."""
    sources = [_PACKAGE / name for name in ("actions.py", "cards.py", "compiling.py")]
    for package in ("engine", "features", "bots/playouts"):
        sources += sorted(_PACKAGE.glob(f"{package}/*.py"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    folder = Path(numba.config.CACHE_DIR or platformdirs.user_cache_path("daifugo-env")) / digest
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


class _Notice(event.Listener):  # type: ignore[misc]
    """Explains the wait, once, when there is nothing in the cache."""

    said = threading.Event()

    def on_start(self, compilation: event.Event) -> None:
        if not self.said.is_set() and compilation.data["dispatcher"].__module__.startswith(f"{__package__}."):
            self.said.set()
            later = "later runs start at once" if _cache_folder() else "no folder is writable to cache it"
            print(f"daifugo-env: compiling the engine, which takes some seconds; {later}.", file=sys.stderr)

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", _Notice())


def record(layout: type, number: type) -> np.dtype[Any]:
    """The dtype for a class of annotations, in which `Annotated[Ints, 5, 2]` is an array of that shape."""
    fields = [(name, number, get_args(kind)[1:]) for name, kind in inspect.get_annotations(layout).items()]
    assert not any(hasattr(np.record, name) for name, *_ in fields), (
        "NumPy's attribute would hide it uncompiled"
    )
    return np.dtype((np.record, fields))


def slices(dtype: np.dtype[Any]) -> dict[str, slice]:
    """Where each field of a record lies in the flat array that it is a view of."""
    return {
        name: slice(offset // field.base.itemsize, (offset + field.itemsize) // field.base.itemsize)
        for name, (field, offset, *_) in (dtype.fields or {}).items()
    }
