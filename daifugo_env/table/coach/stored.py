"""A review as it stands in a kept match. docs/table.md describes it."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from ...match.view import View
from ..scenes.choice import Choice, Plan, goes_on
from .ranking import Option, Ranking, is_same
from .review import Review
from .rounds import Decision


def to_list(review: Review) -> list[dict[str, Any]]:
    """The search's rankings. The network's are quickly made again."""
    return [
        {"move": number, "options": [_option_to_dict(option) for option in ranking]}
        for number, ranking in sorted(review.rankings.items())
        if ranking[0].places
    ]


def restore(review: Review, entries: Any) -> None:
    """Raises ValueError unless each ranking fits its decision."""
    if not isinstance(entries, list) or not all(
        isinstance(entry, dict) and type(entry.get("move")) is int for entry in entries
    ):
        raise ValueError('"review" must list entries that each have the number of a "move"')
    options = {entry["move"]: entry.get("options") for entry in entries}
    for round in review.rounds:
        for seat in review.people if any(number in options for number in round.numbers) else ():
            for decision in (each for each in round.decisions(seat) if each.number in options):
                try:
                    review.rankings[decision.number] = _ranking(decision, options.pop(decision.number))
                except ValueError as error:
                    raise ValueError(f"the review of move {decision.number}: {error}") from None
    if options:
        raise ValueError(f"the review names move {min(options)}, which is no person's decision")


def is_number(value: Any, most: float) -> bool:
    return type(value) in (int, float) and 0 <= value <= most


def _option_to_dict(option: Option) -> dict[str, Any]:
    moves = [str(move) for move in option.plan]
    figures = {"places": list(option.places), "loss": option.loss, "error": option.error}
    return {"moves": moves} | figures | {"forced": option.forced}


def _ranking(decision: Decision, options: Any) -> Ranking:
    if not isinstance(options, list) or not all(isinstance(option, dict) for option in options):
        raise ValueError('"options" must list the ranked moves')
    choice = cache(partial(Choice, decision.view))  # only plans of several moves need one
    ranking = tuple(_option(decision.view, choice, option) for option in options)
    if not any(is_same(option.plan, decision.played) for option in ranking):
        raise ValueError("it leaves out the move that was made")
    return ranking


def _option(view: View, choice: Callable[[], Choice], data: dict[str, Any]) -> Option:
    players, moves, places = view.rules.players, data.get("moves"), data.get("places")
    if not isinstance(places, list) or len(places) != players or not all(is_number(p, 1) for p in places):
        raise ValueError(f'"places" must list {players} chances')
    if not all(is_number(data.get(name), players) for name in ("loss", "error")):
        raise ValueError(f'"loss" and "error" must be points, from 0 to {players}')
    if not isinstance(data.get("forced"), bool):
        raise ValueError('"forced" must be true or false')
    if not isinstance(moves, list) or not moves:
        raise ValueError('"moves" must list the moves of one decision')
    plan: Plan = (view.check(moves[0]),)
    for move in moves[1:]:
        if not goes_on(view, game := choice().after(plan)):
            raise ValueError('"moves" must list the moves of one decision')
        plan += (game.view(view.seat).check(move),)
    return Option(plan, tuple(places), data["loss"], data["error"], data["forced"])
