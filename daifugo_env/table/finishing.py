"""Foreseeing a forbidden finish. The engine is asked which finishes are fouls."""

from ..core.cards import Card, to_bits
from ..core.moves import readings
from ..engine import calls
from ..engine.state import PLAY, fields_of
from ..match.internal import state_row
from ..match.view import View


def only_fouls_left(view: View) -> bool:
    """Whether every way to play out the hand is a foul. A play of cards that each foul alone fouls too."""
    hand = view.hand
    if not hand or view.turn is None or (view.turn == view.seat and _can_shed(view)):
        return False
    return all(_fouls_alone(view, card) for card in hand)


def _can_shed(view: View) -> bool:
    """Whether the gift, discard or bomb that is under way can empty the hand."""
    if view.phase == "bomb":
        return (
            not any(card.is_joker for card in view.hand)
            and len({card.rank for card in view.hand}) <= view.picks_left
        )
    return view.phase in ("give", "discard") and len(view.hand) <= view.picks_left


def _fouls_alone(view: View, card: Card) -> bool:
    state = fields_of(state_row(view).copy())
    state.turn, state.phase, state.hands[view.seat] = view.seat, PLAY, to_bits([card])
    return bool(calls.would_foul(state, readings(str(card))[0].action))
