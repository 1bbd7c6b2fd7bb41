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
MOST_DEALS = 2048  # sampled
NODES = 100_000  # positions, visited by proofs
CHAINS, FEWEST_CHAINS = 16, 8  # a chain's deals are alike, so errors come from the means of independent ones
SEQUEL_SHARE = 0.2  # of the effort, to choose the seat's own next moves
LINES = 2  # playouts of each chain, from which a typical one is picked
MOST_MOVES = 200  # of more legal moves than this, only the likeliest are analysed unasked

Plan = tuple[int, ...]  # the actions of one seat's moves in a row


class Prospect(NamedTuple):
    """What a move, or a plan of several, is expected to lead to in this round.

    Attributes:
        moves: The one move, or the plan that was asked about.
        places: The chance of each place in this round, from first to last.
        points: The points to be expected in this round, above level.
        error: The standard error of `points`.
        loss: The points behind the best prospect, in the same deals.
        loss_error: The standard error of `loss`.
        forced: Whether the place is proved to be certain, wherever the hidden cards lie.
        line: A typical way for the view's history to go on, until the seat's place is settled.
    """

    moves: tuple[Move, ...]
    places: tuple[float, ...]
    points: float
    error: float
    loss: float
    loss_error: float
    forced: bool = False
    line: tuple[Turn, ...] = ()


class Outcomes(NamedTuple):
    """The places that one plan reached in its playouts, and a typical one of those playouts."""

    places: Ints  # [chain, deal]
    row: Ints  # the state from which the typical playout starts
    actions: list[int]  # of that playout


@runtime_checkable
class Analyst(Protocol):
    """A bot that can say what each move leads to, as `expert` can."""

    def analyse(
        self, view: View, plans: Sequence[Sequence[MoveLike]] | None = None, effort: float = 1
    ) -> list[Prospect]:
        """Estimate what each legal move, or each given plan, leads to.

        Args:
            view: What the seat to move knows.
            plans: Lists of the seat's own moves in a row and in one phase, such as the two picks of a
                return. With None, each legal move is analysed, or the likeliest 200 if there are more.
            effort: The budget, from 0.1 to 100. Time grows in proportion to it.

        Returns:
            A prospect for each move or plan, with the best first.

        Raises:
            IllegalMoveError: If a plan holds a move that cannot be made.
            ValueError: If it is not the seat's turn, `effort` is out of range, or a plan is empty or goes on
                beyond the seat's moves in this phase.
        """


def checked_effort(effort: object) -> float:
    """Return a caller's effort as a float. Raise ValueError unless it is a number in range."""
    if (
        isinstance(effort, bool)
        or not isinstance(effort, Real)
        or not LEAST_EFFORT <= float(effort) <= MOST_EFFORT
    ):
        raise ValueError(f"effort must be a number from {LEAST_EFFORT} to {MOST_EFFORT}, not {effort!r:.60}")
    return float(effort)


class Analysis:
    """The analysis of one view, by proof where that is possible and otherwise by playouts.

    `likeliest` gives a view's legal actions in the order of a policy's preference.
    """

    def __init__(
        self,
        view: View,
        likeliest: Callable[[View], list[int]],
        reflexes: Reflexes,
        temperature: float,
        rng: np.random.Generator,
        effort: float,
    ) -> None:
        self.view = view
        self.likeliest = likeliest
        self.rng = rng
        self.effort = effort
        self.reflexes = reflexes
        self.temperature = temperature
        self.budget = SCORED * effort
        self.spent = 0
        self.chain_limit = int(SCORED * max(effort, 1)) // CHAINS  # only very large hands reach it
        self.sampler = MetropolisSampler(view, reflexes, rng, self.chain_limit)
        self.deal_cost = (self.chain_limit - self.sampler.limit) / BURN_IN
        self.start = games_from_deals(view, self.sampler.history, self.sampler.deals(1), rng)[0]

    def prospects(self, asked: Sequence[Sequence[MoveLike]] | None) -> list[Prospect]:
        """Return a prospect for each plan that is asked about, or else for the legal moves, best first."""
        plans = self._checked(asked)
        rules = self.view.rules
        prover = Prover(self.view, int(NODES * max(self.effort, 1)) // len(plans))
        certain = {}
        for plan in plans:
            place = prover.certain_place(plan)
            if place is not None:
                certain[plan] = place
        found = self._estimates([plan for plan in plans if plan not in certain])
        found |= {plan: self._proved(prover, plan, place) for plan, place in certain.items()}
        # The best mean place comes first; of equals, a proved plan, and then the one that sheds most.
        plans.sort(key=lambda plan: (found[plan].places.mean(), plan not in certain, self._cards_left(plan)))
        prospects = []
        best = found[plans[0]].places
        for plan in plans:
            places, row, actions = found[plan]
            chances = np.bincount(places.ravel(), minlength=rules.players) / places.size
            points, error = _mean_and_error((rules.players - 1) / 2 - places)
            loss, loss_error = _mean_and_error(places - best)
            prospects.append(
                Prospect(
                    moves=tuple(map(move_of, plan)),
                    places=tuple(chances.tolist()),
                    points=points,
                    error=error,
                    loss=loss,
                    loss_error=loss_error,
                    forced=plan in certain,
                    line=line_from(row, actions, rules),
                )
            )
        return prospects

    def _checked(self, plans: Sequence[Sequence[MoveLike]] | None) -> list[Plan]:
        """Return a caller's plans as actions, after trying each. For None, return the likeliest moves."""
        view = self.view
        checked = []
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
        """Return how many cards the plan leaves the seat. Of equal moves, a person expects the fewest."""
        return self._after(plan).hand_sizes[self.view.seat]

    def _after(self, plan: Plan) -> Game:
        """Return a sampled game after the plan's moves, with this round as its last."""
        game = ended_by(self.start, plan[0])
        for action in plan[1:]:
            advance(game, action)
        return game

    def _estimates(self, plans: list[Plan]) -> dict[Plan, Outcomes]:
        """Play each plan out with its best sequel, in as many deals as the rest of the budget buys."""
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
        """Yield each plan's outcomes in about this many deals, which come from independent chains."""
        chains = CHAINS if deals >= CHAINS else FEWEST_CHAINS
        count = ceil(deals / chains)
        kept = min(count, LINES)
        places = np.empty((chains, count, len(plans)), np.int64)
        rows = []
        lines = np.full((chains, kept, len(plans), log_size(self.view.rules)), OPEN)
        for chain in range(chains):
            self.sampler.limit = self.chain_limit
            self.sampler.restart()
            starts = self.sampler.sample(count)
            places[chain] = self._play_out(starts, plans, lines[chain])
            rows += list(starts[:kept].copy())
        shown = places[:, :kept].reshape(len(rows), -1)
        for index in range(len(plans)):
            # A line ends at the usual place. Where it can, it is in a deal in which another plan does better.
            usual = np.bincount(places[..., index].ravel()).argmax()
            own = shown[:, index]
            deal = int((2 * abs(own - usual) - (own > shown.min(axis=1))).argmin())
            yield Outcomes(places[..., index], rows[deal], _actions(lines[deal // kept, deal % kept, index]))

    def _sequels(self, plans: list[Plan], cost: float) -> dict[Plan, list[Plan]]:
        """Return two sequels for each plan after which the seat moves again: the policy's and a searched one.

        The policy's own sequel always reaches the final, so that a lucky rival does no harm. `cost` is the
        effort of one playout.
        """
        unfinished = [plan for plan in plans if self._next_moves(plan)]
        if not unfinished:
            return {}
        playouts = int(SEQUEL_SHARE * self.budget / cost / len(unfinished))
        trials = self.sampler.sample(int(min(playouts, MOST_DEALS * self.effort)) // 8 + 1)
        self.spent += int(len(trials) * self.deal_cost)
        return {plan: [self._sequel(plan, trials, each) for each in (0, playouts)] for plan in unfinished}

    def _next_moves(self, plan: Plan) -> list[int]:
        """Return the seat's actions after the plan, likeliest first, if it moves again in every deal."""
        game = self._after(plan)
        before = self._after(plan[:-1]) if len(plan) > 1 else self.view
        bomb_is_over = before.phase == "bomb" and game.phase != "bomb"
        moves_again = game.turn == self.view.seat and not bomb_is_over
        return self.likeliest(game.view(self.view.seat)) if moves_again else []

    def _sequel(self, plan: Plan, trials: Ints, playouts: int) -> Plan:
        """Add the seat's next moves to the plan, each chosen by successive halving of so many playouts."""
        while actions := self._next_moves(plan):
            rivals = [(*plan, action) for action in actions[: max(playouts // 12, 1)]]
            rounds = ceil(log2(len(rivals)))
            totals = np.zeros(len(rivals))
            used = 0
            for _ in range(rounds):
                count = max(playouts // (rounds * len(rivals)), 1)
                deals = trials.take(range(used, used + count), axis=0, mode="wrap")
                totals = totals + self._play_out(deals, rivals).sum(axis=0)
                used += count
                kept = np.sort(np.argsort(totals, kind="stable")[: ceil(len(rivals) / 2)])
                rivals = [rivals[index] for index in kept]
                totals = totals[kept]
            plan = rivals[0]
            playouts = playouts * 2 // 3
        return plan

    def _proved(self, prover: Prover, plan: Plan, place: int) -> Outcomes:
        """Return the outcomes of a plan whose place is proved.

        In its line the seat follows the proof, and the others play as usual.
        """
        starts = self.sampler.sample(1)
        while True:
            line = np.full((1, 1, log_size(self.view.rules)), OPEN)
            self._play_out(starts, [plan], line)
            actions = _actions(line)
            movers = movers_in(starts[0], actions)
            if self.view.seat not in movers[len(plan) :]:
                return Outcomes(np.array([[place]]), starts[0], actions)
            step = movers.index(self.view.seat, len(plan))
            proved = prover.next_move(actions[:step], place)
            plan = (*actions[:step], actions[step] if proved == OPEN else proved)

    def _play_out(self, starts: Ints, plans: Sequence[Plan], lines: Ints = NO_LINES) -> Ints:
        """Return the seat's places, by deal and plan, in playouts from these states. Count their effort."""
        actions = np.full((len(plans), max(map(len, plans))), OPEN)
        for row, plan in zip(actions, plans, strict=True):
            row[: len(plan)] = plan
        seat = self.view.seat
        seed = int(self.rng.integers(2**63))
        played = play_out(starts, seat, actions, self.reflexes, seed, UNLIMITED, self.temperature, lines)
        self.spent += played.scored + played.made // 4  # a forced move is not scored, and takes time too
        return played.places


def _actions(line: Ints) -> list[int]:
    """Return the actions of a playout's line, without its padding."""
    return line[line != OPEN].tolist()


def _mean_and_error(samples: np.typing.NDArray[Any]) -> tuple[float, float]:
    """Return the mean of samples of shape [chain, deal], and its standard error from the chains' means."""
    means = samples.mean(axis=1)
    error = float(means.std(ddof=1) / np.sqrt(len(means))) if np.ptp(means) else 0.0
    return float(samples.mean()), error
