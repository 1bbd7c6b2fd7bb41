"""Memory as compiled code uses it: fetched before it is needed, and read as a record in place."""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, type_callable

_LINE = 64  # bytes
_BYTES = ir.IntType(8).as_pointer()
_INT = ir.IntType(32)
_TO_WRITE = _INT(1), _INT(3), _INT(1)  # LLVM's flags: for writing, into every cache, as data


def prefetcher(size: int) -> Callable[[Any], None]:
    """Return `prefetch(array)`, which starts to load the first `size` bytes and does not wait for them."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = builder.bitcast(context.make_array(signature.args[0])(context, builder, args[0]).data, _BYTES)
        kind = ir.FunctionType(ir.VoidType(), [_BYTES, _INT, _INT, _INT])
        prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for offset in range(0, size, _LINE):
            builder.call(prefetch, [builder.gep(data, [_INT(offset)]), *_TO_WRITE])

    def typed(typing_context: Any, array: Any) -> Any:
        return types.void(array), generate

    if numba.config.DISABLE_JIT:
        return lambda array: None
    return cast(Callable[[Any], None], intrinsic(typed))


def record_at(numbers: np.typing.NDArray[Any], start: int, dtype: np.dtype[Any]) -> Any:
    """Return the record that begins at `numbers[start]`, in place. The array is flat and contiguous."""
    return numbers[start : start + dtype.itemsize // numbers.itemsize].view(dtype)[0]


def _emit_record(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Build the instructions for `record_at`."""
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), context.get_value_type(signature.return_type))


type_callable(record_at)(lambda context: lambda numbers, start, dtype: dtype.dtype)
lower_builtin(record_at, types.Array, types.Integer, types.DType)(_emit_record)
