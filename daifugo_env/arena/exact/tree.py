"""Every position of a small round for two. None is stored: each is its deal and its moves, replayed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..._support.arrays import Ints
from ..._support.compiling import entry
from ...batch.games import Games
from ...batch.loop import NO_MOVE, Moves
from ...batch.step import Step, Stepper
from ...core.rules import Rules
from ...engine.deal import begin_round, may_be_blind, starting_seat
from ...engine.log import begin_log, log_size, make_logged_move
from ...engine.state import STATE_SIZE, as_state, copy_row, fields_of
from ...match.game import Game
from ...match.internal import state_row

BATCH = 2048  # positions that are replayed at once


class Moment(NamedTuple):
    """Some games after the same number of moves, and what their movers see."""

    games: Games
    step: Step


@dataclass(frozen=True)
class Positions:
    """Some positions that are all the same number of moves into the round."""

    rules: Rules
    opening: Ints  # the row of any deal with the right starting seat
    hands: Ints  # [N, 2], as dealt
    moves: Moves  # [N, depth]

    def select(self, chosen: Ints) -> "Positions":
        """Return the positions with these indexes."""
        return replace(self, hands=self.hands[chosen], moves=self.moves[chosen])

    def after(self, parents: Ints, actions: Ints) -> "Positions":
        """Return the position that each action leads to, from the one whose index `parents` gives."""
        moves = np.column_stack([self.moves[parents], actions.astype(np.int16)])
        return replace(self, hands=self.hands[parents], moves=moves)

    def batches(self) -> Iterator["Positions"]:
        """Yield these positions in parts that are small enough to replay at once."""
        for start in range(0, len(self.hands), BATCH):
            yield self.select(np.arange(start, min(start + BATCH, len(self.hands))))

    def moment(self, stepper: Stepper) -> Moment:
        """Replay the games up to these positions."""
        count = len(self.hands)
        rows = np.empty((count, STATE_SIZE), np.int64)
        logs = np.empty((count, log_size(self.rules)), np.int64)
        _replay(self.opening, self.hands, self.moves, rows, logs)
        unlogged = Games.without_past(self.rules, rows)
        games = replace(unlogged, logs=logs)
        described = games if stepper.history else unlogged
        step = stepper.step(described, np.arange(count), np.full(count, NO_MOVE))
        return Moment(games, step)

    def moments_so_far(self, stepper: Stepper) -> list[Moment]:
        """Replay the games to each of their turns, from the deal up to these positions."""
        depths = range(self.moves.shape[1] + 1)
        return [replace(self, moves=self.moves[:, :depth].copy()).moment(stepper) for depth in depths]


def all_deals(rules: Rules, start: int) -> Positions:
    """Return every deal in which this seat starts.

    They are equally likely: a deal that two Jokers can make in two ways is there twice.
    """
    rows = (state_row(Game(rules, seed)) for seed in range(64))
    opening = next(row for row in rows if starting_seat(fields_of(row)) == start)
    state = fields_of(opening)
    never_blind = ~int(may_be_blind(state))
    cards = [card.bit for card in rules.deck]  # A set of cards is the sum of their bits.
    indexes = range(len(cards))

    hands = []
    for chosen in combinations(indexes, state.dealt_sizes[0]):
        first = sum(cards[index] for index in chosen)
        rest = [cards[index] for index in indexes if index not in chosen]
        undealt = sum(rest)
        for second in map(sum, combinations(rest, state.dealt_sizes[1])):
            blind = undealt - second
            if not blind & never_blind:
                hands.append((first, second))
    return Positions(rules, opening, np.array(hands), np.empty((len(hands), 0), np.int16))


@entry
def _replay(opening: Ints, hands: Ints, moves: Moves, rows: Ints, logs: Ints) -> None:
    for index in range(len(hands)):
        copy_row(opening, rows[index])
        state = as_state(rows[index])
        state.hands[0] = hands[index, 0]
        state.hands[1] = hands[index, 1]
        state.blind = state.deck - hands[index, 0] - hands[index, 1]
        begin_round(state, False)
        begin_log(state, logs[index])
        for move in range(moves.shape[1]):
            make_logged_move(state, logs[index], logs[index, :0], int(moves[index, move]))
