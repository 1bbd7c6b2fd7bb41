"""A bot that plays its network's first choice."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..compiling import Floats
from ..features.observation import OBSERVATION_SLICES
from ..step import Decisions
from .base import BatchBot
from .network import Network
from .weights import read_weights

_UECDA = OBSERVATION_SLICES["rule_uecda"].start


class NeuralBot(BatchBot):
    def __init__(self, files: Sequence[Path], seed: int | None = 0) -> None:
        super().__init__(seed)
        self.networks = [Network(read_weights(file)) for file in files]

    def score(self, decisions: Decisions) -> Floats:
        return self.networks[0].logits(decisions)
