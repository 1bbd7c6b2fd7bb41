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


def comparer(count: int) -> Callable[[Floats, int, float], int]:
    """Return `above(numbers, start, floor)`, which compares `count` numbers from `start` on, at most 64.

    It gives a bit for each, set if the number is above `floor`. NaN never is.
    """

    def plain(numbers: Floats, start: int, floor: float) -> int:
        flags = np.zeros(64, np.bool_)
        flags[:count] = numbers[start : start + count] > floor
        return np.packbits(flags, bitorder="little").view(np.int64).item()

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        numbers, start, floor = args
        floats = ir.VectorType(ir.FloatType(), count)
        data = builder.gep(context.make_array(signature.args[0])(context, builder, numbers).data, [start])
        loaded = builder.load(builder.bitcast(data, floats.as_pointer()), align=4)
        flags = builder.fcmp_ordered(">", loaded, repeated(builder, floor, count))
        return builder.zext(builder.bitcast(flags, ir.IntType(count)), ir.IntType(64))

    def vectorised(typing_context: Any, numbers: Any, start: Any, floor: Any) -> Any:
        return types.int64(numbers, types.int64, types.float32), generate

    if numba.config.DISABLE_JIT:
        return plain
    return cast(Callable[[Floats, int, float], int], intrinsic(vectorised))


def range_checker(count: int, low: float, high: float) -> Callable[[Floats], bool]:
    """Return `in_range(numbers)`: whether the first `count`, at least 16, are above `low` and at most `high`.

    `low` must be negative, and `high` positive. NaN is in no range.
    """
    lanes = 16
    ints = ir.VectorType(_INT, lanes)

    def plain(numbers: Floats) -> bool:
        return bool(((numbers[:count] > low) & (numbers[:count] <= high)).all())

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        # Read as integers, floats of one sign rise with their size, and NaN is the largest. The highest
        # signed integer is then the largest positive float, and the highest unsigned the largest negative.
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        signed = unsigned = ints(None)
        for start in range(0, count, lanes):
            address = builder.gep(data, [_INT(min(start, count - lanes))])
            bits = builder.load(builder.bitcast(address, ints.as_pointer()), align=4)
            signed = builder.select(builder.icmp_signed(">", bits, signed), bits, signed)
            unsigned = builder.select(builder.icmp_unsigned(">", bits, unsigned), bits, unsigned)
        low_bits, high_bits = np.array([low, high], np.float32).view(np.int32).tolist()
        too_high = builder.icmp_signed(">", signed, ints([high_bits] * lanes))
        too_low = builder.icmp_unsigned(">=", unsigned, ints([low_bits] * lanes))
        strays = builder.bitcast(builder.or_(too_high, too_low), ir.IntType(lanes))
        return builder.icmp_unsigned("==", strays, strays.type(0))

    def vectorised(typing_context: Any, numbers: Any) -> Any:
        return types.boolean(numbers), generate

    if numba.config.DISABLE_JIT:
        return plain
    return cast(Callable[[Floats], bool], intrinsic(vectorised))
