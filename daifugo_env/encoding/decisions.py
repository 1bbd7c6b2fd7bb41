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
    """N positions as their movers see them, with their M legal moves: all that a policy may use.

    `move_features`, `action_mask` and `owners` are built when they are first read.

    Attributes:
        observation: Each mover's observation, of shape [N, OBSERVATION_SIZE].
        legal: The legal action ids, of shape [M]. Position i's are `legal[offsets[i]:offsets[i + 1]]`.
        offsets: Where each position's actions begin in `legal`, and where the last one's end, of shape
            [N + 1].
        history: Each mover's history, of shape [N, turns, len(TOKEN_SIZES)], or None if none was asked for.
        episode_ids: One number for each seat of each match, of shape [N]. If it is left out, each position is
            an episode of its own.
        num_actions: The width of `action_mask`.

    Example:
        >>> from daifugo_env import MOVE_SLICES, Game, Move
        >>> game = Game.from_hands("standard", ["4S 4H", "5S", "6S", "7S"], leader=0)
        >>> decisions = game.view(0).decision()
        >>> goes_out = decisions.move_features[:, MOVE_SLICES["goes_out"].start]
        >>> [Move(action) for action in decisions.legal[decisions.best(goes_out)]]
        [<Move 4S 4H>]
    """

    observation: Floats
    legal: Ints
    offsets: Ints
    history: Tokens | None = field(default=None, kw_only=True)
    episode_ids: Ints = field(default=None, kw_only=True)  # type: ignore[arg-type]
    num_actions: int = field(default=ALL_ACTIONS, kw_only=True)

    def __post_init__(self) -> None:
        # The class is frozen, so its fields are set through `vars`.
        for name in ("observation", "legal", "offsets"):
            vars(self)[name] = np.asarray(vars(self)[name])
        ids = np.arange(self.offsets.size - 1) if self.episode_ids is None else self.episode_ids
        vars(self)["episode_ids"] = np.asarray(ids)

    @cached_property
    def move_features(self) -> Floats:
        """What each entry of `legal` does, as float32 of shape [M, MOVE_SIZE].

        Raises:
            ValueError: If the arrays do not fit each other, a row cannot be an observation, or a hand does
                not hold the cards of one of its moves.
        """
        return move_features(self.observation, self.legal, self.offsets)

    @cached_property
    def action_mask(self) -> np.typing.NDArray[np.int8]:
        """A mask of int8, of shape [N, num_actions], with 1 for each legal action and 0 for the rest."""
        mask = np.zeros((len(self.observation), self.num_actions), np.int8)
        mask[self.owners, self.legal] = 1
        return mask

    @cached_property
    def owners(self) -> Ints:
        """The position that each entry of `legal` belongs to, of shape [M]."""
        _, offsets = self._checked()
        return np.repeat(np.arange(len(self.observation)), np.diff(offsets))

    def menu(self, slots: int) -> Menu:
        """Return the legal moves in a fixed number of slots, as an environment with `menu=slots` does.

        Args:
            slots: How many slots each position has, from 2 to 1,024.

        Returns:
            A named tuple of `moves` [N, slots, MOVE_SIZE], `action_mask` [N, slots], `actions` [N, slots] and
            `left_out` [N]. An empty slot has zeros as its features and -1 as its action. `left_out` counts
            the legal moves that did not fit.

        Raises:
            ValueError: If `slots` is not a whole number in that range.
        """
        legal, offsets = self._checked()
        return menu_of(legal, offsets, self.move_features, as_slots(slots))

    def select(self, chosen: Flags) -> "Decisions":
        """Return some of the positions, in their order.

        Args:
            chosen: Booleans of shape [N], true for each position to keep.

        Returns:
            A new `Decisions` with copies of their arrays. The other fields of a `Step` are left behind.

        Raises:
            ValueError: If `chosen` is not one boolean for each position.
        """
        chosen = np.asarray(chosen)
        if chosen.dtype != np.bool_ or chosen.shape != (len(self.observation),):
            raise ValueError(
                f"select takes {len(self.observation)} booleans, one for each position, "
                f"not {chosen.dtype} of shape {chosen.shape}"
            )
        legal, offsets = self._checked()
        counts = np.diff(offsets)
        history = None if self.history is None else self.history[chosen]
        offsets = np.concatenate([[0], np.cumsum(counts[chosen])])
        observation = recycled((len(offsets) - 1, *self.observation.shape[1:]), self.observation.dtype.type)
        # In its default mode, `take` would write to a buffer first.
        np.take(self.observation, np.flatnonzero(chosen), axis=0, out=observation, mode="clip")
        legal = legal[np.repeat(chosen, counts)]
        ids = self.episode_ids[chosen]
        return Decisions(
            observation, legal, offsets, history=history, episode_ids=ids, num_actions=self.num_actions
        )

    def best(self, scores: np.typing.NDArray[Any]) -> Ints:
        """Find each position's move with the highest score; the first, if they tie.

        Args:
            scores: A number for each entry of `legal`, of shape [M].

        Returns:
            Indexes into `legal`, of shape [N]. So `legal[best(scores)]` are the actions.

        Raises:
            ValueError: If `scores` is not one number for each legal move, a score is NaN, or a position has
                no legal move.
        """
        legal, offsets = self._checked()
        scores = np.asarray(scores)
        if scores.shape != legal.shape or scores.dtype.kind not in "fiub":
            raise ValueError(
                f"best takes {len(legal)} scores, one for each legal move, "
                f"not {scores.dtype} of shape {scores.shape}"
            )
        return best_of(scores, offsets)

    def _checked(self) -> tuple[Ints, Ints]:
        """Return `legal` and `offsets`, checked and in the form that compiled code trusts."""
        return checked_moves(self.legal, self.offsets, len(self.observation))


def best_of(scores: np.typing.NDArray[Any], offsets: Ints) -> Ints:
    """Do what `Decisions.best` does, for offsets that are known to fit the scores."""
    best = np.empty(len(offsets) - 1, np.int64)
    position = _find_best(as_plain(scores, np.float64), offsets, best)
    if position >= 0:
        lacks = offsets[position] == offsets[position + 1]
        raise ValueError(f"position {position} has {'no legal move' if lacks else 'a score that is NaN'}")
    return best


@entry
def _find_best(scores: np.typing.NDArray[np.float64], offsets: Ints, best: Ints) -> int:
    """Fill `best`. Return the first position that has no move or has a NaN, or -1 if none does."""
    for position in range(len(best)):
        top = offsets[position]
        faults = int(offsets[position] == offsets[position + 1])
        # A sum and a choice of value need no branch, and the processor cannot guess which score is higher.
        for index in range(offsets[position], offsets[position + 1]):
            faults += scores[index] != scores[index]  # true of NaN alone
            top = index if scores[index] > scores[top] else top
        if faults:
            return position
        best[position] = top
    return -1
