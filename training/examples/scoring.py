"""The rules that the examples train on, and how each is scored."""

from typing import Any

from daifugo_env import Rules
from daifugo_env.arena import Estimate, arena

RULES = Rules.preset("standard", rounds=1)
Scores = dict[str, Estimate]


def score(bot: Any, matches: int) -> Scores:
    """Print and return the bot's points a round against two tables, on deals that no training has met."""
    scores = {
        name: arena(bot, name, RULES, matches=matches).points for name in ("heuristic-v0", "selfplay-v1")
    }
    for name, points in scores.items():
        print(f"Against {name}: {points}")
    return scores
