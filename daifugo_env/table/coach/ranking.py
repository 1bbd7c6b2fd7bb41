"""The best few moves of a position. Hints and reviews both come from here, so they agree."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple, cast

import numpy as np

from ...bots import Analyst, BatchBot, load_bot
from ...core.moves import move_of
from ...match.view import View
from ..scenes.choice import Choice, Plan, goes_on
from ..warmup import NETWORK, SEARCH

SHOWN = 3
MANY, SHORTLIST = 32, 12  # there can be over a thousand ways to pick several cards or ranks
CLEAR = 2  # standard errors
NEGLIGIBLE = 0.02  # points
GRADES = {"blunder": 0.5, "mistake": 0.25, "inaccuracy": 0.1}  # the least points that each costs


class Option(NamedTuple):
    """The network only puts moves in order. The figures are the search's."""

    plan: Plan
    places: tuple[float, ...] = ()  # the chance of each, first to last
    loss: float = 0  # points behind the best
    error: float = 0  # of the loss
    forced: bool = False  # whether the place is certain

    @property
    def wins(self) -> bool:
        """By force."""
        return self.forced and self.places[0] == 1

    @property
    def place(self) -> float:
        """As expected, from 1."""
        return sum(place * chance for place, chance in enumerate(self.places, 1))

    @property
    def is_worse(self) -> bool:
        """Whether it can be told from the best."""
        return self.loss >= NEGLIGIBLE and self.loss > CLEAR * self.error

    @property
    def grade(self) -> str | None:
        return next((grade for grade, cost in GRADES.items() if self.is_worse and self.loss >= cost), None)


Ranking = tuple[Option, ...]  # best first


def rank(view: View, coach: str = SEARCH, played: Plan = ()) -> Ranking:
    options = analysed(view, played) if coach == SEARCH else [*map(Option, _shortlist(view, [played]))]
    return best_of(options, played)


def analysed(view: View, *played: Plan) -> list[Option]:
    """Analyse every move or, where they are many, the likeliest and these. The best comes first."""
    # A fresh bot for each question gives a position the same answer every time.
    analyst = cast(Analyst, load_bot(SEARCH, seed=0))
    many = view.picks_left > 1 or len(view.legal_actions()) > MANY
    return [
        Option(
            tuple(each.moves),
            tuple(round(float(chance), 3) for chance in each.places),
            round(max(float(each.loss), 0), 3),
            round(float(each.loss_error), 3),
            each.forced,
        )
        for each in analyst.analyse(view, _shortlist(view, played) if many else None)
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
    return sorted(plan) == sorted(other)


def option_for(ranking: Ranking, plan: Plan) -> Option:
    return next(option for option in ranking if is_same(option.plan, plan))


def without_suits(plan: Plan) -> Hashable:
    return tuple(sorted((move.kind, move.rank or 0, *(card.rank for card in move.cards)) for move in plan))


def _shortlist(view: View, played: Sequence[Plan]) -> list[Plan]:
    """The network's likeliest plans, by a beam search, and last any played ones that are not among them."""
    network, choice = cast(BatchBot, load_bot(NETWORK, seed=0)), Choice(view)
    chances: dict[Plan, float] = {(): 1}
    spellings: dict[Plan, Plan] = {}  # picks in any order are one plan
    while growing := [plan for plan in chances if not plan or goes_on(view, choice.after(plan))]:
        for plan in growing:
            decision = (choice.after(plan).view(view.seat) if plan else view).decision()
            logits, chance = network.score(decision).astype(float), chances.pop(plan)
            odds = np.exp(logits - logits.max())
            for action, share in zip(decision.legal.tolist(), odds / odds.sum(), strict=True):
                longer = (*plan, move_of(action))
                longer = spellings.setdefault(tuple(sorted(longer)), longer)
                chances[longer] = chances.get(longer, 0) + chance * share
        chances = dict(sorted(chances.items(), key=lambda item: -item[1])[:SHORTLIST])
    plans = [*chances]
    for plan in filter(None, played):
        plans += [plan] * (not any(is_same(plan, other) for other in plans))
    return plans
