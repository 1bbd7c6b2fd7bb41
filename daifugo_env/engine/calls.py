"""The engine as Python calls it, for one game. Callers check that seats and actions are in range."""

from .._support.arrays import Floats, Ints
from .._support.compiling import entry
from ..core.actions import CARDS, KIND, PASS, PICK
from .deal import begin_match, begin_round, usual_leader
from .knowledge import hide_from
from .legal import add_legal, objection
from .pile import fouls
from .rewards import add_rewards
from .state import EXCHANGE, NOBODY, as_state
from .turns import make_move


@entry
def start_match(row: Ints, seed: int) -> None:
    begin_match(as_state(row), seed)


@entry
def start_from_hands(row: Ints, exchange: bool) -> None:
    """The row holds the hands, the titles, and the leader unless the rules are to name one."""
    state = as_state(row)
    if state.leader == NOBODY:
        state.leader = usual_leader(state)
    begin_round(state, exchange)


@entry
def try_move(row: Ints, action: int) -> int:
    """The move's effects or, if it is illegal and so not made, the objection negated."""
    state = as_state(row)
    why_not = objection(state, action)
    return -why_not if why_not else make_move(state, action)


@entry
def object_to(row: Ints, action: int) -> int:
    return objection(as_state(row), action)


@entry
def list_legal(row: Ints, out: Ints) -> int:
    return add_legal(as_state(row), out, 0)


@entry
def would_foul(row: Ints, action: int) -> bool:
    state = as_state(row)
    if action == PASS or state.phase == EXCHANGE or CARDS[action] != state.hands[state.turn]:
        return False
    return state.fouling != 0 if KIND[action] == PICK else fouls(state, action)


@entry
def hide(row: Ints, seat: int) -> None:
    hide_from(as_state(row), seat)


@entry
def pay(row: Ints, effects: int, by_match: bool, rewards: Floats) -> None:
    add_rewards(as_state(row), effects, by_match, rewards)
