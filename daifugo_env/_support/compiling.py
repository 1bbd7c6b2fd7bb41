"""How this package uses Numba: three decorators, and every private option that they set.

Compiled code checks no bounds, and an index that it computes must not be negative.
"""

import atexit
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from llvmlite.binding import ffi
from numba.core import compiler_lock, event, registry, types
from numba.core.types.misc import unliteral
from numba.extending import lower_cast

from .cache import DiskCache, cache_folder
from .pipeline import CalleeCompiler, EntryCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {
    "_nrt": False,  # without Numba's runtime nothing can allocate, so no call pays for counting references
    "error_model": "numpy",  # no test for zero before each division
    "no_cfunc_wrapper": True,  # nothing calls these through a C pointer
}
ENTRIES: list[Any] = []  # Numba's dispatcher for each entry that has been imported


def entry(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk and releases the GIL."""
    dispatcher = numba.njit(nogil=True, pipeline_class=EntryCompiler, **_OPTIONS)(function)
    if not numba.config.DISABLE_JIT:
        dispatcher._cache = DiskCache(function)  # `cache` says why Numba's own will not do
        ENTRIES.append(dispatcher)
    return cast(Function, dispatcher)


def compiled(function: Function) -> Function:
    """Compile a function that compiled code calls, and inlines. From Python, it runs as plain Python."""
    return _callee(function, inline=True)


def outlined(function: Function) -> Function:
    """Compile a function as `compiled` does, but do not force it inline.

    This is for a large function that runs seldom: a copy in a hot loop would crowd that loop.
    """
    return _callee(function, inline=False)


def _callee(function: Function, inline: bool) -> Function:
    """Wrap a function so that compiled code can call it. With the JIT disabled, return it as it is."""
    if numba.config.DISABLE_JIT:
        return function
    # With no wrapper for Python, which would take as long to compile as a small function does.
    options = _OPTIONS | {"nopython": True, "forceinline": inline, "no_cpython_wrapper": True}
    return cast(Function, _Inlined(function, targetoptions=options, pipeline_class=CalleeCompiler))


class _Inlined(registry.CPUDispatcher):  # type: ignore[misc]
    """A dispatcher that compiles its function for compiled callers, and runs it as it stands for Python."""

    def __call__(self, *args: Any) -> Any:
        return self.py_func(*args)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(tuple(map(_widened, args)), kws)


def _widened(kind: Any) -> Any:
    """Return the type that an argument of this Numba type is compiled for.

    One version then serves all constants, all signed integers, and the arrays inside records too.
    """
    if isinstance(kind, types.NestedArray):
        return types.Array(kind.dtype, kind.ndim, "C")
    plain = unliteral(kind)
    return types.int64 if plain in types.signed_domain else plain


lower_cast(types.NestedArray, types.Array)(lambda context, builder, source, target, array: array)


class _Notice(event.Listener):  # type: ignore[misc]
    """Explains the wait, once, when there is nothing in the cache."""

    said = threading.Event()

    def on_start(self, compilation: event.Event) -> None:
        if not self.said.is_set() and compilation.data["dispatcher"].__module__.startswith("daifugo_env."):
            self.said.set()
            later = "later runs start at once" if cache_folder() else "no folder is writable to cache it"
            print(f"daifugo-env: compiling the engine, which takes some seconds; {later}.", file=sys.stderr)

    def on_end(self, compilation: event.Event) -> None:
        pass


def skip_notice() -> None:
    """Keep this process from printing the notice that the engine is being compiled."""
    _Notice.said.set()


def exit_if_compiling(status: int) -> None:
    """End the process at once if another thread is compiling, which cannot be interrupted."""
    if compiler_lock.global_compiler_lock._lock.acquire(blocking=False):
        compiler_lock.global_compiler_lock._lock.release()
        return
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(status)


event.register("numba:compile", _Notice())
# LLVM is torn down at exit, and would crash a thread that was still inside it. So wait, and keep it out.
atexit.register(ffi.lib._lock._lock.acquire)
