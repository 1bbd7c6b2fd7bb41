"""What one seat knows."""

import random
from typing import TYPE_CHECKING

import numpy as np

from .._support.arrays import Floats, Ints
from .._support.seeds import as_seed
from ..core.actions import ALL_ACTIONS
from ..core.cards import Card, from_bits
from ..core.errors import IllegalMoveError
from ..core.moves import Move, MoveLike, move_of
from ..core.rules import Rules
from ..encoding.decisions import Decisions
from ..encoding.observation import OBSERVATION_SIZE, observe_with_mask
from ..engine import calls
from ..engine.state import NO_PLACE, NOBODY
from .checking import check_move, legal_actions
from .events import finishing_order
from .position import Position, Turn

if TYPE_CHECKING:
    from .game import Game


class View(Position):
    """A snapshot from `Game.view`. It holds no hidden card and no seed, not even privately."""

    __slots__ = ("_log", "_seat")

    def __init__(
        self,
        rules: Rules,
        seat: int,
        row: Ints,
        orders: tuple[tuple[int, ...], ...],
        log: list[tuple[int, int, int]],
    ) -> None:
        self._rules, self._seat, self._row, self._orders, self._log = rules, seat, row, orders, log

    @property
    def seat(self) -> int:
        return self._seat

    @property
    def hand(self) -> tuple[Card, ...]:
        return from_bits(self._read_each("hands")[self._seat])

    @property
    def history(self) -> list[Turn]:
        """The moves of this round."""
        return [
            Turn(seat, None if action == NOBODY else move_of(action), None if to == NOBODY else to)
            for seat, action, to in self._log
        ]

    @property
    def tribute(self) -> tuple[Card, ...]:
        """The cards that this seat paid or was paid in this round."""
        return from_bits(sum(self._read_each("tributes")))

    def legal_actions(self) -> Ints:
        """None unless this seat is to move."""
        return legal_actions(self._row) if self.turn == self._seat else np.empty(0, np.int64)

    def legal_moves(self) -> list[Move]:
        return [move_of(action) for action in sorted(self.legal_actions().tolist())]

    def check(self, move: MoveLike) -> Move:
        """The legal move that the input means. Raises IllegalMoveError as `Game.play` would."""
        if self.turn not in (self._seat, None):
            raise IllegalMoveError.because("not_your_turn", seat=self.turn)
        return check_move(self._row, move)

    def would_foul(self, move: MoveLike) -> bool:
        """Whether this legal move empties the hand with a forbidden finish."""
        return bool(calls.would_foul(self._row, self.check(move).action))

    def observation(self) -> Floats:
        return self._observe()[0]

    def action_mask(self) -> np.typing.NDArray[np.int8]:
        return self._observe()[1]

    def decision(self) -> Decisions:
        """This one position in the form that batches have, with its move features."""
        legal = self.legal_actions()
        return Decisions(self.observation()[None], legal, np.array([0, len(legal)]))

    def _observe(self) -> tuple[Floats, np.typing.NDArray[np.int8]]:
        numbers, mask = np.empty(OBSERVATION_SIZE, np.float32), np.zeros(self._rules.num_actions, np.int8)
        observe_with_mask(self._row, self._seat, numbers, mask, np.empty(ALL_ACTIONS + 1, np.int64))
        return numbers, mask

    def sample_game(self, seed: int | None = None) -> "Game":
        """A game with hidden cards and later deals drawn by lot, which gives this seat this same view."""
        from .sampling import Sight, imagine_game  # which builds on Game, as Game does on View

        history, titles, leader = self.history, self._read_each("titles"), self._read_seat("leader")
        shown_diamond = leader is None and self.phase != "exchange"
        sight = Sight(
            self._rules,
            self._seat,
            hand=from_bits(self._read_each("dealt")[self._seat]),
            sizes=self._read_each("dealt_sizes"),
            turns=history,
            previous=None if titles[0] == NO_PLACE else finishing_order(titles),
            exchange=bool(self._read("exchanged")),
            tribute=self.tribute,
            leader=leader,
            diamond_holder=next((t.seat for t in history if t.to is None), self.turn)
            if shown_diamond
            else None,
            absent=from_bits(self._read("gone") - sum(self._read_each("played"))),
            orders=self._orders[: self.round],
        )
        rng = random.Random(as_seed(seed))
        while True:  # only the lot after a match's closing stalemate can come out otherwise
            game = imagine_game(sight, rng.getrandbits(48))
            if game._orders == self._orders:
                return game

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View):
            return NotImplemented
        same_story = (self._seat, self._orders, self._log) == (other._seat, other._orders, other._log)
        return same_story and np.array_equal(self._row, other._row)

    def __hash__(self) -> int:
        return hash((self._seat, self._row.tobytes()))

    def __repr__(self) -> str:
        return f"<View of seat {self._seat}: {' '.join(map(str, self.hand))}>"
