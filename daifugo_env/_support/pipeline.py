"""Numba's compiler, less the work that this package's code does not need."""

import gc
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numba
from numba.core import codegen, compiler, compiler_machinery, ir, typed_passes, types, untyped_passes
from numba.core.types.containers import BaseTuple, Tuple

# They serve closures, expressions of whole arrays and Numba's own inlining, of which there are none here.
_NEEDLESS = untyped_passes.InlineClosureLikes, untyped_passes.InlineInlinables, typed_passes.NopythonRewrites


class _EntryLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """The code of an entry and of all that it calls, which is optimised once.

    Numba's two earlier rounds serve reference counts, and there are none.
    """

    def add_linking_library(self, library: Any) -> None:
        super().add_linking_library(library)
        if isinstance(library, _CalleeLibrary):
            for callee in library.callees:
                super().add_linking_library(callee)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        if numba.version_info.short == (0, 61):  # whose passes need no builder
            self._codegen._module_pass_manager().run(self._final_module)
        else:
            passes, builder = self._codegen._module_pass_manager()
            passes.run(self._final_module, builder)
        # Making machine code rewrites the module for one kind of processor, so what can be shipped is this.
        self.portable_bitcode = self._final_module.as_bitcode()


class _CalleeLibrary(_EntryLibrary):
    """The code of a function that only compiled code calls.

    It needs no linking, no optimising and no machine code of its own: its entry gets all three.
    """

    def finalize(self) -> None:
        self.callees = list(dict.fromkeys(self._linking_libraries))  # without repeats, in their order
        self._finalized = True

    @property
    def codegen(self) -> Any:
        """A stand-in for Numba's code generator, which does nothing.

        Numba would write the address of the function's globals into machine code, and there is none.
        """
        return SimpleNamespace(set_env=lambda name, environment: None)


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndexes(compiler_machinery.FunctionPass):  # type: ignore[misc]
    """Spares each access to an array its test for an index that counts from the end."""

    _name = "daifugo_unsigned_indexes"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for call, signature in list(state.calltypes.items()):
            indexes = isinstance(call, ir.SetItem) or getattr(call, "op", None) == "getitem"
            if indexes and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                del state.calltypes[call]
                state.calltypes[call] = signature.replace(args=(array, _unsigned(index), *value))
        return True


def _unsigned(index: Any) -> Any:
    """Return the type of an index with each integer in it made unsigned."""
    if isinstance(index, BaseTuple):
        return Tuple([*map(_unsigned, index)])
    return types.uintp if isinstance(index, types.Integer) else index


class EntryCompiler(compiler.Compiler):  # type: ignore[misc]
    """Numba's compiler for an entry: with unsigned indexes, and without the needless passes."""

    library = _EntryLibrary

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = self.library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        collecting = gc.isenabled()
        gc.disable()  # compiling makes millions of objects, and keeps most
        try:
            return super().compile_extra(function)
        finally:
            if collecting:
                gc.enable()

    def define_pipelines(self) -> Any:
        [pipeline] = super().define_pipelines()
        pipeline.add_pass_after(_UnsignedIndexes, typed_passes.NopythonRewrites)
        pipeline.passes = [each for each in pipeline.passes if each[0] not in _NEEDLESS]
        pipeline.finalize()
        return [pipeline]


class CalleeCompiler(EntryCompiler):
    """The same compiler, for a function that only compiled code calls."""

    library = _CalleeLibrary
