"""The types of arrays, records whose fields have names, and copies that own their arrays."""

import copy
import inspect
from collections.abc import Mapping
from typing import Any, Self, get_args

import numpy as np

Ints = np.typing.NDArray[np.int64]
Floats = np.typing.NDArray[np.float32]
Flags = np.typing.NDArray[np.bool_]


def record(layout: type, number: type, nested: Mapping[type, np.dtype[Any]] = {}) -> np.dtype[Any]:
    """Return the dtype of a record whose fields are the annotations of the class `layout`.

    Each field is of type `number`, unless `nested` has a dtype for its annotation. `Annotated[Ints, 5, 2]` is
    an array of that shape.
    """
    annotations = inspect.get_annotations(layout)
    fields = [(name, nested.get(kind, number), get_args(kind)[1:]) for name, kind in annotations.items()]
    assert not annotations.keys() & dir(np.record), "NumPy's attribute would hide the field from plain Python"
    return np.dtype((np.record, fields))


def slices(dtype: np.dtype[Any], number: type, start: int = 0) -> dict[str, slice]:
    """Return where each field lies in a flat array of `number`, in which the record begins at `start`."""
    size = np.dtype(number).itemsize
    return {
        name: slice(start + offset // size, start + (offset + field.itemsize) // size)
        for name, (field, offset, *_) in (dtype.fields or {}).items()
    }


class OwnArrays:
    """A base for classes whose copies and pickles must have writable arrays of their own."""

    __slots__ = ()

    def __setstate__(self, state: Any) -> None:
        """Restore the fields, with a copy of each array.

        Out-of-band pickles and memory maps give arrays that are read-only, or shared with the original.
        """
        fields, slots = state if isinstance(state, tuple) else (state, {})
        for name, value in ((fields or {}) | slots).items():
            object.__setattr__(self, name, _owned(value))

    def __copy__(self) -> Self:
        """Return a deep copy, since two that shared their games would each miss the other's moves."""
        return copy.deepcopy(self)


def _owned(value: Any) -> Any:
    """Return a copy of an array, or of a dict or tuple that holds one. Return anything else as it is."""
    if isinstance(value, np.ndarray):
        return np.array(value)
    if not isinstance(value, dict | tuple):
        return value
    parts = value.values() if isinstance(value, dict) else value
    return copy.deepcopy(value) if any(isinstance(part, np.ndarray) for part in parts) else value
