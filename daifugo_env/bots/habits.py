"""What a person would call a move: a waste, a split, an idle pass, a needless foul.

The tiers' manners, the scripts that they imitate and the table of habits in the docs all go by these.
"""

import numpy as np

from .._support.arrays import Flags, Floats
from ..core.actions import CARDS, NO_PLAY, PICK, SET
from ..core.cards import ACE, DECK, FOUR, JOKER_SHIFT, THREE, TWO, to_bits
from ..encoding.decisions import Decisions
from ..encoding.moves import MOVE_SLICES
from ..encoding.observation import OBSERVATION_SLICES
from ..engine.state import PLAY


def _jokers_and(*ranks: int) -> int:
    """A mask for the count of Jokers, and for every card of these ranks."""
    return (0b11 << JOKER_SHIFT) | to_bits(card for card in DECK if card.rank in ranks)


_TOP, _TOP_REVERSED = _jokers_and(TWO), _jokers_and(THREE)
_HIGH, _HIGH_REVERSED = _jokers_and(ACE, TWO), _jokers_and(THREE, FOUR)


class MoveTraits:
    """Move features and the observation by name, with an entry for each legal move."""

    def __init__(self, decisions: Decisions) -> None:
        self.decisions = decisions

    def move(self, name: str, part: int = 0) -> Floats:
        return self.decisions.move_features[:, MOVE_SLICES[name].start + part]

    def seen(self, name: str, part: int = 0) -> Floats:
        """From the observation of each move's position."""
        return self.decisions.observation[self.decisions.owners, OBSERVATION_SLICES[name].start + part]

    def anywhere(self, condition: Flags) -> Flags:
        """Whether it holds for any move of the same position."""
        return np.logical_or.reduceat(condition, self.decisions.offsets[:-1])[self.decisions.owners]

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
        return (self.seen("pile_size") == 0) & (self.seen("phase", PLAY) > 0)

    @property
    def answers(self) -> Flags:
        return self.plays & ~self.leading

    @property
    def fouls(self) -> Flags:
        return self.move("fouls") > 0

    @property
    def strands(self) -> Flags:
        """Leaves nothing but forbidden finishes."""
        return (self.move("clean_finishes") == 0) & (self.move("cards") > 0)

    @property
    def splits(self) -> Flags:
        """Plays part of a rank as a set."""
        return (self.move("splits") > 0) & (self.move("kind", SET) > 0)

    @property
    def tops(self) -> Flags:
        """Spends a Joker or a 2; or a 3, while the order is reversed."""
        cards = CARDS[self.decisions.legal]
        return (cards & np.where(self.seen("reversed") > 0, _TOP_REVERSED, _TOP)) != 0

    @property
    def could_answer_cheaply(self) -> Flags:
        return self.anywhere(self.answers & ~self.tops)

    @property
    def spares(self) -> Flags:
        """An answer that costs nothing: it breaks no combination and spends no card that could win a lead."""
        cards, revolution = CARDS[self.decisions.legal], self.seen("revolution") > 0
        high = cards & np.where(revolution, _HIGH_REVERSED, _HIGH)
        hand_keeps_better = self.move("least_risk") < self.move("answer_risk")
        whole = (self.move("plays_saved") >= 1) & ~self.splits
        spares: Flags = (
            self.answers & whole & (high == 0) & hand_keeps_better & (self.move("keeps_lead") == 0)
        )
        return spares & ~self.fouls & ~self.strands

    @property
    def idles(self) -> Flags:
        """A pass that keeps no combination, no top card and no lead, and avoids no foul."""
        return self.passes & self.anywhere(self.spares) & (self.seen("owner") == 0)
