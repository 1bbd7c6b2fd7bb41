"""Under UECda's rules: thousands of rounds, played out in compiled code by the reflex network."""

import numpy as np

from ...._support.arrays import Floats, Ints
from ...._support.compiling import compiled, entry
from ...._support.intrinsics.bits import mix
from ...._support.intrinsics.lanes import Embeddings
from ....core.actions import V0_ACTIONS
from ....core.rules import MAX_PLAYERS
from ....engine.legal import add_legal
from ....engine.rewards import place_reward
from ....engine.state import NO_PLACE, State, as_state, copy_row
from ....engine.turns import make_move
from ....match.view import View
from ..deals.metropolis import MetropolisSampler
from ..reflex import UNIT, new_scratch, score_moves

# A place's reward in this round alone, and with all that its title leads to: scripts/figures/titles.py.
WITHOUT_TITLE = place_reward(np.arange(5), 5).astype(np.float32)
WITH_TITLE = np.array([1.09, 0.57, -0.15, -0.6, -0.91], np.float32)

SWAPS, BURN_IN = 16, 30  # between two deals; deals thrown away while the chain forgets its start
SWAP_EFFORT = 5  # a swap takes about as long as so many moves

TEMPERATURES = (1.2, 0.25)  # of the opponents, whose style is unknown, and of the seat that searches
# The Gumbel-max trick: the highest of the logits plus this noise is a draw from their softmax.
_QUANTILES = 1024  # a power of two
_GUMBEL = -np.log(-np.log((np.arange(_QUANTILES) + 0.5) / _QUANTILES))
_NOISE = (np.outer(TEMPERATURES, _GUMBEL) * UNIT**2).astype(np.int64)


class PlayoutEvaluator:
    """Its effort is the number of moves made. `rewards` are by place."""

    def __init__(self, view: View, embeddings: Embeddings, rng: np.random.Generator, rewards: Floats) -> None:
        self.embeddings, self.rng, self.rewards = embeddings, rng, rewards
        self.sampler = MetropolisSampler(view, embeddings, rng)
        self.sampler.sample(BURN_IN, SWAPS)

    def evaluate(self, candidates: Ints, deals: int, effort: int) -> tuple[Floats, int]:
        hands, seed = self.sampler.sample(deals, SWAPS), int(self.rng.integers(2**63))
        places, made = play_out(self.sampler.row, hands, candidates, self.embeddings, seed)
        return self.rewards[places], made + deals * SWAPS * SWAP_EFFORT


def play_out(row: Ints, deals: Ints, candidates: Ints, embeddings: Embeddings, seed: int) -> tuple[Ints, int]:
    """The mover's place, by deal and candidate move, and how many moves were made. A deal is five hands."""
    places = np.empty((len(deals), len(candidates)), np.int64)
    return places, _play_out(row, row.copy(), deals, candidates, embeddings, seed, new_scratch(), places)


@compiled
def sample_move(state: State, embeddings: Embeddings, scratch: Ints, noise: Ints) -> int:
    moves, scores = scratch[0], scratch[1]
    count, best = add_legal(state, moves, 0), 0
    if count > 1:
        score_moves(state, embeddings, moves, count, scores)
        # Common random numbers: the same choice meets the same noise after every candidate, so it cancels.
        key = state.seed ^ state.hands[state.turn]
        for index in range(count):
            choice = state.pile * V0_ACTIONS + moves[index]
            scores[index] += noise[mix(key, choice) & (_QUANTILES - 1)]
            best = index if scores[index] > scores[best] else best
    return moves[best]


@entry
def _play_out(
    start: Ints,
    row: Ints,
    deals: Ints,
    candidates: Ints,
    embeddings: Embeddings,
    seed: int,
    scratch: Ints,
    places: Ints,
) -> int:
    state, seat, made = as_state(row), as_state(start).turn, 0
    for deal in range(len(deals)):
        for index in range(len(candidates)):
            copy_row(start, row)
            for other in range(MAX_PLAYERS):
                state.hands[other] = deals[deal, other]
            state.seed, state.final_round, action = mix(seed, deal), state.round_index, candidates[index]
            while True:
                make_move(state, action)
                made += 1
                if state.places[seat] != NO_PLACE:
                    break
                action = sample_move(state, embeddings, scratch, _NOISE[int(state.turn == seat)])
            places[deal, index] = state.places[seat]
    return made
