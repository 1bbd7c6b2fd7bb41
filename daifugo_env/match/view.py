"""What one seat knows."""

import random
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
    """A snapshot from `Game.view`. It holds no hidden card and no seed, not even privately."""

    __slots__ = ("_seat",)

    def __init__(
        self, rules: Rules, seat: int, row: Ints, orders: tuple[tuple[int, ...], ...], log: Ints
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
        """The moves of this round, and the cards that bombs took."""
        return turns_of(self._log)

    @property
    def tribute(self) -> tuple[Card, ...]:
        """The cards that this seat paid or was paid in this round."""
        return from_bits(sum(self._read_each("tributes")))

    def legal_actions(self) -> Ints:
        """Empty unless this seat is to move."""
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
        return bool(calls.would_foul(fields_of(self._row), self.check(move).action))

    def observation(self, version: int | None = None) -> Floats:
        check_version(version)
        return self._observe()[0]

    def action_mask(self) -> np.typing.NDArray[np.int8]:
        return self._observe()[1]

    def tokens(self, turns: int) -> Tokens:
        """[turns, columns]: the round's last turns as this seat saw them, after any padding."""
        return tokens_for(self._row, self._log, self._seat, as_count(turns, "turns", 1, LONGEST_HISTORY))

    def decision(self, version: int | None = None, history: int | None = None) -> Decisions:
        """This position as a batch of one, with any history. Its episode id is the seat."""
        legal, turns = self.legal_actions(), as_history(history)
        return Decisions(
            self.observation(version)[None],
            legal,
            np.array([0, len(legal)]),
            history=self.tokens(turns)[None] if turns else None,
            episode_ids=np.array([self._seat]),
            num_actions=self._rules.num_actions,
        )

    def _observe(self) -> tuple[Floats, np.typing.NDArray[np.int8]]:
        numbers = np.empty(OBSERVATION_SIZE, np.float32)
        mask = np.zeros(self._rules.num_actions, np.int8)
        observe_with_mask(self._row, self._seat, numbers, mask, np.empty(ALL_ACTIONS + 1, np.int64))
        return numbers, mask

    def sample_game(self, seed: int | None = None) -> "Game":
        """A game with hidden cards and later deals drawn at random, which gives this seat this same view."""
        from .sampling import imagine_game, sight_of  # which builds on Game, as Game does on View

        sight, rng = sight_of(self), random.Random(as_seed(seed))
        while True:  # only the draw after a closing stalemate can come out otherwise
            game = imagine_game(sight, rng.getrandbits(48))
            if game._orders == self._orders:
                return game

    def sample_games(self, count: int, seed: int | None = None) -> list["Game"]:
        """Many such games, far more quickly. Each deal is as likely as the shuffle makes it."""
        from .sampling.history import history_of
        from .sampling.shuffling import MOST_GAMES, games_from_deals, shuffled

        count, rng = as_count(count, "count", 1, MOST_GAMES), np.random.default_rng(as_seed(seed))
        history, deal = history_of(self, int(rng.integers(2**63)))
        return games_from_deals(self, history, shuffled(history, deal, count, rng), rng)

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


def view_of(rules: Rules, seat: int, row: Ints, orders: tuple[tuple[int, ...], ...], log: Ints) -> View:
    """From copies of a game's row and log, with all that the seat does not know taken out."""
    row, log = row.copy(), log[: row.item(_TURNS)].copy()
    calls.hide(row, log, seat)
    return View(rules, seat, row, orders, log)


def turns_of(log: Ints) -> list[Turn]:
    fields = (read_field(log, bits).tolist() for bits in (KIND_BITS, SEAT_BITS, ACTION_BITS, TO_BITS))
    return [
        Turn(seat, None if action == UNSEEN_CARD else move_of(action), to - 1 if to else None)
        for kind, seat, action, to in zip(*fields, strict=True)
        if kind != PAID
    ]
