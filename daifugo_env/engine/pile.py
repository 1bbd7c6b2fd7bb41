"""What beats the pile, and what a play does to it."""

from .._support.compiling import compiled
from ..core.actions import CARDS, JOKERS, KIND, NO_PLAY, PASS, RANK, SET, SIZE, STRAIGHT, SUITS
from ..core.cards import ABOVE_TWO, EIGHT, FIVE, JACK, JOKER_SHIFT, NINE, SEVEN, SPADE_THREE, TEN, THREE, TWO
from .bits import bits_below, suits_at
from .effects import (
    EIGHT_CUT,
    FIVE_SKIP,
    JACK_BACK,
    NINE_REVERSE,
    REVOLUTION,
    SEVEN_GIVE,
    SPADE_THREE_COUNTER,
    SUIT_LOCK,
    TEN_DISCARD,
)
from .state import State


@compiled
def is_reversed(state: State) -> bool:
    return bool(state.revolution != state.jack_back)


@compiled
def strength(rank: int, size: int, reverse: bool) -> int:
    """How strong the weak end of `size` ranks from `rank` up is: 1 for a 3, or for a 2 in reverse."""
    return ABOVE_TWO - (rank + size - 1) if reverse else rank


@compiled
def beating_ranks(state: State) -> int:
    """All four bits of every rank at which a set, or the low end of a straight, beats the pile."""
    if state.pile_kind == NO_PLAY:
        return -1
    if state.pile_kind == JOKERS:
        return 0
    step = state.pile_size if state.rules.uecda and state.pile_kind == STRAIGHT else 1
    if is_reversed(state):
        return bits_below(4 * max(state.pile_rank - step + 1, 0))
    return -1 << (4 * (state.pile_rank + step))


@compiled
def fits_lock(state: State, suits: int) -> bool:
    return state.lock == 0 or suits & ~state.lock == 0


@compiled
def can_counter(state: State) -> bool:
    """Whether the 3 of spades would beat the pile."""
    return state.rules.spade_three != 0 and state.pile_kind == JOKERS and state.pile_size == 1


@compiled
def cuts(state: State, action: int) -> bool:
    if KIND[action] == STRAIGHT:
        return state.rules.uecda != 0 and RANK[action] <= EIGHT < RANK[action] + SIZE[action]
    return state.rules.eight_cut != 0 and RANK[action] == EIGHT


@compiled
def revolts(state: State, action: int) -> bool:
    if KIND[action] == STRAIGHT:
        return bool(0 < state.rules.straight_revolution <= SIZE[action])
    return state.rules.revolution != 0 and SIZE[action] >= 4


@compiled
def locks(state: State, action: int) -> bool:
    if not state.rules.suit_lock or state.lock or KIND[action] == JOKERS or SUITS[action] != state.pile_suits:
        return False
    return state.rules.uecda != 0 or state.pile_jokers + (CARDS[action] >> JOKER_SHIFT) == 0


@compiled
def fouls(state: State, action: int) -> bool:
    """Whether going out on this play is forbidden."""
    if not state.rules.forbidden_finish:
        return False
    cards = CARDS[action]
    return bool(
        cards >> JOKER_SHIFT != 0
        or suits_at(cards, THREE if state.revolution else TWO) != 0
        or cuts(state, action)
        or (state.rules.spade_three != 0 and cards == SPADE_THREE)
    )


@compiled
def effects_of(state: State, action: int) -> int:
    """The house rules that a legal play would fire."""
    rank = RANK[action] if KIND[action] == SET else 0
    return (
        REVOLUTION * revolts(state, action)
        + EIGHT_CUT * cuts(state, action)
        + SUIT_LOCK * locks(state, action)
        + SPADE_THREE_COUNTER * (state.pile_kind == JOKERS)
        + JACK_BACK * state.rules.jack_back * (rank == JACK)
        + FIVE_SKIP * state.rules.five_skip * (rank == FIVE)
        + NINE_REVERSE * state.rules.nine_reverse * (rank == NINE)
        + SEVEN_GIVE * state.rules.seven_give * (rank == SEVEN)
        + TEN_DISCARD * state.rules.ten_discard * (rank == TEN)
    )


@compiled
def _show(state: State, action: int) -> None:
    state.pile = action
    state.pile_kind = KIND[action]
    state.pile_size = SIZE[action]
    state.pile_rank = RANK[action]
    state.pile_suits = SUITS[action]
    state.pile_jokers = CARDS[action] >> JOKER_SHIFT


@compiled
def lay(state: State, action: int) -> int:
    """Put a play on the pile and set the flags that it fires. Returns its effects."""
    effects = effects_of(state, action)
    _show(state, action)
    if effects & REVOLUTION:
        state.revolution ^= 1
    if effects & JACK_BACK:
        state.jack_back = 1
    if effects & SUIT_LOCK:
        state.lock = state.pile_suits
    if effects & NINE_REVERSE:
        state.direction = -state.direction
    return effects


@compiled
def clear_pile(state: State) -> None:
    _show(state, PASS)
    state.lock = state.jack_back = state.passed = 0
