"""Results as JSON, which holds every deal and can be read back."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import permutations
from typing import Any

from ..._support.arguments import as_count, as_switch
from ..._support.files import BadFileError, StrPath, write_json
from ..._support.outputs import check_not_an_input
from ...core.rules import Rules
from ...formats import RESULTS
from ...text.question import Replies
from ..across_runs import AcrossRuns, AnyResult, CombinedRuns, ComparedResults, labelled_runs
from ..estimates import Estimate
from ..matching import Given, Scored, check_rivals, check_runs
from ..meetings import Meeting
from ..results import (
    ArenaResult,
    BenchmarkResult,
    ComparisonResult,
    Identity,
    Result,
    RoundRobinResult,
    SplitByTable,
    has_meetings,
    is_complete,
    without_local_paths,
)

LARGEST_RESULTS = 2**30  # bytes: some five million deals


def save_json(result: AnyResult, path: StrPath) -> None:
    """Save a result with every deal, as JSON that `load_json` reads.

    Args:
        result: Any kind of result.
        path: The file to write. It is replaced whole, or not at all.

    Raises:
        ValueError: `path` is a file that one of the bots was read from.
    """
    write_json(path, RESULTS.header | result_to_dict(prepared_for(result, path)))


def load_json(path: StrPath) -> AnyResult:
    """Read what `save_json` wrote, in this release or an earlier one.

    Args:
        path: The file to read.

    Returns:
        A result of the kind that was saved. Its figures are worked out anew from the deals.

    Raises:
        BadFileError: The file does not hold results, is damaged, or is from a later release.
    """
    data = RESULTS.read(path, LARGEST_RESULTS)
    with naming_damage(path):
        return result_from_dict(data)


@contextmanager
def naming_damage(path: StrPath, lead_in: str = "the results are damaged") -> Iterator[None]:
    """Turn whatever a missing or wrong field raises meanwhile into a `BadFileError` for this file."""
    try:
        yield
    except KeyError as error:
        raise BadFileError(path, f"the field {error} is missing") from None
    except (TypeError, ValueError) as error:
        raise BadFileError(path, f"{lead_in}: {error}") from None


def prepared_for(result: AnyResult, path: StrPath) -> AnyResult:
    """Return the result as it is to be saved there. Raise ValueError if that would replace what it read."""
    check_not_an_input(path, {file for arena in result.arenas for file in arena.inputs})
    if isinstance(result, AcrossRuns):  # Its names were made public when it was put together.
        check_not_an_input(path, result.inputs)
        return result
    return without_local_paths(result)


def result_to_dict(result: AnyResult) -> dict[str, Any]:
    """Return a result's figures, and then all that they were worked out from."""
    match result:
        case CombinedRuns():
            return {
                "contest": "combined runs",
                "name": result.name,
                "deals": result.deals,
                "score": estimate_to_dict(result.score),
                "parts": _each_to_dict(flat_parts(result)),
                "runs": list(map(result_to_dict, result.runs)),
            }
        case ComparedResults():
            chance = result.probability_of_improvement
            return {
                "contest": "compared results",
                "names": result.names,
                "deals": result.deals,
                "difference": estimate_to_dict(result.difference),
                "probability_of_improvement": estimate_to_dict(chance) if chance else None,
                "parts": _each_to_dict(flat_parts(result)),
                "a": result_to_dict(result.a),
                "b": result_to_dict(result.b),
            }
    arenas = [_arena_to_dict(arena) for arena in result.arenas]
    return _summary(result) | {"complete": is_complete(result.arenas), "arenas": arenas}


def result_from_dict(data: dict[str, Any]) -> AnyResult:
    """Return the result whose deals these are. The figures that `data` states are not read."""
    if data["contest"] == "combined runs":
        return _combined_from_dict(data)
    if data["contest"] == "compared results":
        return _compared_from_dict(data)
    return _contest_from_dict(data)


def _compared_from_dict(data: dict[str, Any]) -> ComparedResults:
    first, second = map(checked_text, data["names"])
    a = _side_from_dict(data["a"])
    b = _side_from_dict(data["b"])
    check_rivals(labelled_runs(a, "the first"), labelled_runs(b, "the second"))
    return ComparedResults((first, second), a, b)


def _side_from_dict(data: dict[str, Any]) -> Scored | CombinedRuns:
    if data["contest"] == "combined runs":
        return _combined_from_dict(data)
    return _run_from_dict(data)


def _combined_from_dict(data: dict[str, Any]) -> CombinedRuns:
    runs = tuple(map(_run_from_dict, data["runs"]))
    check_runs([Given(run, f"run {number}") for number, run in enumerate(runs, 1)])
    return CombinedRuns(checked_text(data["name"]), runs)


def _run_from_dict(data: dict[str, Any]) -> Scored:
    run = _contest_from_dict(data)
    if not isinstance(run, Scored):
        raise ValueError(f"a {data['contest']} is not the score of one bot")
    return run


def _contest_from_dict(data: dict[str, Any]) -> Result:
    arenas = tuple(_arena_from_dict(arena) for arena in data["arenas"])
    match data["contest"], arenas:
        case "arena", [only]:
            return only
        case "comparison", [first, second] if _setting(first) == _setting(second):
            return ComparisonResult(arenas)
        case "round robin", [_, *_] if _has_every_pair(arenas):
            return RoundRobinResult(arenas)
        case "benchmark", [_, *_]:
            return BenchmarkResult(checked_text(data["suite"]), arenas)
    raise ValueError(f"its arenas do not make a contest of the kind {data['contest']!r}")


def _summary(result: Result) -> dict[str, Any]:
    match result:
        case ArenaResult():
            return {"contest": "arena"}
        case ComparisonResult():
            difference = estimate_to_dict(result.difference)
            return {"contest": "comparison", "difference": difference, **_splits_to_dict(result)}
        case RoundRobinResult():
            return {"contest": "round robin", "ratings": _each_to_dict(result.ratings)}
        case BenchmarkResult():
            return {
                "contest": "benchmark",
                "suite": result.suite,
                "score": estimate_to_dict(result.score),
                "parts": _each_to_dict(flat_parts(result)),
            }


def flat_parts(result: SplitByTable) -> dict[str, Estimate]:
    """Return all the splits of a result's figure, by label."""
    return {label: points for group in result.parts for label, points in group.items()}


def _arena_to_dict(arena: ArenaResult) -> dict[str, Any]:
    data: dict[str, Any] = {"track": arena.track} if arena.track else {}
    data |= {
        "bot": asdict(arena.bot),
        "opponent": asdict(arena.opponent),
        "rules": arena.rules.to_dict(),
        "seed": arena.seed,
        "versions": arena.versions,
        "planned_deals": arena.planned_deals,
        "deals": arena.deals,
        "batch_size": arena.batch_size,
        "mirror": arena.mirror,
        "matches": arena.matches,
        "points": estimate_to_dict(arena.points),
        "titles": _each_to_dict(arena.titles),
        **_splits_to_dict(arena),
        "places": arena.places,
    }
    if won := arena.matches_won:
        data["matches_won"] = estimate_to_dict(won)
        data["wins"] = arena.wins
    if arena.skipped:
        data["skipped"] = arena.skipped
    if arena.replies:
        data["replies"] = arena.replies._asdict()
    if arena.opponent_replies:
        data["opponent_replies"] = arena.opponent_replies._asdict()
    data["opponent_names"] = arena.opponent_names
    data["meetings"] = None
    if arena.meetings is not None:
        data["meetings"] = [[each._asdict() for each in deal] for deal in arena.meetings]
    return data


def _splits_to_dict(result: ArenaResult | ComparisonResult) -> dict[str, Any]:
    """Return the figures by opponent and by round, if the result holds them."""
    if not has_meetings(result):
        return {}
    return {
        "by_opponent": _each_to_dict(result.by_opponent),
        "by_round": list(map(estimate_to_dict, result.by_round)),
        "by_opponent_and_round": {
            name: list(map(estimate_to_dict, rounds)) for name, rounds in result.by_opponent_and_round.items()
        },
    }


def _arena_from_dict(data: dict[str, Any]) -> ArenaResult:
    rules = Rules.from_dict(data["rules"])
    places = checked_places(data["places"], rules)
    wins = tuple(data["wins"]) if "wins" in data else None
    if wins is not None and (len(wins) != len(places) or not all(0 <= won <= rules.players for won in wins)):
        raise ValueError("the wins do not fit the deals")
    planned = as_count(data["planned_deals"], "planned_deals", len(places))
    skipped = _checked_skipped(data.get("skipped", ()), len(places), planned)
    names = tuple(map(checked_text, data["opponent_names"]))
    if len(set(names)) != len(names):
        raise ValueError("an opponent is named twice")
    return ArenaResult(
        bot=identity_from_dict(data["bot"]),
        opponent=identity_from_dict(data["opponent"]),
        rules=rules,
        seed=as_count(data["seed"], "seed", 0),
        planned_deals=planned,
        places=places,
        versions=dict(data["versions"]),
        wins=wins,
        track=checked_text(data.get("track", "")),
        batch_size=as_count(data["batch_size"], "batch_size"),
        mirror=as_switch(data["mirror"], "mirror"),
        skipped=skipped,
        replies=replies_from_dict(data.get("replies")),
        opponent_replies=replies_from_dict(data.get("opponent_replies")),
        opponent_names=names,
        meetings=_meetings_from_list(data["meetings"], places, rules, len(names)),
    )


def checked_places(by_deal: Iterable[Iterable[Any]], rules: Rules) -> tuple[tuple[int, ...], ...]:
    """Return each deal's count of rounds in each place. Raise ValueError if the rules could not give them."""
    places = tuple(tuple(counts) for counts in by_deal)
    for deal, counts in enumerate(places):
        are_counts = all(type(count) is int and count >= 0 for count in counts)
        if not are_counts or len(counts) != rules.players or sum(counts) != rules.players * rules.rounds:
            raise ValueError(f"the places of deal {deal} do not fit the rules")
    return places


def _checked_skipped(numbers: Sequence[Any], finished: int, planned: int) -> tuple[int, ...]:
    last = min(planned, finished + len(numbers)) - 1
    skipped = {as_count(number, "skipped", 0, last) for number in numbers}
    if len(skipped) != len(numbers):
        raise ValueError("a deal is skipped twice")
    return tuple(sorted(skipped))


def _meetings_from_list(
    data: list[Any] | None, places: Sequence[Sequence[int]], rules: Rules, opponents: int
) -> tuple[tuple[Meeting, ...], ...] | None:
    """Read each deal's meetings, which must tell of the same points as its places."""
    if data is None:
        return None
    if len(data) != len(places):
        raise ValueError("the meetings do not fit the deals")
    others = rules.players - 1

    def read(each: dict[str, Any]) -> Meeting:
        opponent = as_count(each["opponent"], "opponent", 0, opponents - 1)
        seats = as_count(each["seats"], "seats")
        return Meeting(opponent, seats, tuple(as_count(count, "ahead", 0, seats) for count in each["ahead"]))

    by_deal = tuple(tuple(map(read, deal)) for deal in data)
    for deal, (meetings, counts) in enumerate(zip(by_deal, places, strict=True)):
        beaten = sum(count * (others - place) for place, count in enumerate(counts))
        has_every_round = all(len(each.ahead) == rules.rounds for each in meetings)
        has_every_seat = sum(each.seats for each in meetings) == rules.players * others
        has_same_points = sum(sum(each.ahead) for each in meetings) == beaten
        if not (has_every_round and has_every_seat and has_same_points):
            raise ValueError(f"the meetings of deal {deal} do not fit its places")
    return by_deal


def replies_from_dict(data: dict[str, Any] | None) -> Replies | None:
    """Read the counts of a language model's replies, if there are any."""
    if data is None:
        return None
    return Replies(*(as_count(data[name], name, 0) for name in Replies._fields))


def identity_from_dict(data: dict[str, Any]) -> Identity:
    """Read a player's name and the hashes of its weights."""
    name = checked_text(data["name"])
    weights = dict(data.get("weights", {}))
    if not all(isinstance(digest, str) for digest in weights.values()):
        raise ValueError(f"the hashes of {name!r:.60} must be text")
    return Identity(name, weights)


def checked_text(name: object) -> str:
    """Return a name from a file. Raise ValueError unless it is a string."""
    if not isinstance(name, str):
        raise ValueError(f"a name must be text, not {name!r:.60}")
    return name


def _setting(arena: ArenaResult) -> object:
    return arena.opponent, arena.opponent_names, arena.rules, arena.seed


def _has_every_pair(arenas: tuple[ArenaResult, ...]) -> bool:
    pairs = sorted((arena.bot.name, arena.opponent.name) for arena in arenas)
    return pairs == list(permutations(sorted({bot for bot, _ in pairs}), 2))


def _each_to_dict(estimates: dict[str, Estimate]) -> dict[str, dict[str, float | None]]:
    return {name: estimate_to_dict(estimate) for name, estimate in estimates.items()}


def estimate_to_dict(estimate: Estimate) -> dict[str, float | None]:
    """Return its mean and its ends to six decimals, with None for any that is unknown."""
    figures = {"mean": estimate.mean, "low": estimate.low, "high": estimate.high}
    return {name: round(figure, 6) if math.isfinite(figure) else None for name, figure in figures.items()}
