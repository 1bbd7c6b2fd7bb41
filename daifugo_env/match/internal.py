"""The one way from other folders to the engine's state behind a `Game` or a `View`. Not for users."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._support.arrays import Ints, OwnArrays
from ..core.rules import Rules
from ..encoding.history import LONGEST_HISTORY, Tokens, tokens_for
from ..engine import calls
from ..engine.effects import ROUND_OVER
from ..engine.log import NO_PAST, log_size
from ..engine.state import FIELDS, fields_of
from .game import Game
from .opening import opening_of
from .position import Position, Turn
from .view import View, turns_of


def state_row(position: Position) -> Ints:
    """The row itself, which `engine.state` lays out. A view's holds no hidden card."""
    return position._row


def round_log(position: Position) -> Ints:
    """The array itself, which `engine.log` lays out."""
    return position._log


def round_actions(game: Game) -> list[int]:
    return game._actions[len(game._actions) - game._read("moves") :]


def game_from(rules: Rules, row: Ints, actions: Sequence[int], orders: Sequence[Sequence[int]]) -> Game:
    """The game in this row's position. It opens at this round's deal, after the earlier `orders`."""
    game = Game._opened(rules, int(fields_of(row).seed), opening_of(rules, row, (*map(tuple, orders),)))
    for action in actions:
        game._advance(action)
    return game


def from_this_deal(game: Game) -> Game:
    """A copy that opens at this round's deal, and has no earlier moves. Nothing is played again."""
    opening = opening_of(game.rules, game._row, game._orders[: game.round])
    row, log = game._row.copy(), game._log.copy()
    return Game._resumed(game.rules, opening, game._orders, row, log, round_actions(game))


def ends_round(row: Ints, action: int) -> bool:
    """Whether this row of the action table is a legal move that would."""
    effects = calls.try_move(row.copy(), np.empty(LONGEST_HISTORY, np.int64), action)
    return effects > 0 and bool(effects & ROUND_OVER)


def ended_by(game: Game, action: int) -> Game:
    """A copy after the move that ends its round. No deal follows, so that round's turns stay in view."""
    ended = game.copy()
    ended._end_with_this_round()
    ended._advance(action)
    return ended


def movers_in(row: Ints, actions: Sequence[int]) -> list[int]:
    """The seat that makes each of these moves, which are legal from this row on."""
    row, log, movers = row.copy(), np.empty(LONGEST_HISTORY, np.int64), []
    for action in actions:
        movers.append(row.item(FIELDS["turn"].start))
        calls.try_move(row, log, action)
    return movers


def line_from(row: Ints, actions: Sequence[int], rules: Rules) -> tuple[Turn, ...]:
    """The turns that these legal moves add to the history of the row's mover, within this round."""
    row, log = row.copy(), np.empty(log_size(rules), np.int64)
    state = fields_of(row)
    seat, state.turns, state.final_round = state.turn, 0, state.round_index
    calls.follow(row, log, NO_PAST, np.array(actions))
    calls.hide(row, log := log[: state.turns], seat)
    return tuple(turns_of(log))


class Past(OwnArrays):
    """The last turns of a game's finished rounds, as `engine.log` lays them out. It follows the game."""

    def __init__(self, game: Game, turns: int) -> None:
        self._game, self._replay, self._followed = game, game.at(0), 0
        self._turns = np.zeros(turns, np.int64)

    def turns(self) -> Ints:
        if self._replay.round != self._game.round:
            actions = np.array(self._game._actions[self._followed :], np.int64)
            calls.follow(self._replay._row, self._replay._log, self._turns, actions)
            self._followed += len(actions)
        return self._turns

    def tokens(self, seat: int) -> Tokens:
        return tokens_for(self._game._row, self._game._log, seat, len(self._turns), self.turns())


def with_row(view: View, row: Ints) -> View:
    """The same seat's view of an altered state, with the same history."""
    return View(view.rules, view.seat, row, view._orders, view._log)


def advance(game: Game, move: Any) -> int:
    """`Game.play` without the cost of events. Returns the bits of `engine.effects`."""
    return game._advance(game._action_of(move))


play_with_effects = Game._play
