"""Many matches stepped in one call, for people who write their own trainer."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._support.arguments import as_count, check_version
from .._support.arrays import Ints, OwnArrays
from .._support.seeds import as_seed, spread
from ..core.errors import MalformedMoveError
from ..core.rules import Rules, as_rules
from ..encoding.history import as_across_rounds, as_history
from ..engine.rewards import pays_by_match
from ..match.game import Game
from .games import Games, as_start
from .loop import BY_MATCH, NO_MOVE, RESTART, SKIP_FORCED, all_listed
from .step import Step, Stepper

MOST_THREADS = 1024
_NOTHING_LISTED = np.empty(0, np.int64), np.empty(0, np.int64)


class BatchEnv(OwnArrays):
    """A finished match restarts by itself: the step that reports `done` shows the new match.

    With a list of rules, game i plays `rules[i % len(rules)]`. With `skip_forced`, a move that has no
    alternative is made at once, so that each row is a real decision. docs/batch.md has the other arguments.
    """

    def __init__(
        self,
        rules: Rules | str | Sequence[Rules | str] = "standard",
        num_envs: int = 1024,
        seed: int | None = None,
        threads: int = 1,
        skip_forced: bool = False,
        reward: str = "round",
        *,
        version: int | None = None,
        history: int | None = None,
        across_rounds: bool = False,
        seat_observations: bool = False,
        final_observations: bool = False,
    ) -> None:
        check_version(version)
        listed, count = as_rules_list(rules), as_count(num_envs, "num_envs")
        self._stepper = Stepper(
            listed,
            RESTART | (SKIP_FORCED * bool(skip_forced)) | (BY_MATCH * pays_by_match(reward)),
            history=(turns := as_history(history)),
            across_rounds=as_across_rounds(across_rounds, turns),
            threads=as_count(threads, "threads", 1, MOST_THREADS),
            seat_observations=bool(seat_observations),
            final_observations=bool(final_observations),
        )
        self._games = Games.blank(listed, count, self._stepper.bytes_a_game, logged=self._stepper.history > 0)
        self._games.keep_past(turns * self._stepper.across_rounds)
        self._all, self._started = np.arange(count), False
        self._seed = None if seed is None else as_seed(seed)  # or the first reset draws it, so copies differ
        # For the caller to read. Compiled code goes by the private copies, which were checked.
        self.rules, self.num_envs = listed, count
        self.players, self.num_actions = self._stepper.players, self._stepper.num_actions

    @property
    def threads(self) -> int:
        return self._stepper.threads

    @threads.setter
    def threads(self, threads: int) -> None:
        self._stepper.threads = as_count(threads, "threads", 1, MOST_THREADS)

    def reset(self, seed: int | None = None, games: Sequence[Game] | None = None) -> Step:
        """New matches in every game. Without a seed, a second reset deals other cards than the first.

        With `games`, game i goes on from a copy of `games[i % len(games)]`, and the seed deals later matches.
        """
        count, starts = len(self._all), self._checked_starts(games)
        seeds = spread(as_seed(self._seed if seed is None else seed), count + 1)
        self._seed, self._started, self._legal = int(seeds[0]), True, _NOTHING_LISTED
        self._games.start(self._all, seeds[1:])
        for index, start in enumerate(starts):
            self._games.put(index, start)
        return self._advance(np.full(count, NO_MOVE))

    def step(self, actions: Any) -> Step:
        """One action for each game. If any is illegal, the error names the game and no game moves."""
        if not self._started:
            raise RuntimeError("call reset() before step()")
        actions = as_actions(actions, len(self._all))
        if not all_listed(*self._legal, actions):
            self._games.check_actions(self._all, actions)
        return self._advance(actions)

    def game(self, index: int) -> Game:
        """A copy of one game. It has this round's moves, and the earlier rounds' results."""
        if not self._started:
            raise RuntimeError("call reset() before game()")
        return self._games.game(as_count(index, "index", 0, len(self._all) - 1))

    def _checked_starts(self, games: Sequence[Game] | None) -> list[Game]:
        if games is None:
            return []
        if not isinstance(games, Sequence) or not 0 < len(games) <= len(self._all):
            raise ValueError(f"games must be a list of 1 to {len(self._all)} Games")
        return [
            as_start(games[index % len(games)], self._games.rules_of(index), f"the start of game {index}")
            for index in range(len(self._all))
        ]

    def _advance(self, actions: Ints) -> Step:
        self._legal = _NOTHING_LISTED  # or an interrupted step would leave the last one's list
        step = self._stepper.step(self._games, self._all, actions)
        # The caller may write to the step's arrays, and keep them: so it gets the copies, which are compact.
        self._legal = step.legal, step.offsets
        vars(step).update(legal=step.legal.copy(), offsets=step.offsets.copy())
        return step


def games_of(batch: BatchEnv) -> Games:
    """For the runner that seats bots in them. Not for users."""
    return batch._games  # noqa: SLF001


def as_rules_list(rules: Rules | str | Sequence[Rules | str], **changes: Any) -> tuple[Rules, ...]:
    listed = rules if isinstance(rules, Sequence) and not isinstance(rules, str) else [rules]
    if not listed:
        raise ValueError("rules must not be an empty list")
    return tuple(as_rules(each, **changes) for each in listed)


def as_actions(actions: Any, count: int) -> Ints:
    array = np.asarray(actions)
    if array.shape != (count,) or array.dtype.kind not in "iu":
        raise MalformedMoveError.because(
            "not_actions", count=count, dtype=str(array.dtype), shape=str(array.shape)
        )
    return array.astype(np.int64)  # a copy, which no other thread can change once it is checked
