"""Weighted pools of players, from which each seat is drawn for each match."""

import math
from bisect import bisect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import accumulate
from numbers import Real
from typing import Any, Generic, TypeVar

import numpy as np

Member = TypeVar("Member")
Other = TypeVar("Other")


@dataclass(frozen=True, eq=False)
class Pool(Generic[Member]):
    members: tuple[Member, ...]
    shares: tuple[float, ...]  # above 0, and summing to 1

    def map(self, change: Callable[[Member], Other]) -> "Pool[Other]":
        return Pool(tuple(map(change, self.members)), self.shares)

    def draw(self, rng: np.random.Generator) -> Member:
        return self.members[bisect([*accumulate(self.shares[:-1])], rng.random())]


def as_pool(given: Any) -> Any:
    """A mapping from players to weights becomes a `Pool`, as it stands now. Anything else is left alone."""
    if not isinstance(given, Mapping):
        return given
    for weight in given.values():
        if isinstance(weight, bool) or not isinstance(weight, Real) or not 0 <= float(weight) < math.inf:
            raise ValueError(f"a pool maps each player to a weight from 0 up, not to {weight!r:.60}")
    if not (weights := {player: float(weight) for player, weight in given.items() if weight}):
        raise ValueError("a pool needs a player whose weight is above 0")
    return Pool(tuple(weights), tuple(weight / sum(weights.values()) for weight in weights.values()))


def members(seat: Any) -> tuple[Any, ...]:
    """All who may sit there."""
    return seat.members if isinstance(seat, Pool) else (seat,)


def is_same(one: Any, other: Any) -> bool:
    """The very same players, with the same shares."""
    if isinstance(one, Pool) and isinstance(other, Pool):
        return one.shares == other.shares and all(map(is_same, one.members, other.members))
    return one is other
