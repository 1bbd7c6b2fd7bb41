"""Trials under UECda's rules: thousands of rounds, played out in compiled code by the reflex network."""

import numpy as np

from ..._support.arrays import Floats, Ints
from ..._support.intrinsics.lanes import Table
from ...engine.rewards import place_reward
from ...match.view import View
from .inference import Inference
from .rounds import play_out

EVEN = place_reward(np.arange(5), 5).astype(np.float32)
# A place with all that its title leads to in later rounds: `python -m scripts.titles`.
WITH_TITLE = np.array([1.09, 0.57, -0.15, -0.6, -0.91], np.float32)

SWAPS, SETTLING = 16, 30  # between two deals; deals thrown away while the chain forgets its start
SWAP_EFFORT = 5  # a swap takes about as long as so many moves


class Playouts:
    """Its effort is the number of moves made. `rewards` are by place."""

    def __init__(self, view: View, table: Table, rng: np.random.Generator, rewards: Floats) -> None:
        self.table, self.rng, self.rewards = table, rng, rewards
        self.inference = Inference(view, table, rng)
        self.inference.deal(SETTLING, SWAPS)

    def run(self, first: Ints, deals: int, effort: int) -> tuple[Floats, int]:
        hands, seed = self.inference.deal(deals, SWAPS), int(self.rng.integers(2**63))
        places, made = play_out(self.inference.row, hands, first, self.table, seed)
        return self.rewards[places], made + deals * SWAPS * SWAP_EFFORT
