"""Rewards, which sum to zero and run from +1 for first to -1 for last."""

from typing import Any

from .._support.arrays import Floats
from .._support.compiling import compiled
from .effects import MATCH_OVER, ROUND_OVER
from .state import State


def pays_by_match(reward: str) -> bool:
    """Check the argument `reward`, and return whether it is "match" rather than "round"."""
    if reward not in ("round", "match"):
        raise ValueError(f"unknown reward {reward!r}; choose from round, match")
    return reward == "match"


@compiled
def place_reward(place: Any, players: int) -> Any:
    """Return the reward for a place, counted from 0, or for an array of places.

    Players who tie share the mean of their places.
    """
    return (players - 1 - 2 * place) / (players - 1)


@compiled
def add_rewards(state: State, effects: int, by_match: bool, rewards: Floats) -> None:
    """Add to `rewards` what each seat gets for a move with these effects."""
    if not effects & (MATCH_OVER if by_match else ROUND_OVER):
        return
    for seat in range(state.rules.players):
        place = _place_in_match(state, seat) if by_match else float(state.results[seat])
        rewards[seat] += place_reward(place, state.rules.players)


@compiled
def _place_in_match(state: State, seat: int) -> float:
    """Return a seat's place by score, from 0. Seats that tie share the mean of their places."""
    ahead = level = 0
    for other in range(state.rules.players):
        ahead += int(state.scores[other] > state.scores[seat])
        level += int(state.scores[other] == state.scores[seat])
    return ahead + (level - 1) / 2
