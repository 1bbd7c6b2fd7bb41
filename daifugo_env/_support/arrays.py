"""The types of arrays, and records whose fields have names."""

import inspect
from collections.abc import Mapping
from typing import Any, get_args

import numpy as np

Ints = np.typing.NDArray[np.int64]
Floats = np.typing.NDArray[np.float32]
Flags = np.typing.NDArray[np.bool_]


def record(layout: type, number: type, nested: Mapping[type, np.dtype[Any]] = {}) -> np.dtype[Any]:
    """The dtype for a class of annotations, in which `Annotated[Ints, 5, 2]` is an array of that shape."""
    annotations = inspect.get_annotations(layout)
    fields = [(name, nested.get(kind, number), get_args(kind)[1:]) for name, kind in annotations.items()]
    assert not annotations.keys() & dir(np.record), "NumPy's attribute would hide the field from plain Python"
    return np.dtype((np.record, fields))


def slices(dtype: np.dtype[Any], number: type, start: int = 0) -> dict[str, slice]:
    """Where each field lies in a flat array of `number`, in which the record begins at `start`."""
    size = np.dtype(number).itemsize
    return {
        name: slice(start + offset // size, start + (offset + field.itemsize) // size)
        for name, (field, offset, *_) in (dtype.fields or {}).items()
    }
