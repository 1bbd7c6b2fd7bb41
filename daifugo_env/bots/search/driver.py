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
from ...match.sampling.drawing import MOST_GAMES
from ...match.sampling.shuffling import games_from_deals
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
    """The settings of a search.

    Every limit is a count, so that a seed gives the same moves on a fast machine and a slow one.
    """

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
    """Estimates what each candidate move brings the seat, in deals that it samples."""

    def evaluate(self, candidates: Ints, deals: int, effort: int) -> tuple[Floats, int]:
        """Return the seat's rewards, of shape [deal, candidate], and how much of the effort they took."""


class SearchBot:
    """A bot that tries its network's likeliest moves in many sampled deals, and plays the best.

    Args:
        files: The everyday network, then any of: UECda's, UECda's reflex, the everyday reflex.
        seed: The seed of its random choices, or None for a fresh one.
        search: How it searches.
        uecda: How it searches under UECda's rules, if that differs.
    """

    def __init__(
        self, files: Sequence[Path], seed: int | None, search: Search, uecda: Search | None = None
    ) -> None:
        self.policy = NeuralBot([*map(read_network, files[:2])], seed, MoveFilter())
        self.reflexes = [read_reflex(file) for file in files[2:]]
        self.opponents = OpponentModels()
        self.everyday = search
        self.uecda = uecda or search
        self.rng = self.policy.rng
        self._memory_seed = int(self.rng.integers(2**63))

    def act(self, view: View) -> Move:
        """Choose a move: a proved win against a last opponent if there is one, or else the search's best.

        Args:
            view: What the seat to move knows.

        Returns:
            A legal move.

        Raises:
            ValueError: If it is not the turn of the view's seat.
        """
        legal = choices(view)
        search = self._search(view)
        self.watch(view)
        with _blas().limit(limits=1):
            if len(legal) == 1:
                return move_of(int(legal[0]))
            view = self._remembered(view)
            logits = self.policy.score(view.decision())
            wins = Prover(view, search.ending_nodes // len(legal)).duel_wins(legal)
            if wins.any():
                # Take the win that sheds most cards, and of those the network's favourite.
                cards = SIZE[legal[wins]]
                best = np.lexsort((-logits[wins], -cards))[0]
                return move_of(int(legal[wins][best]))
            log_priors = logits - np.logaddexp.reduce(logits)
            likely = np.argsort(-log_priors, kind="stable")[: search.candidates]
            likely_enough = (log_priors[likely] >= np.log(search.least_prior)).sum()
            likely = likely[: max(likely_enough, 1)]
            if len(likely) == 1 or max(view.hand_sizes) > LARGEST_HAND:
                return move_of(int(legal[likely[0]]))
            evaluator = self._evaluator(view, view.rules.rounds - 1 - view.round)
            bonus = search.prior_weight * log_priors[likely]
            return move_of(_eliminate(evaluator, search, legal[likely], bonus))

    def analyse(
        self, view: View, plans: Sequence[Sequence[MoveLike]] | None = None, effort: float = 1
    ) -> list[Prospect]:
        """Estimate what each legal move, or each given plan, leads to. See `Analyst.analyse`.

        A bot whose search does not play rounds out, such as `hard`, raises ValueError.
        """
        check_turn(view)
        effort = checked_effort(effort)
        temperature = self._search(view).temperature
        with _blas().limit(limits=1):
            analysis = Analysis(view, self._likeliest, self._expected(view), temperature, self.rng, effort)
            return analysis.prospects(plans)

    def infer_games(self, view: View, count: int) -> list[Game]:
        """Sample games as `view.sample_games` does, but favour the deals that explain the others' moves.

        Args:
            view: What a seat knows.
            count: How many games to return, from 1 to 100,000.

        Returns:
            Games that give the seat this same view. Each deal is weighted by how well it explains the moves.

        Raises:
            ValueError: If `count` is out of range, or this bot's search does not play rounds out.
        """
        count = as_count(count, "count", 1, MOST_GAMES)
        sampler = MetropolisSampler(view, self._expected(view), self.rng)
        deals = []
        chains = min(ceil(count / BURN_IN), CHAINS)  # so that starting them takes half of the time at most
        for chain in range(chains):
            if chain:
                sampler.restart()
            share = len(range(chain, count, chains))
            deals.append(sampler.deals(share))
        shuffled = self.rng.permutation(np.concatenate(deals))
        return games_from_deals(view, sampler.history, shuffled, self.rng)

    def meet(self, players: Sequence[int]) -> None:
        """Say who has each seat from now on, where players change seats or play on into new matches."""
        self.opponents.meet(players)

    def watch(self, view: View) -> None:
        """See the round at any point. The bot learns from its last view, once the next round has begun."""
        search = self._search(view)
        if search.adapts:
            embeddings = self._reflex(view).embeddings
            limit = search.most_scored // LEARNING_PARTS
            with _blas().limit(limits=1):
                self.opponents.watch(view, embeddings, self.rng, limit, search.imitates)

    def prepare(self, rules: Rules) -> None:
        """Compile or load the code that these rules need, so that no move has to. It leaves `rng` alone."""
        search = self.uecda if rules.uecda else self.everyday
        spare = copy.copy(self)
        spare.rng = np.random.default_rng(0)
        spare.opponents = OpponentModels()
        depth = 1 if search.depth else search.depth
        spare.everyday = spare.uecda = replace(search, deals=1, effort=1, depth=depth)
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
        """Return the search's settings for this view's rules."""
        return self.uecda if view.rules.uecda else self.everyday

    def _reflex(self, view: View) -> ReflexFile:
        """Return the reflex network for this view's rules."""
        return self.reflexes[0 if view.rules.uecda else 1]

    def _expected(self, view: View) -> Reflexes:
        """Return how this view's seat expects each seat to play."""
        if self._search(view).depth is not None:
            raise ValueError("this bot does not play rounds out: ask expert")
        return self.opponents.reflexes(view, self._reflex(view).embeddings)

    def _likeliest(self, view: View) -> list[int]:
        """Return the legal actions, with the policy's favourite first."""
        return view.legal_actions()[np.argsort(-self.policy.score(view.decision()), kind="stable")].tolist()

    def _evaluator(self, view: View, rounds_left: int) -> Evaluator:
        """Return the critic's evaluator if the search has a depth, and otherwise the playouts'."""
        search = self._search(view)
        if search.depth is not None:
            network = self.policy.uecda if view.rules.uecda else self.policy.everyday
            return CriticEvaluator(view, network, self.rng, search.depth)
        rewards = place_values(view.rules, self._reflex(view), rounds_left)
        return PlayoutEvaluator(
            view, self._expected(view), self.rng, rewards, search.most_scored, search.temperature
        )

    def _remembered(self, view: View) -> View:
        """Return the view with the cards that the bot has forgotten counted as unseen.

        Which cards it forgets holds for the whole round.
        """
        memory = self._search(view).memory
        if memory == 1:
            return view
        row = state_row(view).copy()
        state = fields_of(row)
        rng = np.random.default_rng([self._memory_seed, int(state.dealt[view.seat])])
        forgotten = to_bits(compress(DECK, rng.random(len(DECK)) >= memory))
        for other in range(view.rules.players):
            if other == view.seat:
                continue
            lost = state.played[other] & forgotten & ~CARDS[state.pile]
            state.played[other] -= lost
            state.gone -= lost
        return with_row(view, row)


def _eliminate(evaluator: Evaluator, search: Search, actions: Ints, bonus: Floats) -> int:
    """Return the best action, by successive elimination.

    Evaluate a batch of deals, drop the moves that are clearly worse, and repeat. Each action's `bonus` is
    added to its rewards.
    """
    results = np.empty((0, len(actions)), np.float32)
    effort = search.effort
    candidates = actions
    first_batch = results
    while len(actions) > 1 and effort > 0:
        rewards, spent = evaluator.evaluate(actions, search.deals, effort)
        if not len(results):
            first_batch = rewards
        results = np.concatenate([results, rewards + bonus])
        effort -= spent
        # Every move meets the same deals, so it is the differences whose error counts.
        leader = results.mean(axis=0).argmax()
        behind = results[:, [leader]] - results
        reach = search.drop_margin * behind.std(axis=0) / np.sqrt(len(results))
        alive = behind.mean(axis=0) + search.indifference <= reach
        alive &= (behind != 0).any(axis=0)  # a move that always ties with the leader is not worth more deals
        alive[leader] = True
        actions = actions[alive]
        bonus = bonus[alive]
        results = results[:, alive]
    best = int(actions[results.mean(axis=0).argmax()])
    return _as_a_person_would(best, candidates, first_batch)


def _as_a_person_would(best: int, candidates: Ints, rewards: Floats) -> int:
    """Return `best`, or a move that sheds more cards and did no worse in any deal.

    Only a pass, or a move whose reward was the same in every deal, is replaced.
    """
    own = rewards[:, candidates == best]
    if best != PASS and np.ptp(own):
        return best
    equals = np.append(best, candidates[(rewards >= own).all(axis=0)])
    return int(equals[SIZE[equals].argmax()])


@cache
def _blas() -> ThreadpoolController:
    """Return the control of BLAS's threads. These matrices are small: more would burn cores for nothing."""
    return ThreadpoolController().select(user_api="blas")
