"""The one way from other folders to the engine's state behind a `Game` or a `View`. Not for users."""

from typing import Any

from .._support.arrays import Ints
from .game import Game
from .position import Position
from .view import View


def state_row(position: Position) -> Ints:
    """The row itself, which `engine.state` lays out. A view's holds no hidden card."""
    return position._row


def with_row(view: View, row: Ints) -> View:
    """The same seat's view of an altered state, with no history."""
    return View(view.rules, view.seat, row, view._orders, [])


def advance(game: Game, move: Any) -> int:
    """`Game.play` without the cost of events. Returns the bits of `engine.effects`."""
    return game._advance(game._action_of(move))


play_with_effects = Game._play
