"""Turning input into a legal move, or into an error that says why it is not one."""

import numpy as np

from .._support.arrays import Ints
from ..core.actions import ALL_ACTIONS, ROWS
from ..core.cards import from_bits, suit_names, write_cards
from ..core.errors import AmbiguousMoveError, IllegalMoveError
from ..core.moves import Move, MoveLike, exact_action, move_of, readings
from ..engine import calls, legal
from ..engine.bits import common, suits_at
from ..engine.pile import can_counter, is_reversed, open_suits
from ..engine.state import BOMB, DISCARD, EXCHANGE, GIVE, PLAY, State, fields_of

_MUST = {EXCHANGE: "must_return", GIVE: "must_give", DISCARD: "must_discard", BOMB: "must_name"}


def legal_actions(row: Ints) -> Ints:
    """Return the mover's legal actions in the engine's order, which is how a batch lists them."""
    out = np.empty(ALL_ACTIONS + 1, np.int64)
    return out[: calls.list_legal(row, out)].copy()


def check_move(row: Ints, move: MoveLike) -> Move:
    """Return the legal move that the input means, or raise an IllegalMoveError that says why not."""
    action = exact_action(move)
    if action is not None and calls.object_to(row, action) == legal.LEGAL:
        return move_of(action)
    objections = {reading: calls.object_to(row, reading.action) for reading in readings(move)}
    allowed = [reading for reading, objection in objections.items() if objection == legal.LEGAL]
    # Where a set and a straight take the same cards, bare Jokers are the set's own notation.
    allowed = [reading for reading in allowed if not ROWS[reading.action].named] or allowed
    if len(allowed) == 1:
        return allowed[0]
    if allowed:
        error = AmbiguousMoveError.because("ambiguous", readings=" or ".join(map(str, allowed)))
        error.readings = tuple(allowed)
        raise error.within(f"{move!r} is ambiguous")
    nearest = max(objections, key=objections.__getitem__)  # later objections pass more of the checks
    raise _explain(fields_of(row), nearest, objections[nearest]).within(f"{nearest} is illegal")


def _explain(state: State, move: Move, objection: int) -> IllegalMoveError:
    """Return the error that puts the engine's objection to a move into words."""
    because = IllegalMoveError.because
    pile = move_of(int(state.pile))
    match objection:
        case legal.GAME_OVER:
            return because("match_over")
        case legal.WRONG_PHASE if state.phase == PLAY:
            return because("nothing_to_name" if move.kind == "name" else "nothing_to_pick")
        case legal.WRONG_PHASE:
            return because(_MUST[state.phase])
        case legal.MUST_LEAD:
            return because("must_lead")
        case legal.NOT_IN_RULES if move.kind == "name":
            return because("already_named" if suits_at(state.named, move.rank or 0) else "rank_absent")
        case legal.NOT_IN_RULES if move.kind == "straight":
            return because("straight_out_of_range" if state.rules.straights else "no_straights")
        case legal.NOT_IN_RULES:
            return because("joker_must_name" if state.rules.uecda else "joker_must_be_bare")
        case legal.NOT_HELD:
            cards = ROWS[move.action].cards
            lacking = cards - common(cards, int(state.hands[state.turn]))
            return because("not_held", cards=write_cards(from_bits(lacking)))
        case legal.WRONG_SHAPE if state.pile_size == 1:
            return because("needs_single")
        case legal.WRONG_SHAPE:
            return because("needs_straight" if pile.kind == "straight" else "needs_set", size=len(pile.cards))
        case legal.TOO_WEAK:
            return because(_too_weak(state, pile), pile=str(pile))
    partial = open_suits(state) != state.lock
    return because("partial_lock" if partial else "suit_lock", suits=suit_names(int(state.lock)))


def _too_weak(state: State, pile: Move) -> str:
    """Return the code of the reason why a play of the right shape does not beat the pile."""
    if pile.kind == "jokers":
        if state.rules.sandstorm:
            return "only_threes" if can_counter(state) else "only_sandstorm"
        return "only_spade_three" if can_counter(state) else "unbeatable"
    if state.number_lock:
        return "number_lock_down" if is_reversed(state) else "number_lock_up"
    if state.rules.equal_rank:
        return "too_high_or_equal" if is_reversed(state) else "too_low_or_equal"
    if state.rules.uecda and pile.kind == "straight":
        return "not_wholly_lower" if is_reversed(state) else "not_wholly_higher"
    return "too_high" if is_reversed(state) else "too_low"
