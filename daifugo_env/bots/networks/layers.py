"""The networks' layers and their sizes."""

from collections.abc import Mapping

import numpy as np

from ..._support.arrays import Floats
from ...core.rules import MAX_PLAYERS
from ...encoding.critic import HAND_SIZE
from ...encoding.moves import MOVE_SIZE
from ...encoding.observation import (
    FIRST_RARE,
    OBSERVATION_SIZE,
    OBSERVATION_SLICES,
    OPPONENTS,
    PLANE,
    RANKS,
    V1_SIZE,
)

# Networks play each round for its own sake, so they leave out the match's scores, which lie between
# the round's numbers and those of the rare rules.
ROUND = slice(0, OBSERVATION_SLICES["score"].start)
TABLE = slice(OBSERVATION_SLICES["seated"].start, ROUND.stop)
RARE = slice(FIRST_RARE, OBSERVATION_SIZE)

Tensors = Mapping[str, Floats]
Shapes = dict[str, tuple[int, int]]


def policy_layers(width: int, head: int) -> Shapes:
    """Return how many inputs and outputs each of the policy's layers has.

    The position is encoded once, and then each legal move is scored.
    """
    return {
        "position": (ROUND.stop + RARE.stop - RARE.start, width),
        "deeper": (width, width),
        "belief": (width, RANKS * OPPONENTS),
        "context": (width, head),
        "move": (MOVE_SIZE, head),
        "judge": (head, head // 2),
        "score": (head // 2, 1),
    }


def critic_layers(width: int, head: int) -> Shapes:
    """Return how many inputs and outputs each of the critic's layers has.

    One layer encodes every hand alike, and the rest weigh them against each other.
    """
    return {
        "hand": (HAND_SIZE, head),
        "table": (MAX_PLAYERS * head + TABLE.stop - TABLE.start + RARE.stop - RARE.start + PLANE, width),
        "deeper": (width, width),
        "values": (width, MAX_PLAYERS),
    }


_LAYERS = {"policy": policy_layers, "critic": critic_layers}


def sizes_of(tensors: Tensors, part: str) -> tuple[int, int]:
    """Return the width and the head of the stock "policy" or "critic" that has these weights."""
    head = "policy.move.bias" if part == "policy" else "critic.hand.bias"
    return tensors[f"{part}.deeper.bias"].size, tensors[head].size


def parts_of(tensors: Tensors) -> list[str]:
    """Return which of "policy" and "critic" have weights here."""
    return [part for part in _LAYERS if any(name.startswith(f"{part}.") for name in tensors)]


def expected_shapes(tensors: Tensors, part: str) -> dict[str, tuple[int, ...]]:
    """Return the shape of every tensor in a stock "policy" or "critic" of these sizes."""
    shapes: dict[str, tuple[int, ...]] = {}
    for name, (inputs, outputs) in _LAYERS[part](*sizes_of(tensors, part)).items():
        shapes[f"{part}.{name}.weight"] = (outputs, inputs)
        shapes[f"{part}.{name}.bias"] = (outputs,)
    return shapes


def for_this_observation(tensors: Tensors, part: str) -> Tensors:
    """Give a stock "policy" or "critic" weights of 0 for what later rules have added to the observation.

    It then plays as it did. A layer of any other shape is left for the reader's own checks to name.
    """
    if part == "policy":
        layer = "position"
        after = 0  # inputs that follow the observation's
    else:
        layer = "table"
        after = PLANE
    head = np.size(tensors.get("critic.hand.bias", ()))  # the policy's inputs do not depend on its sizes
    inputs, _ = _LAYERS[part](0, head)[layer]
    fitted = dict(tensors)
    for name, tensor in tensors.items():
        # The ending also finds a past policy's layer, and each moment that the optimiser keeps of one.
        if name.endswith(f"{part}.{layer}.weight") and tensor.ndim == 2:
            lacking = inputs - tensor.shape[1]
            if 0 < lacking <= OBSERVATION_SIZE - V1_SIZE:
                fitted[name] = np.insert(tensor, [tensor.shape[1] - after] * lacking, 0, axis=1)
    return fitted
