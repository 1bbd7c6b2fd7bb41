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
    """Deal the first round of the match that this seed gives, and begin its log."""
    begin_match(as_state(row), seed)
    begin_log(as_state(row), log)


@entry
def start_from_hands(row: Ints, log: Ints, exchange: bool) -> None:
    """Begin a round, and its log, from hands that are given.

    The row holds the hands, the titles, and the leader unless the rules are to name one.
    """
    state = as_state(row)
    if state.leader == NOBODY:
        state.leader = usual_leader(state)
    begin_round(state, exchange)
    begin_log(state, log)


@entry
def try_move(row: Ints, log: Ints, action: int) -> int:
    """Make a move if it is legal, and return its effects. If not, return the objection, negated."""
    state = as_state(row)
    why_not = objection(state, action)
    if why_not:
        return -why_not
    no_past = log[:0]
    return make_logged_move(state, log, no_past, action)


@entry
def object_to(row: Ints, action: int) -> int:
    """Return why the mover may not make this move, or `legal.LEGAL`."""
    return objection(as_state(row), action)


@entry
def list_legal(row: Ints, out: Ints) -> int:
    """Write the mover's legal actions into `out`, and return how many there are."""
    return add_legal(as_state(row), out, 0)


def would_foul(state: State, action: int) -> bool:
    """Whether this legal move empties the mover's hand with a forbidden finish."""
    hand = state.hands[state.turn]
    if action == PASS or state.phase == EXCHANGE or cards_spent(hand, action) != hand:
        return False
    return fouls(state, action) if state.phase == PLAY else bool(state.fouling)


@entry
def hide(row: Ints, log: Ints, seat: int) -> None:
    """Erase from the row and the log all that this seat must not know."""
    hide_from(as_state(row), seat)
    for index in range(len(log)):
        log[index] = seen_by(log[index], seat)


@entry
def pay(row: Ints, effects: int, by_match: bool, rewards: Floats) -> None:
    """Add to `rewards` what each seat gets for a move with these effects."""
    add_rewards(as_state(row), effects, by_match, rewards)


@entry
def follow(row: Ints, log: Ints, past: Ints, actions: Ints) -> None:
    """Make moves that are known to be legal, and keep the match's past."""
    for index in range(len(actions)):
        make_logged_move(as_state(row), log, past, actions[index])
