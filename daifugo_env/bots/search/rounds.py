"""Rounds played out, with the reflex network in every seat."""

import numpy as np

from ..._support.arrays import Ints
from ..._support.compiling import compiled, entry
from ..._support.intrinsics.bits import mix
from ..._support.intrinsics.lanes import Table
from ...core.actions import V0_ACTIONS
from ...core.rules import MAX_PLAYERS
from ...engine.legal import add_legal
from ...engine.state import NO_PLACE, State, as_state, copy_row
from ...engine.turns import make_move
from .reflex import UNIT, new_space, score_moves

_LOTS = 1024
TEMPERATURES = (1.2, 0.25)  # of the opponents, whose style is unknown, and of the seat that searches
# Gumbel noise: the highest of the logits plus this is a draw from their softmax.
_GUMBEL = -np.log(-np.log((np.arange(_LOTS) + 0.5) / _LOTS))
_NOISE = (np.outer(TEMPERATURES, _GUMBEL) * UNIT**2).astype(np.int64)


def play_out(row: Ints, deals: Ints, first: Ints, table: Table, seed: int) -> tuple[Ints, int]:
    """The mover's place, by deal and first move, and how many moves were made. A deal is five hands."""
    places, space = np.empty((len(deals), len(first)), np.int64), new_space()
    return places, _play_out(row, row.copy(), deals, first, table, seed, space, places)


@compiled
def choose(state: State, table: Table, space: Ints, noise: Ints) -> int:
    moves, scores = space[0], space[1]
    count, best = add_legal(state, moves, 0), 0
    if count > 1:
        score_moves(state, table, moves, count, scores)
        # The same choice meets the same luck after every first move, so that it cancels between them.
        key = state.seed ^ state.hands[state.turn]
        for index in range(count):
            scores[index] += noise[mix(key, state.pile * V0_ACTIONS + moves[index]) & _LOTS - 1]
            best = index if scores[index] > scores[best] else best
    return moves[best]


@entry
def _play_out(
    start: Ints, row: Ints, deals: Ints, first: Ints, table: Table, seed: int, space: Ints, places: Ints
) -> int:
    state, seat, made = as_state(row), as_state(start).turn, 0
    for deal in range(len(deals)):
        for index in range(len(first)):
            copy_row(start, row)
            for other in range(MAX_PLAYERS):
                state.hands[other] = deals[deal, other]
            state.seed, state.final_round, action = mix(seed, deal), state.round_index, first[index]
            while True:
                make_move(state, action)
                made += 1
                if state.places[seat] != NO_PLACE:
                    break
                action = choose(state, table, space, _NOISE[int(state.turn == seat)])
            places[deal, index] = state.places[seat]
    return made
