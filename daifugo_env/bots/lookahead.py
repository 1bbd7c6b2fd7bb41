"""Trials under any rules: the network plays on in guessed deals, and its critic judges where they get to."""

import numpy as np

from ..compiling import Floats, Ints
from ..engine.state import FIELDS, NO_PLACE, fields_of
from ..features.stepping import SKIP_FORCED
from ..step import step_games
from ..view import View
from .guessing import Guesser
from .network import Network

LEAST_EFFORT = 20_000  # moves that a batch may score before it is cut short, however little effort is left


class Lookahead:
    """Its effort is the number of legal moves scored."""

    def __init__(self, view: View, network: Network, rng: np.random.Generator, depth: int) -> None:
        self.view, self.network, self.rng, self.depth = view, network, rng, depth
        row = view._row.copy()
        fields_of(row).rule_rounds = view.round + 1  # the search ends with the round
        beliefs = network.beliefs(view.observation()[None])[0]
        self.guesser = Guesser(row, view.seat, view.rules.players, beliefs)

    def run(self, first: Ints, deals: int, effort: int) -> tuple[Floats, int]:
        seat, players = self.view.seat, self.view.rules.players
        rows, actions = (
            np.repeat(self.guesser.deal(deals, self.rng), len(first), axis=0),
            np.tile(first, deals),
        )
        games, rewards, spent = np.arange(len(rows)), np.zeros(len(rows), np.float32), len(rows)
        for depth in range(self.depth + 1):
            step = step_games(rows, games, actions, SKIP_FORCED)
            # Once the seat's place is certain, so is its reward.
            places = rows[games, FIELDS["places"].start + seat]
            settled = places != NO_PLACE
            rewards[games[settled]] = 1 - 2 * places[settled] / (players - 1)
            if settled.all():
                break
            if depth == self.depth or spent + len(step.legal) > max(effort, LEAST_EFFORT):
                values = self.network.values(step)[np.arange(len(games)), (seat - step.seat) % players]
                rewards[games[~settled]] = values[~settled]
                break
            going = step.select(~settled) if settled.any() else step
            games, actions = games[~settled], going.legal[going.best(self.network.logits(going))]
            spent += len(going.legal)
        return rewards.reshape(deals, len(first)), spent
