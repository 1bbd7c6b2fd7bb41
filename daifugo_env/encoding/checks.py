"""Checks of a caller's arrays, before compiled code that would trust them."""

from typing import Any

import numpy as np

from .._support.arrays import Floats, Ints
from .._support.compiling import entry
from ..core.actions import ALL_ACTIONS
from .observation import OBSERVATION_SIZE


def checked_observations(observations: Any) -> Floats:
    """Check the observations' shape and type, and return them as plain float32."""
    array = np.asarray(observations)
    if array.shape[1:] != (OBSERVATION_SIZE,) or array.dtype.kind != "f":
        raise ValueError(
            f"observations must be floats of shape [N, {OBSERVATION_SIZE}], "
            f"not {array.dtype} {list(array.shape)}"
        )
    return as_plain(array, np.float32)


def impossible(position: int) -> ValueError:
    """Return the error for a position whose numbers cannot be an observation."""
    return ValueError(
        f"position {position} is no observation of this game: it must be as the environment gave it, "
        "with numbers from 0 to 1, not standardised and with no NaN"
    )


def checked_moves(legal: Any, offsets: Any, positions: int) -> tuple[Ints, Ints]:
    """Check the legal actions and the offsets of this many positions, and return both as plain int64."""
    legal = _whole_numbers(legal, "legal")
    offsets = _whole_numbers(offsets, "offsets")
    if len(offsets) != positions + 1 or not _well_formed(legal, offsets):
        raise ValueError(
            "offsets must rise from 0 to len(legal), with one more entry than there are positions, "
            f"and actions must run from 0 to {ALL_ACTIONS - 1}"
        )
    return legal, offsets


def as_plain(array: np.typing.NDArray[Any], number: type) -> np.typing.NDArray[Any]:
    """Return the array as the one kind that the entries are compiled for. Any other kind is copied.

    That kind is C-contiguous, aligned and writable, with `number` as its type.
    """
    return array if array.dtype == number and array.flags.carray else np.array(array, number, order="C")


def _whole_numbers(values: Any, name: str) -> Ints:
    """Check that the argument `name` is a row of whole numbers, and return it as plain int64."""
    array = np.asarray(values)
    if array.ndim != 1 or (array.dtype.kind not in "iu" and array.size):
        raise ValueError(f"{name} must be a row of whole numbers, not {array.dtype} {list(array.shape)}")
    return as_plain(array, np.int64)


@entry
def _well_formed(legal: Ints, offsets: Ints) -> bool:
    """Whether the offsets run from 0 to `len(legal)` and never fall, and each action is in the table."""
    # Faults are counted, with no early return, so that the loops have no branch.
    faults = int(offsets[0] != 0) + int(offsets[len(offsets) - 1] != len(legal))
    for position in range(len(offsets) - 1):
        faults += offsets[position] > offsets[position + 1]
    for index in range(len(legal)):
        faults += (legal[index] < 0) | (legal[index] >= ALL_ACTIONS)
    return faults == 0
