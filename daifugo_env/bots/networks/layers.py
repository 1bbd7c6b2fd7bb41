"""The networks' layers and their sizes. A version's new inputs follow the old ones, in every layer."""

from collections.abc import Mapping

import numpy as np

from ..._support.arrays import Floats
from ...core.rules import MAX_PLAYERS
from ...encoding.critic import HAND_SIZE, STATE_FEATURES, STATE_SIZES
from ...encoding.moves import MOVE_SIZES
from ...encoding.observation import OBSERVATION_SIZE, OBSERVATION_SIZES, OBSERVATION_SLICES, OPPONENTS, RANKS

# Networks play each round for its own sake, so they leave out the match's scores, which end version 0.
ROUND = slice(0, OBSERVATION_SLICES["score"].start)
TABLE = slice(OBSERVATION_SLICES["seated"].start, ROUND.stop)
ADDED = slice(OBSERVATION_SIZE, None)

Tensors = Mapping[str, Floats]
Shapes = dict[str, tuple[int, int]]


def policy_layers(width: int, head: int, version: int) -> Shapes:
    """Inputs and outputs of each layer. The position is encoded once, and then each legal move is scored."""
    return {
        "position": (ROUND.stop + OBSERVATION_SIZES[version] - OBSERVATION_SIZE, width),
        "deeper": (width, width),
        "belief": (width, RANKS * OPPONENTS),
        "context": (width, head),
        "move": (MOVE_SIZES[version], head),
        "judge": (head, head // 2),
        "score": (head // 2, 1),
    }


def critic_layers(width: int, head: int, version: int) -> Shapes:
    """One layer encodes every hand alike, and the rest weigh them against each other."""
    added = OBSERVATION_SIZES[version] - OBSERVATION_SIZE + STATE_SIZES[version] - STATE_FEATURES
    return {
        "hand": (HAND_SIZE, head),
        "table": (MAX_PLAYERS * head + TABLE.stop - TABLE.start + added, width),
        "deeper": (width, width),
        "values": (width, MAX_PLAYERS),
    }


_LAYERS = {"policy": policy_layers, "critic": critic_layers}


def sizes_of(tensors: Tensors, part: str) -> tuple[int, int]:
    """The width and head of "policy" or "critic"."""
    head = "policy.move.bias" if part == "policy" else "critic.hand.bias"
    return tensors[f"{part}.deeper.bias"].size, tensors[head].size


def version_of(tensors: Tensors, part: str) -> int:
    """Of the environment whose inputs that part reads."""
    layer = "position" if part == "policy" else "table"
    inputs, outputs = _LAYERS[part](*sizes_of(tensors, part), 0)[layer]
    return int(tensors[f"{part}.{layer}.weight"].size > inputs * outputs)


def parts_of(tensors: Tensors) -> list[str]:
    return [part for part in _LAYERS if any(name.startswith(f"{part}.") for name in tensors)]


def expected_shapes(tensors: Tensors, least_version: int = 0) -> dict[str, tuple[int, ...]]:
    """Of every tensor in networks of these sizes."""
    shapes: dict[str, tuple[int, ...]] = {}
    for part in parts_of(tensors):
        version = max(version_of(tensors, part), least_version)
        for name, (inputs, outputs) in _LAYERS[part](*sizes_of(tensors, part), version).items():
            shapes |= {f"{part}.{name}.weight": (outputs, inputs), f"{part}.{name}.bias": (outputs,)}
    return shapes


def widened(tensors: Tensors, version: int) -> Tensors:
    """The same networks, with weights of 0 for any inputs of that version which they lack."""
    return {
        name: np.pad(tensors[name], [(0, more) for more in np.subtract(shape, tensors[name].shape)])
        for name, shape in expected_shapes(tensors, version).items()
    }
