"""What a person would call a move, for scripted bots and the table of habits in the docs."""

import numpy as np

from .._support.arrays import Flags, Floats
from ..core.actions import CARDS, NO_PLAY, PICK, SET
from ..core.cards import DECK, JOKER_SHIFT, THREE, TWO, to_bits
from ..encoding.decisions import Decisions
from ..encoding.moves import MOVE_SLICES
from ..encoding.observation import OBSERVATION_SLICES
from ..encoding.recall import TOLERANCE
from ..engine.state import PLAY


def jokers_and(*ranks: int) -> int:
    """Return a mask of cards that covers the count of Jokers, and every card of these ranks."""
    return (0b11 << JOKER_SHIFT) | to_bits(card for card in DECK if card.rank in ranks)


_TOP = jokers_and(TWO)
_TOP_REVERSED = jokers_and(THREE)
_ROUNDING = 1e-4  # less than any number of an observation but 0


def _column(rows: Floats, slices: dict[str, slice], name: str, part: int) -> Floats:
    """Return one column of a named field, for every row."""
    if name not in slices:
        raise KeyError(f"there is no {name!r}; choose from {', '.join(slices)}")
    columns = range(slices[name].start, slices[name].stop)
    if not 0 <= part < len(columns):
        raise IndexError(f"{name} has parts 0 to {len(columns) - 1}, not {part}")
    return rows[:, columns[part]]


class MoveTraits:
    """Move features and the observation by name, for writing scripted bots.

    Every array that it gives has shape [moves], with an entry for each of `decisions.legal`.

    Args:
        decisions: The positions and their legal moves.

    Raises:
        ValueError: If `decisions` does not hold observations of this game, with moves that fit them.

    Example:
        >>> from daifugo_env import Game
        >>> game = Game.from_hands("standard", ["4S 4H 2S", "5S", "6S", "7S"], leader=0)
        >>> traits = MoveTraits(game.view(0).decision())  # the moves are 4S, 4H, 2S and 4S 4H
        >>> traits.splits.tolist(), traits.tops.tolist()
        ([True, True, False, False], [False, False, True, False])
    """

    def __init__(self, decisions: Decisions) -> None:
        self.decisions = decisions
        self._features = decisions.move_features  # which refuses what is no observation

    def move(self, name: str, part: int = 0) -> Floats:
        """Return one move feature.

        Args:
            name: A key of `MOVE_SLICES`.
            part: Which of that feature's columns, from 0.

        Returns:
            A float array of shape [moves].

        Raises:
            KeyError: If there is no such feature.
            IndexError: If it has no such part.
        """
        return _column(self._features, MOVE_SLICES, name, part)

    def seen(self, name: str, part: int = 0) -> Floats:
        """Return one number of the observation, from each move's position.

        Args:
            name: A key of `OBSERVATION_SLICES`.
            part: Which of that field's columns, from 0.

        Returns:
            A float array of shape [moves]. What is 0 but for rounding is exactly 0.

        Raises:
            KeyError: If there is no such field.
            IndexError: If it has no such part.
        """
        column = _column(self.decisions.observation, OBSERVATION_SLICES, name, part)
        return np.where(abs(column) < _ROUNDING, 0, column)[self.decisions.owners]

    def anywhere(self, condition: Flags) -> Flags:
        """Return, for each move, whether a condition holds for any move of the same position.

        Args:
            condition: A boolean array of shape [moves].

        Returns:
            A boolean array of shape [moves].
        """
        owners = self.decisions.owners
        return np.bincount(owners, condition)[owners] > 0

    @property
    def passes(self) -> Flags:
        """Whether each move is a pass."""
        return self.move("kind", NO_PLAY) > 0

    @property
    def picks(self) -> Flags:
        """Whether each move picks a card to return, give or discard, or names a rank."""
        return self.move("kind", PICK) > 0

    @property
    def plays(self) -> Flags:
        """Whether each move lays cards on the pile."""
        return ~self.passes & ~self.picks

    @property
    def leading(self) -> Flags:
        """Whether each move's player has the lead."""
        return (self.seen("pile_size") < TOLERANCE) & (self.seen("phase", PLAY) > 0.5)

    @property
    def answers(self) -> Flags:
        """Whether each move is a play on a pile that is not empty."""
        return self.plays & ~self.leading

    @property
    def fouls(self) -> Flags:
        """Whether each move goes out with a forbidden finish."""
        return self.move("fouls") > 0

    @property
    def splits(self) -> Flags:
        """Whether each move plays part of a rank as a set, and keeps the rest."""
        return (self.move("splits") > 0) & (self.move("kind", SET) > 0)

    @property
    def tops(self) -> Flags:
        """Whether each move spends a Joker or the strongest rank: a 2, or a 3 while the order is reversed."""
        cards = CARDS[self.decisions.legal]
        return (cards & np.where(self.seen("reversed") > 0.5, _TOP_REVERSED, _TOP)) != 0

    @property
    def could_answer_cheaply(self) -> Flags:
        """Whether each move's position has an answer that spends neither a Joker nor the strongest rank."""
        return self.anywhere(self.answers & ~self.tops)
