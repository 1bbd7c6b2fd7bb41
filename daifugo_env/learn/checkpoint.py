"""A run's folder: the checkpoint that `--resume` goes on from, and the weights beside it."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .. import formats
from .._support.files import BadFileError, locked
from .._support.outputs import check_not_an_input
from ..bots.factories import split_name, without_folder
from ..bots.loading import check_not_retired, latest_name
from ..bots.networks.files import read_tensors, write_tensors
from ..bots.networks.layers import Tensors
from ..core.rules import DEFAULTS, as_rules
from .settings import Settings, flag

CHECKPOINT = "checkpoint.safetensors"
POLICY = "policy.safetensors"
ONNX = "policy.onnx"
CURVE = "curve.png"
LOGS = "tensorboard"

# The settings that may change on resuming. They say where and how a run goes on, and how often it meets each
# opponent.
_FREE_TO_CHANGE = (
    "out",
    "resume",
    "overwrite",
    "checkpoint_seconds",
    "device",
    "precision",
    "threads",
    "opponent_weights",
)
# What an error calls a setting that has no flag of its own.
_NAMES_WITHOUT_FLAGS = {"rule_changes": "the change to the rules"}

Kept = dict[str, Any]  # the settings that a resumed run takes from its checkpoint


@dataclass
class Progress:
    """How far a run has come, and its scores so far."""

    seconds: float = 0  # by the clock
    core_seconds: float = 0  # CPU time, over all ranks
    decisions: int = 0
    # A row for each score: core-minutes, decisions, and points above level.
    curve: list[list[float]] = field(default_factory=list)

    def spent(self, settings: Settings) -> float:
        """Return the share of the budget that is spent, from 0 to 1."""
        if settings.decisions:
            return min(self.decisions / settings.decisions, 1)
        return min(self.seconds / (settings.minutes * 60), 1)


def save(settings: Settings, progress: Progress, tensors: Tensors) -> None:
    """Write the weights and then the checkpoint, so that the weights are never the older of the two."""
    defining = _with_bots_renamed(_defining(settings), latest_name)
    classes = {"network": settings.network, "critic": settings.critic}
    training = {name: defining[name] for name in ("rules", "rule_changes", "players", "mix_seed", "seed")}
    training["decisions"] = progress.decisions
    start = defining["start_from"]
    training["start_from"] = without_folder(start) if start else start
    weights = {name: tensor for name, tensor in tensors.items() if name.startswith(("policy.", "critic."))}
    write_tensors(settings.out / POLICY, weights, formats.POLICY, **classes, training=training)
    notes = {**classes, "settings": defining, "progress": asdict(progress)}
    write_tensors(settings.out / CHECKPOINT, tensors, formats.CHECKPOINT, **notes)


def load(settings: Settings) -> tuple[Kept, Progress, Tensors]:
    """Read the checkpoint, and check that these settings are those of its run.

    A bare name of a bot goes on meaning the version that the run began with, and the mixes stay its own.

    Returns:
        The settings that the run takes from its checkpoint, its progress, and its tensors.
    """
    path = settings.out / CHECKPOINT
    if not path.is_file():
        raise ValueError(f"there is no checkpoint in {settings.out} to resume")
    tensors, about = read_tensors(path, formats.CHECKPOINT)
    try:
        # A setting that is newer than the checkpoint had its default then.
        before = _defining(Settings(out=settings.out)) | about["settings"]
        before["rules"] = [
            each if isinstance(each, str) else as_rules(each).to_dict() for each in before["rules"]
        ]
        # From each bare name to its version in this run. Of two versions, it meant the later.
        began_with = {name.rpartition("-v")[0]: name for name in sorted(_bots_in(before))}
        before = _with_bots_renamed(before, latest_name)
        progress = Progress(**about["progress"])
    except (KeyError, TypeError, AttributeError):
        raise BadFileError(path, "it is damaged: its settings or progress are missing") from None
    for name in _bots_in(_defining(settings)):
        check_not_retired(name)
    now = _with_bots_renamed(_defining(settings), lambda name: began_with.get(name) or latest_name(name))
    if settings.mix_seed is None:
        now["mix_seed"] = before["mix_seed"]
    changes = _describe_changes(before, now)
    if changes:
        raise ValueError(f"cannot resume {settings.out} with other settings: {'; '.join(changes)}")
    kept = {name: now[name] for name in ("opponents", "yardstick", "start_from", "mix_seed")}
    return kept, progress, tensors


def start_of(folder: Path) -> str | None:
    """Return what the run in a folder started from, with the version that a bare name then meant."""
    _, about = read_tensors(folder / CHECKPOINT, formats.CHECKPOINT)
    start: str | None = about["settings"]["start_from"]
    return start


def lock(settings: Settings) -> AbstractContextManager[None]:
    """Return a context that keeps any other run out of the folder."""
    refusal = f"another run is training in {settings.out}; stop it, or give this one another --out"
    return locked(settings.out / "train.lock", refusal)


def refuse_to_overwrite(settings: Settings) -> None:
    """Refuse a new run in a folder that holds one already, unless the settings say to overwrite it."""
    if not settings.overwrite and any((settings.out / name).exists() for name in (CHECKPOINT, POLICY)):
        raise ValueError(
            f"{settings.out} holds a run: add --resume to go on with it, or --overwrite to replace it"
        )


def refuse_to_replace_a_bot(settings: Settings) -> None:
    """Refuse a new run that would write over the file of its own start, opponent or yardstick."""
    files = [split_name(name).file for name in _bots_in(_defining(settings))]
    inputs = [Path(file).expanduser() for file in files if file]
    for output in (POLICY, CHECKPOINT, ONNX):
        check_not_an_input(settings.out / output, inputs)


def claim_folder(settings: Settings) -> None:
    """Delete the files of an earlier run that a new run's first checkpoint would not replace."""
    refuse_to_overwrite(settings)  # again, as another run may have begun and ended since the first look
    logs = (settings.out / LOGS).glob("events.out.tfevents.*")
    for path in [settings.out / CURVE, settings.out / ONNX, *logs]:
        path.unlink(missing_ok=True)


def with_prefix(tensors: Tensors, prefix: str) -> Tensors:
    """Return the tensors whose names begin with a prefix, under their names without it."""
    return {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}


def _defining(settings: Settings) -> dict[str, Any]:
    """Return the settings that make a run what it is, as its checkpoint holds them."""
    values = {name: value for name, value in asdict(settings).items() if name not in _FREE_TO_CHANGE}
    values["mix_seed"] = settings.mix_seed or 0
    return json.loads(json.dumps(values))


def _bots_in(values: dict[str, Any]) -> list[str]:
    return [name for name in (*values["opponents"], values["yardstick"], values["start_from"]) if name]


def _with_bots_renamed(values: dict[str, Any], rename: Callable[[str], str]) -> dict[str, Any]:
    renamed = values | {"opponents": [rename(bot) for bot in values["opponents"]]}
    for setting in ("yardstick", "start_from"):
        if values[setting]:
            renamed[setting] = rename(values[setting])
    return renamed


def _describe_changes(before: dict[str, Any], now: dict[str, Any]) -> list[str]:
    """Return a phrase for each setting that differs, such as "--seed was 0 and is now 3"."""
    changes = []
    for name, value in now.items():
        if value != before.get(name):
            label = _NAMES_WITHOUT_FLAGS.get(name, flag(name))
            changes.append(f"{label} was {_shown(before.get(name))} and is now {_shown(value)}")
    return changes


def _shown(value: object) -> str:
    """Return a stored setting in words. Rules are told by how they differ from the standard ones."""
    if value is None or value == {}:
        return "not given"
    if isinstance(value, list):
        return " ".join(map(_shown, value)) or "empty"
    if isinstance(value, dict):
        is_whole_rules = value.keys() == DEFAULTS.keys()
        if is_whole_rules:
            value = {name: each for name, each in value.items() if each != DEFAULTS[name]}
        fields = ", ".join(f"{name}={each}" for name, each in value.items())
        return f"({fields or 'standard'})"
    return str(value)
