"""An NNUE-style accumulator: 64 int16 that stay in vector registers, a SIMD lane each.

Numba has no vector type, and an array would go through memory. Integers give the same sums on every machine.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDTH = 64
Accumulator = np.typing.NDArray[np.int16]  # as plain Python has them
Embeddings = np.typing.NDArray[np.int16]  # [rows, WIDTH], contiguous

_INT16S = ir.VectorType(ir.IntType(16), WIDTH)
_INT32S = ir.VectorType(ir.IntType(32), WIDTH)


class _AccumulatorType(types.Type):  # type: ignore[misc]
    """Numba's type for an accumulator, which LLVM holds as one vector."""


_ACCUMULATOR = _AccumulatorType("Accumulator")
register_model(_AccumulatorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _INT16S))


def _compiles_to(result: Any, emit: Callable[..., Any]) -> Callable[[Any], Any]:
    """Return a decorator by which compiled code gets what `emit` builds in place of the function.

    The function takes two arguments, and `result` is the Numba type that it returns.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(context, builder, signature, *args)

    def typed(typing_context: Any, first: Any, second: Any) -> Any:
        return result(first, second), generate

    return lambda plain: plain if numba.config.DISABLE_JIT else intrinsic(typed)


def _emit_row(context: Any, builder: Any, signature: Any, embeddings: Any, index: Any) -> Any:
    """Build the instructions for `row_of`."""
    data = context.make_array(signature.args[0])(context, builder, embeddings).data
    return builder.load(builder.gep(builder.bitcast(data, _INT16S.as_pointer()), [index]), align=2)


def _emit_gated(context: Any, builder: Any, signature: Any, hidden: Any, gate: Any) -> Any:
    """Build the instructions for `gated_sum`."""
    active = builder.select(builder.icmp_signed(">", hidden, _INT16S(None)), hidden, _INT16S(None))
    products = builder.mul(builder.sext(active, _INT32S), builder.sext(gate, _INT32S))
    kind = ir.FunctionType(_INT32S.element, [_INT32S])
    total = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.add.v{WIDTH}i32")
    return builder.sext(builder.call(total, [products]), ir.IntType(64))


@_compiles_to(_ACCUMULATOR, _emit_row)
def row_of(embeddings: Embeddings, index: int) -> Accumulator:
    """Return a row of the embeddings as an accumulator."""
    return embeddings[index]


@_compiles_to(_ACCUMULATOR, lambda context, builder, signature, first, second: builder.add(first, second))
def plus(first: Accumulator, second: Accumulator) -> Accumulator:
    """Add two accumulators, lane by lane."""
    return first + second


@_compiles_to(types.int64, _emit_gated)
def gated_sum(hidden: Accumulator, gate: Accumulator) -> int:
    """Return the dot product of `gate` and relu(`hidden`)."""
    return int(np.maximum(hidden, 0).astype(np.int32) @ gate)
