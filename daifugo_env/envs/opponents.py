"""The bots in the seats that the learner does not have."""

from collections.abc import Sequence

import numpy as np

from ..bots import BatchBot, Bot
from ..bots.seating import Player, as_bot
from ..core.rules import Rules

Opponents = Player | Sequence[Player]
DEFAULT_OPPONENT = "heuristic"


def opponents_by_seat(opponents: Opponents, rules: Rules) -> list[Player]:
    """For seats 1 and up."""
    if isinstance(opponents, str) or not isinstance(opponents, Sequence):
        return [opponents] * (rules.players - 1)
    if len(opponents) != rules.players - 1:
        raise ValueError(f"opponents must be one bot or a list of {rules.players - 1}, not {len(opponents)}")
    return list(opponents)


def seat_bots(opponents: Sequence[Player], seeds: np.random.Generator) -> list[Bot]:
    """The same opponent in several seats is one bot. Of those given as objects, ours are seeded too."""
    bots: dict[int, Bot] = {}
    for opponent in opponents:
        if id(opponent) not in bots:
            seed = int(seeds.integers(2**63))
            bots[id(opponent)] = as_bot(opponent, seed)
            if isinstance(opponent, BatchBot):
                opponent.rng = np.random.default_rng(seed)
    return [bots[id(opponent)] for opponent in opponents]
