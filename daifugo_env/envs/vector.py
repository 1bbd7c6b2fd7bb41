"""The one-seat environment, many at once."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.wrappers import TimeLimit

from .._support.arguments import as_count
from .._support.arrays import Flags
from .._support.copies import OwnArrays
from ..batch.env import as_rules_list
from ..bots.adapters import BatchPlayer
from ..core.rules import DECLARATIONS, Rules, as_version
from .compiled import OneSeatVectorEnv
from .one_seat import OneSeatEnv
from .opponents import DEFAULT_OPPONENT, Opponents


def make_vector_env(
    num_envs: int = 1,
    rules: Rules | str | Sequence[Rules | str] = "standard",
    opponents: Opponents = DEFAULT_OPPONENT,
    *,
    max_episode_steps: int | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    **options: Any,
) -> VectorEnv[Any, Any, Any]:
    """Game i plays `rules[i % len(rules)]`. Rendering, and bots that need a view, take one game at a time."""
    count, mode = as_count(num_envs, "num_envs"), AutoresetMode(autoreset_mode)
    limit = None if max_episode_steps is None else as_count(max_episode_steps, "max_episode_steps")
    listed = as_rules_list(rules, **{name: options.pop(name) for name in DECLARATIONS if name in options})
    options["version"] = as_version(options.get("version"), *listed)
    widest = max(listed, key=lambda each: each.num_actions)
    single = OneSeatEnv(widest, opponents, **options)
    options["num_actions"] = single.num_actions
    if single.render_mode is None and all(isinstance(bot, BatchPlayer) for bot in single.bots):
        return OneSeatVectorEnv(single, count, listed, opponents, limit, mode)
    makers = [
        partial(_one_game, listed[game % len(listed)], opponents, limit, options) for game in range(count)
    ]
    return OneByOneVectorEnv(makers, autoreset_mode=mode)


def _one_game(
    rules: Rules, opponents: Opponents, limit: int | None, options: dict[str, Any]
) -> gymnasium.Env[Any, Any]:
    single = OneSeatEnv(rules, opponents, **options)
    return TimeLimit(single, limit) if limit else single


class OneByOneVectorEnv(OwnArrays, SyncVectorEnv):
    def action_masks(self) -> Flags:
        return np.stack(self.call("action_masks"))
