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
    """A mask for the count of Jokers, and for every card of these ranks."""
    return (0b11 << JOKER_SHIFT) | to_bits(card for card in DECK if card.rank in ranks)


_TOP, _TOP_REVERSED = jokers_and(TWO), jokers_and(THREE)
_ROUNDING = 1e-4  # less than any number of an observation but 0


def _column(rows: Floats, slices: dict[str, slice], name: str, part: int) -> Floats:
    if name not in slices:
        raise KeyError(f"there is no {name!r}; choose from {', '.join(slices)}")
    columns = range(slices[name].start, slices[name].stop)
    if not 0 <= part < len(columns):
        raise IndexError(f"{name} has parts 0 to {len(columns) - 1}, not {part}")
    return rows[:, columns[part]]


class MoveTraits:
    """Move features and the observation by name, with an entry for each legal move."""

    def __init__(self, decisions: Decisions) -> None:
        self.decisions = decisions
        self._features = decisions.move_features  # which refuses what is no observation

    def move(self, name: str, part: int = 0) -> Floats:
        return _column(self._features, MOVE_SLICES, name, part)

    def seen(self, name: str, part: int = 0) -> Floats:
        """From the observation of each move's position. What is 0 but for rounding is exactly 0."""
        column = _column(self.decisions.observation, OBSERVATION_SLICES, name, part)
        return np.where(abs(column) < _ROUNDING, 0, column)[self.decisions.owners]

    def anywhere(self, condition: Flags) -> Flags:
        """Whether it holds for any move of the same position."""
        owners = self.decisions.owners
        return np.bincount(owners, condition)[owners] > 0

    @property
    def passes(self) -> Flags:
        return self.move("kind", NO_PLAY) > 0

    @property
    def picks(self) -> Flags:
        return self.move("kind", PICK) > 0

    @property
    def plays(self) -> Flags:
        return ~self.passes & ~self.picks

    @property
    def leading(self) -> Flags:
        return (self.seen("pile_size") < TOLERANCE) & (self.seen("phase", PLAY) > 0.5)

    @property
    def answers(self) -> Flags:
        return self.plays & ~self.leading

    @property
    def fouls(self) -> Flags:
        return self.move("fouls") > 0

    @property
    def splits(self) -> Flags:
        """Plays part of a rank as a set."""
        return (self.move("splits") > 0) & (self.move("kind", SET) > 0)

    @property
    def tops(self) -> Flags:
        """Spends a Joker or a 2; or a 3, while the order is reversed."""
        cards = CARDS[self.decisions.legal]
        return (cards & np.where(self.seen("reversed") > 0.5, _TOP_REVERSED, _TOP)) != 0

    @property
    def could_answer_cheaply(self) -> Flags:
        return self.anywhere(self.answers & ~self.tops)
