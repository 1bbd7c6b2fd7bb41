"""The searching bot: the network's likeliest moves are evaluated in many sampled deals."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress
from math import ceil
from pathlib import Path
from typing import Protocol

import numpy as np
from threadpoolctl import ThreadpoolController

from ..._support.arguments import as_count
from ..._support.arrays import Floats, Ints
from ...core.actions import CARDS, PASS, SIZE
from ...core.cards import DECK, to_bits
from ...core.moves import Move, MoveLike, move_of
from ...core.rules import Rules
from ...engine.state import fields_of
from ...match.game import Game
from ...match.internal import state_row, with_row
from ...match.sampling.shuffling import MOST_GAMES, games_from_deals
from ...match.view import View
from ..base import check_turn, choices
from ..compiled import opening_view
from ..filters import MoveFilter
from ..networks.bot import NeuralBot
from ..networks.files import read_network
from .analysis import CHAINS, LEAST_EFFORT, Analysis, Prospect, checked_effort
from .deals.metropolis import BURN_IN, UNLIMITED, MetropolisSampler
from .evaluators.critic import CriticEvaluator
from .evaluators.playouts import TEMPERATURE, PlayoutEvaluator
from .opponents import OpponentModels
from .proofs import Prover
from .reflex.network import Reflexes, ReflexFile, read_reflex
from .reflex.rows import rows_of
from .titles import place_values

LARGEST_HAND = 26  # beyond it there are so many plays that the network's choice has to do
LEARNING_PARTS = 4  # learning styles shares a round's first move with the search, and gets one such part


@dataclass(frozen=True, kw_only=True)
class Search:
    """Every limit is a count, so that a seed gives the same moves on a fast machine and a slow one."""

    candidates: int  # how many of the network's likeliest moves are compared, at most
    least_prior: float  # the probability that the network must give a candidate
    deals: int  # in a batch
    drop_margin: float = 2  # after each batch, moves this many standard errors behind drop out
    indifference: float = 0  # and so do those that could be ahead by no more than this reward
    depth: int | None  # decisions before the critic judges; None for the reflex network's playouts
    effort: int  # as the evaluator counts it, after which no further batch starts
    prior_weight: float  # reward for each unit of the network's log-probability
    memory: float = 1.0  # the chance of remembering each card that the others have played
    ending_nodes: int = 0  # positions that the exact solver may visit
    most_scored: int = UNLIMITED  # moves, by the inference of deals and again by the playouts
    temperature: float = TEMPERATURE  # of the opponents' moves in playouts
    adapts: bool = False  # whether it learns the opponents' styles during a match
    imitates: bool = False  # and, for matches of hundreds of rounds, trains a reflex network on their moves


class Evaluator(Protocol):
    def evaluate(self, candidates: Ints, deals: int, effort: int) -> tuple[Floats, int]:
        """The seat's reward by deal and candidate move, and how much of the effort that took."""


class SearchBot:
    """`files` hold the everyday network, then any of: UECda's, UECda's reflex, the everyday reflex."""

    def __init__(
        self, files: Sequence[Path], seed: int | None, search: Search, uecda: Search | None = None
    ) -> None:
        self.policy = NeuralBot([*map(read_network, files[:2])], seed, MoveFilter())
        self.reflexes, self.opponents = [read_reflex(file) for file in files[2:]], OpponentModels()
        self.everyday, self.uecda, self.rng = search, uecda or search, self.policy.rng
        self._memory_seed = int(self.rng.integers(2**63))

    def act(self, view: View) -> Move:
        legal, search = choices(view), self._search(view)
        self.watch(view)
        with _blas().limit(limits=1):
            if len(legal) == 1:
                return move_of(int(legal[0]))
            view = self._remembered(view)
            logits = self.policy.score(view.decision())
            if (wins := Prover(view, search.ending_nodes // len(legal)).duel_wins(legal)).any():
                cards = SIZE[legal[wins]]
                return move_of(int(legal[wins][np.lexsort((-logits[wins], -cards))[0]]))
            log_priors = logits - np.logaddexp.reduce(logits)
            likely = np.argsort(-log_priors, kind="stable")[: search.candidates]
            likely = likely[: max((log_priors[likely] >= np.log(search.least_prior)).sum(), 1)]
            if len(likely) == 1 or max(view.hand_sizes) > LARGEST_HAND:
                return move_of(int(legal[likely[0]]))
            evaluator = self._evaluator(view, view.rules.rounds - 1 - view.round)
            bonus = search.prior_weight * log_priors[likely]
            return move_of(_eliminate(evaluator, search, legal[likely], bonus))

    def analyse(
        self, view: View, plans: Sequence[Sequence[MoveLike]] | None = None, effort: float = 1
    ) -> list[Prospect]:
        """Of every legal move, or of plans of the seat's own moves in a row. The best comes first."""
        check_turn(view)
        effort, temperature = checked_effort(effort), self._search(view).temperature
        with _blas().limit(limits=1):
            return Analysis(
                view, self._likeliest, self._expected(view), temperature, self.rng, effort
            ).prospects(plans)

    def infer_games(self, view: View, count: int) -> list[Game]:
        """As `view.sample_games`, but each deal is weighted by how well it explains the others' moves."""
        count = as_count(count, "count", 1, MOST_GAMES)
        sampler, deals = MetropolisSampler(view, self._expected(view), self.rng), []
        chains = min(ceil(count / BURN_IN), CHAINS)  # so that starting them takes half of the time at most
        for chain in range(chains):
            if chain:
                sampler.restart()
            deals.append(sampler.deals(len(range(chain, count, chains))))
        return games_from_deals(view, sampler.history, self.rng.permutation(np.concatenate(deals)), self.rng)

    def meet(self, players: Sequence[int]) -> None:
        """Say who has each seat from now on, where players change seats or play on into new matches."""
        self.opponents.meet(players)

    def watch(self, view: View) -> None:
        """See the round at any point. The bot learns from its last view, once the next round has begun."""
        if (search := self._search(view)).adapts:
            embeddings, limit = self._reflex(view).embeddings, search.most_scored // LEARNING_PARTS
            with _blas().limit(limits=1):
                self.opponents.watch(view, embeddings, self.rng, limit, search.imitates)

    def prepare(self, rules: Rules) -> None:
        """Compile or load the code that these rules need, so that no move has to. It leaves `rng` alone."""
        search, spare = self.uecda if rules.uecda else self.everyday, copy.copy(self)
        spare.rng, spare.opponents = np.random.default_rng(0), OpponentModels()
        spare.everyday = spare.uecda = replace(search, deals=1, effort=1, depth=search.depth and 1)
        view = opening_view(rules if rules.uecda else Rules())
        spare.policy.score(view.decision())
        spare._evaluator(view, rounds_left=0).evaluate(choices(view)[:1], 1, 1)  # noqa: SLF001
        if search.depth is None:
            place_values(rules, self._reflex(view), rules.rounds - 1)
        if search.adapts:
            rows_of(state_row(view)[None], choices(view), np.zeros(2, np.int64))
        if search.depth is None:
            duel = opening_view(Rules(players=2, ranks=2))
            spare.analyse(duel, effort=LEAST_EFFORT)

    def _search(self, view: View) -> Search:
        return self.uecda if view.rules.uecda else self.everyday

    def _reflex(self, view: View) -> ReflexFile:
        return self.reflexes[0 if view.rules.uecda else 1]

    def _expected(self, view: View) -> Reflexes:
        """How this view's seat expects each to play."""
        if self._search(view).depth is not None:
            raise ValueError("this bot does not play rounds out: ask expert")
        return self.opponents.reflexes(view, self._reflex(view).embeddings)

    def _likeliest(self, view: View) -> list[int]:
        return view.legal_actions()[np.argsort(-self.policy.score(view.decision()), kind="stable")].tolist()

    def _evaluator(self, view: View, rounds_left: int) -> Evaluator:
        if (search := self._search(view)).depth is not None:
            network = self.policy.uecda if view.rules.uecda else self.policy.everyday
            return CriticEvaluator(view, network, self.rng, search.depth)
        rewards = place_values(view.rules, self._reflex(view), rounds_left)
        return PlayoutEvaluator(
            view, self._expected(view), self.rng, rewards, search.most_scored, search.temperature
        )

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
    candidates, first_batch = actions, results
    while len(actions) > 1 and effort > 0:
        rewards, spent = evaluator.evaluate(actions, search.deals, effort)
        first_batch = first_batch if len(results) else rewards
        results, effort = np.concatenate([results, rewards + bonus]), effort - spent
        # Every move meets the same deals, so it is the differences whose error counts.
        leader = results.mean(axis=0).argmax()
        behind = results[:, [leader]] - results
        reach = search.drop_margin * behind.std(axis=0) / np.sqrt(len(results))
        alive = behind.mean(axis=0) + search.indifference <= reach
        alive &= (behind != 0).any(axis=0)  # a move that always ties with the leader is not worth more deals
        alive[leader] = True
        actions, bonus, results = actions[alive], bonus[alive], results[:, alive]
    best = int(actions[results.mean(axis=0).argmax()])
    return _as_a_person_would(best, candidates, first_batch)


def _as_a_person_would(best: int, candidates: Ints, rewards: Floats) -> int:
    """For a pass, or a move whose end is settled: the most cards that did no worse in any deal."""
    own = rewards[:, candidates == best]
    if best != PASS and np.ptp(own):
        return best
    equals = np.append(best, candidates[(rewards >= own).all(axis=0)])
    return int(equals[SIZE[equals].argmax()])


@cache
def _blas() -> ThreadpoolController:
    """These matrices are small: more threads would burn cores and gain nothing."""
    return ThreadpoolController().select(user_api="blas")
