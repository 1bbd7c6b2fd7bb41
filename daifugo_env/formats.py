"""Every stored format, and the one place where older files are brought up to date, as they load.

Only the latest version of a format is written. An upgrade states the facts of its time as constants, since
today's may differ. It passes over whatever is damaged, so that the reader's own checks can name the fault.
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

# Each retired bot, and the bot that takes its place in a stored file.
SUCCESSORS = {"easy-v0": "easy-v1", "hard-v0": "hard-v1", "expert-v0": "expert-v1"}
_FIRST_BOTS = ("random", "heuristic", "selfplay", "easy", "normal", "hard", "expert")


class Format(NamedTuple):
    """A kind of stored file.

    Attributes:
        name: What such a file has under "format".
        version: The latest version, which is the one that is written.
        upgrade: Takes the data and the path of a file of any version, and returns the data as the latest
            version would hold it.
    """

    name: str
    version: int
    upgrade: Callable[[Data, StrPath], Data] = lambda data, path: data

    @property
    def header(self) -> Data:
        """The fields that a new file opens with."""
        return {"format": self.name, "version": self.version}

    def check(self, data: Any) -> None:
        """Raise an error unless the data is of this format, in a version that this release can read."""
        check_format(data, self.name, self.version)

    def read(self, path: StrPath, largest: int = LARGEST_FILE) -> Data:
        """Read a JSON file of any version, and return its data as the latest would hold it."""
        return self.upgrade(read_json(path, self.name, self.version, largest), path)


def _bots(names: Any, version: int) -> Any:
    """Return a stored bot's name, or a list of them, as the bots are named today.

    In version 1 a bare name meant the bot of that time, which is its -v0. A retired bot gets its successor.
    """
    if isinstance(names, list):
        return [_bots(name, version) if isinstance(name, str) else name for name in names]
    if not isinstance(names, str):
        return names
    usual = usual_spelling(names)
    if version == 1 and usual in _FIRST_BOTS:
        first_version = f"{usual}-v0"
        return SUCCESSORS.get(first_version, first_version)
    return SUCCESSORS.get(usual, names)


def _match(data: Data, path: StrPath) -> Data:
    """Upgrade a match of the table's. One with no starting time gets that of its file's last change."""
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
    """Return the loss of each choice in the review of an old match, or none if it has no review.

    A match with friends at the table gets none either, since its review does not say whose each choice was.
    """
    with suppress(LookupError, TypeError):
        if any(match["people"][1:]):
            return []
        moves = [move for round in match["game"]["rounds"] for move in round["moves"]]
        choices = [entry for entry in match["review"] if entry["options"][1:]]  # with a second option
        return [_option_played(entry, moves)["loss"] for entry in choices]
    return []


def _option_played(entry: Data, moves: list[str]) -> Data:
    """Return the option of a review's entry that the match's moves went on with, in any order."""
    following = moves[entry["move"] - 1 :]
    for option in entry["options"]:
        if sorted(option["moves"]) == sorted(following[: len(option["moves"])]):
            return option
    raise LookupError("none of the options was played")


def _settings(data: Data, path: StrPath) -> Data:
    """Upgrade the table's settings, by filling in those that an older version lacks."""
    if data["version"] == 1:
        data = data | {"people": [""] * 5, "rule_sets": {}, "language": "system"}
        data |= {"auto_pass": True, "counter": True, "by_suit": False, "steady_order": False}
    if data["version"] < 3:
        data = data | {"four_colours": False, "figures": True, "hints": True, "practised": {}}
    return data | {"levels": _bots(data.get("levels"), data["version"])}


def _checkpoint(about: Data, path: StrPath) -> Data:
    """Upgrade the metadata of a trainer's checkpoint. Its arrays go through `upgrade_tensors`."""
    settings = about.get("settings")
    if not isinstance(settings, dict):
        return about
    names = settings.keys() & {"opponents", "yardstick", "start_from"}
    settings = settings | {name: _bots(settings[name], about["version"]) for name in names}
    if about["version"] < 4:
        settings["mix_seed"] = settings.get("seed", 0)  # one seed drew everything
        if "game" in settings:  # a trained best response kept its rules there
            settings["rules"] = [settings.pop("game")]
    return about | {"settings": settings}


def _results(data: Data, path: StrPath) -> Data:
    """Upgrade the arena's results.

    Before version 4, nothing was kept by opponent or by round. Before 3, each deal was one sample.
    """
    arenas = data.get("arenas")
    if data["version"] >= 4 or not isinstance(arenas, list):
        return data
    usual: Data = {"opponent_names": [], "meetings": None}
    if data["version"] < 3:
        usual |= {"batch_size": 1, "mirror": False}
    return data | {"arenas": [usual | arena if isinstance(arena, dict) else arena for arena in arenas]}


def _puzzle_results(data: Data, path: StrPath) -> Data:
    """Upgrade scores on puzzles. Version 1 did not keep `random`'s loss on each puzzle."""
    if data["version"] == 1:
        with suppress(LookupError, TypeError):
            for score in data["scores"]:
                score["answers"] = [answer | {"random_loss": None} for answer in score["answers"]]
    return data


GAME = Format("daifugo-game", 3)
MATCH = Format("daifugo-match", 4, _match)  # the table's, which has a game under "game"
SETTINGS = Format("daifugo-settings", 3, _settings)
RESULTS = Format("daifugo-results", 4, _results)
ENTRY = Format("daifugo-entry", 1)  # of the leaderboard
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

# The stock networks' parameters, in the order in which an old checkpoint numbered them.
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
    # Each layer that reads inputs, with how many it had under v0 and how many under v1.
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
        table = tensors["table"]
        further_rows = np.zeros((17_122 - 11_200, *table.shape[1:]), table.dtype)
        wide["table"] = np.concatenate([table, further_rows])
    return wide
