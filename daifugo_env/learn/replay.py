"""A batch whose games in progress can be saved: as earlier positions, and the actions taken since.

Saved games outlast any change to the engine's arrays, and a replay also gets the later deals right.
"""

import json
import zlib
from typing import Any

import numpy as np

from .._support.arrays import Ints
from ..batch.env import BatchEnv, games_of
from ..batch.step import Step
from ..bots.networks.layers import Tensors
from ..match.game import Game

LONGEST_REPLAY = 2048  # steps, after which the games are copied anew, which is slow
_KEPT = ("episodes", "pasts")


class ReplayableGames:
    """Unless it is `recording`, it only steps the batch."""

    def __init__(self, env: BatchEnv, seed: int, recording: bool) -> None:
        self.env, self.seed, self.recording = env, seed, recording
        self._openings = zlib.compress(b"[]")  # none: the seed deals the first matches too
        self._kept: dict[str, Any] = {}  # what those openings do not hold: episode ids, and earlier rounds
        self._actions: list[np.typing.NDArray[np.int16]] = []

    def start(self) -> Step:
        games = [Game.from_dict(game) for game in json.loads(zlib.decompress(self._openings))]
        step = self._reset(games)
        for actions in self._actions:
            step = self.env.step(actions)
        return step

    def step(self, actions: Ints) -> Step:
        step = self.env.step(actions)
        if self.recording:
            self._actions.append(actions.astype(np.int16))
        if len(self._actions) == LONGEST_REPLAY:  # The positions stay as they are; only later deals change.
            games = [self.env.game(index) for index in range(self.env.num_envs)]
            self._openings = zlib.compress(json.dumps([game.to_dict() for game in games]).encode())
            self.seed, self._actions = int(np.random.default_rng(self.seed).integers(2**63)), []
            self._kept = {name: getattr(games_of(self.env), name).copy() for name in _KEPT}
            self._reset(games)
        return step

    def _reset(self, games: list[Game]) -> Step:
        step, turns = self.env.reset(self.seed, games or None), games_of(self.env).pasts.shape[1]
        vars(games_of(self.env)).update({name: array.copy() for name, array in self._kept.items()})
        games_of(self.env).keep_past(turns)
        return step

    def tensors(self) -> Tensors:
        return self._kept | {
            "seed": np.array([self.seed]),
            "openings": np.frombuffer(self._openings, np.uint8),
            "actions": np.array(self._actions, np.int16),
        }

    def restore(self, tensors: Tensors) -> Step:
        self.seed, self._openings = int(tensors["seed"][0]), tensors["openings"].tobytes()
        self._actions = list(tensors["actions"])
        self._kept = {name: tensors[name] for name in _KEPT if name in tensors}
        return self.start()
