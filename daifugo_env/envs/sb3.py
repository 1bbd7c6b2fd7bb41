"""The vector environment as Stable-Baselines3 takes one. Importing this needs the `sb3` extra."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import TimeLimit

from .._support.arrays import Flags
from .._support.errors import require
from .._support.seeds import as_seed
from ..core.rules import Rules
from .compiled_vector import of_one_game
from .one_seat import DEFAULT_OPPONENT, Opponents
from .vector import make_vector_env

require("sb3_contrib", extra="sb3")

from stable_baselines3.common.vec_env import DummyVecEnv, VecEnv, VecMonitor  # noqa: E402
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn  # noqa: E402

from .sb3_models import MenuPolicy, bot_from  # noqa: E402

__all__ = ["MenuPolicy", "bot_from", "make_vec_env"]


def make_vec_env(
    num_envs: int = 1,
    rules: Rules | str | Sequence[Rules | str] = "standard",
    opponents: Opponents = DEFAULT_OPPONENT,
    *,
    seed: int | None = None,
    max_episode_steps: int | None = None,
    threads: int = 1,
    render_mode: str | None = None,
    reward: str = "round",
    on_illegal: str = "raise",
    version: int | None = None,
    history: int | None = None,
    across_rounds: bool = False,
    skip_forced: bool = False,
    num_actions: int | None = None,
    menu: int | None = None,
    **options: Any,
) -> VecEnv:
    """Make many games against bots as a monitored `VecEnv` with action masks, for MaskablePPO.

    Args:
        num_envs: How many games there are.
        rules: A preset's name or a `Rules`. Or a list of them: game i then plays `rules[i % len(rules)]`.
        opponents: One player or pool for all other seats, or a list with one for each. See docs/agents.md.
        seed: The seed of the first reset, or None for a fresh one.
        max_episode_steps: Truncate each match after this many steps.
        threads: How many threads share the work, from 1 to 1,024. The results do not depend on it.
        render_mode: "ansi" for text, "rgb_array" for frames, "human" for a window, or None.
        reward: "round" to pay at the end of each round, or "match" to pay at the end of the match.
        on_illegal: "raise" to refuse an illegal action, or "forfeit" to end the match with a penalty.
        version: The version of the environment that the caller was written for, or None for the current one.
        history: How many of the round's last turns to observe too. None or 0 asks for none.
        across_rounds: Whether the history runs on across the match's rounds.
        skip_forced: Whether each of the learner's moves that has no alternative is made at once.
        num_actions: The size of the action space, if it is to be wider than the rules need.
        menu: Show the legal moves in this many slots, with their features, as `MenuPolicy` needs.
        **options: Any fields of `Rules`, such as `players=3`. They override those of `rules`.

    Returns:
        A `VecMonitor` around the games. It restarts a game in the step that ends it.

    Raises:
        ValueError: If an argument is not one of those described, or an opponent cannot have its seats.
        TypeError: If an opponent is no kind of player.

    Example:
        >>> from daifugo_env.envs.sb3 import make_vec_env
        >>> games = make_vec_env(4, opponents="heuristic-v0", seed=0, menu=32)
        >>> games.reset()["moves"].shape[:2]
        (4, 32)
    """
    if "autoreset_mode" in options:
        raise ValueError("autoreset_mode is not for a VecEnv, which restarts a game in the step that ends it")
    many = make_vector_env(
        num_envs,
        rules,
        opponents,
        autoreset_mode=AutoresetMode.SAME_STEP,
        max_episode_steps=max_episode_steps,
        threads=threads,
        render_mode=render_mode,
        reward=reward,
        on_illegal=on_illegal,
        version=version,
        history=history,
        across_rounds=across_rounds,
        skip_forced=skip_forced,
        num_actions=num_actions,
        menu=menu,
        **options,
    )
    if isinstance(many, SyncVectorEnv):  # its games cannot advance together
        makers: list[Any] = [partial(many.envs.__getitem__, game) for game in range(many.num_envs)]
        games: VecEnv = OneByOneVecEnv(makers)
    else:
        games = CompiledVecEnv(many, has_time_limit=max_episode_steps is not None)
    if seed is not None:
        games.seed(as_seed(seed))
    return VecMonitor(games)


class OneByOneVecEnv(DummyVecEnv):
    """A `VecEnv` for games that must be stepped one at a time."""

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Set an attribute of the games. Stable-Baselines3 would set it on a time limit that wraps them."""
        self.env_method("set_wrapper_attr", attr_name, value, indices=indices)


class CompiledVecEnv(VecEnv):
    """A `VecEnv` over compiled games. It does what `DummyVecEnv` does over the one-seat environment."""

    def __init__(self, many: Any, has_time_limit: bool) -> None:
        self._many = many
        self._has_time_limit = has_time_limit
        self._masks: Flags | None = None  # those that came with the last observations
        super().__init__(many.num_envs, many.single_observation_space, many.single_action_space)
        self.metadata = many.attribute("metadata")[0]

    def reset(self) -> Any:
        """Begin a new match in every game, and return the observations.

        A game that has options is reset by itself. Only a reset of all games seeds the opponents, so one
        comes first if this is the first reset, or has seeds.
        """
        needs_reset_of_all = self._masks is None or self._seeds[0] is not None
        together = np.array([needs_reset_of_all or not options for options in self._options])
        if together.any():
            observations = self._reset(together, self._seeds, {})
        for game, options in enumerate(self._options):
            if options:
                observations = self._reset(np.arange(self.num_envs) == game, self._seeds, options)
        self._reset_seeds()
        self._reset_options()
        return observations

    def _reset(self, flags: Flags, seeds: Sequence[int | None], options: dict[str, Any]) -> Any:
        observations, info = self._many.reset(seed=seeds, options=options | {"reset_mask": flags})
        self._masks = self._many.action_masks()
        infos = self._by_game(info)
        for game in np.flatnonzero(flags):
            self.reset_infos[game] = infos[game]
        return observations

    def _reset_one(self, game: int, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        observations = self._reset(np.arange(self.num_envs) == game, [seed] * self.num_envs, options or {})
        return of_one_game(observations, game), self.reset_infos[game]

    def step_async(self, actions: Any) -> None:
        """Keep an action for each game, for `step_wait` to play."""
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        """Step every game. One that ends restarts at once, and its info has the "terminal_observation"."""
        observations, rewards, terminated, truncated, info = self._many.step(self._actions)
        self._masks = info["action_mask"].astype(np.bool_)
        infos = self._by_game(info)
        finals = self._by_game(info.get("final_info", {}))
        dones = terminated | truncated
        for game in np.flatnonzero(dones):
            self.reset_infos[game] = infos[game]
            infos[game] = finals[game] | {"terminal_observation": info["final_obs"][game]}
        for each, ran_out in zip(infos, (truncated & ~terminated).tolist(), strict=True):
            each["TimeLimit.truncated"] = ran_out
        return observations, rewards.astype(np.float32), dones, infos

    def close(self) -> None:
        """Close the vector environment beneath."""
        self._many.close()

    def get_images(self) -> Sequence[None]:
        """Warn, and return None for each game: compiled games do not render."""
        warnings.warn("there are no images without render_mode='rgb_array'", stacklevel=2)
        return [None] * self.num_envs

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """Return an attribute or a method of each of these games, as if each were an environment."""
        all_games = range(self.num_envs)
        games = [all_games[index] for index in self._get_indices(indices)]  # An index may be negative.
        methods: dict[str, Callable[..., Any]] = {
            "action_masks": lambda game: self._many.action_masks()[game],
            "reset": self._reset_one,
            "get_wrapper_attr": lambda game, name: self.get_attr(name, game)[0],
            "has_wrapper_attr": lambda game, name: self.has_attr(name),
            "set_wrapper_attr": lambda game, name, value: self.set_attr(name, value, game),
        }
        if attr_name in methods:
            return [partial(methods[attr_name], game) for game in games]
        values = self._many.attribute(attr_name)
        return [values[game] for game in games]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Set an attribute of these games. The others keep theirs, or get None if it is a new one."""
        values = self.get_attr(attr_name) if self.has_attr(attr_name) else [None] * self.num_envs
        for game in self._get_indices(indices):
            values[game] = value
        self._many.set_attr(attr_name, values)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Call a method of each of these games, and return the results."""
        # MaskablePPO asks for all the masks at every step.
        if method_name == "action_masks" and self._masks is not None and indices is None:
            return list(self._masks.copy())
        return [method(*args, **kwargs) for method in self.get_attr(method_name, indices)]

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        """Return whether each of these games has such a wrapper. A time limit counts as a `TimeLimit`."""
        is_wrapped = self._has_time_limit and issubclass(TimeLimit, wrapper_class)
        return [is_wrapped for _ in self._get_indices(indices)]

    def _by_game(self, info: dict[str, Any]) -> list[dict[str, Any]]:
        """Turn Gymnasium's dictionary of arrays into a dictionary for each game."""
        names = [name for name in info if not name.startswith(("_", "final_"))]
        return [{name: info[name][game] for name in names} for game in range(self.num_envs)]
