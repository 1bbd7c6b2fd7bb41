"""Under any rules: the network plays on in sampled deals, and its critic values where they get to."""

import numpy as np

from ...._support.arrays import Floats, Ints
from ....batch.games import Games
from ....batch.loop import SKIP_FORCED
from ....batch.step import Stepper
from ....engine.rewards import place_reward
from ....engine.state import FIELDS, NO_PLACE, fields_of
from ....match.internal import state_row
from ....match.view import View
from ...networks.inference import Network
from ..deals.beliefs import BeliefSampler

LEAST_EFFORT = 20_000  # moves that a batch may score before it is cut short, however little effort is left


class CriticEvaluator:
    """Evaluates moves by letting the network play on for `depth` decisions, and then asking its critic.

    Its effort is the number of legal moves scored.
    """

    def __init__(self, view: View, network: Network, rng: np.random.Generator, depth: int) -> None:
        self.view = view
        self.network = network
        self.rng = rng
        self.depth = depth
        row = state_row(view).copy()
        fields_of(row).final_round = view.round
        beliefs = network.beliefs(view.observation()[None])[0]
        self.sampler = BeliefSampler(row, view.seat, view.rules.players, beliefs)

    def evaluate(self, candidates: Ints, deals: int, effort: int) -> tuple[Floats, int]:
        """Return the seat's rewards, of shape [deal, candidate], and the effort that they took."""
        seat = self.view.seat
        players = self.view.rules.players
        rows = np.repeat(self.sampler.sample(deals, self.rng), len(candidates), axis=0)
        actions = np.tile(candidates, deals)
        games = np.arange(len(rows))
        rewards = np.zeros(len(rows), np.float32)
        spent = len(rows)
        stepper = Stepper([self.view.rules], SKIP_FORCED)
        trials = Games.without_past(self.view.rules, rows)
        for depth in range(self.depth + 1):
            step = stepper.step(trials, games, actions)
            # Once the seat's place is certain, so is its reward.
            places = rows[games, FIELDS["places"].start + seat]
            settled = places != NO_PLACE
            rewards[games[settled]] = place_reward(places[settled], players)
            if settled.all():
                break
            if depth == self.depth or spent + len(step.legal) > max(effort, LEAST_EFFORT):
                values = self.network.values(step)[np.arange(len(games)), (seat - step.seat) % players]
                rewards[games[~settled]] = values[~settled]
                break
            going = step.select(~settled) if settled.any() else step
            games = games[~settled]
            actions = going.legal[going.best(self.network.logits(going))]
            spent += len(going.legal)
        return rewards.reshape(deals, len(candidates)), spent
