"""The searching bot: the network's likeliest moves are evaluated in many sampled deals."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress
from pathlib import Path
from typing import Protocol

import numpy as np
from threadpoolctl import ThreadpoolController

from ..._support.arrays import Floats, Ints
from ...core.actions import CARDS
from ...core.cards import DECK, to_bits
from ...core.moves import Move, move_of
from ...core.rules import Rules
from ...engine.state import fields_of
from ...match.internal import state_row, with_row
from ...match.view import View
from ..base import choices
from ..manners import Manners
from ..networks.bot import NeuralBot
from ..rows import opening_view
from .endings import winning_moves
from .evaluators.critic import CriticEvaluator
from .evaluators.playouts import WITH_TITLE, WITHOUT_TITLE, PlayoutEvaluator
from .reflex import read_reflex

LARGEST_HAND = 26  # beyond it there are so many plays that the network's choice has to do


@dataclass(frozen=True, kw_only=True)
class Search:
    """Every limit is a count, so that a seed gives the same moves on a fast machine and a slow one."""

    candidates: int  # how many of the network's likeliest moves are compared, at most
    least_prior: float  # the probability that the network must give a candidate
    deals: int  # in a batch
    drop_margin: float = 2  # after each batch, moves so many standard errors behind drop out
    depth: int | None  # decisions before the critic judges; None for the reflex network's playouts
    effort: int  # as the evaluator counts it, after which no further batch starts
    prior_weight: float  # reward for each unit of the network's log-probability
    memory: float = 1.0  # the chance of remembering each card that the others have played
    ending_nodes: int = 0  # positions that the exact solver may visit


class Evaluator(Protocol):
    def evaluate(self, candidates: Ints, deals: int, effort: int) -> tuple[Floats, int]:
        """The seat's reward by deal and candidate move, and how much of the effort that took."""


class SearchBot:
    """`files` hold the everyday network, then any for UECda's rules, then any reflex network."""

    def __init__(
        self, files: Sequence[Path], seed: int | None, search: Search, uecda: Search | None = None
    ) -> None:
        self.policy = NeuralBot(files[:2], seed, Manners())
        self.reflex = read_reflex(files[2]) if len(files) > 2 else None
        self.everyday, self.uecda, self.rng = search, uecda or search, self.policy.rng
        self._memory_seed = int(self.rng.integers(2**63))

    def act(self, view: View) -> Move:
        legal, search = choices(view), self._search(view)
        if len(legal) == 1:
            return move_of(int(legal[0]))
        with _blas().limit(limits=1):
            view = self._remembered(view)
            logits = self.policy.score(view.decision())
            if (wins := winning_moves(state_row(view), legal, search.ending_nodes)).any():
                return move_of(int(legal[wins][logits[wins].argmax()]))
            log_priors = logits - np.logaddexp.reduce(logits)
            likely = np.argsort(-log_priors, kind="stable")[: search.candidates]
            likely = likely[: max((log_priors[likely] >= np.log(search.least_prior)).sum(), 1)]
            if len(likely) == 1 or max(view.hand_sizes) > LARGEST_HAND:
                return move_of(int(legal[likely[0]]))
            evaluator = self._evaluator(view, title_counts=view.round + 1 < view.rules.rounds)
            bonus = search.prior_weight * log_priors[likely]
            return move_of(_eliminate(evaluator, search, legal[likely], bonus))

    def values(self, view: View) -> dict[Move, float]:
        """An estimate for every legal move, in points above level for the round. `act`'s choice is on top."""
        choice, legal, search = self.act(view), choices(view), self._search(view)
        with _blas().limit(limits=1):
            evaluator = self._evaluator(self._remembered(view), title_counts=False)
            deals = max(8 * search.deals // len(legal), 1)
            rewards = evaluator.evaluate(legal, deals, search.effort)[0].mean(axis=0)
        points = rewards * (view.rules.players - 1) / 2
        ceiling = points[legal == choice.action].item()
        others = {
            move_of(action): min(value, ceiling)
            for action, value in zip(legal.tolist(), points.tolist(), strict=True)
        }
        return {choice: ceiling} | others

    def prepare(self, rules: Rules) -> None:
        """Compile or load the code that these rules need, so that no move has to. It uses up no luck."""
        search, spare = self.uecda if rules.uecda else self.everyday, copy.copy(self)
        spare.rng = np.random.default_rng(0)
        spare.everyday = spare.uecda = replace(search, deals=1, effort=1, depth=search.depth and 1)
        spare.values(opening_view(rules if rules.uecda else Rules()))
        if search.ending_nodes:
            duel = opening_view(Rules(players=2, ranks=2))
            winning_moves(state_row(duel), choices(duel), nodes=1)

    def _search(self, view: View) -> Search:
        return self.uecda if view.rules.uecda else self.everyday

    def _evaluator(self, view: View, title_counts: bool) -> Evaluator:
        if (depth := self._search(view).depth) is not None:
            network = self.policy.uecda if view.rules.uecda else self.policy.everyday
            return CriticEvaluator(view, network, self.rng, depth)
        assert self.reflex is not None
        return PlayoutEvaluator(view, self.reflex, self.rng, WITH_TITLE if title_counts else WITHOUT_TITLE)

    def _remembered(self, view: View) -> View:
        """Forgotten cards count as unseen. Which they are holds for the whole round."""
        if (memory := self._search(view).memory) == 1:
            return view
        row = state_row(view).copy()
        state = fields_of(row)
        rng = np.random.default_rng([self._memory_seed, int(state.dealt[view.seat])])
        forgotten = to_bits(compress(DECK, rng.random(len(DECK)) >= memory))
        for other in range(view.rules.players):
            lost = (state.played[other] & forgotten & ~CARDS[state.pile]) if other != view.seat else 0
            state.played[other] -= lost
            state.gone -= lost
        return with_row(view, row)


def _eliminate(evaluator: Evaluator, search: Search, actions: Ints, bonus: Floats) -> int:
    """Successive elimination: evaluate a batch of deals, drop the moves that are clearly worse, repeat."""
    results, effort = np.empty((0, len(actions)), np.float32), search.effort
    while len(actions) > 1 and effort > 0:
        rewards, spent = evaluator.evaluate(actions, search.deals, effort)
        results, effort = np.concatenate([results, rewards + bonus]), effort - spent
        # Every move meets the same deals, so it is the differences whose error counts.
        leader = results.mean(axis=0).argmax()
        behind = results[:, [leader]] - results
        alive = behind.mean(axis=0) <= search.drop_margin * behind.std(axis=0) / np.sqrt(len(results))
        differs, is_leader = (behind != 0).any(axis=0), np.arange(len(actions)) == leader
        alive &= differs | is_leader  # a move that always ties with the leader is not worth more deals
        actions, bonus, results = actions[alive], bonus[alive], results[:, alive]
    return int(actions[results.mean(axis=0).argmax()])


@cache
def _blas() -> ThreadpoolController:
    """These matrices are small: more threads would burn cores and gain nothing."""
    return ThreadpoolController().select(user_api="blas")
