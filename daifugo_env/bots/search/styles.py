"""A player's style: how sharply they follow the reflex network, and a shift of that network's gate.

A move's logit is linear in both, so fitting them is a logistic regression. Its prior spreads along the styles
that the network was trained with, and a little in every direction.
"""

from typing import NamedTuple

import numpy as np

from ..._support.intrinsics.lanes import WIDTH, Embeddings
from .choices import Choices
from .deals.metropolis import Doubles
from .reflex import SHARPNESS, STYLE_ROWS, UNIT

# The prior's standard deviations: of the sharpness, along each trained style, and of each weight of the gate.
SHARPNESS_SPREAD, STYLE_SPREAD, GATE_SPREAD = 0.25, 0.2, 0.01
NEWTON_STEPS = 5


class Style(NamedTuple):
    """A normal distribution over the sharpness and, after it, the gate's shift times that sharpness."""

    mean: Doubles
    precision: Doubles

    def updated(self, choices: Choices, weight: float = 1) -> "Style":
        """Laplace's approximation to the posterior. Each choice counts as `weight` of one."""
        inputs, starts, made, counts = choices.inputs, choices.starts, choices.made, choices.counts
        mean, precision = self
        for _ in range(NEWTON_STEPS):
            chances = choices.chances(mean)
            meant = weight * choices.meant(chances)
            centred = inputs - np.repeat(np.add.reduceat(chances[:, None] * inputs, starts), counts, axis=0)
            # The curvature is taken between the model's choice and the player's, which keeps the steps short.
            shares = chances * np.repeat(meant, counts)
            shares[made] += meant * (1 - chances[made]) / 4
            precision = self.precision + centred.T @ (shares[:, None] * centred)
            slope = meant @ centred[made] - self.precision @ (mean - self.mean)
            mean = mean + np.linalg.solve(precision, slope)
        return Style(mean, precision)


def unknown_style(embeddings: Embeddings) -> Style:
    styles, covariance = embeddings[STYLE_ROWS:] * (STYLE_SPREAD / UNIT), np.zeros((1 + WIDTH, 1 + WIDTH))
    covariance[0, 0], covariance[1:, 1:] = (
        SHARPNESS_SPREAD**2,
        styles.T @ styles + GATE_SPREAD**2 * np.eye(WIDTH),
    )
    return Style(np.append(SHARPNESS, np.zeros(WIDTH)), np.linalg.inv(covariance).astype(np.float64))
