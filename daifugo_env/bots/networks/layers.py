"""The networks' layers and their sizes."""

from collections.abc import Mapping

from ..._support.arrays import Floats
from ...core.rules import MAX_PLAYERS
from ...encoding.critic import HAND_SIZE
from ...encoding.moves import MOVE_SIZE
from ...encoding.observation import FIRST_RARE, OBSERVATION_SIZE, OBSERVATION_SLICES, OPPONENTS, PLANE, RANKS

# Networks play each round for its own sake, so they leave out the match's scores, which lie between
# the round's numbers and those of the rare rules.
ROUND = slice(0, OBSERVATION_SLICES["score"].start)
TABLE = slice(OBSERVATION_SLICES["seated"].start, ROUND.stop)
RARE = slice(FIRST_RARE, OBSERVATION_SIZE)

Tensors = Mapping[str, Floats]
Shapes = dict[str, tuple[int, int]]


def policy_layers(width: int, head: int) -> Shapes:
    """Inputs and outputs of each layer. The position is encoded once, and then each legal move is scored."""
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
    """One layer encodes every hand alike, and the rest weigh them against each other."""
    return {
        "hand": (HAND_SIZE, head),
        "table": (MAX_PLAYERS * head + TABLE.stop - TABLE.start + RARE.stop - RARE.start + PLANE, width),
        "deeper": (width, width),
        "values": (width, MAX_PLAYERS),
    }


_LAYERS = {"policy": policy_layers, "critic": critic_layers}


def sizes_of(tensors: Tensors, part: str) -> tuple[int, int]:
    """The width and head of "policy" or "critic"."""
    head = "policy.move.bias" if part == "policy" else "critic.hand.bias"
    return tensors[f"{part}.deeper.bias"].size, tensors[head].size


def parts_of(tensors: Tensors) -> list[str]:
    return [part for part in _LAYERS if any(name.startswith(f"{part}.") for name in tensors)]


def expected_shapes(tensors: Tensors, part: str) -> dict[str, tuple[int, ...]]:
    """Return the shape of every tensor in a stock "policy" or "critic" of these sizes."""
    shapes: dict[str, tuple[int, ...]] = {}
    for name, (inputs, outputs) in _LAYERS[part](*sizes_of(tensors, part)).items():
        shapes[f"{part}.{name}.weight"] = (outputs, inputs)
        shapes[f"{part}.{name}.bias"] = (outputs,)
    return shapes
