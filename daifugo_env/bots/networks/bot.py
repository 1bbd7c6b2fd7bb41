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
    """`networks` are the everyday one and, if there is one, a second for UECda's rules."""

    def __init__(
        self, networks: Sequence[Network], seed: int | None = 0, move_filter: MoveFilter | None = None
    ) -> None:
        super().__init__(seed)
        self.everyday, self.uecda = networks[0], networks[-1]
        self.move_filter = move_filter

    def score_arrays(self, observations: Floats, features: Floats, legal: Ints, offsets: Ints) -> Floats:
        logits = self._logits(observations, features, offsets)
        if self.move_filter:
            self.move_filter.penalise(observations, features, legal, offsets, logits)
        return logits

    def _logits(self, observations: Floats, features: Floats, offsets: Ints) -> Floats:
        if self.uecda is self.everyday or not np.count_nonzero(uecda := observations[:, _UECDA] > 0.5):
            return self.everyday.unchecked_logits(observations, features, offsets)
        logits = self.uecda.unchecked_logits(observations, features, offsets)
        if uecda.all():
            return logits
        everyday = self.everyday.unchecked_logits(observations, features, offsets)
        return np.where(np.repeat(uecda, np.diff(offsets)), logits, everyday)
