"""Weighted pools of players, from which each seat is drawn for each match."""

import math
from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from numbers import Real
from typing import Any, Generic, TypeVar

import numpy as np

Member = TypeVar("Member")
Other = TypeVar("Other")

NO_SEAT = -1  # in place of an id, at a table of fewer than five


@dataclass(frozen=True, eq=False)
class Pool(Generic[Member]):
    """The players who may be drawn. Those whose weight is 0 are left out."""

    members: tuple[Member, ...]
    shares: tuple[float, ...]  # above 0, and summing to 1
    ids: tuple[int, ...]  # each member's index in the mapping that was given, where weights of 0 count too

    def map(self, change: Callable[[Member], Other]) -> "Pool[Other]":
        """Return the same pool, with `change(member)` in place of each member."""
        return Pool(tuple(map(change, self.members)), self.shares, self.ids)

    def draw(self, rng: np.random.Generator) -> tuple[Member, int]:
        """Return a member, chosen by the shares, and its id."""
        boundaries = list(accumulate(self.shares[:-1]))
        chosen = bisect(boundaries, rng.random())
        return self.members[chosen], self.ids[chosen]


def as_pool(given: Any) -> Any:
    """Turn a mapping from players to weights into a `Pool`, as it stands now. Leave anything else alone."""
    if not isinstance(given, Mapping):
        return given
    for weight in given.values():
        if isinstance(weight, bool) or not isinstance(weight, Real) or not 0 <= float(weight) < math.inf:
            raise ValueError(f"a pool maps each player to a weight from 0 up, not to {weight!r:.60}")
    weights = {player: float(weight) for player, weight in given.items() if weight}
    if not weights:
        raise ValueError("a pool needs a player whose weight is above 0")
    total = sum(weights.values())
    shares = tuple(weight / total for weight in weights.values())
    ids = tuple(index for index, weight in enumerate(given.values()) if weight)
    return Pool(tuple(weights), shares, ids)


def draw_seats(
    seats: Sequence[Member | Pool[Member] | None], rng: np.random.Generator
) -> tuple[list[Member | None], list[int]]:
    """Return who has each seat of one match, and the id of each in its pool, which is 0 without one."""
    drawn = [each.draw(rng) if isinstance(each, Pool) else (each, 0) for each in seats]
    return [member for member, _ in drawn], [member_id for _, member_id in drawn]


def members(seat: Any) -> tuple[Any, ...]:
    """Return all who may have a seat: its pool's members, or its one player."""
    return seat.members if isinstance(seat, Pool) else (seat,)


def is_same(one: Any, other: Any) -> bool:
    """Return whether two seats have the very same players, with the same shares. Their ids may differ."""
    if isinstance(one, Pool) and isinstance(other, Pool):
        return one.shares == other.shares and all(map(is_same, one.members, other.members))
    return one is other
