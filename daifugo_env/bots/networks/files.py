"""The weights file: safetensors, with a policy's layers and perhaps a critic's."""

import json
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from ..._support.arrays import Floats
from ..._support.files import BadFileError, StrPath, bad_file, read_bytes, write_atomically
from ...core.actions import ALL_ACTIONS, CARD_ACTIONS, table_hash
from ...formats import POLICY, Format, upgrade_tensors
from .inference import Network
from .layers import Tensors, expected_shapes, for_this_observation, parts_of

ARCHITECTURE = "move-scorer"
LARGEST_WEIGHTS = 2**30  # bytes
_ENVIRONMENTS = ("daifugo-v0", "daifugo-v1")  # whose networks can be read


def write_tensors(path: StrPath, tensors: Tensors, format: Format = POLICY, **notes: object) -> None:
    """Write arrays, with the environment and the action table that they are for, and any further notes."""
    # safetensors writes an array's memory as it lies, whatever the strides say.
    arrays = {name: np.asarray(array, order="C") for name, array in tensors.items()}
    for name, array in arrays.items():
        # A network of one's own may hold an infinite buffer, such as a mask for attention.
        is_bad = np.isnan(array) if _has_own_parts(notes) else ~np.isfinite(array)
        if is_bad.any():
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
    """Return a file's arrays and its notes, as the latest version of its format would hold them."""
    content = read_bytes(path, LARGEST_WEIGHTS)
    try:
        tensors = safetensors.numpy.load(content)
        header_size = int.from_bytes(content[:8], "little")
        header = json.loads(content[8 : 8 + header_size])
        about = json.loads((header.get("__metadata__") or {}).get("daifugo", "{}"))
    except (safetensors.SafetensorError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise bad_file(path, "not_safetensors", detail=str(error)) from None
    try:
        format.check(about)
    except ValueError as error:
        raise BadFileError(path, error) from None
    about = {"architecture": ARCHITECTURE, "actions": CARD_ACTIONS} | about  # the first files name neither
    _check_compatible(path, about)
    if about.get("checksum") != _checksum(tensors):
        raise bad_file(path, "damaged", detail="its numbers do not match their checksum")
    about = format.upgrade(about, path)
    return _up_to_date(tensors, about), about


def _check_compatible(path: StrPath, about: dict[str, Any]) -> None:
    """Check that a file is for our architecture, environment and action table."""
    actions = about["actions"]
    if type(actions) is not int or actions <= 0:
        actions = ALL_ACTIONS
    accepted: dict[str, Sequence[str]] = {
        "architecture": [ARCHITECTURE],
        "environment": _ENVIRONMENTS,
        "action_table": [table_hash(actions)],
    }
    for key, ours in accepted.items():
        if about.get(key) not in ours:
            found = str(about.get(key))[:40]
            raise bad_file(path, "incompatible", what=key.replace("_", " "), found=found, ours=ours[-1])


def _up_to_date(tensors: Tensors, about: dict[str, Any]) -> Tensors:
    """Bring a file's stock networks up to date, and leave any network of one's own as it is."""
    if not _has_own_parts(about):
        tensors = upgrade_tensors(tensors)
    if not about.get("network"):
        tensors = for_this_observation(tensors, "policy")
    if not about.get("critic"):
        tensors = for_this_observation(tensors, "critic")
    return tensors


def _has_own_parts(about: dict[str, Any]) -> bool:
    """Whether a file's notes name a class for the policy or the critic, in place of the stock one."""
    return bool(about.get("network") or about.get("critic"))


def _checksum(tensors: Tensors) -> int:
    checksum = 0
    for name in sorted(tensors):
        checksum = zlib.crc32(tensors[name].tobytes(), checksum)
    return checksum


def read_weights(path: StrPath) -> Tensors:
    """Return the weights of a file's stock networks, as read-only float32 arrays."""
    return read_network(path).tensors


def read_network(path: StrPath) -> Network:
    """Return a file's stock network. All who read the same file share it, until the file changes."""
    status = Path(path).stat()
    return _read_network(Path(path), (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=16)
def _read_network(path: Path, stamp: object) -> Network:
    stored, about = read_tensors(path)
    if network := about.get("network"):
        raise BadFileError(
            path, f"it holds a network of one's own, so name its class too: {network!s:.100}@{path}"
        )
    tensors = stock_part(path, stored, "policy")
    if "critic" in parts_of(stored) and not about.get("critic"):  # only the stock one runs without Torch
        tensors |= stock_part(path, stored, "critic")
    return Network(tensors)


def stock_part(path: Path, stored: Tensors, part: str) -> dict[str, Floats]:
    """Check a file's arrays for the stock "policy" or "critic", and return them as read-only float32."""
    tensors = {
        name: array.astype(np.float32) for name, array in stored.items() if name.startswith(f"{part}.")
    }
    try:
        expected = expected_shapes(tensors, part)
    except KeyError as error:
        raise bad_file(path, "damaged", detail=f"it has no {error.args[0]}") from None
    strangers = {name for name in stored if not name.startswith(("policy.", "critic."))}
    for name in sorted(expected.keys() | tensors.keys() | strangers):
        if name not in tensors or tensors[name].shape != expected.get(name):
            raise bad_file(path, "damaged", detail=f"{name} is missing, unknown or of the wrong shape")
        if not np.isfinite(tensors[name]).all():
            raise bad_file(path, "damaged", detail=f"{name} holds numbers that are not finite")
        tensors[name].flags.writeable = False
    return tensors
