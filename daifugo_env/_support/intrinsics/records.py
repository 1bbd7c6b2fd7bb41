"""Part of an array as a record, with none of the checks that make `view` slow to compile and to run."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import lower_builtin, type_callable


def record_at(numbers: np.typing.NDArray[Any], start: int, dtype: np.dtype[Any]) -> Any:
    """The record that begins at `numbers[start]`. The array is flat and contiguous."""
    return numbers[start : start + dtype.itemsize // numbers.itemsize].view(dtype)[0]


def _emit_record(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), context.get_value_type(signature.return_type))


type_callable(record_at)(lambda context: lambda numbers, start, dtype: dtype.dtype)
lower_builtin(record_at, types.Array, types.Integer, types.DType)(_emit_record)
