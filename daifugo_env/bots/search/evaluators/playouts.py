"""Thousands of rounds, played out in compiled code by the reflex network."""

from typing import NamedTuple

import numpy as np

from ...._support.arrays import Floats, Ints
from ...._support.compiling import compiled, entry
from ...._support.intrinsics.bits import mix
from ....core.actions import CARD_ACTIONS
from ....engine.legal import add_legal
from ....engine.state import NO_PLACE, State, as_state, copy_row
from ....engine.turns import make_move
from ....match.view import View
from ..deals.metropolis import SWAPS, MetropolisSampler
from ..reflex.network import SHARPNESS, UNIT, Reflexes, new_scratch, score_moves

SWAP_EFFORT = 5  # a swap takes about as long as this many moves
OPEN = -1  # in a plan: the reflex network moves

TEMPERATURE = 1.2  # of an opponent of the usual sharpness
OWN_TEMPERATURE = 0.25  # of the seat that searches
# The Gumbel-max trick: the highest of the logits plus this noise is a draw from their softmax.
_QUANTILES = 1024  # a power of two
_GUMBEL = -np.log(-np.log((np.arange(_QUANTILES) + 0.5) / _QUANTILES))
NO_LINES = np.empty((0, 0, 0), np.int64)


class Playouts(NamedTuple):
    """The results of some playouts, and what they took."""

    places: Ints  # the seat's, by deal and plan
    made: int  # moves
    scored: int  # moves, by the reflex network


class PlayoutEvaluator:
    """Evaluates moves by playing the round out, and gives each place its entry in `rewards`.

    Its effort is the number of moves made. The deals and the playouts each score about `limit` moves at most,
    which bounds the time for any hand.
    """

    def __init__(
        self,
        view: View,
        reflexes: Reflexes,
        rng: np.random.Generator,
        rewards: Floats,
        limit: int,
        temperature: float,
    ) -> None:
        self.seat = view.seat
        self.reflexes = reflexes
        self.rng = rng
        self.rewards = rewards
        self.limit = limit
        self.temperature = temperature
        self.sampler = MetropolisSampler(view, reflexes, rng, limit)

    def evaluate(self, candidates: Ints, deals: int, effort: int) -> tuple[Floats, int]:
        """Return the seat's rewards, of shape [deal, candidate], and the effort that they took.

        At the limit there may be fewer deals, and all the effort counts as spent.
        """
        starts = self.sampler.sample(deals)
        seed = int(self.rng.integers(2**63))
        plans = candidates[:, None].copy()
        played = play_out(starts, self.seat, plans, self.reflexes, seed, self.limit, self.temperature)
        self.limit -= played.scored
        at_limit = min(self.limit, self.sampler.limit) <= 0
        spent = effort if at_limit else played.made + deals * SWAPS * SWAP_EFFORT
        return self.rewards[played.places], spent


def play_out(
    starts: Ints,
    seat: int,
    plans: Ints,
    reflexes: Reflexes,
    seed: int,
    limit: int,
    temperature: float = TEMPERATURE,
    lines: Ints = NO_LINES,
) -> Playouts:
    """Play on from each state, after each plan of first moves, until the seat's place is settled.

    No new deal starts once `limit` moves are scored. `lines` gets the actions of the first deals, by deal,
    plan and step.
    """
    temperatures = temperature * (SHARPNESS / reflexes.sharpness)
    temperatures[seat] = OWN_TEMPERATURE
    noise = (np.outer(temperatures, _GUMBEL) * UNIT**2).astype(np.int64)
    places = np.empty((len(starts), len(plans)), np.int64)
    row = starts[0].copy()
    deals, made, scored = _play_out(
        starts, row, seat, plans, reflexes, noise, seed, limit, new_scratch(), places, lines
    )
    return Playouts(places[:deals], made, scored)


@compiled
def sample_move(state: State, reflexes: Reflexes, scratch: Ints, noise: Ints) -> tuple[int, int]:
    """Draw the mover's action from the reflex network. Return it, and how many there were to choose from."""
    moves = scratch[0]
    scores = scratch[1]
    count = add_legal(state, moves, 0)
    best = 0
    if count > 1:
        score_moves(state, reflexes, moves, count, scores)
        # Common random numbers: the same choice meets the same noise after every candidate, so it cancels.
        key = state.seed ^ state.hands[state.turn]
        for index in range(count):
            choice = state.pile * CARD_ACTIONS + moves[index]
            scores[index] += noise[mix(key, choice) & (_QUANTILES - 1)]
            best = index if scores[index] > scores[best] else best
    return moves[best], count


@entry
def _play_out(
    starts: Ints,
    row: Ints,
    seat: int,
    plans: Ints,
    reflexes: Reflexes,
    noise: Ints,
    seed: int,
    limit: int,
    scratch: Ints,
    places: Ints,
    lines: Ints,
) -> tuple[int, int, int]:
    """Fill `places`, with `row` to work in. Return the deals played, the moves made and the moves scored."""
    state = as_state(row)
    made = 0
    scored = 0
    for deal in range(len(starts)):
        for plan in range(len(plans)):
            copy_row(starts[deal], row)
            state.seed = mix(seed, deal)
            state.final_round = state.round_index
            step = 0
            while state.places[seat] == NO_PLACE:
                action = plans[plan, step] if step < plans.shape[1] else OPEN
                if action == OPEN:
                    action, count = sample_move(state, reflexes, scratch, noise[state.turn])
                    scored += count
                if deal < len(lines):
                    lines[deal, plan, step] = action
                make_move(state, action)
                step += 1
            places[deal, plan] = state.places[seat]
            made += step
        if scored >= limit:
            return deal + 1, made, scored
    return len(starts), made, scored
