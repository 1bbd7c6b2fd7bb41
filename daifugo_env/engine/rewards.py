"""Rewards, which sum to zero and run from +1 for first to -1 for last."""

from ..compiling import Floats, compiled
from .pile import MATCH_OVER, ROUND_OVER
from .state import State


def pays_by_match(reward: str) -> bool:
    if reward not in ("round", "match"):
        raise ValueError(f"unknown reward {reward!r}; choose from round, match")
    return reward == "match"


@compiled
def add_rewards(state: State, effects: int, by_match: bool, rewards: Floats) -> None:
    """After a move with these effects: each seat's opponents beaten less those lost to, over all of them."""
    if not effects & (MATCH_OVER if by_match else ROUND_OVER):
        return
    for seat in range(state.rule_players):
        net = 0
        for other in range(state.rule_players):
            lead = (
                state.scores[seat] - state.scores[other]
                if by_match
                else state.results[other] - state.results[seat]
            )
            net += int(lead > 0) - int(lead < 0)
        rewards[seat] += net / (state.rule_players - 1)
