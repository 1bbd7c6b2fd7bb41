"""A match with its history."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._support.arguments import as_count
from .._support.arrays import Ints
from .._support.files import BadFileError, StrPath, write_json
from .._support.seeds import as_seed
from ..core.cards import Card, from_bits
from ..core.moves import Move, MoveLike, exact_action, move_of
from ..core.rules import Rules, as_rules
from ..engine import calls
from ..engine.effects import MATCH_OVER, ROUND_OVER
from ..engine.log import log_size
from ..engine.state import blank_row, fields_of
from ..formats import GAME, MATCH
from . import records
from .checking import check_move, legal_actions
from .events import Event, finishing_order, move_events, opening_events
from .opening import Hand, Opening, as_seat
from .position import Position
from .view import View, view_of


class Game(Position):
    """A whole match, hidden cards and all. The next deal follows a round's end at once."""

    __slots__ = ("_actions", "_opening")

    def __init__(self, rules: Rules | str = "standard", seed: int | None = None) -> None:
        self._begin(as_rules(rules), as_seed(seed), None)

    @classmethod
    def from_hands(
        cls,
        rules: Rules | str,
        hands: Sequence[Hand],
        leader: int | None = None,
        previous: Sequence[int] | None = None,
        exchange: bool = False,
        seed: int | None = 0,
        blind: Hand | None = None,
    ) -> "Game":
        """A match whose first round has these hands. Cards in no hand, and not blind, count as played.

        `previous` is last round's finishing order. With `exchange`, tribute and returns come first.
        Without a `leader`, the rules name one. Without `blind`, the seed draws any blind cards.
        """
        rules = as_rules(rules)
        return cls._opened(
            rules, as_seed(seed), Opening.checked(rules, hands, leader, previous, exchange, blind=blind)
        )

    @classmethod
    def _opened(cls, rules: Rules, seed: int, opening: Opening | None) -> "Game":
        game = cls.__new__(cls)
        game._begin(rules, seed, opening)
        return game

    @classmethod
    def _resumed(
        cls,
        rules: Rules,
        opening: Opening | None,
        orders: tuple[tuple[int, ...], ...],
        row: Ints,
        log: Ints,
        actions: list[int],
    ) -> "Game":
        game = cls.__new__(cls)
        game._rules, game._opening, game._orders = rules, opening, orders
        game._row, game._log, game._actions = row, log, actions
        return game

    def _begin(self, rules: Rules, seed: int, opening: Opening | None) -> None:
        self._rules, self._opening = rules, opening
        self._actions: list[int] = []
        self._log = np.zeros(log_size(rules), np.int64)
        if opening:
            self._row, self._orders = opening.start(rules, seed, self._log), opening.orders
        else:
            self._row, self._orders = blank_row(rules), ()
            calls.start_match(self._row, self._log, seed)

    @property
    def seed(self) -> int:
        return self._read("seed")

    @property
    def moves(self) -> list[Move]:
        """All so far."""
        return [move_of(action) for action in self._actions]

    def hand(self, seat: int) -> tuple[Card, ...]:
        return from_bits(self._read_each("hands")[as_seat(self._rules, seat)])

    @property
    def blind(self) -> tuple[Card, ...]:
        """The cards that went to no hand in this round."""
        return from_bits(self._read("blind"))

    def legal_moves(self) -> list[Move]:
        return [move_of(action) for action in sorted(legal_actions(self._row).tolist())]

    def play(self, move: MoveLike) -> list[Event]:
        """Make a move, given as text, a `Move` or an action id. A bad one raises IllegalMoveError."""
        return self._play(move)[0]

    def _play(self, move: MoveLike) -> tuple[list[Event], int]:
        action, before = self._action_of(move), self._row.copy()
        effects = self._advance(action)
        return move_events(fields_of(before), move_of(action), effects, fields_of(self._row)), effects

    def _action_of(self, move: Any) -> int:
        """A row of the action table. What can mean only one is not checked here, since `_advance` does it."""
        action = exact_action(move)
        return check_move(self._row, move).action if action is None else action

    def _advance(self, action: int) -> int:
        """`play` without the events, for a row of the action table. Returns the engine's effects."""
        effects = calls.try_move(self._row, self._log, action)
        if effects < 0:
            check_move(self._row, action)
        self._actions.append(action)
        if effects & ROUND_OVER:
            self._orders += (finishing_order(self._read_each("results")),)
        return effects

    def _end_with_this_round(self) -> None:
        """No deal will follow it, so its turns stay in view."""
        fields_of(self._row).final_round = self.round

    def view(self, seat: int) -> View:
        return view_of(self._rules, as_seat(self._rules, seat), self._row, self._orders, self._log)

    def copy(self) -> "Game":
        row, log, actions = self._row.copy(), self._log.copy(), self._actions.copy()
        return self._resumed(self._rules, self._opening, self._orders, row, log, actions)

    __copy__ = copy

    def at(self, moves: int) -> "Game":
        """A new game, as this one stood after this many moves."""
        moves = as_count(moves, "moves", 0, len(self._actions))
        game = self._opened(self._rules, self.seed, self._opening)
        for action in self._actions[:moves]:
            game._advance(action)
        return game

    def events(self) -> list[Event]:
        """All so far, from the first deal on."""
        game = self.at(0)
        return opening_events(fields_of(game._row)) + [
            event for move in self.moves for event in game.play(move)
        ]

    def to_dict(self) -> dict[str, Any]:
        """What `save` writes."""
        game = self.at(0)
        rounds = [records.RecordedRound(game._read_each("dealt"), [])]
        for action in self._actions:
            rounds[-1].moves.append(str(move_of(action)))
            if game._advance(action) & (ROUND_OVER | MATCH_OVER) == ROUND_OVER:
                rounds.append(records.RecordedRound(game._read_each("dealt"), []))
        return records.Record(self._rules, self.seed, self._opening, rounds).to_dict()

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Game":
        record = records.Record.from_dict(data)
        game = cls._opened(record.rules, record.seed, record.opening)
        for number, (hands, moves) in enumerate(record.rounds, game.round + 1):
            if game.round + 1 != number or game._read_each("dealt") != hands:
                raise ValueError(f"round {number} does not follow from the seed and the rounds before it")
            for count, move in enumerate(moves, 1):
                try:
                    if game.round + 1 != number:
                        raise ValueError("the round is already over")
                    game._advance(game._action_of(move))
                except ValueError as error:
                    raise ValueError(f"round {number}, move {count}: {error}") from None
        return game

    def save(self, path: StrPath) -> None:
        write_json(path, self.to_dict())

    @classmethod
    def load(cls, path: StrPath) -> "Game":
        """Open a file from `save`, one of the arena's records, or a match of `daifugo play`.

        Raises:
            BadFileError: The file is damaged, foreign, newer or against the rules.
        """
        return cls._load(path)[0]

    @classmethod
    def _load(cls, path: StrPath) -> tuple["Game", records.Seating | None]:
        try:
            data = GAME.read(path)
        except BadFileError as error:
            if error.values.get("found") != MATCH.name:
                raise
            data = MATCH.read(path).get("game", {})
        try:
            game = cls.from_dict(data)
            return game, records.Seating.from_dict(data, game.rules)
        except (ValueError, RecursionError) as error:
            raise BadFileError(path, error) from None

    def __repr__(self) -> str:
        return f"<Game {self._rules.name}, round {self.round + 1} of {self._rules.rounds}, {self.phase}>"

    def _repr_html_(self) -> str:
        """Draw the game in Jupyter with every hand, to be stepped through."""
        from .showing import game_as_html  # which builds on Game

        return game_as_html(self)


def load_with_seating(path: StrPath) -> tuple[Game, records.Seating | None]:
    """Open a file as `Game.load` does, and also return who played, if it says."""
    return Game._load(path)
