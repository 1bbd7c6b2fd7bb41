"""Positions and their legal moves, in the form that batches and networks use."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .._support.arrays import Flags, Floats, Ints
from .._support.compiling import entry
from .._support.recycling import recycled
from ..core.actions import ALL_ACTIONS
from .checks import as_plain, checked_moves
from .history import Tokens
from .menu import Menu, as_slots, menu_of
from .moves import move_features


@dataclass(frozen=True, eq=False)
class Decisions:
    """Positions as their movers see them: all that a policy may use."""

    observation: Floats  # [N, size]
    legal: Ints  # position i's actions are legal[offsets[i]:offsets[i + 1]]
    offsets: Ints  # [N + 1]
    history: Tokens | None = field(default=None, kw_only=True)  # [N, turns, columns], if it was asked for
    # [N]: one number for each seat of each match. Left out, each position is an episode of its own.
    episode_ids: Ints = field(default=None, kw_only=True)  # type: ignore[arg-type]
    num_actions: int = field(default=ALL_ACTIONS, kw_only=True)  # the width of `action_mask`

    def __post_init__(self) -> None:
        for name in ("observation", "legal", "offsets"):
            vars(self)[name] = np.asarray(vars(self)[name])
        ids = np.arange(self.offsets.size - 1) if self.episode_ids is None else self.episode_ids
        vars(self)["episode_ids"] = np.asarray(ids)

    @cached_property
    def move_features(self) -> Floats:
        """A row for each entry of `legal`."""
        return move_features(self.observation, self.legal, self.offsets)

    @cached_property
    def action_mask(self) -> np.typing.NDArray[np.int8]:
        """[N, num_actions]"""
        mask = np.zeros((len(self.observation), self.num_actions), np.int8)
        mask[self.owners, self.legal] = 1
        return mask

    @cached_property
    def owners(self) -> Ints:
        """For each entry of `legal`, the position that it belongs to."""
        return np.repeat(np.arange(len(self.observation)), np.diff(self._checked()[1]))

    def menu(self, slots: int) -> Menu:
        """The legal moves in this many slots, as an environment with `menu=slots` shows them."""
        return menu_of(*self._checked(), self.move_features, as_slots(slots))

    def select(self, chosen: Flags) -> "Decisions":
        """The positions where `chosen` is true."""
        chosen = np.asarray(chosen)
        if chosen.dtype != np.bool_ or chosen.shape != (len(self.observation),):
            raise ValueError(
                f"select takes {len(self.observation)} booleans, one for each position, "
                f"not {chosen.dtype} of shape {chosen.shape}"
            )
        legal, offsets = self._checked()
        counts, history = np.diff(offsets), None if self.history is None else self.history[chosen]
        offsets = np.concatenate([[0], np.cumsum(counts[chosen])])
        observation = recycled((len(offsets) - 1, *self.observation.shape[1:]), self.observation.dtype.type)
        np.take(self.observation, np.flatnonzero(chosen), axis=0, out=observation, mode="clip")  # unbuffered
        legal, ids = legal[np.repeat(chosen, counts)], self.episode_ids[chosen]
        return Decisions(
            observation, legal, offsets, history=history, episode_ids=ids, num_actions=self.num_actions
        )

    def best(self, scores: np.typing.NDArray[Any]) -> Ints:
        """For each position, the index into `legal` of its highest score; the first, if they tie."""
        (legal, offsets), scores = self._checked(), np.asarray(scores)
        if scores.shape != legal.shape or scores.dtype.kind not in "fiub":
            raise ValueError(
                f"best takes {len(legal)} scores, one for each legal move, "
                f"not {scores.dtype} of shape {scores.shape}"
            )
        return best_of(scores, offsets)

    def _checked(self) -> tuple[Ints, Ints]:
        return checked_moves(self.legal, self.offsets, len(self.observation))


def best_of(scores: np.typing.NDArray[Any], offsets: Ints) -> Ints:
    """`Decisions.best`, for offsets that are known to fit the scores."""
    best = np.empty(len(offsets) - 1, np.int64)
    if (position := _find_best(as_plain(scores, np.float64), offsets, best)) >= 0:
        lacks = offsets[position] == offsets[position + 1]
        raise ValueError(f"position {position} has {'no legal move' if lacks else 'a score that is NaN'}")
    return best


@entry
def _find_best(scores: np.typing.NDArray[np.float64], offsets: Ints, best: Ints) -> int:
    """Returns the first position that has no best move, or -1."""
    for position in range(len(best)):
        top, faults = offsets[position], int(offsets[position] == offsets[position + 1])
        for index in range(offsets[position], offsets[position + 1]):
            faults += scores[index] != scores[index]
            top = index if scores[index] > scores[top] else top
        if faults:
            return position
        best[position] = top
    return -1
