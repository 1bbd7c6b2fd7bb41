"""Seeds as the engine takes them."""

import operator
import secrets
from typing import SupportsIndex

import numpy as np

from .arrays import Ints


def as_seed(seed: SupportsIndex | None) -> int:
    """Check a seed, and return it modulo 2**63. None asks for a fresh one."""
    if seed is None:
        return secrets.randbits(48)  # short enough for any JSON reader to keep exactly
    if isinstance(seed, bool) or not hasattr(seed, "__index__") or operator.index(seed) < 0:
        raise ValueError(f"seed must be a whole number from 0 up, or None, not {seed!r}")
    return operator.index(seed) % 2**63


def spread(seed: int, count: int) -> Ints:
    """Return unrelated seeds for `count` games. A longer list begins with the shorter."""
    return np.random.default_rng(seed).integers(2**63, size=count)


def derive_seed(*keys: int) -> int:
    """Return a seed that is unrelated to those of other keys, and small enough for any JSON reader."""
    word = int(np.random.SeedSequence([len(keys), *keys]).generate_state(1, np.uint64)[0])
    return word >> (64 - 53)  # a double holds 53 bits
