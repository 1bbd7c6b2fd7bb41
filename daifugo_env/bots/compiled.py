"""Bots that score moves in compiled code: our scripts and networks."""

import threading
from abc import abstractmethod
from functools import lru_cache
from typing import Any

import numpy as np

from .._support.arrays import Flags, Floats, Ints
from ..core.actions import ALL_ACTIONS
from ..core.moves import Move, move_of
from ..core.rules import Rules
from ..encoding.checks import as_plain, checked_moves, checked_observations
from ..encoding.decisions import Decisions, best_of
from ..encoding.leads import workspace
from ..encoding.moves import MOVE_SIZE, describe_moves, move_features
from ..encoding.observation import OBSERVATION_SIZE, observe_with_mask
from ..engine.calls import list_legal
from ..engine.state import FIELDS
from ..match.game import Game
from ..match.internal import state_row
from ..match.view import View
from .base import BatchBot, check_turn

Scores = np.typing.NDArray[Any]
POSITIONS_IN_CACHE = 256  # this many, with their features, fit in a core's cache
_TURN = FIELDS["turn"].start


class CompiledBot(BatchBot):
    """`act_where` and `act_on_row` are the runners' short cuts to the moves of `act_batch` and `act`."""

    stateless = True

    @abstractmethod
    def score_arrays(self, observations: Floats, features: Floats, legal: Ints, offsets: Ints) -> Scores:
        """`score`, of arrays that it may trust."""

    def score(self, decisions: Decisions) -> Scores:
        return self.score_arrays(*checked_arrays(decisions))

    def act(self, view: View) -> Move:
        check_turn(view)
        return move_of(self.act_on_row(state_row(view)))

    def act_where(self, decisions: Decisions, chosen: Flags) -> Ints:
        """`act_batch(decisions.select(chosen))` without copying observations, for steps that are trusted."""
        counts = decisions.offsets[1:] - decisions.offsets[:-1]
        legal, offsets = decisions.legal[np.repeat(chosen, counts)], np.zeros_like(decisions.offsets)
        np.cumsum(counts * chosen, out=offsets[1:])  # the other positions are left with no moves
        scores = np.empty(len(legal))
        for start in range(0, len(chosen), POSITIONS_IN_CACHE):
            observations = decisions.observation[start : start + POSITIONS_IN_CACHE]
            ends = offsets[start : start + POSITIONS_IN_CACHE + 1]
            moves = slice(ends[0], ends[-1])
            part = legal[moves], ends - ends[0]
            scores[moves] = self.score_arrays(observations, move_features(observations, *part), *part)
        return legal[best_of(scores, offsets[np.append(chosen, True)])]

    def act_on_row(self, row: Ints) -> int:
        """For the engine's row of a match that is not over. Only the mover's observation is taken from it."""
        scratch = _thread.scratch
        if (count := list_legal(row, scratch.legal)) == 1:
            return scratch.legal.item(0)
        observe_with_mask(row, row.item(_TURN), scratch.observation, scratch.mask, scratch.legal)
        observations, legal, offsets = scratch.observations, scratch.legal[:count], scratch.offsets
        offsets[1] = count
        describe_moves(observations, legal, offsets, scratch.rows, scratch.space, scratch.features)
        return legal.item(self.score_arrays(observations, scratch.features[:count], legal, offsets).argmax())

    def prepare(self, rules: Rules) -> None:
        """Compile or load the code that a move needs, so that no move waits for it."""
        self.act(opening_view())


class _Scratch:
    """Room for one position."""

    def __init__(self) -> None:
        self.observations = np.empty((1, OBSERVATION_SIZE), np.float32)
        self.observation, self.mask = self.observations[0], np.empty(ALL_ACTIONS, np.int8)
        self.legal, self.offsets = np.empty(ALL_ACTIONS + 1, np.int64), np.zeros(2, np.int64)
        self.features = np.empty((ALL_ACTIONS + 1, MOVE_SIZE), np.float32)
        self.rows, self.space = workspace.rows, workspace.scratch


class _Thread(threading.local):
    """Compiled code releases the GIL, and one bot may serve several threads."""

    def __init__(self) -> None:
        self.scratch = _Scratch()


_thread = _Thread()


def checked_arrays(decisions: Decisions) -> tuple[Floats, Floats, Ints, Ints]:
    """Observations, move features, legal actions and offsets, fit for compiled code."""
    observations, features = checked_observations(decisions.observation), decisions.move_features
    legal, offsets = checked_moves(decisions.legal, decisions.offsets, len(observations))
    if features.shape != (len(legal), MOVE_SIZE):
        raise ValueError(f"move features of shape {list(features.shape)} do not fit these positions")
    return observations, as_plain(features, np.float32), legal, offsets


@lru_cache(maxsize=64)
def opening_view(rules: Rules = Rules()) -> View:  # noqa: B008
    """A position with a choice, to rehearse on. All rules run the same compiled code."""
    game = Game(rules, seed=0)
    assert game.turn is not None
    return game.view(game.turn)
