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
    """Many matches that are stepped in one call, with every seat of every game played by the caller.

    A finished match restarts by itself: the step that reports `done` shows the new match. docs/batch.md has
    an example.

    Args:
        rules: A preset's name or a `Rules`. Or a list of them: game i then plays `rules[i % len(rules)]`.
        num_envs: How many games there are, which is N in the shapes of a `Step`.
        seed: Fixes the deals. Without one, the first reset draws one.
        threads: How many threads share the work, from 1 to 1,024. The results do not depend on it.
        skip_forced: Whether a move that has no alternative is made at once, so that each row is a real
            decision.
        reward: "round" to pay at the end of each round, by its places, or "match" to pay at the end of the
            match, by its scores.
        version: The version of the environment that the caller was written for, or None for the current one.
        history: How many turns of history each step holds, up to 1,200, forced moves included. None or 0 asks
            for none.
        across_rounds: Whether the history runs on across the match's rounds. It needs `history`.
        seat_observations: Whether to fill in `Step.seat_observations`.
        final_observations: Whether to fill in `Step.final_observations`.

    Attributes:
        rules: The rules, as a tuple of `Rules`.
        num_envs: How many games there are.
        players: The most players that any of the rules seat, which is the width of `Step.rewards`.
        num_actions: The most actions that any of the rules have, which is the width of `Step.action_mask`.

    Raises:
        ValueError: If an argument is not one of those described.
        MemoryError: If the batch would need more memory than the machine has.

    Example:
        >>> batch = BatchEnv("standard", num_envs=8, seed=0)
        >>> step = batch.reset()
        >>> first_legal = step.legal[step.offsets[:-1]]
        >>> step = batch.step(first_legal)
        >>> step.rewards.shape, step.done.shape
        ((8, 4), (8,))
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
        listed = as_rules_list(rules)
        count = as_count(num_envs, "num_envs")
        options = RESTART
        if skip_forced:
            options |= SKIP_FORCED
        if pays_by_match(reward):
            options |= BY_MATCH
        turns = as_history(history)
        self._stepper = Stepper(
            listed,
            options,
            history=turns,
            across_rounds=as_across_rounds(across_rounds, turns),
            threads=as_count(threads, "threads", 1, MOST_THREADS),
            seat_observations=bool(seat_observations),
            final_observations=bool(final_observations),
        )
        self._games = Games.blank(listed, count, self._stepper.bytes_a_game, logged=self._stepper.history > 0)
        if self._stepper.across_rounds:
            self._games.keep_past(turns)
        self._all = np.arange(count)
        self._started = False
        self._seed = None if seed is None else as_seed(seed)  # or the first reset draws it, so copies differ
        # For the caller to read. Compiled code goes by the private copies, which were checked.
        self.rules = listed
        self.num_envs = count
        self.players = self._stepper.players
        self.num_actions = self._stepper.num_actions

    @property
    def threads(self) -> int:
        """How many threads share the work. It may be set between steps, from 1 to 1,024."""
        return self._stepper.threads

    @threads.setter
    def threads(self, threads: int) -> None:
        self._stepper.threads = as_count(threads, "threads", 1, MOST_THREADS)

    def reset(self, seed: int | None = None, games: Sequence[Game] | None = None) -> Step:
        """Start a new match in every game.

        Args:
            seed: Fixes the deals from here on. Without one, the first reset uses the batch's own, and a
                second reset deals other cards than the first.
            games: Positions to start from, at most `num_envs` of them. Game i goes on from a copy of
                `games[i % len(games)]`, and the seed deals later matches.

        Returns:
            The `Step` that shows each game's first decision.

        Raises:
            ValueError: If the seed is not a whole number from 0 up, or `games` is not such a list, or one of
                them is over or has other rules than the game that it starts.
        """
        count = len(self._all)
        starts = self._checked_starts(games)
        seeds = spread(as_seed(self._seed if seed is None else seed), count + 1)
        self._seed = int(seeds[0])  # for the next reset
        self._started = True
        self._legal = _NOTHING_LISTED
        self._games.start(self._all, seeds[1:])
        for index, start in enumerate(starts):
            self._games.put(index, start)
        return self._advance(np.full(count, NO_MOVE))

    def step(self, actions: Any) -> Step:
        """Make one move in each game. If any is illegal, no game moves.

        Args:
            actions: An action id for each game, as whole numbers of shape [num_envs].

        Returns:
            The `Step` with the rewards for these moves, and each game's next decision.

        Raises:
            IllegalMoveError: If an action is illegal. The error names its game.
            MalformedMoveError: If `actions` has another shape or type, or holds a number that is no action
                id.
            RuntimeError: If `reset` has not been called.
        """
        if not self._started:
            raise RuntimeError("call reset() before step()")
        actions = as_actions(actions, len(self._all))
        if not all_listed(*self._legal, actions):
            self._games.check_actions(self._all, actions)
        return self._advance(actions)

    def game(self, index: int) -> Game:
        """Return a copy of one game.

        Args:
            index: Which game, from 0 to `num_envs - 1`.

        Returns:
            A `Game` in that game's position. It has this round's moves, and the earlier rounds' results.

        Raises:
            ValueError: If `index` is not a whole number in that range.
            RuntimeError: If `reset` has not been called.
        """
        if not self._started:
            raise RuntimeError("call reset() before game()")
        return self._games.game(as_count(index, "index", 0, len(self._all) - 1))

    def _checked_starts(self, games: Sequence[Game] | None) -> list[Game]:
        """Check the argument `games` of `reset`, and return a start for each game, or none at all."""
        if games is None:
            return []
        if not isinstance(games, Sequence) or not 0 < len(games) <= len(self._all):
            raise ValueError(f"games must be a list of 1 to {len(self._all)} Games")
        return [
            as_start(games[index % len(games)], self._games.rules_of(index), f"the start of game {index}")
            for index in range(len(self._all))
        ]

    def _advance(self, actions: Ints) -> Step:
        """Step every game, and keep the new legal actions to check the next step's against."""
        self._legal = _NOTHING_LISTED  # or an interrupted step would leave the last one's list
        step = self._stepper.step(self._games, self._all, actions)
        # The caller may write to the step's arrays, and keep them: so it gets the copies, which are compact.
        self._legal = step.legal, step.offsets
        vars(step).update(legal=step.legal.copy(), offsets=step.offsets.copy())
        return step


def games_of(batch: BatchEnv) -> Games:
    """Return a batch's games, for the runner that seats bots in them. It is not for users."""
    return batch._games  # noqa: SLF001


def as_rules_list(rules: Rules | str | Sequence[Rules | str], **changes: Any) -> tuple[Rules, ...]:
    """Return one set of rules, or a list of them, as a tuple of `Rules` with these fields changed."""
    listed = rules if isinstance(rules, Sequence) and not isinstance(rules, str) else [rules]
    if not listed:
        raise ValueError("rules must not be an empty list")
    return tuple(as_rules(each, **changes) for each in listed)


def as_actions(actions: Any, count: int) -> Ints:
    """Check that there is a whole number for each of `count` games, and return them as int64."""
    array = np.asarray(actions)
    if array.shape != (count,) or array.dtype.kind not in "iu":
        raise MalformedMoveError.because(
            "not_actions", count=count, dtype=str(array.dtype), shape=str(array.shape)
        )
    return array.astype(np.int64)  # a copy, which no other thread can change once it is checked
