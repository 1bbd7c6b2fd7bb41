"""Exact play once two players are left, when the unseen cards can only be in the other hand."""

import numpy as np

from ..._support.arrays import Flags, Ints
from ..._support.compiling import entry
from ..._support.intrinsics.bits import count_bits, lowest_bit
from ...core.actions import ALL_ACTIONS, PASS
from ...engine.bits import count_cards
from ...engine.effects import ROUND_OVER
from ...engine.knowledge import unseen_by
from ...engine.legal import add_legal
from ...engine.state import STATE_SIZE, as_state, copy_row
from ...engine.turns import make_move

MOST_CARDS = 16
_DEEPEST = 3 * MOST_CARDS + 4  # each card played, passed on by both, and a little for gifts


def winning_moves(row: Ints, legal: Ints, nodes: int) -> Flags:
    """Which of the mover's moves are proved, within a limit of positions, to finish ahead of the other."""
    wins, path = np.zeros(len(legal), np.bool_), np.empty((_DEEPEST + 2, STATE_SIZE), np.int64)
    path[0] = row
    if nodes and _reveal_hands(path[0]):
        moves, untried = np.empty(2 * ALL_ACTIONS, np.int64), np.empty((_DEEPEST + 2, 2), np.int64)
        for index, action in enumerate(legal.tolist()):
            wins[index] = _wins(path, action, moves, untried, nodes // len(legal))
    return wins


@entry
def _reveal_hands(row: Ints) -> bool:
    """Give the one opponent the unseen cards. Returns whether this is an ending to solve."""
    state = as_state(row)
    if count_bits(state.in_round) != 2:
        return False
    other = lowest_bit(state.in_round & ~(1 << state.turn))
    state.hands[other] = unseen_by(state, state.turn)
    state.final_round = state.round_index  # no next deal to pay for
    known = count_cards(state.hands[other]) == state.sizes[other]
    return bool(known and state.sizes[other] + state.sizes[state.turn] <= MOST_CARDS)


@entry
def _wins(path: Ints, action: int, moves: Ints, untried: Ints, nodes: int) -> bool:
    """Minimax, depth first with no recursion. `untried[depth]` bounds the `moves` left to try there."""
    root = as_state(path[0])
    me, other = root.turn, lowest_bit(root.in_round & ~(1 << root.turn))
    moves[0], untried[0, 0], untried[0, 1], depth = action, 0, 1, 0
    for _ in range(nodes):
        copy_row(path[depth], path[depth + 1])
        state, end = as_state(path[depth + 1]), untried[depth, 1]
        untried[depth, 1] -= 1
        effects = make_move(state, moves[end - 1])
        if not effects & ROUND_OVER:
            if depth == _DEEPEST or end > ALL_ACTIONS - 1:
                return False
            depth += 1
            untried[depth, 1] = add_legal(state, moves, end)
            # Under UECda a leader may pass. Lines in which it does are left out, or they would go in circles.
            untried[depth, 0] = end + (state.pile == PASS and moves[end] == PASS)
            continue
        won = state.results[me] < state.results[other]
        # A mover who has found what they want, or has nothing else to try, hands the result up.
        while won == (as_state(path[depth]).turn == me) or untried[depth, 0] == untried[depth, 1]:
            if depth == 0:
                return bool(won)
            depth -= 1
    return False
