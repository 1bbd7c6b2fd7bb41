"""The best few moves of a position. Hints and reviews both come from here, so they agree."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple, cast

import numpy as np

from ...bots import Analyst, BatchBot, load_bot
from ...core.moves import Move, move_of
from ...match.view import View
from ..scenes.choice import Choice, Plan, goes_on
from ..warmup import NETWORK, SEARCH

SHOWN = 3  # moves of a ranking, beside the one that was played
# There can be over a thousand ways to pick several cards or ranks. So for several picks, or more than `MANY`
# legal moves, the search compares only a shortlist of the network's likeliest.
MANY = 32
SHORTLIST = 12
CLEAR = 2  # A loss must be more than this many standard errors to count.
NEGLIGIBLE = 0.02  # A loss of fewer points than this does not count.
GRADES = {"blunder": 0.5, "mistake": 0.25, "inaccuracy": 0.1}  # the least points that each costs


class Option(NamedTuple):
    """One move of a ranking, with the search's figures. The network only orders moves, and gives none."""

    plan: Plan
    places: tuple[float, ...] = ()  # the chance of each place, first to last
    loss: float = 0  # points behind the best move
    error: float = 0  # the standard error of the loss
    forced: bool = False  # whether the place is certain

    @property
    def wins(self) -> bool:
        """Whether it is a forced win."""
        return self.forced and self.places[0] == 1

    @property
    def place(self) -> float:
        """The expected place, counted from 1."""
        return sum(place * chance for place, chance in enumerate(self.places, 1))

    @property
    def is_worse(self) -> bool:
        """Whether it is clearly worse than the best move."""
        return self.loss >= NEGLIGIBLE and self.loss > CLEAR * self.error

    @property
    def grade(self) -> str | None:
        """The gravest of `GRADES` that it earns, or None. A move that has a grade is called marked."""
        if not self.is_worse:
            return None
        return next((grade for grade, cost in GRADES.items() if self.loss >= cost), None)


Ranking = tuple[Option, ...]  # best first


def rank(view: View, coach: str = SEARCH, played: Plan = ()) -> Ranking:
    """Rank the moves of a position, by the search or by the network. The `played` one is always included."""
    if coach == SEARCH:
        return best_of(analysed(view, played), played)
    options = [Option(plan) for plan in _shortlist(view, [played])]
    return best_of(options, played)


def analysed(view: View, *played: Plan) -> list[Option]:
    """Analyse every move or, where they are many, the likeliest and those `played`. The best is first."""
    # A fresh bot for each question gives a position the same answer every time.
    analyst = cast(Analyst, load_bot(SEARCH, seed=0))
    are_many = view.picks_left > 1 or len(view.legal_actions()) > MANY
    plans = _shortlist(view, played) if are_many else None
    return [
        Option(
            plan=tuple(prospect.moves),
            places=tuple(round(float(chance), 3) for chance in prospect.places),
            loss=round(max(float(prospect.loss), 0), 3),
            error=round(float(prospect.loss_error), 3),
            forced=prospect.forced,
        )
        for prospect in analyst.analyse(view, plans)
    ]


def best_of(options: Sequence[Option], played: Plan) -> Ranking:
    """Keep the options that are shown and, if one of those is marked, every move that is not.

    A reason for a marked move must hold of no unmarked one, so the coach has to know them all.
    """
    kept = shown(options, played)
    needs_reasons = any(option.grade for option in kept)
    return tuple(option for option in options if option in kept or (needs_reasons and not option.grade))


def shown(options: Sequence[Option], played: Plan = ()) -> list[Option]:
    """Return the best few and the `played` one. Of moves that differ only in suits, one stands for all."""
    unlike: dict[Hashable, Option] = {}
    for option in options:
        unlike.setdefault(without_suits(option.plan), option)
    best = list(unlike.values())[:SHOWN]
    return [option for option in options if option in best or is_same(option.plan, played)]


def is_same(plan: Plan, other: Plan) -> bool:
    """Return whether two plans have the same moves, in any order."""
    return sorted(plan) == sorted(other)


def option_for(ranking: Ranking, plan: Plan) -> Option:
    """Return the option for a plan, which must be in the ranking."""
    return next(option for option in ranking if is_same(option.plan, plan))


def without_suits(plan: Plan) -> Hashable:
    """Return a key that is the same for plans that differ only in their suits."""
    moves = []
    for move in plan:
        ranks = [card.rank for card in move.cards]
        moves.append((move.kind, move.rank or 0, *ranks))
    return tuple(sorted(moves))


def _shortlist(view: View, played: Sequence[Plan]) -> list[Plan]:
    """Return the network's likeliest plans, and after them any played ones that are not among them."""
    plans = _likeliest_plans(view)
    for plan in played:
        if plan and not any(is_same(plan, other) for other in plans):
            plans.append(plan)
    return plans


def _likeliest_plans(view: View) -> list[Plan]:
    """Find the network's likeliest plans by a beam search, which adds one move to each at a time."""
    network = cast(BatchBot, load_bot(NETWORK, seed=0))
    choice = Choice(view)
    chances: dict[Plan, float] = {(): 1}
    # The same picks in any order are one plan. It keeps the order in which it was first found.
    first_found: dict[Plan, Plan] = {}
    while True:
        unfinished = [plan for plan in chances if not plan or goes_on(view, choice.after(plan))]
        if not unfinished:
            return list(chances)
        for plan in unfinished:
            chance = chances.pop(plan)
            after = choice.after(plan).view(view.seat) if plan else view
            for move, share in _move_chances(network, after).items():
                longer = (*plan, move)
                longer = first_found.setdefault(tuple(sorted(longer)), longer)
                chances[longer] = chances.get(longer, 0) + chance * share
        likeliest_first = sorted(chances.items(), key=lambda item: -item[1])
        chances = dict(likeliest_first[:SHORTLIST])


def _move_chances(network: BatchBot, view: View) -> dict[Move, float]:
    """Return the chance that the network gives each legal move."""
    decision = view.decision()
    logits = network.score(decision).astype(float)
    odds = np.exp(logits - logits.max())
    moves = map(move_of, decision.legal.tolist())
    return dict(zip(moves, odds / odds.sum(), strict=True))
