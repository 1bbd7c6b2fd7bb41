"""Bots that score moves in compiled code: our scripts and networks."""

import threading
from abc import abstractmethod
from functools import lru_cache
from typing import Any

import numpy as np

from .._support.arrays import Flags, Floats, Ints
from .._support.compiling import entry
from .._support.threads import in_parts
from ..core.actions import ALL_ACTIONS
from ..core.moves import Move, move_of
from ..core.rules import Rules
from ..encoding.checks import as_plain, checked_moves, checked_observations
from ..encoding.decisions import Decisions
from ..encoding.leads import workspace
from ..encoding.moves import MOVE_SIZE, describe_moves
from ..encoding.observation import OBSERVATION_SIZE, observe_with_mask
from ..engine.calls import list_legal
from ..engine.state import FIELDS
from ..match.game import Game
from ..match.internal import state_row
from ..match.view import View
from .base import BatchBot, check_turn

Scores = np.typing.NDArray[Any]
MOVES_IN_CACHE = 2048  # the features of this many, with their positions, stay in a core's cache
HEAD_START = 32  # positions that are decided in the time that another thread takes to wake
_TURN = FIELDS["turn"].start


class CompiledBot(BatchBot):
    """A bot that scores moves in compiled code, from plain arrays.

    `act_where` and `act_on_row` are the runners' short cuts to the moves of `act_batch` and `act`.
    """

    stateless = True

    @abstractmethod
    def score_arrays(self, observations: Floats, features: Floats, legal: Ints, offsets: Ints) -> Scores:
        """Score every legal move as `score` does, from arrays that need no checking."""

    def score(self, decisions: Decisions) -> Scores:
        """Check the positions' arrays, and return a score for each legal move, of shape [moves]."""
        return self.score_arrays(*checked_arrays(decisions))

    def act(self, view: View) -> Move:
        """Return the legal move with the highest score. Raise ValueError unless the seat is to move."""
        check_turn(view)
        return move_of(self.act_on_row(state_row(view)))

    def act_where(self, decisions: Decisions, chosen: Flags, threads: int = 1) -> Ints:
        """Return an action for each chosen position of a step that needs no checking.

        This is `act_batch(decisions.select(chosen))`, without copying observations. A move's score depends
        on its own position alone, so the actions are the same on any number of threads.
        """
        positions = chosen.nonzero()[0]
        actions = np.empty(len(positions), np.int64)

        def decide(first: int, stop: int) -> None:
            up_to_last = chosen[: positions.item(stop - 1) + 1]
            self._act_from(decisions, up_to_last, positions.item(first), actions[first:stop])

        if len(positions):
            in_parts(decide, len(positions), threads, HEAD_START)
        return actions

    def _act_from(self, decisions: Decisions, chosen: Flags, start: int, actions: Ints) -> None:
        """Fill `actions` for the chosen positions from `start` on, as many at a time as stay in the cache."""
        scratch = _thread.scratch
        done = 0
        while start < len(chosen):
            stop = _gather(decisions.legal, decisions.offsets, chosen, start, scratch.legal, scratch.ends)
            observations = decisions.observation[start:stop]
            offsets = scratch.ends[: stop - start + 1]
            legal = scratch.legal[: offsets.item(-1)]
            features = scratch.features[: offsets.item(-1)]
            describe_moves(observations, legal, offsets, scratch.rows, scratch.space, features)
            scores = np.asarray(self.score_arrays(observations, features, legal, offsets), np.float64)
            done += _pick_best(scores, legal, offsets, actions[done:])
            start = stop

    def act_on_row(self, row: Ints) -> int:
        """Return the mover's action, from the engine's row of a match that is not over.

        Only the mover's observation is taken from the row.
        """
        scratch = _thread.scratch
        count = list_legal(row, scratch.legal)
        if count == 1:
            return scratch.legal.item(0)
        observe_with_mask(row, row.item(_TURN), scratch.observation, scratch.mask, scratch.legal)
        observations = scratch.observations
        legal = scratch.legal[:count]
        offsets = scratch.offsets
        offsets[1] = count
        describe_moves(observations, legal, offsets, scratch.rows, scratch.space, scratch.features)
        scores = self.score_arrays(observations, scratch.features[:count], legal, offsets)
        return legal.item(scores.argmax())

    def prepare(self, rules: Rules) -> None:
        """Compile or load the code that a move needs, so that no move waits for it."""
        self.act(opening_view())


class _Scratch:
    """Arrays to work in, with room for one position or for a few moves of many."""

    def __init__(self) -> None:
        self.observations = np.empty((1, OBSERVATION_SIZE), np.float32)
        self.observation = self.observations[0]
        self.mask = np.empty(ALL_ACTIONS, np.int8)
        self.legal = np.empty(ALL_ACTIONS + 1, np.int64)
        self.offsets = np.zeros(2, np.int64)
        self.features = np.empty((ALL_ACTIONS + 1, MOVE_SIZE), np.float32)
        self.ends = np.zeros(2 * MOVES_IN_CACHE, np.int64)
        self.rows = workspace.rows
        self.space = workspace.scratch


class _Thread(threading.local):
    """Gives each thread its own scratch: compiled code releases the GIL, and one bot may serve several."""

    def __init__(self) -> None:
        self.scratch = _Scratch()


_thread = _Thread()


@entry
def _gather(legal: Ints, offsets: Ints, chosen: Flags, start: int, gathered: Ints, ends: Ints) -> int:
    """Copy the moves of the next few positions into `gathered`, and their offsets into `ends`.

    A position that is not chosen gets no moves. Return the position at which to start next time.
    """
    used = 0
    stop = start
    while stop < len(chosen) and stop - start + 1 < len(ends):
        # Multiplying by the flag spares a branch.
        count = (offsets[stop + 1] - offsets[stop]) * chosen[stop]
        if used and used + count > MOVES_IN_CACHE:
            break
        for index in range(count):
            gathered[used + index] = legal[offsets[stop] + index]
        used += count
        stop += 1
        ends[stop - start] = used
    return stop


@entry
def _pick_best(scores: Scores, legal: Ints, offsets: Ints, actions: Ints) -> int:
    """Write the best action of each position that has moves, and return how many there were.

    Of moves that tie, the first is taken.
    """
    count = 0
    for position in range(len(offsets) - 1):
        top = offsets[position]
        for index in range(offsets[position], offsets[position + 1]):
            top = index if scores[index] > scores[top] else top
        if top < offsets[position + 1]:
            actions[count] = legal[top]
            count += 1
    return count


def checked_arrays(decisions: Decisions) -> tuple[Floats, Floats, Ints, Ints]:
    """Return the observations, move features, legal actions and offsets, checked for compiled code."""
    observations = checked_observations(decisions.observation)
    features = decisions.move_features
    legal, offsets = checked_moves(decisions.legal, decisions.offsets, len(observations))
    if features.shape != (len(legal), MOVE_SIZE):
        raise ValueError(f"move features of shape {list(features.shape)} do not fit these positions")
    return observations, as_plain(features, np.float32), legal, offsets


@lru_cache(maxsize=64)
def opening_view(rules: Rules = Rules()) -> View:  # noqa: B008
    """Return the first mover's view of a new game, to rehearse on. All rules run the same compiled code."""
    game = Game(rules, seed=0)
    assert game.turn is not None
    return game.view(game.turn)
