"""The one way from other folders to the engine's state behind a `Game` or a `View`. Not for users."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._support.arrays import Ints, OwnArrays
from ..core.rules import Rules
from ..encoding.history import LONGEST_HISTORY, Tokens, tokens_for
from ..engine import calls
from ..engine.effects import ROUND_OVER
from ..engine.state import NO_PLACE, NOBODY, fields_of
from .events import finishing_order
from .game import Game
from .opening import Opening
from .position import Position
from .view import View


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
    state = fields_of(row)
    titles, leader = state.titles[: rules.players].tolist(), int(state.leader)
    opening = Opening(
        tuple(state.dealt[: rules.players].tolist()),
        None if leader == NOBODY else leader,
        None if titles[0] == NO_PLACE else finishing_order(titles),
        bool(state.exchanged),
        tuple(map(tuple, orders)),
        int(state.blind),
    )
    game = Game._opened(rules, int(state.seed), opening)
    for action in actions:
        game._advance(action)
    return game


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
