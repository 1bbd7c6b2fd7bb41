"""Places that are certain wherever the hidden cards lie, by minimax on the engine.

No deal is sampled. Whichever opponent moves is handed every unseen card, and may play any of them, as many
as their hand has. So each line of each deal is a line here, and the seat's choices rest on no hidden card.
"""

from collections.abc import Sequence

import numpy as np

from ..._support.arrays import Flags, Ints
from ..._support.compiling import compiled, entry
from ..._support.intrinsics.bits import count_bits
from ...core.actions import ALL_ACTIONS, PASS, SIZE
from ...engine.bits import count_cards
from ...engine.effects import STALEMATE
from ...engine.knowledge import unseen_by
from ...engine.legal import add_legal
from ...engine.state import BOMB, EXCHANGE, NO_PLACE, NOBODY, STATE_SIZE, State, as_state, copy_row, fields_of
from ...engine.turns import make_move
from ...match.internal import state_row
from ...match.view import View
from .evaluators.playouts import OPEN

MOST_CARDS = 16  # in all hands, for an ending to be searched in full
DEEPEST = 160  # moves
HELPED_NODES = 1000  # with help a place is soon reached, or else out of reach at once

# How the others play.
HOSTILE = 0  # to keep the seat from its place
STRICT = 1  # the same, and the seat gives up once another leads, which is quick with any number of cards
DUEL = 2  # hostile, but a leader does not pass, and a stalemate ends as it may
HELPFUL = 3  # to bring the seat to its place
NO, YES, UNKNOWN = range(3)


class Prover:
    """Proves places for the mover of a view.

    A plan is the mover's first moves, and `nodes` limits the positions that each search visits.
    """

    def __init__(self, view: View, nodes: int) -> None:
        self._path = np.empty((DEEPEST + 2, STATE_SIZE), np.int64)
        self._moves = np.empty(2 * ALL_ACTIONS, np.int64)
        self._untried = np.empty((DEEPEST + 2, 2), np.int64)
        self._path[0] = state_row(view)
        self._nodes = nodes
        root = fields_of(self._path[0])
        self._root = root
        root.final_round = root.round_index  # no next deal to pay for
        self._is_ending = sum(view.hand_sizes) <= MOST_CARDS

    def duel_wins(self, legal: Ints) -> Flags:
        """Return which moves are proved to finish ahead of the last opponent.

        None is, unless this is an ending in which that opponent must hold all the unseen cards.
        """
        root = self._root
        known = count_cards(unseen_by(root, root.turn)) == root.sizes.sum() - root.sizes[root.turn]
        if not (self._is_ending and known and count_bits(root.in_round) == 2):
            return np.zeros(len(legal), np.bool_)
        return np.array([self._search([action], root.finishers, DUEL) == YES for action in legal.tolist()])

    def certain_place(self, plan: Sequence[int]) -> int | None:
        """Return the best place that any play could bring after the plan, if the seat can make sure of it."""
        if self._root.phase == EXCHANGE and self._root.leader == NOBODY:  # a hidden card names the leader
            return None
        place = int(self._root.finishers)
        while self._search(plan, place, HELPFUL) == NO:
            place += 1
        return place if self._secures(plan, place) else None

    def next_move(self, line: Sequence[int], place: int) -> int:
        """Return the seat's move after a line that has kept to its proof, or OPEN if any will do."""
        if len(line) > DEEPEST:
            return OPEN
        self._untried[len(line), 1] = 0
        if not self._secures(line, place):
            return OPEN
        # The search leaves here the index of the last move that it tried after the line, if it tried any.
        found = self._untried[len(line), 1]
        return int(self._moves[found]) if found else OPEN

    def _secures(self, line: Sequence[int], place: int) -> bool:
        """Return whether the seat is proved to get this place or a better after the line."""
        ways = (STRICT, HOSTILE) if self._is_ending else (STRICT,)
        return any(self._search(line, place, others) == YES for others in ways)

    def _search(self, line: Sequence[int], place: int, others: int) -> int:
        """Return YES, NO or UNKNOWN: whether the seat reaches the place when the others play in this way."""
        nodes = HELPED_NODES if others == HELPFUL else self._nodes
        return _reaches(self._path, np.array(line), int(place), others, self._moves, self._untried, nodes)


@compiled
def _hand_out(state: State, seat: int) -> None:
    """Give the unseen cards to an opponent who moves, or who must hold them all. The others get none."""
    unseen = unseen_by(state, seat)
    for other in range(state.rules.players):
        if other != seat:
            # Multiplying by the flag spares a branch.
            state.hands[other] = unseen * (other == state.turn or state.sizes[other] == count_cards(unseen))


@compiled
def _is_left_to_chance(root: State, before: State, state: State, seat: int) -> bool:
    """Return whether the move's outcome depends on which hands hold the cards that a bomb names."""
    if before.phase == BOMB and before.turn != seat:
        return bool(count_cards(before.hands[before.turn]) != before.sizes[before.turn])
    missed = (state.deck - state.gone - state.hands[seat]) & state.bombed & ~root.bombed
    out_first = state.sizes[seat] == 0 and state.dethroned != seat
    return missed != 0 and state.phase != BOMB and not out_first


@compiled
def _verdict(state: State, seat: int, place: int, others: int) -> int:
    """Return YES or NO if this state settles whether the seat gets this place or a better, else UNKNOWN."""
    if state.places[seat] != NO_PLACE:
        return YES if state.places[seat] <= place else NO
    if place >= state.rules.players - 1 - state.foulers:  # no worse place is left
        return YES
    lost_lead = state.pile == PASS and state.turn != seat
    return NO if state.finishers > place or (others == STRICT and lost_lead) else UNKNOWN


@compiled
def _add_moves(state: State, seat: int, others: int, moves: Ints, start: int) -> int:
    """List the mover's moves in `moves` from `start`, and return where they end.

    An opponent holds every unseen card here, so plays that are larger than their real hand are left out.
    """
    # Under UECda a leader may pass. The seat gains nothing by it that a proof could use.
    must_lead = state.pile == PASS and others != HELPFUL and (state.turn == seat or others == DUEL)
    end = start
    for index in range(start, add_legal(state, moves, start)):
        action = moves[index]
        # Every move is written, and kept only if `end` goes on, which spares a branch.
        moves[end] = action
        end += SIZE[action] <= state.sizes[state.turn] and not (must_lead and action == PASS)
    return end


@entry
def _reaches(path: Ints, line: Ints, place: int, others: int, moves: Ints, untried: Ints, nodes: int) -> int:
    """Return YES, NO or UNKNOWN: whether the mover gets this place or a better, after the moves of `line`.

    The search is depth first, with no recursion. `path[depth]` is the state at each depth, and
    `untried[depth]` bounds the `moves` that are left to try there.
    """
    root = as_state(path[0])
    seat = root.turn
    helped = others == HELPFUL
    _hand_out(root, seat)
    moves[0] = line[0]
    untried[0, 0] = 0
    untried[0, 1] = 1
    depth = 0
    for _ in range(nodes):
        copy_row(path[depth], path[depth + 1])
        state = as_state(path[depth + 1])
        end = untried[depth, 1]
        untried[depth, 1] -= 1
        effects = make_move(state, moves[end - 1])
        stalemate = (effects & STALEMATE) != 0 and others != DUEL
        verdict = _verdict(state, seat, place, others)
        if stalemate or _is_left_to_chance(root, as_state(path[depth]), state, seat):
            verdict = YES if helped else NO
        if verdict == UNKNOWN:
            if depth == DEEPEST or end > ALL_ACTIONS - 1:
                return UNKNOWN
            depth += 1
            _hand_out(state, seat)
            untried[depth, 0] = end
            untried[depth, 1] = end + 1
            if depth < len(line):
                moves[end] = line[depth]
            else:
                untried[depth, 1] = _add_moves(state, seat, others, moves, end)
            continue
        # A mover who has found what they want, or has nothing else to try, hands the verdict up.
        while (verdict == YES) == (helped or as_state(path[depth]).turn == seat) or (
            untried[depth, 0] == untried[depth, 1]
        ):
            if depth == 0:
                return verdict
            depth -= 1
    return UNKNOWN
