"""Using a large array's memory again, since the system would clear every page of a new one."""

import math
import weakref
from collections import deque
from typing import Any

import numpy as np

SMALLEST, LARGEST = 2**17, 2**28  # bytes: the allocator reuses less by itself, and more is too much to keep
_HUGE_PAGE = 2**21
_spare: deque[np.typing.NDArray[np.uint8]] = deque(maxlen=12)
_on_loan: dict[int, tuple[object, np.typing.NDArray[np.uint8]]] = {}


def recycled(shape: tuple[int, ...], number: type) -> np.typing.NDArray[Any]:
    """Return an array as `np.empty` does, but in memory that an earlier one may have used.

    Its memory comes back for reuse only when nothing refers to any part of it.
    """
    count = math.prod(shape)
    size = count * np.dtype(number).itemsize
    if not SMALLEST <= size <= LARGEST:
        return np.empty(shape, number)
    memory = _take(size)
    lent: np.typing.NDArray[Any] = np.frombuffer(memory.data, number, count)  # the base of all its views
    watch = weakref.ref(lent, _give_back)
    _on_loan[id(watch)] = watch, memory
    return lent.reshape(shape)


def on_huge_pages(size: int) -> np.typing.NDArray[np.uint8]:
    """Return `size` empty bytes which, if they are many, are laid out to cost fewer page lookups.

    NumPy asks for huge pages, which must be aligned.
    """
    if size < _HUGE_PAGE // 4:
        return np.empty(size, np.uint8)
    memory = np.empty(size + 2 * _HUGE_PAGE, np.uint8)
    start = -memory.ctypes.data % _HUGE_PAGE  # how far it is to the next page's beginning
    return memory[start : start + size]


def _give_back(watch: object) -> None:
    """Make a loan's memory spare again. `watch` is the weak reference to the array that has just gone."""
    _spare.append(_on_loan.pop(id(watch))[1])


def _take(size: int) -> np.typing.NDArray[np.uint8]:
    """Return at least `size` bytes: spare ones if some are no more than twice that, or else new ones."""
    for _ in range(len(_spare)):
        try:
            memory = _spare.pop()  # the latest, which may still be in the cache
        except IndexError:  # another thread took it
            break
        if size <= len(memory) <= size * 2:
            return memory
        _spare.appendleft(memory)
    return on_huge_pages(size * 9 // 8)  # with room for the next step's, if it has more legal moves
