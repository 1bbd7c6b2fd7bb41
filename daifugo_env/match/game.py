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
    """A whole match, hidden cards and all. The next deal follows a round's end at once.

    Give a bot `game.view(seat)`, never the game itself.

    Args:
        rules: A preset's name or a `Rules`.
        seed: Fixes the deals, which depend on it and the round alone. Without one, it is drawn afresh.

    Raises:
        ValueError: If the preset is unknown, or `seed` is neither None nor a whole number from 0 up.

    Example:
        >>> game = Game("standard", seed=7)
        >>> while game.turn is not None:
        ...     events = game.play(game.legal_moves()[-1])
        >>> print(events[-1])
        The match is over
        >>> len(game.orders), sum(game.scores)
        (4, 24)
    """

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
        """Start a match whose first round has these hands.

        Cards that are in no hand, and are not blind, count as played.

        Args:
            rules: A preset's name or a `Rules`.
            hands: Each seat's cards, as text such as "4H 7S JK", or as a collection of cards.
            leader: The seat that leads the first trick. Without one, the rules name it.
            previous: The last round's seats from first to last, which gives the titles.
            exchange: Whether the tribute and the returns come first. It needs `previous`.
            seed: Fixes the later deals, and whatever else is drawn.
            blind: The blind cards, if the rules have any. Without them, the seed draws them.

        Returns:
            The game, before its first move.

        Raises:
            ValueError: If the arguments do not fit the rules or each other, as when a card is there twice.

        Example:
            >>> game = Game.from_hands("standard", ["4H 7S", "6H 9S", "8H", "3C"], leader=0)
            >>> _ = game.play("4H")
            >>> [str(event) for event in game.play("6H")]
            ['Player 1 played 6H', 'The suits are locked']
        """
        rules = as_rules(rules)
        seed = as_seed(seed)
        opening = Opening.checked(rules, hands, leader, previous, exchange, blind=blind)
        return cls._opened(rules, seed, opening)

    @classmethod
    def _opened(cls, rules: Rules, seed: int, opening: Opening | None) -> "Game":
        """Start a game from arguments that have been checked."""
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
        """Make a game that stands at this row. It keeps the arrays and the list, and copies nothing."""
        game = cls.__new__(cls)
        game._rules = rules
        game._opening = opening
        game._orders = orders
        game._row = row
        game._log = log
        game._actions = actions
        return game

    def _begin(self, rules: Rules, seed: int, opening: Opening | None) -> None:
        self._rules = rules
        self._opening = opening
        self._actions: list[int] = []
        self._log = np.zeros(log_size(rules), np.int64)
        if opening:
            self._row = opening.start(rules, seed, self._log)
            self._orders = opening.orders
        else:
            self._row = blank_row(rules)
            self._orders = ()
            calls.start_match(self._row, self._log, seed)

    @property
    def seed(self) -> int:
        """The seed of the deals."""
        return self._read("seed")

    @property
    def moves(self) -> list[Move]:
        """Every move of the match so far, in order."""
        return [move_of(action) for action in self._actions]

    def hand(self, seat: int) -> tuple[Card, ...]:
        """Return the cards that a seat holds.

        Args:
            seat: The seat, from 0.

        Returns:
            Its cards, from weak to strong in the normal order.

        Raises:
            ValueError: If there is no such seat.
        """
        return from_bits(self._read_each("hands")[as_seat(self._rules, seat)])

    @property
    def blind(self) -> tuple[Card, ...]:
        """The cards that went to no hand in this round."""
        return from_bits(self._read("blind"))

    def legal_moves(self) -> list[Move]:
        """Return the mover's legal moves.

        Returns:
            The moves in the order of their action ids. There are none once the match is over.
        """
        return [move_of(action) for action in sorted(legal_actions(self._row).tolist())]

    def play(self, move: MoveLike) -> list[Event]:
        """Make a move for the seat whose turn it is.

        Args:
            move: Text such as "7S 7H" or "pass", a `Move` or an action id.

        Returns:
            The move's events, in order. After a round's last move they include the next deal.

        Raises:
            IllegalMoveError: If the move cannot be made now. The game is then as it was.
            MalformedMoveError: If the input is no move in any position.
            AmbiguousMoveError: If a bare Joker has more than one legal reading.
        """
        return self._play(move)[0]

    def _play(self, move: MoveLike) -> tuple[list[Event], int]:
        """Make a move, and return its events and the engine's effects."""
        action = self._action_of(move)
        before = self._row.copy()
        effects = self._advance(action)
        return move_events(fields_of(before), move_of(action), effects, fields_of(self._row)), effects

    def _action_of(self, move: Any) -> int:
        """Return the action id that the input means.

        Input that can mean only one is not checked here, since `_advance` does that.
        """
        action = exact_action(move)
        return check_move(self._row, move).action if action is None else action

    def _advance(self, action: int) -> int:
        """Make the move with this action id, without the cost of events. Return the engine's effects."""
        effects = calls.try_move(self._row, self._log, action)
        if effects < 0:
            check_move(self._row, action)  # which raises the error that says why not
        self._actions.append(action)
        if effects & ROUND_OVER:
            self._orders += (finishing_order(self._read_each("results")),)
        return effects

    def _end_with_this_round(self) -> None:
        """Make this round the last. No deal will follow it, so its turns stay in view."""
        fields_of(self._row).final_round = self.round

    def view(self, seat: int) -> View:
        """Return what a seat knows now.

        Args:
            seat: The seat, from 0. It need not be the mover's.

        Returns:
            A snapshot, which holds no hidden card and which later moves do not change.

        Raises:
            ValueError: If there is no such seat.
        """
        return view_of(self._rules, as_seat(self._rules, seat), self._row, self._orders, self._log)

    def copy(self) -> "Game":
        """Copy the game.

        Returns:
            A game in the same position and with the same later deals, which plays on by itself.
        """
        row = self._row.copy()
        log = self._log.copy()
        actions = self._actions.copy()
        return self._resumed(self._rules, self._opening, self._orders, row, log, actions)

    __copy__ = copy

    def at(self, moves: int) -> "Game":
        """Return the game as it stood earlier.

        Args:
            moves: How many of its moves have been made, from 0 to all of them.

        Returns:
            A new game. This one stays as it is.

        Raises:
            ValueError: If `moves` is not a whole number in that range.
        """
        moves = as_count(moves, "moves", 0, len(self._actions))
        game = self._opened(self._rules, self.seed, self._opening)
        for action in self._actions[:moves]:
            game._advance(action)
        return game

    def events(self) -> list[Event]:
        """Return all that has happened, by playing the match again.

        Returns:
            Every event from the first deal on. They name hidden cards too: see `Event.seen_by`.
        """
        game = self.at(0)
        events = opening_events(fields_of(game._row))
        for move in self.moves:
            events += game.play(move)
        return events

    def to_dict(self) -> dict[str, Any]:
        """Return the game as data that JSON can hold.

        Returns:
            What `save` writes: the rules, the seed, and each round's hands and moves.
        """
        game = self.at(0)
        rounds = [records.RecordedRound(game._read_each("dealt"), [])]
        for action in self._actions:
            rounds[-1].moves.append(str(move_of(action)))
            if game._advance(action) & (ROUND_OVER | MATCH_OVER) == ROUND_OVER:
                rounds.append(records.RecordedRound(game._read_each("dealt"), []))
        return records.Record(self._rules, self.seed, self._opening, rounds).to_dict()

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Game":
        """Rebuild a game by playing its recorded moves again.

        Args:
            data: What `to_dict` gave, in this release or an earlier one.

        Returns:
            The game, after its last move.

        Raises:
            ValueError: If the data is damaged, foreign or newer, or a move is against the rules.
        """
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
        """Write the game as a JSON file. A failure leaves any earlier file as it was.

        Args:
            path: The file to write.

        Raises:
            OSError: If it cannot be written.
        """
        write_json(path, self.to_dict())

    @classmethod
    def load(cls, path: StrPath) -> "Game":
        """Open a saved game.

        Args:
            path: A file from `save`, one of the arena's records, or a match of `daifugo play`.

        Returns:
            The game, after its last move.

        Raises:
            BadFileError: If the file is damaged, foreign, newer or against the rules.
            OSError: If it cannot be read.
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
