"""Many matches stepped in one call, for people who write their own trainer."""

import operator
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from .._support.arrays import Ints
from .._support.recycling import Recycler
from .._support.seeds import as_seed, spread
from ..core.errors import IllegalMoveError, MalformedMoveError
from ..core.rules import Rules, as_rules
from ..encoding.observation import OBSERVATION_SIZE
from ..engine.rewards import pays_by_match
from ..engine.state import STATE_SIZE, blank_row
from ..match.checking import check_move
from .loop import (
    BY_MATCH,
    NO_MOVE,
    RESTART,
    SKIP_FORCED,
    all_listed,
    first_illegal,
    start_matches,
)
from .step import USUAL_MOVES, Step, step_games

# A game's state, and two steps: the caller still holds the last while the next is made.
_BYTES_A_GAME = 8 * STATE_SIZE + 2 * (4 * OBSERVATION_SIZE + 8 * (2 * USUAL_MOVES + 12))
_NOTHING_LISTED = np.empty(0, np.int64), np.empty(0, np.int64)


class BatchEnv:
    """A finished match restarts by itself: the step that reports `done` shows the new match.

    With a list of rules, game i plays `rules[i % len(rules)]`. With `skip_forced`, a move that has no
    alternative is made at once, so that each row is a real decision.
    """

    def __init__(
        self,
        rules: Rules | str | Sequence[Rules | str] = "standard",
        num_envs: int = 1024,
        seed: int | None = 0,
        threads: int = 1,
        skip_forced: bool = False,
        reward: str = "round",
    ) -> None:
        listed = rules if isinstance(rules, Sequence) and not isinstance(rules, str) else [rules]
        if not listed:
            raise ValueError("rules must not be an empty list")
        self.rules = tuple(map(as_rules, listed))
        self.num_envs, self.threads = as_count(num_envs, "num_envs"), as_count(threads, "threads")
        self.players = max(rules.players for rules in self.rules)
        self.num_actions = max(rules.num_actions for rules in self.rules)
        self._options = RESTART | (SKIP_FORCED * bool(skip_forced)) | (BY_MATCH * pays_by_match(reward))
        self._seed, self._started = as_seed(seed), False
        self._rows = blank_rows(self.rules, self.num_envs)
        self._games = np.arange(self.num_envs)
        self._observations = Recycler(self.num_envs, OBSERVATION_SIZE)

    def reset(self, seed: int | None = None) -> Step:
        """New matches in every game. Without a seed, a second reset deals other cards than the first."""
        seeds = spread(self._seed if seed is None else as_seed(seed), self.num_envs + 1)
        self._seed, self._started = int(seeds[0]), True
        start_matches(self._rows, self._games, seeds[1:])
        return self._advance(np.full(self.num_envs, NO_MOVE))

    def step(self, actions: Any) -> Step:
        """One action for each game. If any is illegal, the error names the game and no game moves."""
        if not self._started:
            raise RuntimeError("call reset() before step()")
        actions = as_actions(actions, self.num_envs)
        if not all_listed(*self._legal, actions):
            check_actions(self._rows, self._games, actions)
        return self._advance(actions)

    def _advance(self, actions: Ints) -> Step:
        self._legal = _NOTHING_LISTED  # or an interrupted step would leave the last one's list
        step = step_games(
            self._rows,
            self._games,
            actions,
            self._options,
            players=self.players,
            num_actions=self.num_actions,
            threads=self.threads,
            observation=self._observations.empty(),
        )
        self._legal = step.legal.copy(), step.offsets.copy()  # the caller may write to the step's
        return step


def as_count(value: Any, name: str) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or value < 1:
        raise ValueError(f"{name} must be a whole number from 1 up, not {value!r}")
    return operator.index(value)


def as_actions(actions: Any, count: int) -> Ints:
    array = np.asarray(actions)
    if array.shape != (count,) or array.dtype.kind not in "iu":
        raise MalformedMoveError.because(
            "not_actions", count=count, dtype=str(array.dtype), shape=str(array.shape)
        )
    return array.astype(np.int64)  # a copy, which no other thread can change once it is checked


def check_actions(rows: Ints, games: Ints, actions: Ints) -> None:
    if (index := first_illegal(rows, games, actions)) >= 0:
        try:
            check_move(rows[games[index]], int(actions[index]))
        except IllegalMoveError as error:
            raise error.within(f"game {games[index]}") from None


def blank_rows(rules: Sequence[Rules], count: int) -> Ints:
    needed, memory = count * _BYTES_A_GAME, _memory()
    if memory and needed > memory:
        raise MemoryError(
            f"{count:,} games would need {needed / 1e9:,.1f} GB, and this machine has {memory / 1e9:,.1f} GB"
        )
    return np.stack([blank_row(each) for each in rules])[np.arange(count) % len(rules)]


def _memory() -> int | None:
    """The machine's, or the container's if less. Windows does not overcommit, and refuses by itself."""
    limits = []
    with suppress(AttributeError, ValueError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with suppress(OSError, ValueError):
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return min(limits, default=None)
