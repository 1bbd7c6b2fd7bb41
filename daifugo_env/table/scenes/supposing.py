"""What the engine says of cards that a seat is supposed to hold: their plays, and which finishes foul."""

from collections.abc import Iterable

from ..._support.arrays import Ints
from ...core.cards import Card, from_bits, to_bits
from ...core.moves import Move, move_of
from ...engine import calls
from ...engine.effects import CUTS
from ...engine.knowledge import unseen_by
from ...engine.pile import clear_pile, effects_of, lay
from ...engine.state import PLAY, fields_of
from ...match.checking import legal_actions
from ...match.internal import state_row
from ...match.view import View


def unseen(view: View) -> tuple[Card, ...]:
    """Return the cards that a seat has not seen, and that the others may therefore hold."""
    return from_bits(int(unseen_by(fields_of(state_row(view)), view.seat)))


def answers(view: View, cards: Iterable[Card]) -> list[Move]:
    """Return the plays from these cards that would go on the pile."""
    return _plays(_holding(view, cards))


def leads(view: View, cards: Iterable[Card]) -> list[Move]:
    """Return the plays from these cards that could be led, once the pile has cleared."""
    return _plays(_leading(view, cards))


def answers_to_lead(view: View, lead: Move, cards: Iterable[Card]) -> list[Move]:
    """Return the plays from these cards that would go on this lead. There are none if it cuts."""
    row = _leading(view, cards)
    fired = lay(fields_of(row), lead.action)
    return [] if fired & CUTS else _plays(row)


def effects(view: View, lead: Move) -> int:
    """Return the bits of `engine.effects` that this lead would fire."""
    return int(effects_of(fields_of(_leading(view, lead.cards)), lead.action))


def clean_finish(view: View, cards: tuple[Card, ...]) -> Move | None:
    """Return a lead that takes all these cards and is no foul, if there is one."""
    row = _leading(view, cards)
    whole = (move for move in _plays(row) if len(move.cards) == len(cards))
    return next((move for move in whole if not calls.would_foul(fields_of(row), move.action)), None)


def only_fouls_left(view: View) -> bool:
    """Return whether every way to play out the hand is a foul."""
    if not view.hand or view.turn is None:
        return False
    if view.turn == view.seat and _can_shed(view):
        return False
    # A play of cards that each foul alone fouls too, so only the single cards need be tried.
    return not any(clean_finish(view, (card,)) for card in view.hand)


def _can_shed(view: View) -> bool:
    """Return whether the gift, discard or bomb that is under way can empty the hand."""
    if view.phase == "bomb":
        has_joker = any(card.is_joker for card in view.hand)
        ranks = {card.rank for card in view.hand}
        return not has_joker and len(ranks) <= view.picks_left
    return view.phase in ("give", "discard") and len(view.hand) <= view.picks_left


def _holding(view: View, cards: Iterable[Card]) -> Ints:
    """Return a copy of the view's state in which its seat holds these cards, and is to play."""
    row = state_row(view).copy()
    state = fields_of(row)
    state.turn = view.seat
    state.phase = PLAY
    state.hands[view.seat] = to_bits(cards)
    return row


def _leading(view: View, cards: Iterable[Card]) -> Ints:
    """Return a copy of the view's state in which its seat holds these cards, and is to lead."""
    row = _holding(view, cards)
    clear_pile(fields_of(row))
    return row


def _plays(row: Ints) -> list[Move]:
    """Return a state's legal moves, but for a pass."""
    actions = sorted(legal_actions(row).tolist())
    return [move for move in map(move_of, actions) if move.cards]
