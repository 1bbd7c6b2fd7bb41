"""Unpacking the small numbers in an integer into floats, many at a time, and packing them again.

It is most of the work in an observation, and Numba does not vectorise loops this short by itself.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ..arrays import Floats

_INT = ir.IntType(32)


def spreader(count: int, width: int = 1, scale: float = 1.0) -> Callable[[int, Floats, int], None]:
    """`spread(packed, out, start)` writes `count` groups of `width` bits, scaled, to `out.flat[start:]`."""

    def plain(packed: int, out: Floats, start: int) -> None:
        out.flat[start : start + count] = [((packed >> (i * width)) % 2**width) * scale for i in range(count)]

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        packed, out, start = args
        data = builder.gep(context.make_array(signature.args[1])(context, builder, out).data, [start])
        for first in range(0, count, 32 // width):
            lanes = min(32 // width, count - first)
            ints, floats = ir.VectorType(_INT, lanes), ir.VectorType(ir.FloatType(), lanes)
            word = builder.trunc(builder.lshr(packed, packed.type(first * width)), _INT)
            words = builder.shuffle_vector(
                builder.insert_element(ints(None), word, _INT(0)), ints(None), ints(None)
            )
            shifted = builder.lshr(words, ints(list(range(0, lanes * width, width))))
            groups = builder.sitofp(builder.and_(shifted, ints([(1 << width) - 1] * lanes)), floats)
            target = builder.bitcast(builder.gep(data, [packed.type(first)]), floats.as_pointer())
            builder.store(builder.fmul(groups, floats([scale] * lanes)), target, align=4)

    def vectorised(typing_context: Any, packed: Any, out: Any, start: Any) -> Any:
        return types.void(types.int64, out, types.int64), generate

    return (
        plain if numba.config.DISABLE_JIT else cast(Callable[[int, Floats, int], None], intrinsic(vectorised))
    )


def gatherer(count: int) -> Callable[[Floats], int]:
    """`gather(numbers)` has a bit for each of the first `count`, which is set if that is above one half."""

    def plain(numbers: Floats) -> int:
        return sum(1 << i for i in range(count) if numbers[i] > 0.5)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        floats = ir.VectorType(ir.FloatType(), count)
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        numbers = builder.load(builder.bitcast(data, floats.as_pointer()), align=4)
        above = builder.fcmp_ordered(">", numbers, floats([0.5] * count))
        return builder.zext(builder.bitcast(above, ir.IntType(count)), ir.IntType(64))

    def vectorised(typing_context: Any, numbers: Any) -> Any:
        return types.int64(numbers), generate

    return plain if numba.config.DISABLE_JIT else cast(Callable[[Floats], int], intrinsic(vectorised))
