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
    return from_bits(int(unseen_by(fields_of(state_row(view)), view.seat)))


def answers(view: View, cards: Iterable[Card]) -> list[Move]:
    """The plays from these cards that would go on the pile."""
    return _plays(_holding(view, cards))


def leads(view: View, cards: Iterable[Card]) -> list[Move]:
    """The plays from these cards that could be led, once the pile has cleared."""
    return _plays(_leading(view, cards))


def answers_to_lead(view: View, lead: Move, cards: Iterable[Card]) -> list[Move]:
    """Return the plays from these cards that would go on this lead. There are none if it cuts."""
    row = _leading(view, cards)
    return [] if lay(fields_of(row), lead.action) & CUTS else _plays(row)


def effects(view: View, lead: Move) -> int:
    """Return the bits of `engine.effects` that this lead would fire."""
    return int(effects_of(fields_of(_leading(view, lead.cards)), lead.action))


def clean_finish(view: View, cards: tuple[Card, ...]) -> Move | None:
    """Return a lead that takes all these cards and is no foul, if there is one."""
    row = _leading(view, cards)
    whole = (move for move in _plays(row) if len(move.cards) == len(cards))
    return next((move for move in whole if not calls.would_foul(fields_of(row), move.action)), None)


def only_fouls_left(view: View) -> bool:
    """Whether every way to play out the hand is a foul. A play of cards that each foul alone fouls too."""
    if not view.hand or view.turn is None or (view.turn == view.seat and _can_shed(view)):
        return False
    return not any(clean_finish(view, (card,)) for card in view.hand)


def _can_shed(view: View) -> bool:
    """Whether the gift, discard or bomb that is under way can empty the hand."""
    if view.phase == "bomb":
        return (
            not any(card.is_joker for card in view.hand)
            and len({card.rank for card in view.hand}) <= view.picks_left
        )
    return view.phase in ("give", "discard") and len(view.hand) <= view.picks_left


def _holding(view: View, cards: Iterable[Card]) -> Ints:
    state = fields_of(row := state_row(view).copy())
    state.turn, state.phase, state.hands[view.seat] = view.seat, PLAY, to_bits(cards)
    return row


def _leading(view: View, cards: Iterable[Card]) -> Ints:
    clear_pile(fields_of(row := _holding(view, cards)))
    return row


def _plays(row: Ints) -> list[Move]:
    return [move for move in map(move_of, sorted(legal_actions(row).tolist())) if move.cards]
