"""The vector environment as Stable-Baselines3 takes one. Importing this needs the `sb3` extra."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from .._support.arrays import Flags
from .._support.errors import require
from .._support.seeds import as_seed
from ..core.rules import Rules
from .one_seat import DEFAULT_OPPONENT, Opponents
from .vector import make_vector_env

require("stable_baselines3", extra="sb3")

from stable_baselines3.common.vec_env import DummyVecEnv, VecEnv, VecMonitor  # noqa: E402
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn  # noqa: E402

__all__ = ["make_vec_env"]


def make_vec_env(
    num_envs: int = 1,
    rules: Rules | str | Sequence[Rules | str] = "standard",
    opponents: Opponents = DEFAULT_OPPONENT,
    *,
    seed: int | None = None,
    **options: Any,
) -> VecEnv:
    """A monitored `VecEnv` with action masks. The options are those of Gymnasium's vector environment."""
    if "autoreset_mode" in options:
        raise ValueError("autoreset_mode is not for a VecEnv, which restarts a game in the step that ends it")
    many = make_vector_env(num_envs, rules, opponents, autoreset_mode=AutoresetMode.SAME_STEP, **options)
    if isinstance(many, SyncVectorEnv):  # its games cannot advance together
        games: VecEnv = DummyVecEnv([partial(many.envs.__getitem__, game) for game in range(many.num_envs)])
    else:
        games = CompiledVecEnv(many)
    if seed is not None:
        games.seed(as_seed(seed))
    return VecMonitor(games)


class CompiledVecEnv(VecEnv):
    """What `DummyVecEnv` does over the one-seat environment."""

    def __init__(self, many: Any) -> None:
        self._many = many
        self._masks: Flags | None = None  # those that came with the last observations
        super().__init__(many.num_envs, many.single_observation_space, many.single_action_space)

    def reset(self) -> Any:
        if any(options != self._options[0] for options in self._options):
            raise ValueError("all games must have the same options")
        observations, info = self._many.reset(seed=self._seeds, options=self._options[0])
        self._reset_seeds()
        self._reset_options()
        self._masks, self.reset_infos = info["action_mask"].astype(np.bool_), self._by_game(info)
        return observations

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated, info = self._many.step(self._actions)
        self._masks, infos = info["action_mask"].astype(np.bool_), self._by_game(info)
        dones, finals = terminated | truncated, self._by_game(info.get("final_info", {}))
        for game in np.flatnonzero(dones):
            self.reset_infos[game] = infos[game]
            infos[game] = finals[game] | {"terminal_observation": info["final_obs"][game]}
        for each, ran_out in zip(infos, (truncated & ~terminated).tolist(), strict=True):
            each["TimeLimit.truncated"] = ran_out
        return observations, rewards.astype(np.float32), dones, infos

    def close(self) -> None:
        self._many.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        if attr_name == "action_masks":  # the method itself, which Gymnasium's get_attr would call
            return [
                lambda game=game: self.env_method(attr_name, indices=game)[0]
                for game in self._get_indices(indices)
            ]
        return self.env_method(attr_name, indices=indices)

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        values = self.get_attr(attr_name) if self.has_attr(attr_name) else [None] * self.num_envs
        for game in self._get_indices(indices):
            values[game] = value
        self._many.set_attr(attr_name, values)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        known = self._masks if method_name == "action_masks" else None
        values = self._many.call(method_name, *args, **kwargs) if known is None else known
        return [values[game] for game in self._get_indices(indices)]

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _by_game(self, info: dict[str, Any]) -> list[dict[str, Any]]:
        names = [name for name in info if not name.startswith(("_", "final_"))]
        return [{name: info[name][game] for name in names} for game in range(self.num_envs)]
