"""The facts of a game that everybody at the table knows."""

from typing import NamedTuple

from .._support.arrays import Ints, OwnArrays
from ..core.actions import PASS
from ..core.cards import THREE, TWO, suit_names
from ..core.moves import Move, move_of
from ..core.rules import Rules
from ..engine.bits import has_bit, suits_at
from ..engine.pile import is_reversed
from ..engine.state import FIELDS, NO_PLACE, NOBODY, PHASE_NAMES, fields_of
from .events import finishing_order


class Turn(NamedTuple):
    """One move of a round, as a seat saw it. A card that a bomb took reads as a pick by its holder."""

    seat: int
    move: Move | None  # None for a card that went unseen between two other players
    to: int | None = None  # who got the card that was picked


class Position(OwnArrays):
    """What `Game` and `View` have in common."""

    __slots__ = ("_log", "_orders", "_row", "_rules")

    _rules: Rules
    _row: Ints
    _log: Ints  # of the round, as `engine.log` lays it out
    _orders: tuple[tuple[int, ...], ...]

    def _read(self, field: str) -> int:
        return self._row.item(FIELDS[field].start)

    def _read_seat(self, field: str) -> int | None:
        seat = self._read(field)
        return None if seat == NOBODY else seat

    def _read_each(self, field: str) -> list[int]:
        values: list[int] = self._row[FIELDS[field]].tolist()
        return values[: self._rules.players]

    def _read_group(self, field: str) -> tuple[bool, ...]:
        seats = self._read(field)
        return tuple(has_bit(seats, seat) for seat in range(self._rules.players))

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def turn(self) -> int | None:
        """The seat to move; None when the match is over."""
        return self._read_seat("turn")

    @property
    def phase(self) -> str:
        """One of "exchange", "play", "give", "discard", "bomb" and "over"."""
        return PHASE_NAMES[self._read("phase")]

    @property
    def pile(self) -> Move | None:
        """The play to beat."""
        action = self._read("pile")
        return None if action == PASS else move_of(action)

    @property
    def pile_owner(self) -> int | None:
        return None if self._read("pile") == PASS else self._read("owner")

    @property
    def revolution(self) -> bool:
        return bool(self._read("revolution"))

    @property
    def jack_back(self) -> bool:
        return bool(self._read("jack_back"))

    @property
    def reversed(self) -> bool:
        """Whether lower ranks win."""
        return is_reversed(fields_of(self._row))

    @property
    def locked(self) -> bool:
        """Whether any suits are."""
        return bool(self._read("lock"))

    @property
    def locked_suits(self) -> tuple[str, ...]:
        """Such as ("spades", "hearts")."""
        return suit_names(self._read("lock"))

    @property
    def number_locked(self) -> bool:
        return bool(self._read("number_lock"))

    @property
    def bombed_ranks(self) -> tuple[int, ...]:
        """Those named in this round, which no hand holds any more. They count as `Card.rank` does."""
        return tuple(rank for rank in range(THREE, TWO + 1) if suits_at(self._read("bombed"), rank))

    @property
    def direction(self) -> int:
        """+1 while play goes up the seat numbers, else -1."""
        return self._read("direction")

    @property
    def picks_left(self) -> int:
        """How many more cards the mover must return or may give or discard, or ranks that it may name."""
        return self._read("picks_left")

    @property
    def receiver(self) -> int | None:
        """Who gets the cards that are being returned or given."""
        return self._read_seat("receiver")

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        return tuple(self._read_each("sizes"))

    @property
    def passed(self) -> tuple[bool, ...]:
        """By seat, in this trick."""
        return self._read_group("passed")

    @property
    def in_round(self) -> tuple[bool, ...]:
        return self._read_group("in_round")

    @property
    def places(self) -> tuple[int | None, ...]:
        """By seat: the place in this round, from 0, once it is certain."""
        return tuple(None if place == NO_PLACE else place for place in self._read_each("places"))

    @property
    def round(self) -> int:
        """From 0. It stays at the last round when the match is over."""
        return self._read("round_index")

    @property
    def previous(self) -> tuple[int, ...] | None:
        """The seats as they finished the last round, if there was one."""
        titles = self._read_each("results")
        return None if titles[0] == NO_PLACE else finishing_order(titles)

    @property
    def titles(self) -> tuple[str | None, ...]:
        """By seat, from the last round."""
        return tuple(
            None if place == NO_PLACE else self._rules.titles[place] for place in self._read_each("results")
        )

    @property
    def orders(self) -> list[list[int]]:
        """For each finished round, its seats from first to last."""
        return [list(order) for order in self._orders]

    @property
    def scores(self) -> list[int]:
        """Totals by seat."""
        return self._read_each("scores")
