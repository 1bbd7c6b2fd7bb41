"""A sparse vector times a matrix, summed in vector registers where a loop would go through memory.

Each product is rounded and then added, in order, so the sum is the same on every machine.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ..arrays import Floats, Ints

WORD = 64  # inputs whose bits make one integer
_INT = ir.IntType(WORD)


def _active_bits(inputs: Floats, floor: np.float32) -> int:
    """Return a bit for each of the first `WORD` inputs, set if it is neither 0 nor below `floor`."""
    flags = (inputs[:WORD] != 0) & ~(inputs[:WORD] < floor)
    return np.packbits(flags, bitorder="little").view(np.int64).item()


def row_summer(lanes: int) -> Callable[[Floats, Floats, Ints, Floats], None]:
    """Return `sum_rows(matrix, inputs, active, out)`, for a flat matrix with `lanes` numbers in a row.

    `out` gets the first row, plus each input whose bit is set in `active` times its own row after that.
    """

    def plain(matrix: Floats, inputs: Floats, active: Ints, out: Floats) -> None:
        out[:lanes] = matrix[:lanes]
        for index in np.flatnonzero(np.unpackbits(active.view(np.uint8), bitorder="little")):
            out[:lanes] += inputs[index] * matrix[(1 + index) * lanes :][:lanes]

    def typed(typing_context: Any, matrix: Any, inputs: Any, active: Any, out: Any) -> Any:
        return types.void(matrix, inputs, active, out), partial(_emit_sum, lanes)

    return plain if numba.config.DISABLE_JIT else intrinsic(typed)


def relu_dotter(lanes: int) -> Callable[[Floats, Floats], np.float32]:
    """Return `dot(inputs, weights)`: the dot product of `lanes` weights and inputs, after the inputs' ReLU.

    It adds up by halves.
    """

    def plain(inputs: Floats, weights: Floats) -> Any:
        sums = np.maximum(inputs[:lanes], 0) * weights[:lanes]
        while len(sums) > 1:
            sums = np.add(*np.split(sums, 2))
        return sums[0]

    def typed(typing_context: Any, inputs: Any, weights: Any) -> Any:
        return types.float32(inputs, weights), partial(_emit_dot, lanes)

    return plain if numba.config.DISABLE_JIT else intrinsic(typed)


def repeated(builder: Any, number: Any, count: int) -> Any:
    """Build a vector that has `number` in each of `count` lanes."""
    vector = ir.VectorType(number.type, count)(None)
    zeros = ir.VectorType(ir.IntType(32), count)(None)
    return builder.shuffle_vector(builder.insert_element(vector, number, _INT(0)), vector, zeros)


def _emit_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Build the instructions for `active_bits`."""
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    kind = args[1].type
    inputs = builder.load(builder.bitcast(data, ir.VectorType(kind, WORD).as_pointer()), align=4)
    nonzero = builder.fcmp_unordered("!=", inputs, inputs.type(None))
    high_enough = builder.fcmp_unordered(">=", inputs, repeated(builder, args[1], WORD))
    return builder.bitcast(builder.and_(nonzero, high_enough), _INT)


def _emit_sum(lanes: int, context: Any, builder: Any, signature: Any, args: Any) -> None:
    """Build the instructions for the function that `row_summer` returns."""
    matrix, inputs, active, out = (
        context.make_array(kind)(context, builder, array)
        for kind, array in zip(signature.args, args, strict=True)
    )
    rows = builder.bitcast(matrix.data, ir.VectorType(ir.FloatType(), lanes).as_pointer())
    total = cgutils.alloca_once_value(builder, builder.load(rows, align=4))
    with cgutils.for_range(builder, builder.extract_value(active.shape, 0)) as word:
        left = cgutils.alloca_once_value(builder, builder.load(builder.gep(active.data, [word.index])))
        add = builder.append_basic_block()
        done = builder.append_basic_block()
        builder.cbranch(cgutils.is_not_null(builder, builder.load(left)), add, done)
        with builder.goto_block(add):
            bits = builder.load(left)
            index = builder.add(builder.mul(word.index, _INT(WORD)), builder.cttz(bits, cgutils.true_bit))
            factor = repeated(builder, builder.load(builder.gep(inputs.data, [index])), lanes)
            row = builder.load(builder.gep(rows, [builder.add(index, _INT(1))]), align=4)
            builder.store(builder.fadd(builder.load(total), builder.fmul(factor, row)), total)
            builder.store(builder.and_(bits, builder.sub(bits, _INT(1))), left)
            builder.cbranch(cgutils.is_not_null(builder, builder.load(left)), add, done)
        builder.position_at_end(done)
    builder.store(builder.load(total), builder.bitcast(out.data, rows.type), align=4)


def _emit_dot(lanes: int, context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Build the instructions for the function that `relu_dotter` returns."""
    floats = ir.VectorType(ir.FloatType(), lanes)
    arrays = (
        context.make_array(kind)(context, builder, array)
        for kind, array in zip(signature.args, args, strict=True)
    )
    inputs, weights = (
        builder.load(builder.bitcast(each.data, floats.as_pointer()), align=4) for each in arrays
    )
    zeros = floats(None)
    sums = builder.fmul(builder.select(builder.fcmp_ordered("<", inputs, zeros), zeros, inputs), weights)
    while lanes > 1:
        lanes //= 2
        halves = (ir.VectorType(ir.IntType(32), lanes)([*range(at, at + lanes)]) for at in (0, lanes))
        sums = builder.fadd(*(builder.shuffle_vector(sums, sums, half) for half in halves))
    return builder.extract_element(sums, _INT(0))


def _type_bits(typing_context: Any, inputs: Any, floor: Any) -> Any:
    """Give Numba the signature of `active_bits`, and what builds it."""
    return types.int64(inputs, types.float32), _emit_bits


active_bits = _active_bits if numba.config.DISABLE_JIT else intrinsic(_type_bits)
