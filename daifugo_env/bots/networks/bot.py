"""Bots that play their network's first choice."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..._support.arrays import Floats, Ints
from ...encoding.observation import OBSERVATION_SLICES
from ..manners import Manners
from ..rows import CompiledBot
from .files import read_network

_UECDA = OBSERVATION_SLICES["rule_uecda"].start


class NeuralBot(CompiledBot):
    """`files` hold the everyday network and, if there is one, a second for UECda's rules."""

    def __init__(self, files: Sequence[Path], seed: int | None = 0, manners: Manners | None = None) -> None:
        super().__init__(seed)
        self.everyday, self.uecda = read_network(files[0]), read_network(files[-1])
        self.manners = manners

    def score_arrays(self, observations: Floats, features: Floats, legal: Ints, offsets: Ints) -> Floats:
        logits = self._logits(observations, features, offsets)
        if self.manners:
            self.manners.penalise(observations, features, legal, offsets, logits)
        return logits

    def _logits(self, observations: Floats, features: Floats, offsets: Ints) -> Floats:
        if self.uecda is self.everyday or not np.count_nonzero(uecda := observations[:, _UECDA] > 0.5):
            return self.everyday.unchecked_logits(observations, features, offsets)
        logits = self.uecda.unchecked_logits(observations, features, offsets)
        if uecda.all():
            return logits
        everyday = self.everyday.unchecked_logits(observations, features, offsets)
        return np.where(np.repeat(uecda, np.diff(offsets)), logits, everyday)
