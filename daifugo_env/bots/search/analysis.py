"""What each move leads to, for people to read: the chance of each place, and a value with its error."""

from collections.abc import Callable, Iterator, Sequence
from math import ceil, log2
from numbers import Real
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from ..._support.arrays import Ints
from ...core.moves import Move, MoveLike, move_of
from ...engine.log import log_size
from ...match.game import Game
from ...match.internal import advance, ended_by, line_from, movers_in
from ...match.position import Turn
from ...match.sampling.shuffling import games_from_deals
from ...match.view import View
from .deals.metropolis import BURN_IN, UNLIMITED, MetropolisSampler
from .evaluators.playouts import NO_LINES, OPEN, play_out
from .proofs import Prover
from .reflex.network import Reflexes

LEAST_EFFORT, MOST_EFFORT = 0.1, 100
# What an effort of 1 buys, at most.
SCORED = 1_600_000  # moves, by the reflex network, which is where the time goes
MOST_DEALS, NODES = 2048, 100_000  # sampled; visited by proofs
CHAINS, FEWEST_CHAINS = 16, 8  # a chain's deals are alike, so errors come from the means of independent ones
SEQUEL_SHARE = 0.2  # of the effort, to choose the seat's own next moves
LINES = 2  # playouts of each chain, from which a typical one is picked
MOST_MOVES = 200  # of more legal moves than this, only the likeliest are analysed unasked

Plan = tuple[int, ...]  # actions


class Prospect(NamedTuple):
    moves: tuple[Move, ...]  # one move, or the plan that was asked about
    places: tuple[float, ...]  # the chance of each place in this round, first to last
    points: float  # to be expected in this round, above level
    error: float  # their standard error
    loss: float  # points behind the best prospect, in the same deals
    loss_error: float
    forced: bool = False  # whether the place is certain, wherever the hidden cards lie
    line: tuple[Turn, ...] = ()  # a typical way for the view's history to go on, until the place is settled


class Outcomes(NamedTuple):
    """Of one plan."""

    places: Ints  # [chain, deal]
    row: Ints  # a typical playout: its deal
    actions: list[int]


@runtime_checkable
class Analyst(Protocol):
    def analyse(
        self, view: View, plans: Sequence[Sequence[MoveLike]] | None = None, effort: float = 1
    ) -> list[Prospect]:
        """Of every legal move, or of plans of the seat's own moves in a row. The best comes first."""


def checked_effort(effort: object) -> float:
    if (
        isinstance(effort, bool)
        or not isinstance(effort, Real)
        or not LEAST_EFFORT <= float(effort) <= MOST_EFFORT
    ):
        raise ValueError(f"effort must be a number from {LEAST_EFFORT} to {MOST_EFFORT}, not {effort!r:.60}")
    return float(effort)


class Analysis:
    """Of one view. `likeliest` gives a view's legal actions in the order of a policy's preference."""

    def __init__(
        self,
        view: View,
        likeliest: Callable[[View], list[int]],
        reflexes: Reflexes,
        temperature: float,
        rng: np.random.Generator,
        effort: float,
    ) -> None:
        self.view, self.likeliest, self.rng, self.effort = view, likeliest, rng, effort
        self.reflexes, self.temperature = reflexes, temperature
        self.budget, self.spent = SCORED * effort, 0
        self.chain_limit = int(SCORED * max(effort, 1)) // CHAINS  # only very large hands reach it
        self.sampler = MetropolisSampler(view, reflexes, rng, self.chain_limit)
        self.deal_cost = (self.chain_limit - self.sampler.limit) / BURN_IN
        self.start = games_from_deals(view, self.sampler.history, self.sampler.deals(1), rng)[0]

    def prospects(self, asked: Sequence[Sequence[MoveLike]] | None) -> list[Prospect]:
        plans, rules = self._checked(asked), self.view.rules
        prover = Prover(self.view, int(NODES * max(self.effort, 1)) // len(plans))
        certain = {plan: place for plan in plans if (place := prover.certain_place(plan)) is not None}
        found = self._estimates([plan for plan in plans if plan not in certain])
        found |= {plan: self._proved(prover, plan, place) for plan, place in certain.items()}
        plans.sort(key=lambda plan: (found[plan].places.mean(), plan not in certain, self._cards_left(plan)))
        prospects, best = [], found[plans[0]].places
        for plan in plans:
            places, row, actions = found[plan]
            prospects.append(
                Prospect(
                    tuple(map(move_of, plan)),
                    tuple((np.bincount(places.ravel(), minlength=rules.players) / places.size).tolist()),
                    *_mean_and_error((rules.players - 1) / 2 - places),
                    *_mean_and_error(places - best),
                    plan in certain,
                    line_from(row, actions, rules),
                )
            )
        return prospects

    def _checked(self, plans: Sequence[Sequence[MoveLike]] | None) -> list[Plan]:
        view, checked = self.view, []
        if plans is None:
            return [(action,) for action in self.likeliest(view)[:MOST_MOVES]]
        if not plans or not all(isinstance(plan, list | tuple) and plan for plan in plans):
            raise ValueError("plans must be a list of lists of moves, and none may be empty")
        for plan in plans:
            game = self.start.copy()
            for move in plan:
                if (game.turn, game.round, game.phase) != (view.seat, view.round, view.phase):
                    raise ValueError(f"a plan is one seat's moves in one phase: {move} comes after them")
                advance(game, move)
            checked.append(tuple(move.action for move in game.moves[-len(plan) :]))
        return checked

    def _cards_left(self, plan: Plan) -> int:
        """Of equal moves, a person expects the one that leaves the fewest."""
        return self._after(plan).hand_sizes[self.view.seat]

    def _after(self, plan: Plan) -> Game:
        game = ended_by(self.start, plan[0])
        for action in plan[1:]:
            advance(game, action)
        return game

    def _estimates(self, plans: list[Plan]) -> dict[Plan, Outcomes]:
        """Each plan is played out with its best sequel."""
        if not plans:
            return {}
        pilot = self._play_out(self.sampler.sample(2), plans[:8])
        cost = self.spent / pilot.size + 1  # of a playout
        sequels = {plan: [plan] for plan in plans} | self._sequels(plans, cost)
        finalists = list(dict.fromkeys(each for rivals in sequels.values() for each in rivals))
        left = max(self.budget - self.spent - CHAINS * BURN_IN * self.deal_cost, self.budget / 2)
        deals = min(left / (cost * len(finalists) + self.deal_cost), MOST_DEALS * self.effort)
        found = dict(zip(finalists, self._outcomes(finalists, deals), strict=True))
        return {
            plan: min((found[each] for each in rivals), key=lambda outcomes: outcomes.places.sum())
            for plan, rivals in sequels.items()
        }

    def _outcomes(self, plans: list[Plan], deals: float) -> Iterator[Outcomes]:
        chains = CHAINS if deals >= CHAINS else FEWEST_CHAINS
        count = ceil(deals / chains)
        kept = min(count, LINES)
        places, rows = np.empty((chains, count, len(plans)), np.int64), []
        lines = np.full((chains, kept, len(plans), log_size(self.view.rules)), OPEN)
        for chain in range(chains):
            self.sampler.limit = self.chain_limit
            self.sampler.restart()
            places[chain] = self._play_out(starts := self.sampler.sample(count), plans, lines[chain])
            rows += list(starts[:kept].copy())
        shown = places[:, :kept].reshape(len(rows), -1)
        for index in range(len(plans)):
            # A line ends at the usual place. Where it can, it is in a deal in which another plan does better.
            usual, own = np.bincount(places[..., index].ravel()).argmax(), shown[:, index]
            deal = int((2 * abs(own - usual) - (own > shown.min(axis=1))).argmin())
            yield Outcomes(places[..., index], rows[deal], _actions(lines[deal // kept, deal % kept, index]))

    def _sequels(self, plans: list[Plan], cost: float) -> dict[Plan, list[Plan]]:
        """The policy's own sequel always reaches the final, so that a lucky rival does no harm."""
        if not (unfinished := [plan for plan in plans if self._next_moves(plan)]):
            return {}
        playouts = int(SEQUEL_SHARE * self.budget / cost / len(unfinished))
        trials = self.sampler.sample(int(min(playouts, MOST_DEALS * self.effort)) // 8 + 1)
        self.spent += int(len(trials) * self.deal_cost)
        return {plan: [self._sequel(plan, trials, each) for each in (0, playouts)] for plan in unfinished}

    def _next_moves(self, plan: Plan) -> list[int]:
        """The seat's, likeliest first, if it moves again in every deal."""
        game, before = self._after(plan), self._after(plan[:-1]) if plan[1:] else self.view
        bomb_is_over = before.phase == "bomb" != game.phase
        moves_again = game.turn == self.view.seat and not bomb_is_over
        return self.likeliest(game.view(self.view.seat)) if moves_again else []

    def _sequel(self, plan: Plan, trials: Ints, playouts: int) -> Plan:
        """The plan with the seat's next moves, each chosen by successive halving of so many playouts."""
        while actions := self._next_moves(plan):
            rivals = [(*plan, action) for action in actions[: max(playouts // 12, 1)]]
            rounds, totals, used = ceil(log2(len(rivals))), np.zeros(len(rivals)), 0
            for _ in range(rounds):
                count = max(playouts // (rounds * len(rivals)), 1)
                deals = trials.take(range(used, used + count), axis=0, mode="wrap")
                totals, used = totals + self._play_out(deals, rivals).sum(axis=0), used + count
                kept = np.sort(np.argsort(totals, kind="stable")[: ceil(len(rivals) / 2)])
                rivals, totals = [rivals[index] for index in kept], totals[kept]
            plan, playouts = rivals[0], playouts * 2 // 3
        return plan

    def _proved(self, prover: Prover, plan: Plan, place: int) -> Outcomes:
        """In its line the seat follows the proof, and the others play as usual."""
        starts = self.sampler.sample(1)
        while True:
            self._play_out(starts, [plan], line := np.full((1, 1, log_size(self.view.rules)), OPEN))
            movers = movers_in(starts[0], actions := _actions(line))
            if self.view.seat not in movers[len(plan) :]:
                return Outcomes(np.array([[place]]), starts[0], actions)
            step = movers.index(self.view.seat, len(plan))
            proved = prover.next_move(actions[:step], place)
            plan = (*actions[:step], actions[step] if proved == OPEN else proved)

    def _play_out(self, starts: Ints, plans: Sequence[Plan], lines: Ints = NO_LINES) -> Ints:
        actions = np.full((len(plans), max(map(len, plans))), OPEN)
        for row, plan in zip(actions, plans, strict=True):
            row[: len(plan)] = plan
        seat, seed = self.view.seat, int(self.rng.integers(2**63))
        played = play_out(starts, seat, actions, self.reflexes, seed, UNLIMITED, self.temperature, lines)
        self.spent += played.scored + played.made // 4  # a forced move is not scored, and takes time too
        return played.places


def _actions(line: Ints) -> list[int]:
    return line[line != OPEN].tolist()


def _mean_and_error(samples: np.typing.NDArray[Any]) -> tuple[float, float]:
    """Of samples by chain and deal."""
    means = samples.mean(axis=1)
    return float(samples.mean()), float(means.std(ddof=1) / np.sqrt(len(means))) if np.ptp(means) else 0.0
