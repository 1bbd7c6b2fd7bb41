"""The weights file: safetensors, with a policy's layers and perhaps a critic's."""

import json
import zlib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from ..._support.arrays import Floats
from ..._support.files import BadFileError, StrPath, bad_file, check_format, read_bytes, write_atomically
from ...core.actions import V0_ACTIONS, table_hash
from ...core.rules import MAX_PLAYERS
from ...encoding.critic import HAND_SIZE
from ...encoding.moves import MOVE_SIZE
from ...encoding.observation import OBSERVATION_SLICES, OPPONENTS, RANKS

FORMAT, VERSION = "daifugo-policy", 1
ENVIRONMENT, TABLE_HASH = "daifugo-v0", table_hash(V0_ACTIONS)

# Networks play each round for its own sake, so they leave out the match's scores, which come last.
ROUND = slice(0, OBSERVATION_SLICES["score"].start)
TABLE = slice(OBSERVATION_SLICES["seated"].start, ROUND.stop)

Tensors = Mapping[str, Floats]
Shapes = dict[str, tuple[int, int]]


def policy_layers(width: int, head: int) -> Shapes:
    """Inputs and outputs of each layer. The position is encoded once, and then each legal move is scored."""
    return {
        "position": (ROUND.stop, width),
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
        "table": (MAX_PLAYERS * head + TABLE.stop - TABLE.start, width),
        "deeper": (width, width),
        "values": (width, MAX_PLAYERS),
    }


def sizes_of(tensors: Tensors, part: str) -> tuple[int, int]:
    """The width and head of "policy" or "critic"."""
    head = "policy.move.bias" if part == "policy" else "critic.hand.bias"
    return tensors[f"{part}.deeper.bias"].size, tensors[head].size


def has_critic(tensors: Tensors) -> bool:
    return any(name.startswith("critic.") for name in tensors)


def write_tensors(
    path: StrPath, tensors: Tensors, format: str = FORMAT, version: int = VERSION, **notes: object
) -> None:
    """With the format, the environment and the action table that they are for."""
    about = {"format": format, "version": version, "environment": ENVIRONMENT, "action_table": TABLE_HASH}
    about["checksum"] = _checksum(tensors)
    write_atomically(path, safetensors.numpy.save(dict(tensors), {"daifugo": json.dumps(about | notes)}))


def read_tensors(
    path: StrPath, format: str = FORMAT, version: int = VERSION
) -> tuple[Tensors, dict[str, Any]]:
    content = read_bytes(path, largest=2**30)
    try:
        tensors = safetensors.numpy.load(content)
        header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
        about = json.loads(header.get("__metadata__", {}).get("daifugo", "{}"))
    except (safetensors.SafetensorError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise bad_file(path, "not_safetensors", detail=str(error)) from None
    try:
        check_format(about, format, version)
    except ValueError as error:
        raise BadFileError(path, error) from None
    for key, name, ours in (
        ("action_table", "action table", TABLE_HASH),
        ("environment", "environment", ENVIRONMENT),
    ):
        if about.get(key) != ours:
            raise bad_file(path, "incompatible", what=name, found=str(about.get(key)), ours=ours)
    if about.get("checksum") != _checksum(tensors):
        raise bad_file(path, "damaged", detail="its numbers do not match their checksum")
    return tensors, about


def _checksum(tensors: Tensors) -> int:
    checksum = 0
    for name in sorted(tensors):
        checksum = zlib.crc32(tensors[name].tobytes(), checksum)
    return checksum


def read_weights(path: StrPath) -> Tensors:
    """Read-only float32 arrays, shared by all who read the same file."""
    status = Path(path).stat()
    return _read_weights(Path(path), (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=16)
def _read_weights(path: Path, stamp: object) -> Tensors:
    tensors = {name: array.astype(np.float32) for name, array in read_tensors(path)[0].items()}
    expected: dict[str, tuple[int, ...]] = {}
    try:
        for part, layers in [("policy", policy_layers), ("critic", critic_layers)][: 1 + has_critic(tensors)]:
            for name, (inputs, outputs) in layers(*sizes_of(tensors, part)).items():
                expected |= {f"{part}.{name}.weight": (outputs, inputs), f"{part}.{name}.bias": (outputs,)}
    except KeyError as error:
        raise bad_file(path, "damaged", detail=f"it has no {error.args[0]}") from None
    for name in sorted(expected.keys() | tensors.keys()):
        if name not in tensors or tensors[name].shape != expected.get(name):
            raise bad_file(path, "damaged", detail=f"{name} is missing, unknown or of the wrong shape")
        if not np.isfinite(tensors[name]).all():
            raise bad_file(path, "damaged", detail=f"{name} holds numbers that are not finite")
        tensors[name].flags.writeable = False
    return tensors
