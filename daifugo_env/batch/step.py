"""Many games advanced in one call, and what comes back."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np

from .._support.arrays import Flags, Floats, Ints
from ..core.actions import ALL_ACTIONS
from ..core.rules import MAX_PLAYERS
from ..encoding.critic import state_features
from ..encoding.decisions import Decisions
from ..encoding.observation import OBSERVATION_SIZE
from .loop import advance

USUAL_MOVES = 12  # room for a game's legal actions, on average; a buffer that fills up is followed by another
HEAD_START = 256  # games that are stepped in the time that another thread takes to wake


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
