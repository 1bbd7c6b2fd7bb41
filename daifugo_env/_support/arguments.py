"""Checks of the arguments that many functions take."""

import operator
from typing import Any


def as_count(value: Any, name: str, least: int = 1, most: int | None = None) -> int:
    try:
        count = operator.index(value)
    except TypeError:
        count = None
    if isinstance(value, bool) or count is None or count < least or (most is not None and count > most):
        span = f"from {least} up" if most is None else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number {span}, not {value!r:.60}")
    return count


def usual_spelling(name: str) -> str:
    """Of a preset's or a bot's name, which `All_In` means as well as `all-in`."""
    return name.strip().lower().replace("_", "-").replace(" ", "-")
