"""Sixteen numbers that stay in vector registers, and that compiled code works on as NumPy would.

A vector has a lane for each four bits of an integer, and so for each rank of a bit set of cards. Its lanes
are all int32, all float64 or all flags. The operators `+ - * / & >> == != >` work lane by lane, and take a
single number on either side. Floats round as single ones do, so the results are the same on every machine.
In plain Python a vector is an array.
"""

import inspect
import operator
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, Signature, infer_global
from numba.extending import lower_builtin, models, register_model

from .rows import repeated

Function = TypeVar("Function", bound=Callable[..., Any])
Vector = np.typing.NDArray[Any]  # as plain Python has them
Int32s = np.typing.NDArray[np.int32]

LANES = 16
_INT = ir.IntType(32)
_WORD = ir.IntType(64)
_INTS = ir.VectorType(_INT, LANES)
_FLOATS = ir.VectorType(ir.DoubleType(), LANES)


class _VectorType(types.Type):  # type: ignore[misc]
    """Numba's type for a vector whose lanes are of the Numba type `number`."""

    def __init__(self, number: Any) -> None:
        super().__init__(f"Vector({number})")
        self.number = number


def _model(manager: Any, kind: _VectorType) -> Any:
    """Tell Numba that LLVM holds a vector as one value."""
    lane = manager[kind.number].get_value_type()
    return models.PrimitiveModel(manager, kind, ir.VectorType(lane, LANES))


register_model(_VectorType)(_model)
_INT_VECTOR = _VectorType(types.int32)
_FLOAT_VECTOR = _VectorType(types.float64)
_FLAG_VECTOR = _VectorType(types.boolean)


def _register(function: Any, result_of: Callable[..., Any], generate: Any, *patterns: Any) -> None:
    """Teach Numba a function, for arguments that match any of the patterns.

    `result_of` takes the arguments' types, and gives the result's, or None if it does not apply to them.
    """

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = staticmethod(function)

        def generic(self, kinds: Any, keywords: Any) -> Any:
            result = result_of(*kinds)
            return None if result is None else Signature(result, kinds, None)

    infer_global(function, types.Function(Template))
    for pattern in patterns:
        lower_builtin(function, *pattern)(generate)


def _as_vector(context: Any, builder: Any, value: Any, kind: Any, wanted: _VectorType) -> Any:
    """Build a vector of the wanted type, from a vector or a single number of the type `kind`."""
    if not isinstance(kind, _VectorType):
        return repeated(builder, context.cast(builder, value, kind, wanted.number), LANES)
    if kind == wanted:
        return value
    assert (kind, wanted) == (_INT_VECTOR, _FLOAT_VECTOR), f"a {kind} cannot become a {wanted}"
    return builder.sitofp(value, _FLOATS)


def _register_operator(function: Any, on_ints: Any, on_floats: Any = None, compares: bool = False) -> None:
    """Teach Numba an operator. `on_ints` and `on_floats` build it, and one of them may be None."""

    def common_type(*kinds: Any) -> _VectorType:
        has_float = any(kind == _FLOAT_VECTOR or isinstance(kind, types.Float) for kind in kinds)
        if has_float or on_ints is None:
            return _FLOAT_VECTOR
        return _FLAG_VECTOR if _FLAG_VECTOR in kinds else _INT_VECTOR

    def result_of(*kinds: Any) -> _VectorType | None:
        if not any(isinstance(kind, _VectorType) for kind in kinds):
            return None
        return _FLAG_VECTOR if compares else common_type(*kinds)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        common = common_type(*signature.args)
        left = _as_vector(context, builder, args[0], signature.args[0], common)
        right = _as_vector(context, builder, args[1], signature.args[1], common)
        emit = on_floats if common == _FLOAT_VECTOR else on_ints
        return emit(builder, left, right)

    patterns = (_VectorType, _VectorType), (_VectorType, types.Number), (types.Number, _VectorType)
    _register(function, result_of, generate, *patterns)


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, left, right: builder.icmp_signed(sign, left, right)


_register_operator(operator.add, ir.IRBuilder.add, ir.IRBuilder.fadd)
_register_operator(operator.sub, ir.IRBuilder.sub, ir.IRBuilder.fsub)
_register_operator(operator.mul, ir.IRBuilder.mul, ir.IRBuilder.fmul)
_register_operator(operator.truediv, None, ir.IRBuilder.fdiv)
_register_operator(operator.and_, ir.IRBuilder.and_)
_register_operator(operator.rshift, ir.IRBuilder.ashr)
_register_operator(operator.eq, _comparison("=="), compares=True)
_register_operator(operator.ne, _comparison("!="), compares=True)
_register_operator(operator.gt, _comparison(">"), compares=True)


def _compiles_to(result: Any, generate: Callable[..., Any]) -> Callable[[Function], Function]:
    """Return a decorator by which, in compiled code, a call becomes what `generate` builds.

    `result` is the Numba type that the function returns.
    """

    def register(function: Function) -> Function:
        pattern = [types.Any for _ in inspect.signature(function).parameters]
        _register(function, lambda *kinds: result, generate, pattern)
        return function

    return register


def _call(builder: Any, name: str, result: Any, vector: Any) -> Any:
    """Build a call of one of LLVM's own functions on a vector."""
    kind = ir.FunctionType(result, [vector.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [vector])


def _reduction(operation: str) -> Callable[..., Any]:
    """Return what builds the reduction of a vector of integers to one, by an operation such as "add"."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        reduced = _call(builder, f"llvm.vector.reduce.{operation}.v{LANES}i32", _INT, args[0])
        return builder.sext(reduced, _WORD)

    return generate


def _address(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    """Build a pointer to the vector at the start of an array of int32."""
    return builder.bitcast(context.make_array(kind)(context, builder, array).data, _INTS.as_pointer())


def _emit_nibbles(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    bits = context.cast(builder, args[0], signature.args[0], types.int64)
    half = LANES // 2
    low = repeated(builder, builder.trunc(bits, _INT), half)
    high = repeated(builder, builder.trunc(builder.lshr(bits, _WORD(32)), _INT), half)
    halves = builder.shuffle_vector(low, high, _INTS(list(range(LANES))))
    shifted = builder.lshr(halves, _INTS([4 * (lane % half) for lane in range(LANES)]))
    return builder.and_(shifted, _INTS([0b1111] * LANES))


def _emit_where(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    if_true = _as_vector(context, builder, args[1], signature.args[1], _INT_VECTOR)
    if_false = _as_vector(context, builder, args[2], signature.args[2], _INT_VECTOR)
    return builder.select(args[0], if_true, if_false)


def _emit_running_sums(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    [sums] = args
    for step in (1, 2, 4, 8):
        # In each block of twice `step` lanes, the upper half gets the sum of the lower half. The lane `LANES`
        # is one of the zeros.
        below = _INTS([lane - lane % step - 1 if lane & step else LANES for lane in range(LANES)])
        sums = builder.add(sums, builder.shuffle_vector(sums, _INTS(None), below))
    return sums


def _emit_three_largest(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Build a tournament, in which each lane keeps its three largest, and halves merge until one is left."""

    def larger(first: Any, second: Any) -> Any:
        return builder.select(builder.icmp_signed(">", first, second), first, second)

    def smaller(first: Any, second: Any) -> Any:
        return builder.select(builder.icmp_signed("<", first, second), first, second)

    def part(vector: Any, start: int, count: int) -> Any:
        lanes = ir.VectorType(_INT, count)(list(range(start, start + count)))
        return builder.shuffle_vector(vector, vector, lanes)

    lower = part(args[0], 0, 8)
    upper = part(args[0], 8, 8)
    leaders = [larger(lower, upper), smaller(lower, upper), lower.type(None)]
    for count in (4, 2, 1):
        a1, a2, a3 = (part(each, 0, count) for each in leaders)
        b1, b2, b3 = (part(each, count, count) for each in leaders)
        second = larger(larger(a2, b2), smaller(a1, b1))
        third = larger(larger(a3, b3), larger(smaller(a1, b2), smaller(a2, b1)))
        leaders = [larger(a1, b1), second, third]
    numbers = [builder.sext(builder.extract_element(each, _INT(0)), _WORD) for each in leaders]
    return context.make_tuple(builder, signature.return_type, numbers)


def _emit_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.zext(builder.bitcast(args[0], ir.IntType(LANES)), _WORD)


def _emit_rounded_up(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.fptosi(_call(builder, f"llvm.ceil.v{LANES}f64", _FLOATS, args[0]), _INTS)


def _emit_load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(_address(context, builder, signature.args[0], args[0]), align=4)


def _emit_store(context: Any, builder: Any, signature: Any, args: Any) -> None:
    builder.store(args[0], _address(context, builder, signature.args[1], args[1]), align=4)


@_compiles_to(_INT_VECTOR, _emit_nibbles)
def nibbles(bits: int) -> Vector:
    """Return a vector with four of these bits in each lane, the lowest four first."""
    return (np.int64(bits) >> (4 * np.arange(LANES))) & 0b1111


@_compiles_to(_INT_VECTOR, _emit_where)
def where(flags: Vector, if_true: Vector | int, if_false: Vector | int) -> Vector:
    """Choose each lane's integer by its flag."""
    return np.where(flags, if_true, if_false)


@_compiles_to(_INT_VECTOR, _emit_running_sums)
def running_sums(integers: Vector) -> Vector:
    """Return for each lane the sum of the lanes up to it, and of itself."""
    return np.cumsum(integers)


@_compiles_to(types.int64, _reduction("add"))
def sum_of(integers: Vector) -> int:
    """Add up the lanes, in 32 bits."""
    return int(integers.sum())


@_compiles_to(types.UniTuple(types.int64, 3), _emit_three_largest)
def three_largest(integers: Vector) -> tuple[int, int, int]:
    """Return the three largest lanes, the largest first. None may be negative."""
    third, second, first = np.sort(integers)[-3:].tolist()
    return first, second, third


@_compiles_to(types.int64, _reduction("smin"))
def smallest_of(integers: Vector) -> int:
    """Return the smallest lane."""
    return int(integers.min())


@_compiles_to(types.int64, _emit_bits)
def as_bits(flags: Vector) -> int:
    """Return a bit for each lane, set if its flag is true."""
    return sum(1 << lane for lane in range(LANES) if flags[lane])


@_compiles_to(_INT_VECTOR, _emit_rounded_up)
def rounded_up(floats: Vector) -> Vector:
    """Round each lane up to an integer."""
    return np.ceil(floats).astype(np.int64)


@_compiles_to(_INT_VECTOR, _emit_load)
def load(array: Int32s) -> Vector:
    """Return the vector that a contiguous array of `LANES` int32 holds."""
    return array.astype(np.int64)


@_compiles_to(types.void, _emit_store)
def store(integers: Vector, array: Int32s) -> None:
    """Write a vector into a contiguous array of `LANES` int32."""
    array[:] = integers
