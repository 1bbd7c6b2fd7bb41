"""Bots that play their network's first choice."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..._support.arrays import Floats
from ...encoding.decisions import Decisions
from ...encoding.observation import OBSERVATION_SLICES
from ...engine.state import PLAY
from ..base import BatchBot
from ..habits import MoveTraits
from .files import read_weights
from .inference import Network

OUT_OF_THE_QUESTION = 1000.0  # far beyond any gap between logits


@dataclass(frozen=True)
class Manners:
    """What a tier never does, whatever its network thinks, unless all else is worse."""

    always_answers: bool = False

    def penalties(self, decisions: Decisions) -> Floats:
        facts = MoveTraits(decisions)
        passes = facts.passes & (facts.seen("phase", PLAY) > 0)
        offence = 4 * facts.fouls + facts.strands + (2 * passes if self.always_answers else facts.idles)
        return np.float32(OUT_OF_THE_QUESTION) * offence.astype(np.float32)


class NeuralBot(BatchBot):
    """`files` hold the everyday network and, if there is one, a second for UECda's rules."""

    def __init__(self, files: Sequence[Path], seed: int | None = 0, manners: Manners | None = None) -> None:
        super().__init__(seed)
        self.everyday, self.uecda = Network(read_weights(files[0])), Network(read_weights(files[-1]))
        self.manners = manners

    def score(self, decisions: Decisions) -> Floats:
        uecda = decisions.observation[:, OBSERVATION_SLICES["rule_uecda"].start] > 0
        if uecda.all() or not uecda.any():
            logits = (self.uecda if uecda.all() else self.everyday).logits(decisions)
        else:
            logits = np.where(
                uecda[decisions.owners], self.uecda.logits(decisions), self.everyday.logits(decisions)
            )
        return logits - self.manners.penalties(decisions) if self.manners else logits
