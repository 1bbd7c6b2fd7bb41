"""A copy of the reflex network that learns, by gradient descent, to play as a seat's opponents do.

A style is a few numbers, which a few rounds settle. This has every weight to move, and needs hundreds.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ..._support.arrays import Ints
from ..._support.intrinsics.lanes import WIDTH, Embeddings
from .choices import Choices
from .deals.metropolis import Doubles
from .reflex import UNIT

LEARNING_RATE = 0.03
MOST_DRIFT = 1.0  # of a weight, so that sums stay within their integers however long the match


class Imitation:
    def __init__(self, embeddings: Embeddings) -> None:
        self.embeddings, self._original = embeddings.copy(), embeddings
        self._drift, self._squares = np.zeros(embeddings.shape), np.ones(len(embeddings))

    def learn(self, seen: Sequence[tuple[Choices, Doubles]], weight: float) -> None:
        """One step of AdaGrad, by rows, on each player's choices under their style."""
        parts = [part for choices, style in seen for part in _slopes(choices, style)]
        rows, where = np.unique(np.concatenate([rows.ravel() for rows, _ in parts]), return_inverse=True)
        each = np.concatenate([np.repeat(slopes, rows.shape[1], axis=0) for rows, slopes in parts])
        cells = where[:, None] * WIDTH + np.arange(WIDTH)
        slopes = weight * np.bincount(cells.ravel(), each.ravel()).reshape(-1, WIDTH)
        self._squares[rows] += (slopes**2).mean(axis=1)
        steps = LEARNING_RATE * slopes / np.sqrt(self._squares[rows, None])
        self._drift[rows] = np.clip(self._drift[rows] + steps, -MOST_DRIFT, MOST_DRIFT)
        self.embeddings[rows] = self._original[rows] + (self._drift[rows] * UNIT).round()


def _slopes(choices: Choices, style: Doubles) -> Iterator[tuple[Ints, Doubles]]:
    """Of the log-likelihood, for each move: by its hidden layer's rows, and by its gate's."""
    chances, hidden = choices.chances(style), choices.inputs[:, 1:]
    errors = -chances
    errors[choices.made] += 1
    errors = (errors * np.repeat(choices.meant(chances), choices.counts))[:, None]
    yield choices.hidden_rows, errors * (style[0] * choices.gates + style[1:]) * (hidden > 0)
    yield choices.gate_rows, errors * style[0] * hidden
