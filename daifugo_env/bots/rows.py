"""Bots that move straight from the engine's row, with no `View`, no `Decisions` and no checks on the way."""

import threading
from abc import abstractmethod
from functools import lru_cache
from typing import Any

import numpy as np

from .._support.arrays import Flags, Floats, Ints
from ..core.actions import ALL_ACTIONS
from ..core.moves import Move, move_of
from ..core.rules import VERSIONS, Rules
from ..encoding.checks import as_plain, checked_moves, checked_observations
from ..encoding.decisions import Decisions, best_of
from ..encoding.leads import workspace
from ..encoding.moves import MOVE_SIZES, describe_moves, move_features
from ..encoding.observation import OBSERVATION_SIZES, observe_with_mask
from ..engine.calls import list_legal
from ..engine.state import FIELDS
from ..match.game import Game
from ..match.internal import state_row
from ..match.view import View
from .base import BatchBot, check_turn

Scores = np.typing.NDArray[Any]
POSITIONS_IN_CACHE = 256  # so many, with their features, fit in a core's cache
_TURN, _VERSION = FIELDS["turn"].start, FIELDS["version"].start


class RowBot(BatchBot):
    """The shipped bots that do not search."""

    @abstractmethod
    def act_on_row(self, row: Ints) -> int:
        """The action that `act` would give the mover, with the same luck. For the package's own loops.

        The row is trusted: contiguous, writable, and of a match that is not over. It may be a game's own,
        with every hand in it, since only the mover's observation and legal actions are taken from it.
        """

    def act(self, view: View) -> Move:
        check_turn(view)
        return move_of(self.act_on_row(state_row(view)))

    def prepare(self, rules: Rules) -> None:
        """Compile or load the code that a move needs, so that no move waits for it. It uses up no luck."""
        opening_view().legal_actions()


class CompiledBot(RowBot):
    """It scores moves in compiled code, and with no luck."""

    @abstractmethod
    def score_arrays(self, observations: Floats, features: Floats, legal: Ints, offsets: Ints) -> Scores:
        """`score`, of arrays that it may trust."""

    def score(self, decisions: Decisions) -> Scores:
        return self.score_arrays(*checked_arrays(decisions))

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
        scratch = _thread.scratches[row.item(_VERSION)]
        if (count := list_legal(row, scratch.legal)) == 1:
            return scratch.legal.item(0)
        observe_with_mask(row, row.item(_TURN), scratch.observation, scratch.mask, scratch.legal)
        observations, legal, offsets = scratch.observations, scratch.legal[:count], scratch.offsets
        offsets[1] = count
        describe_moves(observations, legal, offsets, scratch.rows, scratch.space, scratch.features)
        return legal.item(self.score_arrays(observations, scratch.features[:count], legal, offsets).argmax())

    def prepare(self, rules: Rules) -> None:
        self.act(opening_view())


class _Scratch:
    """Room for one position of one version."""

    def __init__(self, version: int) -> None:
        self.observations = np.empty((1, OBSERVATION_SIZES[version]), np.float32)
        self.observation, self.mask = self.observations[0], np.empty(ALL_ACTIONS, np.int8)
        self.legal, self.offsets = np.empty(ALL_ACTIONS + 1, np.int64), np.zeros(2, np.int64)
        self.features = np.empty((ALL_ACTIONS + 1, MOVE_SIZES[version]), np.float32)
        self.rows, self.space = workspace.rows[version], workspace.scratch


class _Thread(threading.local):
    """Compiled code releases the GIL, and one bot may serve several threads."""

    def __init__(self) -> None:
        self.scratches = [_Scratch(version) for version in VERSIONS]


_thread = _Thread()


def checked_arrays(decisions: Decisions) -> tuple[Floats, Floats, Ints, Ints]:
    """Observations, move features, legal actions and offsets, fit for compiled code."""
    observations, features = checked_observations(decisions.observation), decisions.move_features
    legal, offsets = checked_moves(decisions.legal, decisions.offsets, len(observations))
    if features.shape != (len(legal), MOVE_SIZES[OBSERVATION_SIZES.index(observations.shape[1])]):
        raise ValueError(f"move features of shape {list(features.shape)} do not fit these positions")
    return observations, as_plain(features, np.float32), legal, offsets


@lru_cache(maxsize=64)
def opening_view(rules: Rules = Rules()) -> View:  # noqa: B008
    """A position with a choice, to rehearse on. All rules run the same compiled code."""
    game = Game(rules, seed=0)
    assert game.turn is not None
    return game.view(game.turn)
