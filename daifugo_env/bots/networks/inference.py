"""The networks without Torch, so that playing needs none. `modules` holds the same in Torch.

The policy is compiled. It skips the inputs that are 0, as most are, and it scores each move by itself, so
that a logit does not depend on what else is in the batch.
"""

import threading
from functools import cached_property
from typing import Any

import numpy as np

from ..._support.arrays import Floats, Ints
from ..._support.compiling import entry, outlined
from ..._support.intrinsics.rows import WORD, active_bits, relu_dotter, row_summer
from ...batch.step import Step
from ...encoding.critic import HAND_SIZE, HANDS_SIZE
from ...encoding.decisions import Decisions
from ...encoding.observation import OPPONENTS, RANKS
from ..compiled import checked_arrays
from .layers import RARE, ROUND, TABLE, Tensors

_PACKED = ("position", "deeper", "context", "move", "judge")
_POSITION, _DEEPER, _CONTEXT, _MOVE, _JUDGE, _SCORE = range(len(_PACKED) + 1)
WIDE = 64  # outputs that are summed at once
NARROW = 32  # the same, for a layer's last few
_sum_wide = row_summer(WIDE)
_sum_narrow = row_summer(NARROW)
_dot = relu_dotter(NARROW)
_CACHE_LINE = 64  # bytes; a row that straddles one more loads more slowly


class Network:
    """Runs a policy and its critic from their weights, without Torch.

    Args:
        tensors: The weights, by their names in a weights file.
    """

    def __init__(self, tensors: Tensors) -> None:
        self.tensors = tensors

    def logits(self, decisions: Decisions) -> Floats:
        """Return the policy's logits, of shape [moves]: one for each entry of `decisions.legal`."""
        observations, features, _, offsets = checked_arrays(decisions)
        return self.unchecked_logits(observations, features, offsets)

    def unchecked_logits(self, observations: Floats, features: Floats, offsets: Ints) -> Floats:
        """Return the same as `logits`, from arrays that need no checking."""
        weights, layers, widest = self._packed
        logits = np.empty(len(features), np.float32)
        _score(weights, layers, observations, features, offsets, _scratch.rows_of(widest), logits)
        return logits

    def beliefs(self, observation: Floats) -> Floats:
        """Return logits for who holds an unseen card of each rank, of shape [N, opponent, rank]."""
        parts = [observation[:, ROUND], *_unless_zeros(observation[:, RARE])]
        first = self._hidden("policy.position", np.concatenate(parts, axis=1))
        encoded = self._hidden("policy.deeper", first)
        return self._linear("policy.belief", encoded).reshape(-1, OPPONENTS, RANKS)

    def values(self, step: Step) -> Floats:
        """Return the reward that each seat, from the mover on, can expect of this round, of shape [N, 5]."""
        state = step.state
        observation = step.observation
        hands = self._hidden("critic.hand", state[:, :HANDS_SIZE].reshape(-1, HAND_SIZE))
        rare = _unless_zeros(observation[:, RARE], state[:, HANDS_SIZE:])
        parts = [hands.reshape(len(state), -1), observation[:, TABLE], *rare]
        table = self._hidden("critic.table", np.concatenate(parts, axis=1))
        return self._linear("critic.values", self._hidden("critic.deeper", table))

    def _hidden(self, layer: str, inputs: Floats) -> Floats:
        """Apply a linear layer, and then a ReLU."""
        outputs = self._linear(layer, inputs)
        return np.maximum(outputs, 0, out=outputs)

    def _linear(self, layer: str, inputs: Floats) -> Floats:
        """Apply a linear layer. If `inputs` lacks the layer's last inputs, they count as 0."""
        outputs: Floats = inputs @ self.tensors[f"{layer}.weight"][:, : inputs.shape[1]].T
        outputs += self.tensors[f"{layer}.bias"]
        return outputs

    @cached_property
    def _packed(self) -> tuple[Floats, Ints, int]:
        """The policy laid out for compiled code.

        The three parts are its weights; each layer's start, inputs and outputs; and a length that has room
        for any layer's numbers.

        A layer is a block for every `WIDE` outputs, and a `NARROW` one if that will do for the rest.
        A block is a row of biases, and then a row for each input. The score is a bias and one row.
        """
        blocks: list[Floats] = []
        layers = []
        for name in _PACKED:
            weight = self.tensors[f"policy.{name}.weight"]
            bias = self.tensors[f"policy.{name}.bias"]
            if name == "position":  # zeros for the match's scores, so that it can read a whole observation
                weight = np.insert(weight, [ROUND.stop] * (RARE.start - ROUND.stop), 0, axis=1)
            layers.append((sum(map(len, blocks)), weight.shape[1], len(bias)))
            rows = np.pad(np.vstack([bias, weight.T]), ((0, 0), (0, -len(bias) % NARROW)))
            blocks += [rows[:, first : first + WIDE].ravel() for first in range(0, len(bias), WIDE)]
        [last] = self.tensors["policy.score.weight"]
        bias = self.tensors["policy.score.bias"]
        layers.append((sum(map(len, blocks)), len(last), 1))
        blocks += [bias, np.pad(last, (0, -len(last) % NARROW))]
        weights = np.concatenate(blocks, out=_aligned(sum(map(len, blocks))))
        widest = max(max(sizes) for _, *sizes in layers)
        return weights, np.array(layers, np.int64), WORD * (1 + widest // WORD)

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, (self.tensors,)

    def __deepcopy__(self, memo: object) -> "Network":
        """Return the network itself. It never changes, so the copies of a bot can share it."""
        return self


class _Scratch(threading.local):
    """A thread's room for the layers' numbers. It is kept, since aligning takes as long as scoring a move."""

    def __init__(self) -> None:
        self._by_width: dict[int, Floats] = {}

    def rows_of(self, width: int) -> Floats:
        """Return the four rows that `_score` works in."""
        if width not in self._by_width:
            self._by_width[width] = _aligned(4 * width).reshape(4, width)
        return self._by_width[width]


_scratch = _Scratch()


def _unless_zeros(*last_inputs: Floats) -> tuple[Floats, ...]:
    """Return a layer's last inputs, or none of them if all are 0.

    At most tables the rare rules' inputs are all 0, and need no multiplying.
    """
    return last_inputs if any(inputs.any() for inputs in last_inputs) else ()


def _aligned(size: int) -> Floats:
    """Return an uninitialised float32 array that starts on a cache line."""
    memory = np.empty(size + _CACHE_LINE, np.float32)
    start = -memory.ctypes.data % _CACHE_LINE // memory.itemsize
    return memory[start : start + size]


@outlined
def apply(weights: Floats, layer: Ints, inputs: Floats, floor: np.float32, active: Ints, out: Floats) -> None:
    """Apply a linear layer to the inputs that are above `floor`, and write the result into `out`.

    So a floor of 0 is a ReLU before the layer. `active` is scratch, for a bit for each input that counts.
    `inputs` must have room for `WORD` numbers or more.
    """
    start = layer[0]
    known = layer[1]
    count = min(known, len(inputs))
    words = (count + WORD - 1) // WORD
    for word in range(words):
        # The last word's bits come from the numbers that end at `count`, or from the first `WORD` of all.
        first = word * WORD
        at = max(min(first, count - WORD), 0)
        bits = active_bits(inputs[at:], floor) >> (first - at)
        active[word] = bits if count - first >= WORD else bits & ((1 << (count - first)) - 1)
    for first in range(0, layer[2], WIDE):
        block = weights[start + first * (1 + known) :]
        if layer[2] - first > NARROW:
            _sum_wide(block, inputs, active[:words], out[first:])
        else:
            _sum_narrow(block, inputs, active[:words], out[first:])


@entry
def _score(
    weights: Floats,
    layers: Ints,
    observations: Floats,
    features: Floats,
    offsets: Ints,
    hidden: Floats,
    logits: Floats,
) -> None:
    """Write each legal move's logit into `logits`. A position is encoded once, for all its moves."""
    first = hidden[0]
    second = hidden[1]
    context = hidden[2]
    active = hidden[3].view(np.int64)
    linear = np.float32(-np.inf)
    relu = np.float32(0)
    last = weights[layers[_SCORE, 0] :]
    for position in range(len(observations)):
        if offsets[position] == offsets[position + 1]:
            continue
        apply(weights, layers[_POSITION], observations[position], linear, active, first)
        apply(weights, layers[_DEEPER], first, relu, active, second)
        apply(weights, layers[_CONTEXT], second, relu, active, context)
        for move in range(offsets[position], offsets[position + 1]):
            apply(weights, layers[_MOVE], features[move], linear, active, first)
            for unit in range(layers[_MOVE, 2]):
                first[unit] += context[unit]
            apply(weights, layers[_JUDGE], first, relu, active, second)
            logits[move] = last[0]
            for unit in range(0, layers[_SCORE, 1], NARROW):
                logits[move] += _dot(second[unit:], last[1 + unit :])
