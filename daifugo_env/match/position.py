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
    """One move of a round, as a seat saw it. A card that a bomb took reads as a pick by its holder.

    Attributes:
        seat: Who moved.
        move: The move, or None for a card that went unseen between two other players.
        to: Who got the card that was picked, if anybody did.
    """

    seat: int
    move: Move | None
    to: int | None = None


class Position(OwnArrays):
    """The public facts of a game, which `Game` and `View` both show."""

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
        """Return a field that has a number for each seat."""
        values: list[int] = self._row[FIELDS[field]].tolist()
        return values[: self._rules.players]

    def _read_group(self, field: str) -> tuple[bool, ...]:
        """Return a field that has a bit for each seat."""
        seats = self._read(field)
        return tuple(has_bit(seats, seat) for seat in range(self._rules.players))

    @property
    def rules(self) -> Rules:
        """The rules of the match."""
        return self._rules

    @property
    def turn(self) -> int | None:
        """The seat to move, or None when the match is over."""
        return self._read_seat("turn")

    @property
    def phase(self) -> str:
        """What the mover is to do: "exchange", "play", "give", "discard" or "bomb"; "over" at the end."""
        return PHASE_NAMES[self._read("phase")]

    @property
    def pile(self) -> Move | None:
        """The play to beat, or None if the pile is empty."""
        action = self._read("pile")
        return None if action == PASS else move_of(action)

    @property
    def pile_owner(self) -> int | None:
        """The seat that made the play to beat, or None if the pile is empty."""
        return None if self._read("pile") == PASS else self._read("owner")

    @property
    def revolution(self) -> bool:
        """Whether a revolution is in force."""
        return bool(self._read("revolution"))

    @property
    def jack_back(self) -> bool:
        """Whether a Jack has turned the order round until the pile clears."""
        return bool(self._read("jack_back"))

    @property
    def reversed(self) -> bool:
        """Whether lower ranks win. A revolution and a Jack back cancel each other."""
        return is_reversed(fields_of(self._row))

    @property
    def locked(self) -> bool:
        """Whether a suit lock is in force."""
        return bool(self._read("lock"))

    @property
    def locked_suits(self) -> tuple[str, ...]:
        """The suits that the pile is locked to, such as ("spades", "hearts"). Empty if there is no lock."""
        return suit_names(self._read("lock"))

    @property
    def number_locked(self) -> bool:
        """Whether a number lock is in force, so that a play must be exactly one rank stronger."""
        return bool(self._read("number_lock"))

    @property
    def bombed_ranks(self) -> tuple[int, ...]:
        """The ranks that bombs have named in this round, which no hand holds any more.

        They count as `Card.rank` does, from 1 for the 3.
        """
        return tuple(rank for rank in range(THREE, TWO + 1) if suits_at(self._read("bombed"), rank))

    @property
    def direction(self) -> int:
        """The direction of play: +1 while it goes up the seat numbers, and -1 while it goes down."""
        return self._read("direction")

    @property
    def picks_left(self) -> int:
        """How many more cards the mover must return or may give or discard, or ranks that it may name."""
        return self._read("picks_left")

    @property
    def receiver(self) -> int | None:
        """The seat that gets the cards that are being returned or given, or None if none are."""
        return self._read_seat("receiver")

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        """The number of cards in each hand, by seat."""
        return tuple(self._read_each("sizes"))

    @property
    def passed(self) -> tuple[bool, ...]:
        """Whether each seat has passed in this trick. Under `play_after_pass`, since the last play."""
        return self._read_group("passed")

    @property
    def in_round(self) -> tuple[bool, ...]:
        """Whether each seat is still playing in this round."""
        return self._read_group("in_round")

    @property
    def places(self) -> tuple[int | None, ...]:
        """Each seat's place in this round, from 0 for first, or None until it is certain."""
        return tuple(None if place == NO_PLACE else place for place in self._read_each("places"))

    @property
    def round(self) -> int:
        """The number of the round, from 0. It stays at the last round when the match is over."""
        return self._read("round_index")

    @property
    def previous(self) -> tuple[int, ...] | None:
        """The seats of the last finished round from first to last, or None if there was none."""
        titles = self._read_each("results")
        return None if titles[0] == NO_PLACE else finishing_order(titles)

    @property
    def titles(self) -> tuple[str | None, ...]:
        """Each seat's title from the last finished round, or None for each if there was none."""
        return tuple(
            None if place == NO_PLACE else self._rules.titles[place] for place in self._read_each("results")
        )

    @property
    def orders(self) -> list[list[int]]:
        """The finishing order of each finished round: its seats from first to last."""
        return [list(order) for order in self._orders]

    @property
    def scores(self) -> list[int]:
        """Each seat's total points in the match so far."""
        return self._read_each("scores")
