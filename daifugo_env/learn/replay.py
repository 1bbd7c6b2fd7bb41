"""A batch whose games in progress can be saved: as earlier positions, and the actions taken since.

The positions are kept as saved games, which outlast any change to the engine's arrays. Replaying the actions
also gets the later deals right.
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

LONGEST_REPLAY = 2048  # After this many steps the positions are saved anew, which is slow.
_KEPT = ("episodes", "pasts")  # the batch's arrays that saved games lack: episode ids, and earlier rounds


class ReplayableGames:
    """A batch, with a record of its actions from which its games can be rebuilt.

    Unless it is `recording`, it only steps the batch.
    """

    def __init__(self, env: BatchEnv, seed: int, recording: bool) -> None:
        self.env = env
        self.seed = seed
        self.recording = recording
        # The positions that a replay begins from. At first there are none, and the seed deals the matches.
        self._openings = zlib.compress(b"[]")
        self._kept: dict[str, Any] = {}
        self._actions: list[np.typing.NDArray[np.int16]] = []

    def start(self) -> Step:
        """Reset the batch to the saved positions, replay the actions since, and return where that leads."""
        games = [Game.from_dict(game) for game in json.loads(zlib.decompress(self._openings))]
        step = self._reset(games)
        for actions in self._actions:
            step = self.env.step(actions)
        return step

    def step(self, actions: Ints) -> Step:
        """Make one move in each game, as `BatchEnv.step` does."""
        step = self.env.step(actions)
        if self.recording:
            self._actions.append(actions.astype(np.int16))
        if len(self._actions) == LONGEST_REPLAY:
            self._begin_a_new_replay()
        return step

    def tensors(self) -> Tensors:
        """Return the record, for a checkpoint."""
        return self._kept | {
            "seed": np.array([self.seed]),
            "openings": np.frombuffer(self._openings, np.uint8),
            "actions": np.array(self._actions, np.int16),
        }

    def restore(self, tensors: Tensors) -> Step:
        """Rebuild the games from what `tensors` returned, and return their positions."""
        self.seed = int(tensors["seed"][0])
        self._openings = tensors["openings"].tobytes()
        self._actions = list(tensors["actions"])
        self._kept = {name: tensors[name] for name in _KEPT if name in tensors}
        return self.start()

    def _begin_a_new_replay(self) -> None:
        """Save the positions as they stand, and forget the actions. Only the later deals change."""
        games = [self.env.game(index) for index in range(self.env.num_envs)]
        self._openings = zlib.compress(json.dumps([game.to_dict() for game in games]).encode())
        self.seed = int(np.random.default_rng(self.seed).integers(2**63))
        self._actions = []
        self._kept = {name: getattr(games_of(self.env), name).copy() for name in _KEPT}
        self._reset(games)

    def _reset(self, games: list[Game]) -> Step:
        """Start the batch from these positions, and put back the arrays that they lack."""
        step = self.env.reset(self.seed, games or None)
        batch = games_of(self.env)
        turns = batch.pasts.shape[1]
        for name, array in self._kept.items():
            setattr(batch, name, array.copy())
        batch.keep_past(turns)  # in case the saved array holds fewer
        return step
