"""Turning input into a legal move, or into an error that says why it is not one."""

import numpy as np

from .actions import ALL_ACTIONS, ROWS, STRAIGHT
from .cards import JOKER_SHIFT, REAL_CARDS, from_bits, suit_names, write_cards
from .compiling import Ints
from .engine import calls, legal
from .engine.state import DISCARD, EXCHANGE, GIVE, State, fields_of
from .moves import AmbiguousMoveError, IllegalMoveError, Move, MoveLike, move_of, readings


def legal_actions(row: Ints) -> Ints:
    """In the engine's order, as a batch lists them."""
    out = np.empty(ALL_ACTIONS + 1, np.int64)
    return out[: calls.list_legal(row, out)].copy()


def check_move(row: Ints, move: MoveLike) -> Move:
    objections = {reading: calls.object_to(row, reading.action) for reading in readings(move)}
    allowed = [reading for reading, objection in objections.items() if objection == legal.LEGAL]
    # Where a set and a straight take the same cards, bare Jokers are the set's own notation.
    allowed = [reading for reading in allowed if not ROWS[reading.action].named] or allowed
    if len(allowed) == 1:
        return allowed[0]
    if allowed:
        choices = " or ".join(map(str, allowed))
        raise AmbiguousMoveError(f"{move!r} is ambiguous: it can mean {choices}", tuple(allowed))
    nearest = max(objections, key=objections.__getitem__)  # later objections pass more of the checks
    raise IllegalMoveError(f"{nearest} is illegal: {_explain(fields_of(row), nearest, objections[nearest])}")


def _explain(state: State, move: Move, objection: int) -> str:
    pile = move_of(int(state.pile))
    match objection:
        case legal.GAME_OVER:
            return "the match is over"
        case legal.MUST_PICK if state.phase == EXCHANGE:
            return "a card must be returned first, with a pick"
        case legal.MUST_PICK:
            return f"pick a card to {({GIVE: 'give', DISCARD: 'discard'})[state.phase]}, or pass"
        case legal.MUST_PLAY:
            return "there is no card to return, give or discard now"
        case legal.MUST_LEAD:
            return "the leader may not pass"
        case legal.NOT_IN_RULES:
            return _not_in_rules(state, move)
        case legal.NOT_HELD:
            hand, cards = int(state.hands[state.turn]), ROWS[move.action].cards
            jokers = max((cards >> JOKER_SHIFT) - (hand >> JOKER_SHIFT), 0)
            lacking = from_bits((cards & ~hand & REAL_CARDS) + (jokers << JOKER_SHIFT))
            return f"the hand does not hold {write_cards(lacking)}"
        case legal.WRONG_SHAPE:
            shape = "straight" if pile.kind == "straight" else "set"
            return "the pile takes a " + (
                "single card" if state.pile_size == 1 else f"{shape} of {state.pile_size}"
            )
        case legal.TOO_WEAK:
            return _too_weak(state, pile)
    return f"the pile is locked to {' and '.join(suit_names(int(state.lock)))}"


def _not_in_rules(state: State, move: Move) -> str:
    if ROWS[move.action].kind == STRAIGHT:
        return "a straight runs within 3 to 2" if state.rule_straights else "straights are off"
    return (
        "a Joker in a set must name a suit"
        if state.rule_uecda
        else "a Joker in a set is bare, and a set has at most 4 cards"
    )


def _too_weak(state: State, pile: Move) -> str:
    if pile.kind == "jokers":
        only = state.rule_spade_three and state.pile_size == 1
        return "only the 3 of spades beats a Joker" if only else f"nothing beats {pile}"
    wholly = "wholly " if state.rule_uecda and pile.kind == "straight" else ""
    if state.revolution != state.jack_back:
        return f"the order is reversed, so it must be {wholly}lower than {pile}"
    return f"it must be {wholly}higher than {pile}"
