"""The log of a round: an int64 for each turn, of which `state.turns` are in use. No rule depends on it.

    bits   61-48   45-32   26-24  23-20  19-16  10-8  6-4  3-0
            pile  action   flags   size   rank   to  seat  kind

Each card of a tribute is a turn, and so is each card that a bomb takes.

A match's past is the last turns of its finished rounds, after any zeros. Each round ends there in a stop for
each seat, first to last, which has the seat's place as its rank. Most matches keep none.
"""

from typing import Any

import numpy as np

from .._support.arrays import Ints
from .._support.compiling import compiled, outlined
from .._support.intrinsics.bits import lowest_bit
from ..core.actions import ALL_ACTIONS, FIRST_PICK, JOKER_PICK, KIND, NAME, PASS, RANK, ROWS, SIZE
from ..core.cards import ONE_JOKER, THREE
from ..core.rules import Rules
from .bits import bits_below, whole_rank
from .effects import MATCH_OVER, ROUND_OVER
from .pile import is_reversed
from .state import NOBODY, PHASE_NAMES, PLAY, State, seat_after, seat_with_title
from .turns import STALEMATE_PASSES, make_move

TURN_KINDS = ("padding", "play", "pass", "tribute", "return", "give", "discard", "name", "bombed", "stop")
PADDING, PLAYED, PASSED, PAID, RETURNED, GAVE, DISCARDED, NAMED, BOMBED, STOPPED = range(len(TURN_KINDS))
UNSEEN_CARD = ALL_ACTIONS  # in place of the pick of a card that a seat did not see
NO_PAST = np.empty(0, np.int64)
REVERSED, SUITS_LOCKED, NUMBERS_LOCKED = 1, 2, 4  # the flags of the pile that the mover faced

# Each field's lowest bit and width. `to` is the receiver's seat + 1, or 0 for none.
KIND_BITS, SEAT_BITS, TO_BITS, RANK_BITS, SIZE_BITS = (0, 4), (4, 3), (8, 3), (16, 4), (20, 4)
FLAG_BITS, ACTION_BITS, PILE_BITS = (24, 3), (32, 14), (48, 14)

_BY_PHASE = {"exchange": RETURNED, "play": PLAYED, "give": GAVE, "discard": DISCARDED, "bomb": NAMED}
_KINDS = np.array([_BY_PHASE.get(phase, PADDING) for phase in PHASE_NAMES])
# A pick and Jokers alone have the rank of their card.
_RANKS = np.array(
    [row.rank if row.suits or not row.cards else (row.cards.bit_length() - 1) // 4 for row in ROWS], np.int8
)
_SPARE_TURNS = 32  # tribute and returns, and the picks, names and stops after 7s, 10s and Queens


def log_size(rules: Rules) -> int:
    """Room for the longest round: each card played alone, and passed on by all who can."""
    return (len(rules.deck) + 1) * (STALEMATE_PASSES if rules.uecda else rules.players) + _SPARE_TURNS


@compiled
def read_field(turn: Any, bits: tuple[int, int]) -> Any:
    """Of one turn, or of an array of them."""
    return (turn >> bits[0]) & bits_below(bits[1])


@compiled
def seen_by(turn: int, seat: int) -> int:
    """The turn without a card that went between two other players."""
    mover, to = read_field(turn, SEAT_BITS), read_field(turn, TO_BITS) - 1
    card = (read_field(turn, ACTION_BITS) << ACTION_BITS[0]) + (read_field(turn, RANK_BITS) << RANK_BITS[0])
    hidden = (to != NOBODY) & (to != seat) & (mover != seat)
    return turn - card + (UNSEEN_CARD << ACTION_BITS[0]) if hidden else turn


@compiled
def log_turn(state: State, log: Ints, kind: int, seat: int, action: int, to: int) -> None:
    flags = (
        REVERSED * is_reversed(state) + SUITS_LOCKED * (state.lock != 0) + NUMBERS_LOCKED * state.number_lock
    )
    log[state.turns] = (
        kind
        | (seat << SEAT_BITS[0])
        | ((to + 1) << TO_BITS[0])
        | (int(_RANKS[action]) << RANK_BITS[0])
        | (int(SIZE[action]) << SIZE_BITS[0])
        | (flags << FLAG_BITS[0])
        | (action << ACTION_BITS[0])
        | (state.pile << PILE_BITS[0])
    )
    state.turns += 1


@outlined
def log_cards(state: State, log: Ints, kind: int, seat: int, cards: int, to: int) -> None:
    while cards:
        card = min(cards & -cards, ONE_JOKER)
        log_turn(state, log, kind, seat, pick_of(card), to)
        cards -= card


@compiled
def pick_of(card: int) -> int:
    return JOKER_PICK if card == ONE_JOKER else FIRST_PICK + lowest_bit(card) - 4 * THREE


@compiled
def begin_log(state: State, log: Ints) -> None:
    """For a round that has just been dealt."""
    state.turns, last = 0, state.rules.players - 1
    for place in range(2 if state.exchanged else 0):
        payer = seat_with_title(state, last - place)
        log_cards(state, log, PAID, payer, state.tributes[payer], seat_with_title(state, place))


@outlined
def add_to_past(state: State, turns: Ints, past: Ints) -> None:
    """The round that has just ended."""
    added = len(turns) + state.rules.players
    for index in range(len(past)):
        source = index + added - len(past)  # counted from the round's first turn
        if source < 0:
            past[index] = past[index + added]
        elif source < len(turns):
            past[index] = turns[source]
        else:
            place = source - len(turns)
            past[index] = (
                STOPPED | (seat_with_title(state, place) << SEAT_BITS[0]) | ((place + 1) << RANK_BITS[0])
            )


@compiled
def make_logged_move(state: State, log: Ints, past: Ints, action: int) -> int:
    """`make_move`, and its entries in the log."""
    kind = (PASSED if state.phase == PLAY else STOPPED) if action == PASS else _KINDS[state.phase]
    log_turn(state, log, kind, state.turn, action, NOBODY if action == PASS else state.receiver)
    for step in range(state.rules.players if KIND[action] == NAME else 0):
        seat = seat_after(state.turn, step, state.rules.players)
        log_cards(state, log, BOMBED, seat, state.hands[seat] & whole_rank(int(RANK[action])), NOBODY)
    turns, effects = state.turns, make_move(state, action)
    if effects & (ROUND_OVER | MATCH_OVER) == ROUND_OVER:
        if len(past):
            add_to_past(state, log[:turns], past)
        begin_log(state, log)
    return effects
