"""What a seat knows, and what it must not."""

from .._support.compiling import compiled
from ..core.actions import STRAIGHT
from ..core.cards import ABOVE_TWO
from ..core.rules import MAX_PLAYERS
from .bits import common
from .pile import is_reversed, strength
from .state import PILE_SHAPES, State
from .tribute import are_partners


@compiled
def unseen_by(state: State, seat: int) -> int:
    """Return the cards that the other players hold, and the blind and dethroned ones that they might."""
    return int(state.deck - state.gone - state.hands[seat]) & ~state.bombed


@compiled
def traced_to(state: State, seat: int, other: int) -> int:
    """Return the cards that `seat` handed to `other` and has not seen since.

    A gift may have taken them further.
    """
    handed = state.handed[seat, other]
    return common(handed - common(handed, state.played[other]), unseen_by(state, seat))


@compiled
def remember_pass(state: State) -> None:
    """Keep the weakest pile that the mover has passed on, for each order and shape."""
    seat = state.turn
    # A pass on one's own play, under a lock or on Jokers tells the others little.
    telling = (state.pile_suits != 0) & (state.lock == 0) & (seat != state.owner)
    reverse = is_reversed(state)
    shape = min(max(state.pile_size, 1), PILE_SHAPES) - 1
    span = state.pile_size if state.pile_kind == STRAIGHT else 1
    weakness = (ABOVE_TWO - strength(state.pile_rank, span, reverse)) * int(telling)
    shift = 4 * (PILE_SHAPES * reverse + shape)
    weakest_yet = (state.declined[seat] >> shift) & 0b1111
    state.declined[seat] += max(weakness - weakest_yet, 0) << shift


@compiled
def hide_from(state: State, seat: int) -> None:
    """Erase from the state all that this seat must not know."""
    state.seed = state.blind = 0
    for other in range(MAX_PLAYERS):
        if other != seat:
            state.hands[other] = state.dealt[other] = 0
            if not are_partners(state, seat, other):
                state.tributes[other] = 0
            for receiver in range(MAX_PLAYERS):
                state.handed[other, receiver] = 0
