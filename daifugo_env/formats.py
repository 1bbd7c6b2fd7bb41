"""Every stored format, and the one place where older files are brought up to date, as they load.

Only the latest version of a format is written. An upgrade states the facts of its time as constants, and
leaves what is damaged for the reader's own checks to name.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ._support.arguments import usual_spelling
from ._support.files import LARGEST_FILE, StrPath, check_format, read_json

Data = dict[str, Any]
Arrays = Mapping[str, np.typing.NDArray[Any]]

SUCCESSORS = {"easy-v0": "easy-v1", "hard-v0": "hard-v1", "expert-v0": "expert-v1"}  # of the retired bots
_FIRST_BOTS = ("random", "heuristic", "selfplay", "easy", "normal", "hard", "expert")


class Format(NamedTuple):
    name: str
    version: int
    upgrade: Callable[[Data, StrPath], Data] = lambda data, path: data

    @property
    def header(self) -> Data:
        return {"format": self.name, "version": self.version}

    def check(self, data: Any) -> None:
        check_format(data, self.name, self.version)

    def read(self, path: StrPath, largest: int = LARGEST_FILE) -> Data:
        """A JSON file of any version, as the latest would hold it."""
        return self.upgrade(read_json(path, self.name, self.version, largest), path)


def _bots(names: Any, version: int) -> Any:
    """One stored name or a list. In version 1 a bare name meant the bot of that time, its -v0."""
    if isinstance(names, list):
        return [_bots(name, version) if isinstance(name, str) else name for name in names]
    if not isinstance(names, str):
        return names
    usual = usual_spelling(names)
    if version == 1 and usual in _FIRST_BOTS:
        names = usual = f"{usual}-v0"
    return SUCCESSORS.get(usual, names)


def _match(data: Data, path: StrPath) -> Data:
    opponents = _bots(data.get("opponents"), data["version"])
    if data["version"] == 1 and isinstance(opponents, list):
        data = data | {"people": [""] * (len(opponents) + 1)}
    if data["version"] < 3:
        data = data | {"hints": True, "hinted": [], "undone": [], "losses": _losses(data)}
        with suppress(LookupError, TypeError):
            for entry in data["review"]:
                entry["options"] = [option | {"forced": False} for option in entry["options"]]
    changed = datetime.fromtimestamp(Path(path).stat().st_mtime)
    return {"started": changed.isoformat()} | data | {"opponents": opponents}


def _losses(match: Data) -> list[Any]:
    """Of each choice in a kept match's review. With friends at the table, it does not say whose each was."""
    with suppress(LookupError, TypeError, StopIteration):
        moves = [move for round in match["game"]["rounds"] for move in round["moves"]]
        return [
            next(
                option["loss"]
                for option in entry["options"]
                if sorted(option["moves"]) == sorted(moves[entry["move"] - 1 :][: len(option["moves"])])
            )
            for entry in match["review"]
            if entry["options"][1:] and not any(match["people"][1:])
        ]
    return []


def _settings(data: Data, path: StrPath) -> Data:
    if data["version"] == 1:
        data = data | {"people": [""] * 5, "rule_sets": {}, "language": "system"}
        data |= {"auto_pass": True, "counter": True, "by_suit": False, "steady_order": False}
    if data["version"] < 3:
        data = data | {"four_colours": False, "figures": True, "hints": True, "practised": {}}
    return data | {"levels": _bots(data.get("levels"), data["version"])}


def _checkpoint(about: Data, path: StrPath) -> Data:
    if not isinstance(settings := about.get("settings"), dict):
        return about
    names = settings.keys() & {"opponents", "yardstick", "start_from"}
    settings = settings | {name: _bots(settings[name], about["version"]) for name in names}
    if about["version"] < 4:
        settings["mix_seed"] = settings.get("seed", 0)  # one seed drew everything
        if "game" in settings:  # a trained best response kept its rules there
            settings["rules"] = [settings.pop("game")]
    return about | {"settings": settings}


def _results(data: Data, path: StrPath) -> Data:
    """Before version 4, nothing was kept by opponent or by round. Before 3, each deal was one sample."""
    arenas = data.get("arenas")
    if data["version"] >= 4 or not isinstance(arenas, list):
        return data
    usual: Data = {"opponent_names": [], "meetings": None}
    if data["version"] < 3:
        usual |= {"batch_size": 1, "mirror": False}
    return data | {"arenas": [usual | arena if isinstance(arena, dict) else arena for arena in arenas]}


def _puzzle_results(data: Data, path: StrPath) -> Data:
    """Version 1 did not keep `random`'s loss on each puzzle."""
    if data["version"] == 1:
        with suppress(LookupError, TypeError):
            for score in data["scores"]:
                score["answers"] = [answer | {"random_loss": None} for answer in score["answers"]]
    return data


GAME = Format("daifugo-game", 3)
MATCH = Format("daifugo-match", 4, _match)  # the table's, which has a game under "game"
SETTINGS = Format("daifugo-settings", 3, _settings)
RESULTS = Format("daifugo-results", 4, _results)
TRANSCRIPT = Format("daifugo-transcript", 1)
PUZZLES = Format("daifugo-puzzles", 1)
PUZZLE_RESULTS = Format("daifugo-puzzle-results", 2, _puzzle_results)
DATASET = Format("daifugo-dataset", 1)
POLICY = Format("daifugo-policy", 3)
REFLEX = Format("daifugo-reflex", 2)
CHECKPOINT = Format("daifugo-checkpoint", 4, _checkpoint)

_LAYERS = {
    "policy": ("position", "deeper", "belief", "context", "move", "judge", "score"),
    "critic": ("hand", "table", "deeper", "values"),
}

_PARAMETERS = [
    f"{part}.{layer}.{kind}" for part in _LAYERS for layer in _LAYERS[part] for kind in ("weight", "bias")
]


def upgrade_tensors(tensors: Arrays) -> Arrays:
    """Bring the arrays of the stock networks up to date. Those that are so already stay as they are."""
    return _widened(_with_named_moments(tensors))


def _with_named_moments(tensors: Arrays) -> Arrays:
    """Name the optimiser's state after its parameters. Before version 4, a checkpoint numbered it."""
    # Muon counted a parameter's place among all, and Adam its place among the rest.
    rest = [name for index, name in enumerate(_PARAMETERS) if f"optimizer.momentum.{index}" not in tensors]
    numbered = {"momentum": _PARAMETERS, "exp_avg": rest, "exp_avg_sq": rest, "step": rest}
    renamed = {
        f"optimizer.{moment}.{index}": f"optimizer.{moment}.{name}"
        for moment, names in numbered.items()
        for index, name in enumerate(names)
    }
    return {renamed.get(name, name): tensor for name, tensor in tensors.items()}


def _widened(tensors: Arrays) -> Arrays:
    """Give networks for environment v0 weights of 0 for v1's further inputs, which come last."""
    wide = dict(tensors)
    hands = 5 * np.size(tensors.get("critic.hand.bias", ()))
    inputs = {
        "policy.position.weight": (357, 407),
        "policy.move.weight": (111, 135),
        "critic.table.weight": (hands + 107, hands + 211),
    }
    for name, tensor in tensors.items():
        for layer, (before, now) in inputs.items():
            # The ending also finds a past policy's layer, and each moment that the optimiser keeps of one.
            if name.endswith(layer) and tensor.shape[1:] == (before,):
                wide[name] = np.pad(tensor, [(0, 0), (0, now - before)])
    if np.shape(tensors.get("table", ()))[:1] == (11_200,):  # a reflex network has a row for each input
        wide["table"] = np.pad(
            tensors["table"], [(0, 17_122 - 11_200)] + [(0, 0)] * (tensors["table"].ndim - 1)
        )
    return wide
