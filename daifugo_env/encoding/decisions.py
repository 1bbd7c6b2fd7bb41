"""Positions and their legal moves, in the form that batches and networks use."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .._support.arrays import Flags, Floats, Ints
from .moves import move_features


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
