"""What one seat knows."""

from typing import TYPE_CHECKING

import numpy as np

from .._support.arguments import as_count, check_version
from .._support.arrays import Floats, Ints
from .._support.seeds import as_seed
from ..core.actions import ALL_ACTIONS
from ..core.cards import Card, from_bits
from ..core.errors import IllegalMoveError
from ..core.moves import Move, MoveLike, move_of
from ..core.rules import Rules
from ..encoding.decisions import Decisions
from ..encoding.history import LONGEST_HISTORY, Tokens, as_history, tokens_for
from ..encoding.observation import OBSERVATION_SIZE, observe_with_mask
from ..engine import calls
from ..engine.log import ACTION_BITS, KIND_BITS, PAID, SEAT_BITS, TO_BITS, UNSEEN_CARD, read_field
from ..engine.state import FIELDS, fields_of
from .checking import check_move, legal_actions
from .position import Position, Turn

if TYPE_CHECKING:
    from .game import Game

_TURNS = FIELDS["turns"].start


class View(Position):
    """What one seat knows of a game at one moment. It is all that a bot gets.

    `Game.view` makes one. It is a snapshot, so later moves do not change it. It holds no hidden card and
    no seed, not even privately. `str(view)` gives all of it as text.

    Example:
        >>> from daifugo_env import Game
        >>> game = Game.from_hands("standard", ["4S 9H", "5S 5H", "6S", "7S"], leader=0)
        >>> view = game.view(0)
        >>> view.hand, view.hand_sizes
        ((<Card 4S>, <Card 9H>), (2, 2, 1, 1))
        >>> view.legal_moves()
        [<Move 4S>, <Move 9H>]
    """

    __slots__ = ("_seat",)

    def __init__(
        self, rules: Rules, seat: int, row: Ints, orders: tuple[tuple[int, ...], ...], log: Ints
    ) -> None:
        self._rules = rules
        self._seat = seat
        self._row = row
        self._orders = orders
        self._log = log

    @property
    def seat(self) -> int:
        """The seat whose view this is."""
        return self._seat

    @property
    def hand(self) -> tuple[Card, ...]:
        """The cards that this seat holds."""
        return from_bits(self._read_each("hands")[self._seat])

    @property
    def history(self) -> list[Turn]:
        """The turns of this round so far: its moves, and the cards that bombs took."""
        return turns_of(self._log)

    @property
    def tribute(self) -> tuple[Card, ...]:
        """The cards that this seat paid or was paid in this round."""
        return from_bits(sum(self._read_each("tributes")))

    def legal_actions(self) -> Ints:
        """Return the action ids of this seat's legal moves.

        Returns:
            An int64 array of shape [moves], in the order in which a batch lists them. It is empty unless
            this seat is to move.
        """
        return legal_actions(self._row) if self.turn == self._seat else np.empty(0, np.int64)

    def legal_moves(self) -> list[Move]:
        """Return this seat's legal moves.

        Returns:
            The moves in the order of their action ids. There are none unless this seat is to move.
        """
        return [move_of(action) for action in sorted(self.legal_actions().tolist())]

    def check(self, move: MoveLike) -> Move:
        """Return the legal move that the input means, without making it.

        Args:
            move: Text such as "7S 7H", a `Move` or an action id.

        Returns:
            The move that `Game.play` would make.

        Raises:
            IllegalMoveError: If it is another seat's turn, or `Game.play` would refuse the move.
        """
        if self.turn not in (self._seat, None):
            raise IllegalMoveError.because("not_your_turn", seat=self.turn)
        return check_move(self._row, move)

    def would_foul(self, move: MoveLike) -> bool:
        """Return whether a legal move would empty the hand with a forbidden finish.

        Args:
            move: Text such as "7S 7H", a `Move` or an action id.

        Returns:
            True if the move is a foul.

        Raises:
            IllegalMoveError: If this seat cannot make the move now.
        """
        return bool(calls.would_foul(fields_of(self._row), self.check(move).action))

    def observation(self, version: int | None = None) -> Floats:
        """Return this seat's observation, as the environments give it.

        Args:
            version: The version of the environment that the caller expects, or None for the present one.

        Returns:
            A float32 array of shape [OBSERVATION_SIZE], with numbers from 0 to 1.

        Raises:
            ValueError: If `version` is not the present one.
        """
        check_version(version)
        return self._observe()[0]

    def action_mask(self) -> np.typing.NDArray[np.int8]:
        """Return this seat's action mask, as the environments give it.

        Returns:
            An int8 array of shape [rules.num_actions], with 1 for each legal action. It is all 0 unless
            this seat is to move.
        """
        return self._observe()[1]

    def tokens(self, turns: int) -> Tokens:
        """Return the round's last turns as this seat saw them, a token for each.

        Args:
            turns: How many turns to return, from 1 to 1200.

        Returns:
            An int16 array of shape [turns, columns], with the columns of `TOKEN_SIZES`. The latest turn
            is last. If the round has had fewer turns, rows of zeros come first.

        Raises:
            ValueError: If `turns` is not a whole number in that range.
        """
        return tokens_for(self._row, self._log, self._seat, as_count(turns, "turns", 1, LONGEST_HISTORY))

    def decision(self, version: int | None = None, history: int | None = None) -> Decisions:
        """Return this position as a batch of one, which is what a network or `act_batch` takes.

        Args:
            version: The version of the environment that the caller expects, or None for the present one.
            history: How many turns of history to include, up to 1200. With 0 or None there is none.

        Returns:
            `Decisions` with one position, whose episode id is the seat.

        Raises:
            ValueError: If `version` is not the present one, or `history` is out of range.
        """
        legal = self.legal_actions()
        turns = as_history(history)
        return Decisions(
            self.observation(version)[None],
            legal,
            np.array([0, len(legal)]),
            history=self.tokens(turns)[None] if turns else None,
            episode_ids=np.array([self._seat]),
            num_actions=self._rules.num_actions,
        )

    def _observe(self) -> tuple[Floats, np.typing.NDArray[np.int8]]:
        """Return the observation and the action mask."""
        numbers = np.empty(OBSERVATION_SIZE, np.float32)
        mask = np.zeros(self._rules.num_actions, np.int8)
        observe_with_mask(self._row, self._seat, numbers, mask, np.empty(ALL_ACTIONS + 1, np.int64))
        return numbers, mask

    def sample_game(self, seed: int | None = None) -> "Game":
        """Return a game that this seat cannot tell from the real one.

        Args:
            seed: The seed of the random draws, or None for a fresh one.

        Returns:
            A game that gives this seat this same view. Each deal is as likely as the shuffle makes it.

        Raises:
            ValueError: If `seed` is neither None nor a whole number from 0 up.
        """
        from .sampling.drawing import draw_game  # which builds on Game, as Game does on View

        return draw_game(self, as_seed(seed))

    def sample_games(self, count: int, seed: int | None = None) -> list["Game"]:
        """Return many games that this seat cannot tell from the real one.

        This is far quicker than calling `sample_game` for each.

        Args:
            count: How many games to return, from 1 to 100,000.
            seed: The seed of the random draws, or None for a fresh one.

        Returns:
            Games that give this seat this same view. Each deal is as likely as the shuffle makes it.

        Raises:
            ValueError: If `count` is out of range, or `seed` is neither None nor a whole number from 0 up.
        """
        from .sampling.drawing import MOST_GAMES, draw_games

        return draw_games(self, as_count(count, "count", 1, MOST_GAMES), as_seed(seed))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View):
            return NotImplemented
        same_past = (self._seat, self._orders) == (other._seat, other._orders)
        return same_past and np.array_equal(self._log, other._log) and np.array_equal(self._row, other._row)

    def __hash__(self) -> int:
        return hash((self._seat, self._row.tobytes()))

    def __str__(self) -> str:
        from .describing import describe_view  # which builds on View

        return describe_view(self)

    def __repr__(self) -> str:
        return f"<View of seat {self._seat}: {' '.join(map(str, self.hand))}>"

    def _repr_html_(self) -> str:
        """Draw the table in Jupyter, as this seat sees it."""
        from .showing import view_as_html  # which builds on View

        return view_as_html(self)


class GuessingView(View):
    """A view at a UECda server, which does not mark tribute. So a receiver's `tribute` is only a guess."""

    __slots__ = ()

    @classmethod
    def of(cls, view: View) -> "GuessingView":
        """Return the same view, marked as such."""
        return cls(view._rules, view._seat, view._row, view._orders, view._log)


def view_of(rules: Rules, seat: int, row: Ints, orders: tuple[tuple[int, ...], ...], log: Ints) -> View:
    """Return a seat's view, from copies of a game's row and log without what the seat does not know."""
    log = log[: row.item(_TURNS)].copy()
    row = row.copy()
    calls.hide(row, log, seat)
    return View(rules, seat, row, orders, log)


def turns_of(log: Ints) -> list[Turn]:
    """Return the turns that a round's log holds, apart from the tribute."""
    fields = (read_field(log, bits).tolist() for bits in (KIND_BITS, SEAT_BITS, ACTION_BITS, TO_BITS))
    return [
        Turn(seat, None if action == UNSEEN_CARD else move_of(action), to - 1 if to else None)
        for kind, seat, action, to in zip(*fields, strict=True)
        if kind != PAID
    ]
