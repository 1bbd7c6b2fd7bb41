"""The engine as Python calls it, for one game. Callers check that seats and actions are in range."""

from .._support.arrays import Floats, Ints
from .._support.compiling import entry
from ..core.actions import PASS
from .deal import begin_match, begin_round, usual_leader
from .knowledge import hide_from
from .legal import add_legal, objection
from .log import begin_log, make_logged_move, seen_by
from .pile import cards_spent, fouls
from .rewards import add_rewards
from .state import EXCHANGE, NOBODY, PLAY, State, as_state


@entry
def start_match(row: Ints, log: Ints, seed: int) -> None:
    begin_match(as_state(row), seed)
    begin_log(as_state(row), log)


@entry
def start_from_hands(row: Ints, log: Ints, exchange: bool) -> None:
    """The row holds the hands, the titles, and the leader unless the rules are to name one."""
    state = as_state(row)
    if state.leader == NOBODY:
        state.leader = usual_leader(state)
    begin_round(state, exchange)
    begin_log(state, log)


@entry
def try_move(row: Ints, log: Ints, action: int) -> int:
    """The move's effects or, if it is illegal and so not made, the objection negated."""
    state = as_state(row)
    why_not = objection(state, action)
    return -why_not if why_not else make_logged_move(state, log, log[:0], action)


@entry
def object_to(row: Ints, action: int) -> int:
    return objection(as_state(row), action)


@entry
def list_legal(row: Ints, out: Ints) -> int:
    return add_legal(as_state(row), out, 0)


def would_foul(state: State, action: int) -> bool:
    """Whether this legal move empties the mover's hand with a forbidden finish."""
    hand = state.hands[state.turn]
    if action == PASS or state.phase == EXCHANGE or cards_spent(hand, action) != hand:
        return False
    return fouls(state, action) if state.phase == PLAY else bool(state.fouling)


@entry
def hide(row: Ints, log: Ints, seat: int) -> None:
    hide_from(as_state(row), seat)
    for index in range(len(log)):
        log[index] = seen_by(log[index], seat)


@entry
def pay(row: Ints, effects: int, by_match: bool, rewards: Floats) -> None:
    add_rewards(as_state(row), effects, by_match, rewards)


@entry
def follow(row: Ints, log: Ints, past: Ints, actions: Ints) -> None:
    """Make moves that are known to be legal, and keep the match's past."""
    for index in range(len(actions)):
        make_logged_move(as_state(row), log, past, actions[index])
