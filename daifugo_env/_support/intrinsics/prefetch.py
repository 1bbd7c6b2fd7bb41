"""Asking for memory ahead of its use, since a large batch spends most of its time waiting for it."""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_LINE = 64  # bytes
_BYTES, _INT = ir.IntType(8).as_pointer(), ir.IntType(32)
_TO_WRITE = _INT(1), _INT(3), _INT(1)  # LLVM's flags: for writing, into every cache, as data


def prefetcher(size: int) -> Callable[[Any], None]:
    """`prefetch(array)` starts to load its first `size` bytes, and does not wait for them."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = builder.bitcast(context.make_array(signature.args[0])(context, builder, args[0]).data, _BYTES)
        kind = ir.FunctionType(ir.VoidType(), [_BYTES, _INT, _INT, _INT])
        prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for offset in range(0, size, _LINE):
            builder.call(prefetch, [builder.gep(data, [_INT(offset)]), *_TO_WRITE])

    def typed(typing_context: Any, array: Any) -> Any:
        return types.void(array), generate

    return (lambda array: None) if numba.config.DISABLE_JIT else cast(Callable[[Any], None], intrinsic(typed))
