"""Functions that run as they stand in Python, and as a few machine instructions in compiled code.

Numba has no `int.bit_count` or `int.bit_length`, and its integers wrap where Python's grow.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

Function = TypeVar("Function", bound=Callable[..., int])

_WORD = ir.IntType(64)
_FALSE = ir.IntType(1)(0)
# SplitMix64's increment, and its two multipliers.
_STEP = 0x9E3779B97F4A7C15
_FIRST, _SECOND = 0xBF58476D1CE4E5B9, 0x94D049BB133111EB


def _compiles_to(emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """Return a decorator by which, in compiled code, a call becomes what `emit(builder, *words)` builds."""

    def register(function: Function) -> Function:
        words = [types.int64] * function.__code__.co_argcount
        type_callable(function)(lambda context: lambda first, second=None: types.int64(*words))
        lower_builtin(function, *words)(lambda context, builder, signature, args: emit(builder, *args))
        return function

    return register


@_compiles_to(lambda builder, bits: builder.ctpop(bits))
def count_bits(bits: int) -> int:
    """Count the bits that are set."""
    return int(bits).bit_count()


@_compiles_to(lambda builder, bits: builder.cttz(bits, _FALSE))
def lowest_bit(bits: int) -> int:
    """Return the index of the lowest bit that is set. There must be one."""
    return int(bits & -bits).bit_length() - 1


@_compiles_to(lambda builder, bits: builder.sub(_WORD(63), builder.ctlz(bits, _FALSE)))
def highest_bit(bits: int) -> int:
    """Return the index of the highest bit that is set. There must be one."""
    return int(bits).bit_length() - 1


@_compiles_to(lambda builder, bits: builder.bitreverse(bits))
def reverse_bits(bits: int) -> int:
    """Reverse the order of all 64 bits. The lowest must be 0, so that the result is not negative."""
    return int(f"{bits:064b}"[::-1], 2)


def _emit_mix(builder: Any, key: Any, count: Any) -> Any:
    """Build the instructions for `mix`."""
    x = builder.add(key, builder.mul(builder.add(count, _WORD(1)), _WORD(_STEP)))
    for shift, factor in ((30, _FIRST), (27, _SECOND), (31, 1)):
        x = builder.mul(builder.xor(x, builder.lshr(x, _WORD(shift))), _WORD(factor))
    return builder.lshr(x, _WORD(1))


@_compiles_to(_emit_mix)
def mix(key: int, count: int) -> int:
    """Return the `count`-th number of the SplitMix64 stream that starts at `key`, cut to 63 bits."""
    x = (int(key) + (int(count) + 1) * _STEP) % 2**64
    for shift, factor in ((30, _FIRST), (27, _SECOND), (31, 1)):
        x = (x ^ (x >> shift)) * factor % 2**64
    return x >> 1
