"""Seeds as the engine takes them."""

import operator
import secrets
from typing import SupportsIndex

import numpy as np

from .arrays import Ints


def as_seed(seed: SupportsIndex | None) -> int:
    """A whole number below 2**63. None asks for a fresh one."""
    if seed is None:
        return secrets.randbits(48)  # short enough for any JSON reader to keep exactly
    if isinstance(seed, bool) or not hasattr(seed, "__index__") or operator.index(seed) < 0:
        raise ValueError(f"seed must be a whole number from 0 up, or None, not {seed!r}")
    return operator.index(seed) % 2**63


def spread(seed: int, count: int) -> Ints:
    """Unrelated seeds for many games. A longer list begins with the shorter."""
    return np.random.default_rng(seed).integers(2**63, size=count)
