"""Many games advanced in one call, and what comes back."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np

from .actions import ALL_ACTIONS
from .compiling import Flags, Floats, Ints
from .features.hands import state_features
from .features.moves import move_features
from .features.observation import OBSERVATION_SIZE
from .features.stepping import advance
from .rules import MAX_PLAYERS

USUAL_MOVES = 12  # room for a game's legal actions, on average; a buffer that fills up is followed by another
HEAD_START = 256  # games that are stepped in the time that another thread takes to wake


@dataclass(frozen=True, eq=False)
class Decisions:
    """Positions as their movers see them: all that a policy may use."""

    observation: Floats  # [N, size]
    legal: Ints  # position i's actions are legal[offsets[i]:offsets[i + 1]]
    offsets: Ints  # [N + 1]

    @cached_property
    def move_features(self) -> Floats:
        """A row for each entry of `legal`."""
        return move_features(self.observation, self.legal, self.offsets)

    @cached_property
    def owners(self) -> Ints:
        """For each entry of `legal`, the position that it belongs to."""
        return np.repeat(np.arange(len(self.observation)), self.offsets[1:] - self.offsets[:-1])

    def select(self, chosen: Flags) -> "Decisions":
        """The positions where `chosen` is true."""
        offsets = np.concatenate([[0], np.cumsum(np.diff(self.offsets)[chosen])])
        return Decisions(self.observation[chosen], self.legal[chosen[self.owners]], offsets)

    def best(self, scores: np.typing.NDArray[Any]) -> Ints:
        """For each position, the index into `legal` of its highest score; the first, if they tie."""
        starts = self.offsets[:-1]
        tops = np.flatnonzero(scores >= np.maximum.reduceat(scores, starts)[self.owners])
        return tops[np.searchsorted(tops, starts)]


@dataclass(frozen=True, eq=False)
class Step(Decisions):
    """The arrays are the caller's to keep: no later step writes to them."""

    seat: Ints  # [N], the mover
    rewards: Floats  # [N, players], by seat, for the moves just made
    done: Flags  # [N]: a match has just ended
    _hands: Ints = field(repr=False)
    _num_actions: int = field(repr=False)

    @cached_property
    def action_mask(self) -> np.typing.NDArray[np.int8]:
        """[N, num_actions]"""
        mask = np.zeros((len(self.seat), self._num_actions), np.int8)
        mask[self.owners, self.legal] = 1
        return mask

    @cached_property
    def state(self) -> Floats:
        """A row for each game, with every hand from the mover's on: for a critic, never for a policy."""
        return state_features(self.observation, self._hands, self.seat)


def step_games(
    rows: Ints,
    games: Ints,
    actions: Ints,
    options: int,
    *,
    players: int = MAX_PLAYERS,
    num_actions: int = ALL_ACTIONS,
    threads: int = 1,
    observation: Floats | None = None,
) -> Step:
    """Make a move in each of `rows[games]`. Each action must be legal, or `NO_MOVE`."""
    count, seat = len(games), np.empty(len(games), np.int64)
    if observation is None:
        observation = np.empty((count, OBSERVATION_SIZE), np.float32)
    rewards, done = np.zeros((count, players), np.float32), np.zeros(count, np.bool_)
    hands, offsets = np.empty((count, MAX_PLAYERS), np.int64), np.zeros(count + 1, np.int64)
    results = observation, seat, rewards, done, hands

    def run(start: int, stop: int) -> list[tuple[int, int, Ints]]:
        pieces = []
        while start < stop:
            legal = np.empty(USUAL_MOVES * (stop - start) + ALL_ACTIONS + 1, np.int64)
            reached = advance(rows, games, actions, options, start, stop, *results, legal, offsets)
            pieces.append((start, reached, legal[: offsets.item(reached)]))
            start = reached
        return pieces

    # The calling thread starts first, and has to be woken if it finishes first: so it takes more.
    share = max(count - HEAD_START, 0) // threads
    starts = [count - share * part for part in range(1, threads)] if share else []
    others = [
        _workers(os.getpid(), threads - 1).submit(run, start, start + share) for start in reversed(starts)
    ]
    pieces = run(0, count - share * len(others))
    for other in others:
        pieces += other.result()
    for start, stop, _ in pieces[1:]:
        offsets[start + 1 : stop + 1] += offsets[start]
    legal = np.concatenate([piece for _, _, piece in pieces] or [np.empty(0, np.int64)])
    return Step(observation, legal, offsets, seat, rewards, done, hands, num_actions)


@cache
def _workers(process: int, count: int) -> ThreadPoolExecutor:
    """Keyed by the process too, since threads do not survive a fork."""
    return ThreadPoolExecutor(count)
