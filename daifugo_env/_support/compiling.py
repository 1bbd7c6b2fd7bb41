"""How this package uses Numba: three decorators, and every private option that they set."""

import sys
import threading
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
from numba.core import codegen, compiler, event, registry
from numba.core.types.misc import unliteral

from .cache import DiskCache, cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {
    "_nrt": False,  # without Numba's runtime nothing can allocate, so no call pays for counting references
    "error_model": "numpy",  # no test for zero before each division
    "no_cfunc_wrapper": True,  # nothing calls these through a C pointer
}


def entry(function: Function) -> Function:
    """For a function that Python calls. It is cached on disk and releases the GIL. It checks no bounds."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    if not numba.config.DISABLE_JIT:
        dispatcher._cache = DiskCache(function)  # `cache` says why Numba's own will not do
    return cast(Function, dispatcher)


def compiled(function: Function) -> Function:
    """For a function that compiled code calls, and inlines. Called from Python, it runs as plain Python."""
    return _callee(function, inline=True)


def outlined(function: Function) -> Function:
    """As `compiled`, for a large function that runs seldom: a copy in a hot loop would crowd that loop."""
    return _callee(function, inline=False)


def _callee(function: Function, inline: bool) -> Function:
    if numba.config.DISABLE_JIT:
        return function
    # With no wrapper for Python, which would take as long to compile as a small function does.
    options = _OPTIONS | {"nopython": True, "forceinline": inline, "no_cpython_wrapper": True}
    return cast(Function, _Inlined(function, targetoptions=options, pipeline_class=_InlinedCompiler))


class _Inlined(registry.CPUDispatcher):  # type: ignore[misc]
    def __call__(self, *args: Any) -> Any:
        return self.py_func(*args)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """One version for all constant arguments, where Numba would compile one for each."""
        return super().get_call_template(tuple(map(unliteral, args)), kws)


class _InlinedLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that will be inlined needs no optimising and no machine code of its own: its entry gets both."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        """Numba would write the address of the function's globals into machine code, and there is none."""
        return SimpleNamespace(set_env=lambda name, environment: None)


class _InlinedCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _InlinedLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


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


event.register("numba:compile", _Notice())
