"""What a seat has learned of its opponents from the rounds that it saw, in hands that it infers.

A style is how sharply a player follows the reflex network, and a shift of that network's gate. A move's logit
is linear in both, so fitting them is a logistic regression, which a few rounds settle. Its prior spreads
along the styles that the network was trained with, and a little in every direction.

An imitation is a copy of the whole network that learns their moves by gradient descent, over hundreds.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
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
from .reflex.network import SHARPNESS, STYLE_ROWS, UNIT, Reflexes, plain_reflexes
from .reflex.rows import rows_of

# The prior's standard deviations: of the sharpness, along each trained style, and of each weight of the gate.
SHARPNESS_SPREAD, STYLE_SPREAD, GATE_SPREAD = 0.25, 0.2, 0.01
NEWTON_STEPS = 5
LEARNING_RATE = 0.03
MOST_DRIFT = 1.0  # of a weight, so that sums stay within their integers however long the match
LEAST_SHARPNESS = 0.05
MOST_SHARPNESS = 1.0  # a sharper player would leave the chain few deals to move between
DEALS = 3  # in which a round's moves are learned from
DEALS_APART = 8  # in the chain


class Choices(NamedTuple):
    """Some decisions of one player, with the legal moves of each in a row."""

    inputs: Doubles  # for each move: its logit with no style, and then the hidden layer
    gates: Doubles  # for each move, with no style
    hidden_rows: Ints  # for each move, those of the embeddings that it sums
    gate_rows: Ints  # likewise, for its gate
    starts: Ints  # of each decision's moves
    made: Ints  # for each decision, the index of the move that was made

    @property
    def counts(self) -> Ints:
        """The number of legal moves in each decision."""
        return np.diff(self.starts, append=len(self.inputs))

    def chances(self, style: Doubles) -> Doubles:
        """Return the chance of each move, under the style that has these weights."""
        logits = self.inputs @ style
        counts = self.counts
        odds = np.exp(logits - np.repeat(np.maximum.reduceat(logits, self.starts), counts))
        return np.asarray(odds / np.repeat(np.add.reduceat(odds, self.starts), counts))

    def meant(self, chances: Doubles) -> Doubles:
        """Return the chance that each decision was no random slip. A slip says little about the player."""
        return np.asarray(chances[self.made] / (chances[self.made] + EPSILON / self.counts))


def choices_of(seat: int, states: Ints, actions: Ints, plain: Reflexes) -> Choices | None:
    """Return this seat's decisions in the states where it had a choice, or None if there are none."""
    turns = np.flatnonzero(states[:, FIELDS["turn"].start] == seat)
    legal = {}
    for turn in turns:
        moves = legal_actions(states[turn])
        if len(moves) > 1:
            legal[turn] = moves
    if not legal:
        return None
    free = list(legal)
    counts = [len(moves) for moves in legal.values()]
    moves = np.concatenate(list(legal.values()))
    offsets = np.cumsum([0, *counts])
    rows = rows_of(states[free], moves, offsets)
    owners = np.repeat(np.arange(len(free)), counts)
    gates, positions, moves_rows = (plain.embeddings[seat][each].sum(axis=1) for each in rows)
    hidden = np.maximum(plain.accumulators[seat] + positions[owners] + moves_rows, 0) / UNIT
    gates = (plain.gates[seat] + gates[owners]) / UNIT
    return Choices(
        inputs=np.column_stack([(hidden * gates).sum(axis=1), hidden]),
        gates=gates,
        hidden_rows=np.column_stack([rows.positions[owners], rows.moves]),
        gate_rows=rows.gates[owners],
        starts=offsets[:-1],
        made=np.flatnonzero(moves == actions[free][owners]),
    )


class Style(NamedTuple):
    """A normal distribution over the sharpness and, after it, the gate's shift times that sharpness."""

    mean: Doubles
    precision: Doubles

    def updated(self, choices: Choices, weight: float = 1) -> "Style":
        """Return the posterior after these choices, by Laplace's approximation.

        Each choice counts as `weight` of one.
        """
        inputs = choices.inputs
        starts = choices.starts
        made = choices.made
        counts = choices.counts
        mean, precision = self
        for _ in range(NEWTON_STEPS):
            chances = choices.chances(mean)
            meant = weight * choices.meant(chances)
            centred = inputs - np.repeat(np.add.reduceat(chances[:, None] * inputs, starts), counts, axis=0)
            # The curvature is taken between the model's choice and the player's, which keeps the steps short.
            shares = chances * np.repeat(meant, counts)
            shares[made] += meant * (1 - chances[made]) / 4
            precision = self.precision + centred.T @ (shares[:, None] * centred)
            gradient = meant @ centred[made] - self.precision @ (mean - self.mean)
            mean = mean + np.linalg.solve(precision, gradient)
        return Style(mean, precision)


def unknown_style(embeddings: Embeddings) -> Style:
    """Return the prior, for a player of whom nothing has been seen."""
    styles = embeddings[STYLE_ROWS:] * (STYLE_SPREAD / UNIT)
    covariance = np.zeros((1 + WIDTH, 1 + WIDTH))
    covariance[0, 0] = SHARPNESS_SPREAD**2
    covariance[1:, 1:] = styles.T @ styles + GATE_SPREAD**2 * np.eye(WIDTH)
    return Style(np.append(SHARPNESS, np.zeros(WIDTH)), np.linalg.inv(covariance).astype(np.float64))


class Imitation:
    """A copy of the reflex network's embeddings that learns to move as the opponents do."""

    def __init__(self, embeddings: Embeddings) -> None:
        self.embeddings = embeddings.copy()
        self._original = embeddings
        self._drift = np.zeros(embeddings.shape)
        self._squares = np.ones(len(embeddings))

    def learn(self, seen: Sequence[tuple[Choices, Doubles]], weight: float) -> None:
        """Take one step of AdaGrad, by rows, on each player's choices under their style."""
        parts = [part for choices, style in seen for part in _gradients(choices, style)]
        rows, where = np.unique(np.concatenate([rows.ravel() for rows, _ in parts]), return_inverse=True)
        each = np.concatenate([np.repeat(gradients, rows.shape[1], axis=0) for rows, gradients in parts])
        cells = where[:, None] * WIDTH + np.arange(WIDTH)
        gradients = weight * np.bincount(cells.ravel(), each.ravel()).reshape(-1, WIDTH)
        self._squares[rows] += (gradients**2).mean(axis=1)
        steps = LEARNING_RATE * gradients / np.sqrt(self._squares[rows, None])
        self._drift[rows] = np.clip(self._drift[rows] + steps, -MOST_DRIFT, MOST_DRIFT)
        self.embeddings[rows] = self._original[rows] + (self._drift[rows] * UNIT).round()


def _gradients(choices: Choices, style: Doubles) -> Iterator[tuple[Ints, Doubles]]:
    """Yield the rows that each move selects, with the log-likelihood's gradient by them.

    The hidden layer's rows come first, and then the gate's.
    """
    chances = choices.chances(style)
    hidden = choices.inputs[:, 1:]
    errors = -chances
    errors[choices.made] += 1
    errors = (errors * np.repeat(choices.meant(chances), choices.counts))[:, None]
    yield choices.hidden_rows, errors * (style[0] * choices.gates + style[1:]) * (hidden > 0)
    yield choices.gate_rows, errors * style[0] * hidden


@dataclass
class _Memory:
    """What one player remembers of the match, and has learned of the others."""

    view: View  # the last
    players: Sequence[int]  # who sat where in it
    styles: dict[int, Style] = field(default_factory=dict)  # by player
    imitation: Imitation | None = None

    def without_styles(self, view: View, embeddings: Embeddings) -> Reflexes:
        """Return the reflexes with no style in any seat. The opponents use the imitation, if there is one."""
        theirs = self.imitation.embeddings if self.imitation else embeddings
        by_seat = tuple(embeddings if seat == view.seat else theirs for seat in range(MAX_PLAYERS))
        return plain_reflexes(embeddings, view.rules)._replace(embeddings=by_seat)

    def reflexes(self, view: View, players: Sequence[int], embeddings: Embeddings) -> Reflexes:
        """Return the reflexes with each known player's style in their seat."""
        reflexes = self.without_styles(view, embeddings)
        for seat in range(view.rules.players):
            style = self.styles.get(players[seat])
            if style:
                sharpness = max(style.mean[0], LEAST_SHARPNESS)
                reflexes.gates[seat] += (style.mean[1:] * (UNIT / sharpness)).round().astype(np.int16)
                reflexes.sharpness[seat] = min(sharpness, MOST_SHARPNESS)
        return reflexes

    def learn(self, embeddings: Embeddings, rng: np.random.Generator, limit: int) -> None:
        """Update the styles and any imitation from the opponents' moves, in a few deals that fit."""
        view = self.view
        players = self.players
        sampler = MetropolisSampler(view, self.reflexes(view, players, embeddings), rng, limit)
        samples = []
        for _ in range(DEALS):
            sampler.sample(DEALS_APART)
            samples.append(sampler.opponents_moves())
        states, actions = (np.concatenate(arrays) for arrays in zip(*samples, strict=True))
        plain = self.without_styles(view, embeddings)
        seen = []
        for seat in range(view.rules.players):
            choices = choices_of(seat, states, actions, plain)
            if choices:
                before = self.styles.get(players[seat]) or unknown_style(embeddings)
                self.styles[players[seat]] = before.updated(choices, 1 / DEALS)
                seen.append((choices, self.styles[players[seat]].mean))
        if self.imitation and seen:
            self.imitation.learn(seen, 1 / DEALS)


class OpponentModels:
    """What a bot has learned of its opponents.

    One bot may serve several seats, so each has its own memory. A new match starts with none.
    """

    def __init__(self) -> None:
        self._players: Sequence[int] | None = None
        self._memories: dict[int, _Memory] = {}  # by whose they are

    def meet(self, players: Sequence[int]) -> None:
        """Note who has each seat from now on. Memories then follow the players into new matches."""
        self._players = tuple(players)

    def watch(
        self, view: View, embeddings: Embeddings, rng: np.random.Generator, limit: int, imitates: bool = False
    ) -> None:
        """Remember this view. If a new round has begun, first learn from the last view of the one before."""
        players = self._players or range(MAX_PLAYERS)
        me = players[view.seat]
        memory = self._memories.get(me)
        if memory and _deal_of(memory.view) != _deal_of(view):
            last = memory.view
            follows = self._players or (last.round < view.round and last.seat == view.seat)
            if follows and last.rules == view.rules:
                memory.learn(embeddings, rng, limit)
            else:
                memory = None
        if not memory:
            memory = _Memory(view, players, imitation=Imitation(embeddings) if imitates else None)
        self._memories[me] = memory
        memory.view = view
        memory.players = players

    def reflexes(self, view: View, embeddings: Embeddings) -> Reflexes:
        """Return how this view's seat expects each seat to play."""
        players = self._players or range(MAX_PLAYERS)
        memory = self._memories.get(players[view.seat])
        if not memory or memory.view.rules != view.rules:
            return plain_reflexes(embeddings, view.rules)
        return memory.reflexes(view, players, embeddings)


def _deal_of(view: View) -> tuple[int, int]:
    """Return what tells one deal from another: the round, and the hand that the seat was dealt."""
    return view.round, int(fields_of(state_row(view)).dealt[view.seat])
