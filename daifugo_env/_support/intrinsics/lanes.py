"""A layer of 64 small integers that stays in vector registers, where an array would go through memory.

Integers also give the same sums on every machine.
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
Lanes = np.typing.NDArray[np.int16]  # as plain Python has them
Table = np.typing.NDArray[np.int16]  # [rows, WIDTH], contiguous

_SHORTS, _WORDS = ir.VectorType(ir.IntType(16), WIDTH), ir.VectorType(ir.IntType(32), WIDTH)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _SHORTS))


def _instructions(result: Any, emit: Callable[..., Any]) -> Callable[[Any], Any]:
    """Compiled code gets what `emit` builds in place of the function, which takes two arguments."""

    def typed(typing_context: Any, first: Any, second: Any) -> Any:
        return result(first, second), lambda context, builder, kinds, args: emit(
            context, builder, kinds, *args
        )

    return lambda plain: plain if numba.config.DISABLE_JIT else intrinsic(typed)


def _emit_row(context: Any, builder: Any, signature: Any, table: Any, index: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, table).data
    return builder.load(builder.gep(builder.bitcast(data, _SHORTS.as_pointer()), [index]), align=2)


def _emit_gated(context: Any, builder: Any, signature: Any, hidden: Any, gate: Any) -> Any:
    active = builder.select(builder.icmp_signed(">", hidden, _SHORTS(None)), hidden, _SHORTS(None))
    products = builder.mul(builder.sext(active, _WORDS), builder.sext(gate, _WORDS))
    kind = ir.FunctionType(_WORDS.element, [_WORDS])
    total = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.add.v{WIDTH}i32")
    return builder.sext(builder.call(total, [products]), ir.IntType(64))


@_instructions(_LANES, _emit_row)
def row_of(table: Table, index: int) -> Lanes:
    return table[index]


@_instructions(_LANES, lambda context, builder, signature, first, second: builder.add(first, second))
def plus(first: Lanes, second: Lanes) -> Lanes:
    return first + second


@_instructions(types.int64, _emit_gated)
def gated_sum(hidden: Lanes, gate: Lanes) -> int:
    return int(np.maximum(hidden, 0).astype(np.int32) @ gate)
