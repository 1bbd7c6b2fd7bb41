"""Using a large array's memory again, since the system would clear every page of a new one."""

import weakref
from collections import deque

import numpy as np

from .arrays import Floats


class Recycler:
    """Gives arrays of one shape. Memory comes back only when nothing refers to any part of it."""

    def __init__(self, *shape: int) -> None:
        self._shape = shape
        self._spare: deque[Floats] = deque(maxlen=1)

    def empty(self) -> Floats:
        memory = self._spare.pop() if self._spare else np.empty(self._shape, np.float32)
        lent = np.frombuffer(memory.data, np.float32)  # every view of it will have it as its base
        weakref.finalize(lent, self._spare.append, memory)
        return lent.reshape(self._shape)

    def __reduce__(self) -> tuple[type, tuple[int, ...]]:
        return Recycler, self._shape
