"""The weights file: safetensors, with a policy's layers and perhaps a critic's."""

import json
import zlib
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from ..._support.files import BadFileError, StrPath, bad_file, read_bytes, write_atomically
from ...core.actions import ALL_ACTIONS, CARD_ACTIONS, table_hash
from ...formats import POLICY, Format, widened
from .inference import Network
from .layers import Tensors, expected_shapes, sizes_of

ARCHITECTURE = "move-scorer"
_ENVIRONMENTS = ("daifugo-v0", "daifugo-v1")  # whose networks can be read


def write_tensors(path: StrPath, tensors: Tensors, format: Format = POLICY, **notes: object) -> None:
    """With the environment and the action table that they are for."""
    # safetensors writes an array's memory as it lies, whatever the strides say.
    arrays = {name: np.asarray(array, order="C") for name, array in tensors.items()}
    for name, array in arrays.items():
        if not np.isfinite(array).all():
            raise ValueError(f"{name} holds numbers that are not finite, so {path} is left as it was")
    about = format.header | {
        "environment": _ENVIRONMENTS[-1],
        "architecture": ARCHITECTURE,
        "actions": ALL_ACTIONS,
        "action_table": table_hash(ALL_ACTIONS),
        "checksum": _checksum(arrays),
    }
    write_atomically(path, safetensors.numpy.save(arrays, {"daifugo": json.dumps(about | notes)}))


def read_tensors(path: StrPath, format: Format = POLICY) -> tuple[Tensors, dict[str, Any]]:
    content = read_bytes(path, largest=2**30)
    try:
        tensors = safetensors.numpy.load(content)
        header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
        about = json.loads((header.get("__metadata__") or {}).get("daifugo", "{}"))
    except (safetensors.SafetensorError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise bad_file(path, "not_safetensors", detail=str(error)) from None
    try:
        format.check(about)
    except ValueError as error:
        raise BadFileError(path, error) from None
    about = {"architecture": ARCHITECTURE, "actions": CARD_ACTIONS} | about  # the first files name neither
    actions = about["actions"] if type(about["actions"]) is int and about["actions"] > 0 else ALL_ACTIONS
    for key, ours in (
        ("architecture", [ARCHITECTURE]),
        ("environment", _ENVIRONMENTS),
        ("action_table", [table_hash(actions)]),
    ):
        if about.get(key) not in ours:
            found = str(about.get(key))[:40]
            raise bad_file(path, "incompatible", what=key.replace("_", " "), found=found, ours=ours[-1])
    if about.get("checksum") != _checksum(tensors):
        raise bad_file(path, "damaged", detail="its numbers do not match their checksum")
    return widened(tensors), format.upgrade(about, path)


def _checksum(tensors: Tensors) -> int:
    checksum = 0
    for name in sorted(tensors):
        checksum = zlib.crc32(tensors[name].tobytes(), checksum)
    return checksum


def read_weights(path: StrPath) -> Tensors:
    """Read-only float32 arrays."""
    return read_network(path).tensors


def read_network(path: StrPath) -> Network:
    """Shared by all who read the same file."""
    status = Path(path).stat()
    return _read_network(Path(path), (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=16)
def _read_network(path: Path, stamp: object) -> Network:
    tensors = {name: array.astype(np.float32) for name, array in read_tensors(path)[0].items()}
    try:
        sizes_of(tensors, "policy")  # a critic alone will not do
        expected = expected_shapes(tensors)
    except KeyError as error:
        raise bad_file(path, "damaged", detail=f"it has no {error.args[0]}") from None
    for name in sorted(expected.keys() | tensors.keys()):
        if name not in tensors or tensors[name].shape != expected.get(name):
            raise bad_file(path, "damaged", detail=f"{name} is missing, unknown or of the wrong shape")
        if not np.isfinite(tensors[name]).all():
            raise bad_file(path, "damaged", detail=f"{name} holds numbers that are not finite")
        tensors[name].flags.writeable = False
    return Network(tensors)
