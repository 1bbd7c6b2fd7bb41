"""What a seat knows, and what it must not."""

from ..cards import ONE_JOKER, REAL_CARDS
from ..compiling import compiled
from ..rules import MAX_PLAYERS
from .bits import common
from .state import State


@compiled
def unseen_by(state: State, seat: int) -> int:
    """The cards that the other players hold, and those of a dethroned one."""
    return int(REAL_CARDS + state.rule_jokers * ONE_JOKER - state.gone - state.hands[seat])


@compiled
def traced_to(state: State, seat: int, other: int) -> int:
    """Cards that `seat` handed to `other` and has not seen since. A gift may have taken them further."""
    handed = state.handed[seat, other]
    return common(handed - common(handed, state.played[other]), unseen_by(state, seat))


@compiled
def are_partners(state: State, seat: int, other: int) -> bool:
    """Whether tribute goes between these two."""
    return bool(state.titles[seat] + state.titles[other] == state.rule_players - 1)


@compiled
def hide_from(state: State, seat: int) -> None:
    state.seed = 0
    for other in range(MAX_PLAYERS):
        if other != seat:
            state.hands[other] = state.dealt[other] = 0
            state.tributes[other] *= are_partners(state, seat, other)
            for receiver in range(MAX_PLAYERS):
                state.handed[other, receiver] = 0
