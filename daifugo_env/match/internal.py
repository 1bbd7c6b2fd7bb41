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
    """Return the state's row itself, which `engine.state` lays out. A view's row holds no hidden card."""
    return position._row


def round_log(position: Position) -> Ints:
    """Return the round's log itself, which `engine.log` lays out."""
    return position._log


def round_actions(game: Game) -> list[int]:
    """Return the actions of the present round so far."""
    return game._actions[len(game._actions) - game._read("moves") :]


def game_from(rules: Rules, row: Ints, actions: Sequence[int], orders: Sequence[Sequence[int]]) -> Game:
    """Rebuild the game in this row's position, by making `actions` from this round's deal.

    The game opens at that deal. `orders` are the finishing orders of the earlier rounds.
    """
    opening = opening_of(rules, row, tuple(map(tuple, orders)))
    game = Game._opened(rules, int(fields_of(row).seed), opening)
    for action in actions:
        game._advance(action)
    return game


def from_this_deal(game: Game) -> Game:
    """Return a copy that opens at this round's deal, and has no earlier moves. Nothing is played again."""
    opening = opening_of(game.rules, game._row, game._orders[: game.round])
    row = game._row.copy()
    log = game._log.copy()
    return Game._resumed(game.rules, opening, game._orders, row, log, round_actions(game))


def ends_round(row: Ints, action: int) -> bool:
    """Return whether the action, a row of the action table, is a legal move that would end the round."""
    effects = calls.try_move(row.copy(), np.empty(LONGEST_HISTORY, np.int64), action)
    return effects > 0 and bool(effects & ROUND_OVER)


def ended_by(game: Game, action: int) -> Game:
    """Return a copy of the game after this action, with this round as its last.

    If the action ends the round, no deal follows, so that round's turns stay in view.
    """
    ended = game.copy()
    ended._end_with_this_round()
    ended._advance(action)
    return ended


def movers_in(row: Ints, actions: Sequence[int]) -> list[int]:
    """Return the seat that makes each of these moves, which must be legal from this row on."""
    row = row.copy()
    log = np.empty(LONGEST_HISTORY, np.int64)
    movers = []
    for action in actions:
        movers.append(row.item(FIELDS["turn"].start))
        calls.try_move(row, log, action)
    return movers


def line_from(row: Ints, actions: Sequence[int], rules: Rules) -> tuple[Turn, ...]:
    """Return the turns that these legal moves add to the history of the row's mover, within this round."""
    row = row.copy()
    log = np.empty(log_size(rules), np.int64)
    state = fields_of(row)
    seat = state.turn
    state.turns = 0
    state.final_round = state.round_index
    calls.follow(row, log, NO_PAST, np.array(actions))
    log = log[: state.turns]
    calls.hide(row, log, seat)
    return tuple(turns_of(log))


class Past(OwnArrays):
    """Keeps the last turns of a game's finished rounds, and follows the game as it goes on."""

    def __init__(self, game: Game, turns: int) -> None:
        self._game = game
        self._replay = game.at(0)
        self._followed = 0
        self._turns = np.zeros(turns, np.int64)

    def turns(self) -> Ints:
        """Return the kept turns, as `engine.log` lays them out, after catching up with any new round."""
        if self._replay.round != self._game.round:
            actions = np.array(self._game._actions[self._followed :], np.int64)
            calls.follow(self._replay._row, self._replay._log, self._turns, actions)
            self._followed += len(actions)
        return self._turns

    def tokens(self, seat: int) -> Tokens:
        """Return the match's last turns as this seat saw them, with the present round's at the end."""
        return tokens_for(self._game._row, self._game._log, seat, len(self._turns), self.turns())


def with_row(view: View, row: Ints) -> View:
    """Return the same seat's view of an altered state, with the same history."""
    return View(view.rules, view.seat, row, view._orders, view._log)


def advance(game: Game, move: Any) -> int:
    """Make a move as `Game.play` does, without the cost of events. Return the bits of `engine.effects`."""
    return game._advance(game._action_of(move))


play_with_effects = Game._play
