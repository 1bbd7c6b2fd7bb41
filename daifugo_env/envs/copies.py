"""Copies and pickles that play on by themselves."""

import copy
from typing import Any, Self

import numpy as np


class OwnArrays:
    def __setstate__(self, fields: dict[str, Any]) -> None:
        """Out-of-band pickles and memory maps give arrays that are read-only, or shared with the original."""
        vars(self).update({name: _owned(value) for name, value in fields.items()})

    def __copy__(self) -> Self:
        """Two environments that shared their games would each miss the other's moves."""
        return copy.deepcopy(self)


def _owned(value: Any) -> Any:
    parts = value.values() if isinstance(value, dict) else [value]
    return copy.deepcopy(value) if any(isinstance(part, np.ndarray) for part in parts) else value
