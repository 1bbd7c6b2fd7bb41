"""Bots that play their network's first choice."""

from collections.abc import Sequence

import numpy as np

from ..._support.arrays import Floats, Ints
from ...encoding.observation import OBSERVATION_SLICES
from ..compiled import CompiledBot
from ..filters import MoveFilter
from .inference import Network

_UECDA = OBSERVATION_SLICES["rule_uecda"].start


class NeuralBot(CompiledBot):
    """Plays the move that its network scores highest.

    Args:
        networks: The everyday network and, if there is one, a second for UECda's rules.
        seed: The seed of `rng`, or None for a fresh one.
        move_filter: What lowers the scores of the moves to avoid, if anything does.
    """

    def __init__(
        self, networks: Sequence[Network], seed: int | None = 0, move_filter: MoveFilter | None = None
    ) -> None:
        super().__init__(seed)
        self.everyday = networks[0]
        self.uecda = networks[-1]
        self.move_filter = move_filter

    def score_arrays(self, observations: Floats, features: Floats, legal: Ints, offsets: Ints) -> Floats:
        """Return each legal move's logit, less any penalty from the move filter."""
        logits = self._logits(observations, features, offsets)
        if self.move_filter:
            self.move_filter.penalise(observations, features, legal, offsets, logits)
        return logits

    def _logits(self, observations: Floats, features: Floats, offsets: Ints) -> Floats:
        """Return each move's logit, from the network for its position's rules."""
        if self.uecda is self.everyday:
            return self.everyday.unchecked_logits(observations, features, offsets)
        uecda = observations[:, _UECDA] > 0.5
        if not np.count_nonzero(uecda):
            return self.everyday.unchecked_logits(observations, features, offsets)
        logits = self.uecda.unchecked_logits(observations, features, offsets)
        if uecda.all():
            return logits
        everyday = self.everyday.unchecked_logits(observations, features, offsets)
        return np.where(np.repeat(uecda, np.diff(offsets)), logits, everyday)
