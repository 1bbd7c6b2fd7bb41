"""The networks in NumPy, so that playing needs no Torch. `modules` holds the same in Torch."""

import numpy as np

from ..._support.arrays import Floats
from ...batch.step import Step
from ...encoding.critic import HAND_SIZE, STATE_FEATURES
from ...encoding.decisions import Decisions
from ...encoding.moves import MOVE_SIZE
from ...encoding.observation import OPPONENTS, RANKS
from .files import ROUND, TABLE, Tensors


class Network:
    def __init__(self, tensors: Tensors) -> None:
        self.tensors = tensors

    def logits(self, decisions: Decisions) -> Floats:
        """One for each entry of `decisions.legal`."""
        moves = self._linear("policy.move", decisions.move_features[:, :MOVE_SIZE])
        moves += self._linear("policy.context", self._encode(decisions.observation))[decisions.owners]
        return self._linear("policy.score", self._hidden("policy.judge", _relu(moves)))[:, 0]

    def beliefs(self, observation: Floats) -> Floats:
        """[N, opponent, rank]: logits for who holds an unseen card of that rank."""
        return self._linear("policy.belief", self._encode(observation)).reshape(-1, OPPONENTS, RANKS)

    def values(self, step: Step) -> Floats:
        """[N, 5]: the reward that each seat, from the mover on, can expect of this round."""
        hands = self._hidden("critic.hand", step.state[:, :STATE_FEATURES].reshape(-1, HAND_SIZE)).reshape(
            len(step.state), -1
        )
        table = self._hidden("critic.table", np.concatenate([hands, step.observation[:, TABLE]], axis=1))
        return self._linear("critic.values", self._hidden("critic.deeper", table))

    def _encode(self, observation: Floats) -> Floats:
        return self._hidden("policy.deeper", self._hidden("policy.position", observation[:, ROUND]))

    def _hidden(self, layer: str, inputs: Floats) -> Floats:
        return _relu(self._linear(layer, inputs))

    def _linear(self, layer: str, inputs: Floats) -> Floats:
        outputs: Floats = inputs @ self.tensors[f"{layer}.weight"].T
        outputs += self.tensors[f"{layer}.bias"]
        return outputs


def _relu(values: Floats) -> Floats:
    return np.maximum(values, 0, out=values)
