"""From what a seat saw of a round to a path through the tree that shows it the same."""

import random

from ..core.cards import Card
from ..engine.deal import usual_leader
from ..engine.state import fields_of
from ..match.game import Game
from ..match.internal import state_row
from ..match.view import View
from .nodes import Node, StartLot


def imagined_round(node: Node, view: View, rng: random.Random) -> list[int]:
    """The outcomes and actions from this node, which opens the view's round."""
    game = view.sample_game(rng.getrandbits(48))
    opening = game.at(0)
    seat = _starting_seat(node, opening, rng)
    deal = [seat, *_holders(opening)] if isinstance(node, StartLot) else _holders(opening)
    return deal + [move.action for move in game.moves]


def _starting_seat(node: Node, opening: Game, rng: random.Random) -> int:
    """Where the 3 of diamonds leads, several may fit."""
    state, seats = fields_of(state_row(opening).copy()), []
    sizes, previous = tuple(state.dealt_sizes[: node.rules.players]), node.previous or None
    for seat, start in node.starts.items():
        state.seed = start.seed
        if (start.sizes, usual_leader(state)) == (sizes, state.leader):
            seats.append(seat)
    if not seats or opening.previous != previous or state.exchanged != bool(previous):
        raise ValueError(
            "this round did not begin as the rules begin one, so OpenSpiel's game has no such state"
        )
    return rng.choice(seats)


def _holders(opening: Game) -> list[int]:
    dealt = [event.cards for event in opening.events() if event.kind == "deal"]
    held: list[tuple[Card | None, int]] = [
        (card, holder) for holder, cards in enumerate([*dealt, opening.blind]) for card in cards
    ]
    return [holder for _, holder in sorted(held)]
