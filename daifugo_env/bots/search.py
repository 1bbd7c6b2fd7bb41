"""Bots that look ahead: likely moves are played out in many guessed deals, and a critic judges the ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from threadpoolctl import ThreadpoolController

from ..actions import CARDS
from ..cards import DECK
from ..compiling import Floats, Ints
from ..engine.state import FIELDS, NO_PLACE, fields_of
from ..features.stepping import SKIP_FORCED
from ..moves import Move, move_of
from ..step import step_games
from ..view import View
from .base import choices
from .endings import winning_moves
from .guessing import Guesser
from .network import Network
from .neural import Manners, NeuralBot

LEAST_EFFORT = 20_000  # moves that a batch may score before it is cut short, however little effort is left
LARGEST_HAND = 26  # beyond it there are so many plays that the network's choice has to do


@dataclass(frozen=True)
class Search:
    """Every limit is a count, so that a seed gives the same moves on a fast machine and a slow one."""

    moves: int  # the network's likeliest, to be compared
    least_chance: float  # that the network must give a move
    deals: int  # in a batch; after each, moves that are clearly worse drop out
    depth: int  # decisions played after the move, before the critic judges
    effort: int  # legal moves scored, after which no further batch starts
    trust: float  # reward for each unit of the network's log-probability
    memory: float = 1.0  # the chance of remembering each card that the others have played
    ending_nodes: int = 0


class SearchBot:
    def __init__(self, files: Sequence[Path], seed: int | None, search: Search) -> None:
        self.instinct, self.search = NeuralBot(files, seed, Manners()), search
        self.rng = self.instinct.rng
        self._forgets = int(self.rng.integers(2**63))

    def act(self, view: View) -> Move:
        legal = choices(view)
        if len(legal) == 1:
            return move_of(int(legal[0]))
        with _blas().limit(limits=1):
            view = self._remembered(view)
            logits = self.instinct.score(view.decision())
            if (wins := winning_moves(view._row, legal, self.search.ending_nodes)).any():
                return move_of(int(legal[wins][logits[wins].argmax()]))
            priors = logits - np.logaddexp.reduce(logits)
            likely = np.argsort(-priors, kind="stable")[: self.search.moves]
            likely = likely[: max((priors[likely] >= np.log(self.search.least_chance)).sum(), 1)]
            if len(likely) == 1 or max(view.hand_sizes) > LARGEST_HAND:
                return move_of(int(legal[likely[0]]))
            return move_of(self._best(view, legal[likely], self.search.trust * priors[likely]))

    def values(self, view: View) -> dict[Move, float]:
        """An estimate for every legal move, in points above level for the round. `act`'s choice is on top."""
        choice, legal, seen = self.act(view), choices(view), self._remembered(view)
        deals = max(8 * self.search.deals // len(legal), 1)
        with _blas().limit(limits=1):
            rows = self._guesser(seen).deal(deals, self.rng)
            rewards = self._play_out(seen, rows, legal, self.search.effort)[0].mean(axis=0)
        points = rewards * (view.rules.players - 1) / 2
        ceiling = points[legal == choice.action].item()
        others = {
            move_of(action): min(value, ceiling)
            for action, value in zip(legal.tolist(), points.tolist(), strict=True)
        }
        return {choice: ceiling} | others

    def _best(self, view: View, actions: Ints, bonus: Floats) -> int:
        guesser, effort = self._guesser(view), self.search.effort
        results = np.empty((0, len(actions)), np.float32)
        while len(actions) > 1 and effort > 0:
            rewards, spent = self._play_out(view, guesser.deal(self.search.deals, self.rng), actions, effort)
            results, effort = np.concatenate([results, rewards + bonus]), effort - spent
            # Every move meets the same deals, so it is the differences whose error counts.
            behind = results[:, [results.mean(axis=0).argmax()]] - results
            alive = behind.mean(axis=0) <= 2 * behind.std(axis=0) / np.sqrt(len(results))
            alive &= (behind != 0).any(axis=0) | (np.arange(len(actions)) == results.mean(axis=0).argmax())
            actions, bonus, results = actions[alive], bonus[alive], results[:, alive]
        return int(actions[results.mean(axis=0).argmax()])

    def _play_out(self, view: View, deals: Ints, first: Ints, effort: int) -> tuple[Floats, int]:
        """The seat's reward, by deal and first move, and how many moves were scored on the way."""
        network, seat, players = self._network(view), view.seat, view.rules.players
        rows, actions = np.repeat(deals, len(first), axis=0), np.tile(first, len(deals))
        games, rewards, spent = np.arange(len(rows)), np.zeros(len(rows), np.float32), len(rows)
        for depth in range(self.search.depth + 1):
            step = step_games(rows, games, actions, SKIP_FORCED)
            # Once the seat's place is certain, so is its reward.
            places = rows[games, FIELDS["places"].start + seat]
            settled = places != NO_PLACE
            rewards[games[settled]] = 1 - 2 * places[settled] / (players - 1)
            if settled.all():
                break
            if depth == self.search.depth or spent + len(step.legal) > max(effort, LEAST_EFFORT):
                values = network.values(step)[np.arange(len(games)), (seat - step.seat) % players]
                rewards[games[~settled]] = values[~settled]
                break
            going = step.select(~settled) if settled.any() else step
            games, actions = games[~settled], going.legal[going.best(network.logits(going))]
            spent += len(going.legal)
        return rewards.reshape(len(deals), len(first)), spent

    def _network(self, view: View) -> Network:
        return self.instinct.uecda if view.rules.uecda else self.instinct.everyday

    def _guesser(self, view: View) -> Guesser:
        row = view._row.copy()
        fields_of(row).rule_rounds = view.round + 1  # the search ends with the round
        beliefs = self._network(view).beliefs(view.observation()[None])[0]
        return Guesser(row, view.seat, view.rules.players, beliefs)

    def _remembered(self, view: View) -> View:
        """Forgotten cards count as unseen. Which they are holds for the whole round."""
        if self.search.memory == 1:
            return view
        row = view._row.copy()
        state = fields_of(row)
        lots = np.random.default_rng([self._forgets, int(state.dealt[view.seat])]).random(len(DECK))
        slips = sum(card.bit for card, lot in zip(DECK, lots, strict=True) if lot >= self.search.memory)
        for other in range(view.rules.players):
            lost = state.played[other] & slips & ~CARDS[state.pile] if other != view.seat else 0
            state.played[other] -= lost
            state.gone -= lost
        return View(view.rules, view.seat, row, view._orders, [])


@cache
def _blas() -> ThreadpoolController:
    """These matrices are small: more threads would burn cores and gain nothing."""
    return ThreadpoolController().select(user_api="blas")
