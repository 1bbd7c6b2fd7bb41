"""The one-seat environment, many at once: compiled where that can be, and otherwise one game at a time."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.wrappers import TimeLimit

from .._support.arguments import as_count
from .._support.arrays import Flags, OwnArrays
from ..batch.env import MOST_THREADS, as_rules_list
from ..core.rules import DECLARATIONS, Rules
from ..runners.pools import as_pool
from ..runners.seating import bots_in, check_opponents
from .compiled_vector import Info, OneSeatVectorEnv, seed_of_each
from .one_seat import DEFAULT_OPPONENT, OneSeatEnv, Opponents, opponents_by_seat


def make_vector_env(
    num_envs: int = 1,
    rules: Rules | str | Sequence[Rules | str] = "standard",
    opponents: Opponents = DEFAULT_OPPONENT,
    *,
    max_episode_steps: int | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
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
    **changes: Any,
) -> VectorEnv[Any, Any, Any]:
    """Make many one-seat environments at once, as `gymnasium.make_vec("daifugo_env:Daifugo-v1")` does.

    The games advance together in compiled code. If they render, or an opponent plays from views, they are
    stepped one at a time instead.

    Args:
        num_envs: How many games there are.
        rules: A preset's name or a `Rules`. Or a list of them: game i then plays `rules[i % len(rules)]`.
        opponents: One player or pool for all other seats, or a list with one for each, as in `OneSeatEnv`.
        max_episode_steps: Truncate each match after this many steps.
        autoreset_mode: When a finished game restarts, as in Gymnasium's own vector environments.
        threads: How many threads share the work of compiled games, from 1 to 1,024. The results do not depend
            on it. `heuristic` and the stock networks run on them too, and any other bot on the caller's.
        render_mode: "ansi" for text, "rgb_array" for frames, "human" for a window, or None.
        reward: "round" to pay at the end of each round, or "match" to pay at the end of the match.
        on_illegal: "raise" to refuse an illegal action, or "forfeit" to end the match with a penalty.
        version: The version of the environment that the caller was written for, or None for the current one.
        history: How many of the round's last turns to observe too. None or 0 asks for none.
        across_rounds: Whether the history runs on across the match's rounds.
        skip_forced: Whether each of the learner's moves that has no alternative is made at once.
        num_actions: The size of the action space, if it is to be wider than the rules need.
        menu: Show the legal moves in this many slots, with their features. An action is then a slot.
        **changes: Any fields of `Rules`, such as `players=3`. They override those of `rules`.

    Returns:
        The vector environment. Its observations, rewards and flags have a first axis of `num_envs`.

    Raises:
        ValueError: If an argument is not one of those described, or an opponent cannot have its seats.
        TypeError: If an opponent is no kind of player.
        MemoryError: If compiled games would need more memory than the machine has.

    Example:
        >>> import gymnasium
        >>> many = gymnasium.make_vec("daifugo_env:Daifugo-v1", 8, opponents="heuristic-v0", threads=2)
        >>> observations, info = many.reset(seed=0)
        >>> observations, rewards, terminated, truncated, info = many.step(info["action_mask"].argmax(axis=1))
        >>> observations.shape, info["action_mask"].shape
        ((8, 413), (8, 2368))
    """
    count = as_count(num_envs, "num_envs")
    mode = AutoresetMode(autoreset_mode)
    limit = None if max_episode_steps is None else as_count(max_episode_steps, "max_episode_steps")
    threads = as_count(threads, "threads", 1, MOST_THREADS)
    fields = {name: changes.pop(name) for name in DECLARATIONS if name in changes}
    listed = as_rules_list(rules, **fields)
    make_single = partial(
        OneSeatEnv,
        opponents=opponents,
        render_mode=render_mode,
        reward=reward,
        on_illegal=on_illegal,
        version=version,
        history=history,
        across_rounds=across_rounds,
        skip_forced=skip_forced,
        menu=menu,
        **changes,  # What is left of them is no field of `Rules`, and `OneSeatEnv` says so.
    )
    widest = max(listed, key=lambda each: each.num_actions)
    single = make_single(rules=widest, num_actions=num_actions)
    if single.render_mode is None and all(bot.batched for bot in bots_in({0: single.lineup})):
        return OneSeatVectorEnv(single, count, listed, opponents, limit, mode, threads)

    _check_all_games([opponents] * count, listed)
    make_as_wide = partial(make_single, num_actions=single.num_actions)
    makers = [partial(_one_game, make_as_wide, listed[game % len(listed)], limit) for game in range(count)]
    return OneByOneVectorEnv(makers, autoreset_mode=mode)


def _one_game(
    make_single: Callable[..., OneSeatEnv], rules: Rules, limit: int | None
) -> gymnasium.Env[Any, Any]:
    single = make_single(rules=rules)
    return TimeLimit(single, limit) if limit else single


def _check_all_games(by_game: Sequence[Opponents], rules: Sequence[Rules]) -> None:
    """Check the seats of all games together, since each one-seat environment knows only its own."""
    tables = (opponents_by_seat(each, rules[game % len(rules)]) for game, each in enumerate(by_game))
    check_opponents({game: [*map(as_pool, table)] for game, table in enumerate(tables)})


class OneByOneVectorEnv(OwnArrays, SyncVectorEnv):
    """Gymnasium's own vector environment, for games that render or whose bots play from views.

    `make_vector_env`, in this module, makes it and describes its arguments.
    """

    def set_attr(self, name: str, values: Any) -> None:
        """Set an attribute to one value in all games, or to a list with one for each."""
        if name == "opponents":
            by_game = values if isinstance(values, list | tuple) else [values] * self.num_envs
            _check_all_games(by_game, self.get_attr("rules"))
        super().set_attr(name, values)

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        """Begin new matches. `seed` is one number, of which game i gets `seed + i`, or a list of them."""
        return super().reset(seed=seed_of_each(seed, self.num_envs), options=options)

    def action_masks(self) -> Flags:
        """Return the learner's legal actions, as booleans of shape [num_envs, actions]."""
        return np.stack(self.call("action_masks"))
