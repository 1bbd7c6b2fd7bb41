"""Copies and pickles that play on by themselves."""

import copy
from typing import Any, Self

import numpy as np


class OwnArrays:
    __slots__ = ()

    def __setstate__(self, state: Any) -> None:
        """Out-of-band pickles and memory maps give arrays that are read-only, or shared with the original."""
        fields, slots = state if isinstance(state, tuple) else (state, {})
        for name, value in ((fields or {}) | slots).items():
            object.__setattr__(self, name, _owned(value))

    def __copy__(self) -> Self:
        """Two that shared their games would each miss the other's moves."""
        return copy.deepcopy(self)


def _owned(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return np.array(value)
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, tuple) else ()
    return copy.deepcopy(value) if any(isinstance(part, np.ndarray) for part in parts) else value
