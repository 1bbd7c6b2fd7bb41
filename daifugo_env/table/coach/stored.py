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
    """Return the search's rankings as JSON data. The network's are left out, being quick to make again."""
    return [
        {"move": number, "options": [_option_to_dict(option) for option in ranking]}
        for number, ranking in sorted(review.rankings.items())
        if ranking[0].places
    ]


def restore(review: Review, entries: Any) -> None:
    """Put stored rankings back into a review. Raise ValueError unless each fits its decision."""
    if not isinstance(entries, list) or not all(map(_is_entry, entries)):
        raise ValueError('"review" must list entries that each have the number of a "move"')
    unused = {entry["move"]: entry.get("options") for entry in entries}
    for round in review.rounds:
        if not any(number in unused for number in round.numbers):
            continue  # Finding a round's decisions takes far longer than this check.
        for seat in review.people:
            for decision in round.decisions(seat):
                if decision.number in unused:
                    _restore_ranking(review, decision, unused.pop(decision.number))
    if unused:
        raise ValueError(f"the review names move {min(unused)}, which is no person's decision")


def is_number(value: Any, most: float) -> bool:
    """Return whether a stored value is a number from 0 to `most`. True and false are not."""
    return type(value) in (int, float) and 0 <= value <= most


def _option_to_dict(option: Option) -> dict[str, Any]:
    return {
        "moves": [str(move) for move in option.plan],
        "places": list(option.places),
        "loss": option.loss,
        "error": option.error,
        "forced": option.forced,
    }


def _is_entry(entry: Any) -> bool:
    return isinstance(entry, dict) and type(entry.get("move")) is int


def _restore_ranking(review: Review, decision: Decision, options: Any) -> None:
    try:
        review.rankings[decision.number] = _ranking(decision, options)
    except ValueError as error:
        raise ValueError(f"the review of move {decision.number}: {error}") from None


def _ranking(decision: Decision, options: Any) -> Ranking:
    if not isinstance(options, list) or not all(isinstance(option, dict) for option in options):
        raise ValueError('"options" must list the ranked moves')
    # Only plans of several moves need a `Choice`, so it is made when the first of those asks.
    get_choice = cache(partial(Choice, decision.view))
    ranking = tuple(_option(decision.view, get_choice, option) for option in options)
    if not any(is_same(option.plan, decision.played) for option in ranking):
        raise ValueError("it leaves out the move that was made")
    return ranking


def _option(view: View, get_choice: Callable[[], Choice], data: dict[str, Any]) -> Option:
    players = view.rules.players
    places = data.get("places")
    if not isinstance(places, list) or len(places) != players or not all(is_number(p, 1) for p in places):
        raise ValueError(f'"places" must list {players} chances')
    if not all(is_number(data.get(name), players) for name in ("loss", "error")):
        raise ValueError(f'"loss" and "error" must be points, from 0 to {players}')
    if not isinstance(data.get("forced"), bool):
        raise ValueError('"forced" must be true or false')
    plan = _plan(view, get_choice, data.get("moves"))
    return Option(plan, tuple(places), data["loss"], data["error"], data["forced"])


def _plan(view: View, get_choice: Callable[[], Choice], moves: Any) -> Plan:
    refusal = '"moves" must list the moves of one decision'
    if not isinstance(moves, list) or not moves:
        raise ValueError(refusal)
    plan: Plan = (view.check(moves[0]),)
    for move in moves[1:]:
        game = get_choice().after(plan)
        if not goes_on(view, game):
            raise ValueError(refusal)
        plan += (game.view(view.seat).check(move),)
    return plan
