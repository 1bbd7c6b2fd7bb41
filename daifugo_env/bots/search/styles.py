"""A model of each opponent, learned from the rounds that one seat has seen.

A style is how sharply a player follows the reflex network, and a shift of that network's gate. A move's logit
is linear in both, so fitting them is a logistic regression. Its prior spreads along the styles that the
network was trained with, and a little in every direction. The hands behind the moves are inferred deals.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._support.arrays import Ints
from ..._support.intrinsics.lanes import WIDTH, Embeddings
from ...core.rules import MAX_PLAYERS
from ...engine.state import FIELDS, fields_of
from ...match.checking import legal_actions
from ...match.internal import state_row
from ...match.view import View
from .deals.metropolis import EPSILON, Doubles, MetropolisSampler
from .reflex import SHARPNESS, STYLE_ROWS, UNIT, Reflexes, plain_reflexes
from .reflex_rows import rows_of

# The prior's standard deviations: of the sharpness, along each trained style, and of each weight of the gate.
SHARPNESS_SPREAD, STYLE_SPREAD, GATE_SPREAD = 0.25, 0.2, 0.01
LEAST_SHARPNESS = 0.05
MOST_SHARPNESS = 1.0  # a sharper player would leave the chain few deals to move between
DEALS, DEALS_APART, NEWTON_STEPS = 3, 8, 5


class Choices(NamedTuple):
    """Some decisions of one player, with the legal moves of each in a row."""

    inputs: Doubles  # for each move: its plain logit, and then the hidden layer
    starts: Ints  # of each decision's moves
    made: Ints

    def chances(self, weights: Doubles) -> Doubles:
        """Of each move, under the style that has these weights."""
        logits, counts = self.inputs @ weights, np.diff(self.starts, append=len(self.inputs))
        odds = np.exp(logits - np.repeat(np.maximum.reduceat(logits, self.starts), counts))
        return np.asarray(odds / np.repeat(np.add.reduceat(odds, self.starts), counts))


class Style(NamedTuple):
    """A normal distribution over the sharpness and, after it, the gate's shift times that sharpness."""

    mean: Doubles
    precision: Doubles

    def updated(self, choices: Choices, weight: float = 1) -> "Style":
        """Laplace's approximation to the posterior. Each choice counts as `weight` of one."""
        inputs, starts, made = choices
        mean, precision, counts = self.mean, self.precision, np.diff(starts, append=len(inputs))
        for _ in range(NEWTON_STEPS):
            chances = choices.chances(mean)
            # A move that is better explained as a slip says little about the style.
            meant = weight * chances[made] / (chances[made] + EPSILON / counts)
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


def choices_in(states: Ints, actions: Ints, plain: Reflexes) -> Choices | None:
    """Of the states in which the mover had a choice, if there are any."""
    legal = [legal_actions(state) for state in states]
    if not (free := [turn for turn, moves in enumerate(legal) if len(moves) > 1]):
        return None
    counts, moves = [len(legal[turn]) for turn in free], np.concatenate([legal[turn] for turn in free])
    offsets, owners = np.cumsum([0, *counts]), np.repeat(np.arange(len(free)), counts)
    gates, positions, moves_rows = (
        plain.embeddings[rows].sum(axis=1) for rows in rows_of(states[free], moves, offsets)
    )
    hidden = np.maximum(plain.accumulators[0] + positions[owners] + moves_rows, 0) / UNIT
    logits = (hidden * (plain.gates[0] + gates[owners])).sum(axis=1) / UNIT
    return Choices(
        np.column_stack([logits, hidden]), offsets[:-1], np.flatnonzero(moves == actions[free][owners])
    )


class Opponents:
    """One bot may serve several seats, so each has its own memory. A new match starts with none."""

    def __init__(self) -> None:
        self._players: Sequence[int] | None = None
        self._last: dict[int, tuple[View, Sequence[int]]] = {}  # by who saw it, with who sat where
        self._styles: dict[int, dict[int, Style]] = {}  # by who saw them, and whose they are

    def meet(self, players: Sequence[int]) -> None:
        self._players = tuple(players)

    def watch(self, view: View, embeddings: Embeddings, rng: np.random.Generator, limit: int) -> None:
        """When a new round has begun, learn from the last view of the one before."""
        players = self._players or range(MAX_PLAYERS)
        me = players[view.seat]
        last, seating = self._last.get(me, (view, players))
        if _deal_of(last) != _deal_of(view):
            follows = self._players or (last.round < view.round and last.seat == view.seat)
            if follows and last.rules == view.rules:
                self._learn(last, seating, embeddings, rng, limit)
            else:
                self._styles.pop(me, None)
        self._last[me] = view, players

    def reflexes(self, view: View, embeddings: Embeddings, players: Sequence[int] | None = None) -> Reflexes:
        """How this view's seat expects each to play."""
        players = players or self._players or range(MAX_PLAYERS)
        reflexes, styles = plain_reflexes(embeddings, view.rules), self._styles.get(players[view.seat], {})
        for seat in range(view.rules.players):
            if style := styles.get(players[seat]):
                sharpness = max(style.mean[0], LEAST_SHARPNESS)
                reflexes.gates[seat] += (style.mean[1:] * (UNIT / sharpness)).round().astype(np.int16)
                reflexes.sharpness[seat] = min(sharpness, MOST_SHARPNESS)
        return reflexes

    def _learn(
        self, view: View, players: Sequence[int], embeddings: Embeddings, rng: np.random.Generator, limit: int
    ) -> None:
        sampler, samples = MetropolisSampler(view, self.reflexes(view, embeddings, players), rng, limit), []
        for _ in range(DEALS):
            sampler.sample(DEALS_APART)
            samples.append(sampler.opponents_moves())
        states, actions = (np.concatenate(arrays) for arrays in zip(*samples, strict=True))
        plain, styles = (
            plain_reflexes(embeddings, view.rules),
            self._styles.setdefault(players[view.seat], {}),
        )
        for seat in range(view.rules.players):
            theirs = states[:, FIELDS["turn"].start] == seat
            if choices := choices_in(states[theirs], actions[theirs], plain):
                before = styles.get(players[seat]) or unknown_style(embeddings)
                styles[players[seat]] = before.updated(choices, 1 / DEALS)


def _deal_of(view: View) -> tuple[int, int]:
    return view.round, int(fields_of(state_row(view)).dealt[view.seat])
