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
"""The kinds of turn in a history. A token's `kind` column is an index into it."""
PADDING, PLAYED, PASSED, PAID, RETURNED, GAVE, DISCARDED, NAMED, BOMBED, STOPPED = range(len(TURN_KINDS))
UNSEEN_CARD = ALL_ACTIONS  # in place of the pick of a card that a seat did not see
NO_PAST = np.empty(0, np.int64)
REVERSED, SUITS_LOCKED, NUMBERS_LOCKED = 1, 2, 4  # the flags of the pile that the mover faced

# Each field's lowest bit and width. `to` is the receiver's seat + 1, or 0 for none.
KIND_BITS = (0, 4)
SEAT_BITS = (4, 3)
TO_BITS = (8, 3)
RANK_BITS = (16, 4)
SIZE_BITS = (20, 4)
FLAG_BITS = (24, 3)
ACTION_BITS = (32, 14)
PILE_BITS = (48, 14)

_BY_PHASE = {"exchange": RETURNED, "play": PLAYED, "give": GAVE, "discard": DISCARDED, "bomb": NAMED}
_KINDS = np.array([_BY_PHASE.get(phase, PADDING) for phase in PHASE_NAMES])
# A pick and Jokers alone have the rank of their card.
_RANKS = np.array(
    [row.rank if row.suits or not row.cards else (row.cards.bit_length() - 1) // 4 for row in ROWS], np.int8
)
_SPARE_TURNS = 32  # tribute and returns, and the picks, names and stops after 7s, 10s and Queens


def log_size(rules: Rules) -> int:
    """Return how many turns a round's log needs room for.

    In the longest round each card is played alone, and passed on by all who can.
    """
    return (len(rules.deck) + 1) * (STALEMATE_PASSES if rules.uecda else rules.players) + _SPARE_TURNS


@compiled
def read_field(turn: Any, bits: tuple[int, int]) -> Any:
    """Return one field, such as `SEAT_BITS`, of a turn or of an array of turns."""
    return (turn >> bits[0]) & bits_below(bits[1])


@compiled
def seen_by(turn: int, seat: int) -> int:
    """Return the turn as this seat saw it: without a card that went between two other players."""
    mover = read_field(turn, SEAT_BITS)
    to = read_field(turn, TO_BITS) - 1
    card = (read_field(turn, ACTION_BITS) << ACTION_BITS[0]) + (read_field(turn, RANK_BITS) << RANK_BITS[0])
    hidden = (to != NOBODY) & (to != seat) & (mover != seat)  # `&` spares the branches of `and`
    return turn - card + (UNSEEN_CARD << ACTION_BITS[0]) if hidden else turn


@compiled
def log_turn(state: State, log: Ints, kind: int, seat: int, action: int, to: int) -> None:
    """Append a turn to the log, with the pile as it stands. `to` is who gets the card, or NOBODY."""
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
    """Append a turn for each of these cards, from the lowest up, with the card's pick as its action."""
    while cards:
        card = min(cards & -cards, ONE_JOKER)  # the lowest that is left
        log_turn(state, log, kind, seat, pick_of(card), to)
        cards -= card


@compiled
def pick_of(card: int) -> int:
    """Return the action that picks a card, which is given as a bit set."""
    return JOKER_PICK if card == ONE_JOKER else FIRST_PICK + lowest_bit(card) - 4 * THREE


@compiled
def begin_log(state: State, log: Ints) -> None:
    """Begin the log of a round that has just been dealt, with any tribute as its first turns."""
    state.turns = 0
    last = state.rules.players - 1
    if state.exchanged:
        for place in range(2):
            payer = seat_with_title(state, last - place)
            log_cards(state, log, PAID, payer, state.tributes[payer], seat_with_title(state, place))


@outlined
def add_to_past(state: State, turns: Ints, past: Ints) -> None:
    """Append to `past` the turns of the round that has just ended, and a stop for each seat.

    `past` keeps its length, so its oldest entries drop out.
    """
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
    """Make a legal move as `make_move` does, log it, and return its effects.

    If the move ends a round but not the match, that round goes into `past`, and the log begins again.
    """
    if action == PASS:
        kind = PASSED if state.phase == PLAY else STOPPED
        to = NOBODY
    else:
        kind = _KINDS[state.phase]
        to = state.receiver
    log_turn(state, log, kind, state.turn, action, to)
    if KIND[action] == NAME:
        for step in range(state.rules.players):
            seat = seat_after(state.turn, step, state.rules.players)
            log_cards(state, log, BOMBED, seat, state.hands[seat] & whole_rank(int(RANK[action])), NOBODY)
    turns = state.turns
    effects = make_move(state, action)
    if effects & (ROUND_OVER | MATCH_OVER) == ROUND_OVER:
        if len(past):
            add_to_past(state, log[:turns], past)
        begin_log(state, log)
    return effects
