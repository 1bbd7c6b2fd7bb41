"""Unpacking the small numbers in an integer into floats, many at a time, and packing them again.

It is most of the work in an observation, and Numba does not vectorise loops this short by itself.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ..arrays import Floats
from .rows import repeated

_INT = ir.IntType(32)


def spreader(count: int, width: int = 1, scale: float = 1.0) -> Callable[[int, Floats, int], None]:
    """Return `spread(packed, out, start)`, which unpacks an integer into `out.flat[start:]`.

    It writes the lowest `count` groups of `width` bits, each times `scale`.
    """

    def plain(packed: int, out: Floats, start: int) -> None:
        out.flat[start : start + count] = [((packed >> (i * width)) % 2**width) * scale for i in range(count)]

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        packed, out, start = args
        data = builder.gep(context.make_array(signature.args[1])(context, builder, out).data, [start])
        for first in range(0, count, 32 // width):
            lanes = min(32 // width, count - first)
            ints = ir.VectorType(_INT, lanes)
            floats = ir.VectorType(ir.FloatType(), lanes)
            word = builder.trunc(builder.lshr(packed, packed.type(first * width)), _INT)
            words = repeated(builder, word, lanes)
            shifted = builder.lshr(words, ints(list(range(0, lanes * width, width))))
            groups = builder.sitofp(builder.and_(shifted, ints([(1 << width) - 1] * lanes)), floats)
            target = builder.bitcast(builder.gep(data, [packed.type(first)]), floats.as_pointer())
            builder.store(builder.fmul(groups, floats([scale] * lanes)), target, align=4)

    def vectorised(typing_context: Any, packed: Any, out: Any, start: Any) -> Any:
        return types.void(types.int64, out, types.int64), generate

    if numba.config.DISABLE_JIT:
        return plain
    return cast(Callable[[int, Floats, int], None], intrinsic(vectorised))


def _plain_above(numbers: Floats, start: int, floor: np.float32) -> int:
    """Return a bit for each of the 64 numbers from `start` on, set if it is above `floor`. NaN never is."""
    return np.packbits(numbers[start : start + 64] > floor, bitorder="little").view(np.int64).item()


def _emit_above(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Build the instructions for `bits_above`."""
    numbers, start, floor = args
    floats = ir.VectorType(ir.FloatType(), 64)
    data = builder.gep(context.make_array(signature.args[0])(context, builder, numbers).data, [start])
    loaded = builder.load(builder.bitcast(data, floats.as_pointer()), align=4)
    return builder.bitcast(builder.fcmp_ordered(">", loaded, repeated(builder, floor, 64)), ir.IntType(64))


def _type_above(typing_context: Any, numbers: Any, start: Any, floor: Any) -> Any:
    """Give Numba the signature of `bits_above`, and what builds it."""
    return types.int64(numbers, types.int64, types.float32), _emit_above


bits_above: Callable[..., int] = _plain_above if numba.config.DISABLE_JIT else intrinsic(_type_above)
