"""Checks of the arguments that many functions take."""

import operator
from typing import Any

import numpy as np

from .errors import retired

VERSION = 1  # of the environment


def as_count(value: Any, name: str, least: int = 1, most: int | None = None) -> int:
    """Check that the argument `name` is a whole number from `least` to `most`, and return it as an int."""
    try:
        count = operator.index(value)
    except TypeError:
        count = None
    if isinstance(value, bool) or count is None or count < least or (most is not None and count > most):
        span = f"from {least} up" if most is None else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number {span}, not {value!r:.60}")
    return count


def as_switch(value: Any, name: str) -> bool:
    """Check that the argument `name` equals True or False, and return it as a bool."""
    if not np.isscalar(value) or value not in (False, True):
        raise ValueError(f"{name} must be True or False, not {value!r:.60}")
    return bool(value)


def check_version(version: Any) -> None:
    """Check that the argument `version` is None or the environment's current version.

    It is a guard: code that names a version never gets another's numbers.
    """
    number = None if isinstance(version, bool) or not hasattr(version, "__index__") else version
    if number == 0:
        raise retired("version 0 of the environment", "use version 1, whose observation begins with it")
    if version is not None and number != VERSION:
        raise ValueError(f"version must be {VERSION} or None, not {version!r:.60}")


def usual_spelling(name: str) -> str:
    """Return the standard spelling of a preset's or a bot's name: `All_In` becomes `all-in`."""
    return name.strip().lower().replace("_", "-").replace(" ", "-")
