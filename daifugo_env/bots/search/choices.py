"""Decisions that a seat has seen, as the reflex network weighs them. Opponents are modelled on these."""

from typing import NamedTuple

import numpy as np

from ..._support.arrays import Ints
from ...engine.state import FIELDS
from ...match.checking import legal_actions
from .deals.metropolis import EPSILON, Doubles
from .reflex import UNIT, Reflexes
from .reflex_rows import rows_of


class Choices(NamedTuple):
    """Some decisions of one player, with the legal moves of each in a row."""

    inputs: Doubles  # for each move: its logit with no style, and then the hidden layer
    gates: Doubles  # for each move, with no style
    hidden_rows: Ints  # for each move, those of the embeddings that it sums
    gate_rows: Ints
    starts: Ints  # of each decision's moves
    made: Ints

    @property
    def counts(self) -> Ints:
        return np.diff(self.starts, append=len(self.inputs))

    def chances(self, style: Doubles) -> Doubles:
        """Of each move, under the style that has these weights."""
        logits, counts = self.inputs @ style, self.counts
        odds = np.exp(logits - np.repeat(np.maximum.reduceat(logits, self.starts), counts))
        return np.asarray(odds / np.repeat(np.add.reduceat(odds, self.starts), counts))

    def meant(self, chances: Doubles) -> Doubles:
        """For each decision, the chance that it was no slip. A slip says little about the player."""
        return np.asarray(chances[self.made] / (chances[self.made] + EPSILON / self.counts))


def choices_of(seat: int, states: Ints, actions: Ints, plain: Reflexes) -> Choices | None:
    """In the states where this seat had a choice, if there are any."""
    turns = np.flatnonzero(states[:, FIELDS["turn"].start] == seat)
    if not (legal := {turn: moves for turn in turns if len(moves := legal_actions(states[turn])) > 1}):
        return None
    free, counts = list(legal), [len(moves) for moves in legal.values()]
    moves, offsets = np.concatenate(list(legal.values())), np.cumsum([0, *counts])
    rows, owners = rows_of(states[free], moves, offsets), np.repeat(np.arange(len(free)), counts)
    gates, positions, moves_rows = (plain.embeddings[seat][each].sum(axis=1) for each in rows)
    hidden = np.maximum(plain.accumulators[seat] + positions[owners] + moves_rows, 0) / UNIT
    gates = (plain.gates[seat] + gates[owners]) / UNIT
    return Choices(
        np.column_stack([(hidden * gates).sum(axis=1), hidden]),
        gates,
        np.column_stack([rows.positions[owners], rows.moves]),
        rows.gates[owners],
        offsets[:-1],
        np.flatnonzero(moves == actions[free][owners]),
    )
